//! An object of a custom resource that an update leaves empty. Server-side apply makes it null.

use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::rules::null_field;
use crate::server::{Cursor, Faults, Way};

/// Both sides are as they were written.
pub(in crate::server) fn check(cursor: Cursor, schema: &Schema, faults: &mut Faults) {
    let Some(old) = cursor.old.filter(|_| schema.map_type.as_deref() != Some("atomic")) else { return };
    // No manifest owns a default, so apply leaves it there.
    let keeps_default = || schema.properties.iter().any(|(name, it)| it.default.is_some() && old.get(name).is_none());
    let is_emptied = cursor.new.is_map() && cursor.new.is_zero() && !cursor.new.is_open && !old.entries().is_empty();
    if is_emptied && null_field::is_refused(schema) && !keeps_default() {
        let message =
            format!("server-side apply makes {} null when it removes its last field", faults.name(cursor.new));
        faults.warning(Rule::EmptiedObject, cursor.new, message).only_under(Way::Server).help("leave it out");
    }
    cursor.for_each_child(schema, |child, schema| check(child, schema, faults));
}
