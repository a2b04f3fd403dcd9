//! Limits on the size of a whole map.

use super::{Rule, Subject};
use crate::topic::Topic;
use crate::validate::Faults;
use crate::yaml::Node;

const ID: &str = "data-size";
const MAX_DATA: usize = 1 << 20;
const MAX_ANNOTATIONS: usize = 256 << 10;

pub(super) const RULE: Rule = Rule {
    topic: Topic {
        id: ID,
        summary: "A ConfigMap, a Secret or an object's annotations are too large.",
        details: "\
The values of a ConfigMap or a Secret may take 1 MiB in all, once base64 is decoded. An object's annotations may take \
256 KiB, keys included. Split the data, or mount it from a volume.",
    },
    check,
};

fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    if let Some(annotations) = object.find("metadata.annotations") {
        let size: usize = annotations.entries().iter().map(|entry| entry.key.len() + entry.value.text("").len()).sum();
        if size > MAX_ANNOTATIONS {
            faults.error(
                ID,
                annotations,
                format!("the annotations take {size} bytes, and the limit is {MAX_ANNOTATIONS}"),
            );
        }
    }
    let (plain, encoded) = match subject.kind {
        "ConfigMap" => ("data", "binaryData"),
        "Secret" => ("stringData", "data"),
        _ => return,
    };
    let entries = |map: &str| object.find(map).map_or(&[][..], Node::entries);
    let written = |map: &str| entries(map).iter().map(|entry| entry.value.text("").len()).sum::<usize>();
    if written(plain) + written(encoded) <= MAX_DATA {
        return;
    }
    let kept = entries(encoded).iter().filter(|entry| object.keyed(plain, &entry.key).is_none());
    let decoded =
        kept.map(|entry| entry.value.text("").bytes().filter(|byte| !b"=\r\n".contains(byte)).count() * 3 / 4);
    let size = written(plain) + decoded.sum::<usize>();
    if size > MAX_DATA {
        faults.error(ID, object, format!("the {} holds {size} bytes, and the limit is {MAX_DATA}", subject.kind));
    }
}
