use crate::base::{Step, Topic};
use crate::server::{Fault, Severity};
use crate::yaml::{Node, Span};

pub(crate) const TOPIC: Topic = Topic {
    id: "duplicate-key",
    summary: "A map has the same key twice",
    details: "kubectl keeps the last value and drops the other without a word. A `<<` merge after a key replaces \
              that key's value in the same way.",
};

pub(crate) fn report(root: &Node, key: &str, lost: Span, kept: Span) -> Fault {
    let message = format!("the key `{key}` stands twice in one map, and kubectl keeps only this value");
    let mut fault = Fault::at(Severity::Warning, TOPIC.id, kept, message);
    fault.route = root.route_to_key(kept).unwrap_or_default();
    // Routes start at the object, not at the List or Template around it.
    if matches!(&fault.route.0[..], [Step::Field(key), Step::Index(_), ..] if key == "items" || key == "objects") {
        fault.route.0.drain(..2);
    }
    fault.related(lost, "this one is lost");
    fault
}
