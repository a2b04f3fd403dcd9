//! A schema location that failed to answer.

use crate::base::Gvk;
use crate::check::Unavailable;
use crate::rule::Rule;
use crate::server::{Faults, Severity};
use crate::yaml::Node;

pub(crate) fn report(object: &Node, gvk: &Gvk, why: &Unavailable, faults: &mut Faults) {
    let kind = object.get("kind").unwrap_or(object);
    let severity = if why.needs_network { Severity::Warning } else { Severity::Error };
    let message = format!("cannot get the schema of {gvk}: {}", why.cause);
    faults.add(severity, Rule::SchemaUnavailable, kind, None, message).certain();
}
