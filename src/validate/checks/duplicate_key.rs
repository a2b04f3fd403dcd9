use crate::topic::Topic;
use crate::validate::path::{self, Step};
use crate::validate::{Fault, Severity, unknown};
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
    // Paths start at the object, not at the List or Template around it.
    let steps = path::find_key(root, kept);
    let steps = match &steps[..] {
        [Step::Field(entry), Step::Item(_), rest @ ..] if matches!(&*entry.key, "items" | "objects") => rest,
        all => all,
    };
    if matches!(steps.last(), Some(Step::Field(entry)) if entry.key_span == kept) {
        fault.path = unknown::without_marks(path::spell(steps));
    }
    fault.related(lost, "this one is lost");
    fault
}
