//! Limits on the size of a whole map.

use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

const MAX_DATA: usize = 1 << 20;
const MAX_ANNOTATIONS: usize = 256 << 10;

pub(crate) const TOPIC: Topic = Topic {
    id: "data-size",
    summary: "A ConfigMap, a Secret or an object's annotations are too large.",
    details: "\
The values of a ConfigMap or a Secret may take 1 MiB in all, once base64 is decoded. An object's annotations may take \
256 KiB, keys included. Split the data, or mount it from a volume.",
};

pub(crate) fn check_annotations(annotations: &Node, faults: &mut Faults) {
    let size: usize = annotations.entries().iter().map(|entry| entry.key.len() + entry.value.text("").len()).sum();
    if size > MAX_ANNOTATIONS {
        let message = format!("the annotations take {size} bytes, and the limit is {MAX_ANNOTATIONS}");
        faults.error(TOPIC.id, annotations, message);
    }
}

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    let (plain, encoded) = match subject.kind {
        "ConfigMap" => ("data", "binaryData"),
        "Secret" => ("stringData", "data"),
        _ => return,
    };
    let written = |map: &str| object.map(map).iter().map(|entry| entry.value.text("").len()).sum::<usize>();
    if written(plain) + written(encoded) <= MAX_DATA {
        return;
    }
    let kept = object.map(encoded).iter().filter(|entry| object.keyed(plain, &entry.key).is_none());
    let decoded =
        kept.map(|entry| entry.value.text("").bytes().filter(|byte| !b"=\r\n".contains(byte)).count() * 3 / 4);
    let size = written(plain) + decoded.sum::<usize>();
    if size > MAX_DATA {
        faults.error(TOPIC.id, object, format!("the {} holds {size} bytes, and the limit is {MAX_DATA}", subject.kind));
    }
}
