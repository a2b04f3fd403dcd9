//! A null in a custom resource. A create and client-side apply drop it, and server-side apply does not.

use crate::rule::Rule;
use crate::schema::{Schema, Types};
use crate::server::{Faults, Severity, Way};
use crate::yaml::Entry;

/// Whether a null that reaches validation breaks the schema.
pub(in crate::server) fn is_refused(field: &Schema) -> bool {
    !field.nullable && field.default.is_none() && (field.types != Types::ANY || field.int_or_string)
}

pub(in crate::server) fn report(entry: &Entry, faults: &mut Faults) {
    let message = format!("{} is null, which server-side apply refuses", faults.name(&entry.value));
    let fault = faults.add(Severity::Warning, Rule::NullField, &entry.value, Some(entry), message);
    fault.only_under(Way::Server).help("leave it out, or give it a value");
}
