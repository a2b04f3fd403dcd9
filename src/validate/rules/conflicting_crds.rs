use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "conflicting-crds",
    summary: "Two CRDs at hand differ on one kind",
    details: "One of them judges the objects, and each finding says which. `--crd` wins over `--cluster`, and both over \
              the files that are checked. Among those, the CRD in the object's own file wins, then one in a file that \
              you named, then the nearest in the folder tree, then the last. Leave the stale one out with `--exclude`.",
};

const HELP: &str = "name the right one with `--crd`, or leave the other out with `--exclude`";

/// At an object whose CRD has a rival.
pub(crate) fn report(object: &Node, used: &str, other: &str, faults: &mut Faults) {
    let message =
        format!("the CRD of {} in {used} differs from that in {other}, and is the one used", object.text("kind"));
    faults.warning(TOPIC.id, object, message).certain().help(HELP);
}

/// At a CRD of the input that gives way to one that the user named.
pub(crate) fn report_unused(crd: &Node, used: &str, faults: &mut Faults) {
    let message = format!("this CRD differs from that in {used}, which is the one used for its objects");
    faults.warning(TOPIC.id, crd, message).certain();
}
