//! Limits on the size of a whole map.

use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::{Index, Node};

const MAX_DATA: usize = 1 << 20;
const MAX_ANNOTATIONS: usize = 256 << 10;

pub(crate) const TOPIC: Topic = Topic {
    id: "data-size",
    summary: "A ConfigMap, a Secret, an object's annotations or some other values are too large together.",
    details: "\
The values of a ConfigMap or a Secret may take 1 MiB in all, once base64 is decoded. An object's annotations may take \
256 KiB, keys included. Split the data, or mount it from a volume. A pod's DNS search list may take 2,048 characters.",
};

pub(crate) fn check_annotations(annotations: &Node, faults: &mut Faults) {
    let size: usize = annotations.entries().iter().map(|entry| entry.key.len() + entry.value.text("").len()).sum();
    if size > MAX_ANNOTATIONS {
        let message = format!("the annotations take {size} bytes, and the limit is {MAX_ANNOTATIONS}");
        faults.error(TOPIC.id, annotations, message);
    }
}

/// Limits on several values together.
fn totals(subject: &Subject, faults: &mut Faults) {
    let mut limit = |node: &Node, total: usize, most: usize, what: &str| {
        if total > most {
            faults.error(TOPIC.id, node, format_args!("{} has {total} {what}, and may have {most}", faults.name(node)));
        }
    };
    if let Some(searches) = subject.pod.and_then(|pod| pod.non_zero("dnsConfig.searches")) {
        let total = searches.items().iter().map(|domain| domain.text("").len() + 1).sum::<usize>();
        limit(searches, total.saturating_sub(1), 2048, "characters with the spaces between them");
    }
    for volume in subject.volumes().filter(|volume| volume.find("iscsi.initiatorName").is_some()) {
        let total = volume.text("name").len() + 1 + volume.text("iscsi.targetPortal").len();
        limit(volume, total, 64, "characters in `NAME:TARGET_PORTAL`");
    }
    for device in subject.object.list("spec.devices").iter().filter(|_| subject.kind == "ResourceSlice") {
        limit(device, device.map("attributes").len() + device.map("capacity").len(), 32, "attributes and capacities");
    }
}

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    totals(subject, faults);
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
    let overriding = Index::of(object.map(plain));
    let kept = object.map(encoded).iter().filter(|entry| overriding.get(&entry.key).is_none());
    let decoded =
        kept.map(|entry| entry.value.text("").bytes().filter(|byte| !b"=\r\n".contains(byte)).count() * 3 / 4);
    let size = written(plain) + decoded.sum::<usize>();
    if size > MAX_DATA {
        faults.error(TOPIC.id, object, format!("the {} holds {size} bytes, and the limit is {MAX_DATA}", subject.kind));
    }
}
