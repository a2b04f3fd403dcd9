//! A map that has the same key twice.

use crate::base::Step;
use crate::rule::Rule;
use crate::server::{Fault, Severity};
use crate::yaml::{Node, Span};

pub(crate) fn report(root: &Node, key: &str, lost: Span, kept: Span) -> Fault {
    let message = format!("the key `{key}` stands twice in one map, and kubectl keeps only this value");
    let mut fault = Fault::at(Severity::Warning, Rule::DuplicateKey, kept, message);
    fault.route = root.route_to_key(kept).unwrap_or_default();
    // Routes start at the object, not at the List or Template around it.
    if matches!(&fault.route.0[..], [Step::Field(key), Step::Index(_), ..] if key == "items" || key == "objects") {
        fault.route.0.drain(..2);
    }
    fault.related(lost, "this one is lost");
    fault
}
