//! A kind that the user forbids.

use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) fn report(object: &Node, faults: &mut Faults) {
    let message = format!("the kind {} is not allowed here", object.text("kind"));
    faults.error(Rule::RejectedKind, object.get("kind").unwrap_or(object), message).certain();
}
