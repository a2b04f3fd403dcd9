//! A null in a custom resource. A create and client-side apply drop it, and server-side apply does not.

use crate::rule::Rule;
use crate::schema::{Schema, Types};
use crate::server::{Fault, Faults, Severity, Way};
use crate::yaml::{Entry, Node};

/// Whether a null that reaches validation breaks the schema.
pub(in crate::server) fn is_refused(field: &Schema) -> bool {
    !field.nullable && field.default.is_none() && (field.types != Types::ANY || field.int_or_string)
}

/// Where the `old` object has something in a map or a list that is merged by item, a null only takes that out.
pub(in crate::server) fn only_empties(fault: &Fault, old: &Node, root: &Schema) -> bool {
    let is_merged = |schema: &&Schema| match schema.items {
        Some(_) => matches!(schema.list_type.as_deref(), Some("map" | "set")),
        None => schema.map_type.as_deref() != Some("atomic"),
    };
    fault.rule == Rule::NullField
        && old.follow(&fault.route).is_some_and(|value| value.children().next().is_some())
        && fault.route.steps().try_fold(root, |schema, step| schema.below(step).filter(is_merged)).is_some()
}

pub(in crate::server) fn report(entry: &Entry, faults: &mut Faults) {
    let message = format!("{} is null, which server-side apply refuses", faults.name(&entry.value));
    let fault = faults.add(Severity::Warning, Rule::NullField, &entry.value, Some(entry), message);
    fault.only_under(Way::Server).help("leave it out, or give it a value");
}
