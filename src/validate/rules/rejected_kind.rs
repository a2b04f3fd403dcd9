use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "rejected-kind",
    summary: "An object of a kind that `--reject-kind` forbids",
    details: "The server may well accept it. This is for a team's own rule, such as no plain Secret in the repository.",
};

pub(crate) fn report(object: &Node, faults: &mut Faults) {
    let message = format!("the kind {} is not allowed here", object.text("kind"));
    faults.error(TOPIC.id, object.get("kind").unwrap_or(object), message).certain();
}
