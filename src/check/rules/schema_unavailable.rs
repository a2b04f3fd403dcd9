//! A schema location that failed to answer.

use crate::base::{Error, Gvk};
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) fn report(object: &Node, gvk: &Gvk, cause: &Error, faults: &mut Faults) {
    let kind = object.get("kind").unwrap_or(object);
    faults.error(Rule::SchemaUnavailable, kind, format_args!("cannot get the schema of {gvk}: {cause}")).certain();
}
