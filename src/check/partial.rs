//! Readies an object that is only a part of what the server will get.
//!
//! Each of its maps is marked as open, so the one pipeline already doubts whatever turns on a field that is absent.

use super::Extent;
use crate::manifest::patch::{self, STRATEGY};
use crate::rule::Rule;
use crate::server::{Fault, Faults};
use crate::yaml::{Node, Value, unknown};

/// It takes a strategic merge's directives out, and returns their faults.
pub(super) fn open(object: &mut Node, extent: Extent) -> Vec<Fault> {
    let mut faults = Faults::new(object);
    check_directives(object, &mut faults);
    let faults = faults.finish();

    object.visit_mut(&mut |node| {
        if node.entries().len() == 1 && node.get(STRATEGY).is_some() {
            node.value = unknown::anything();
        }
        if let Value::Map(entries) = &mut node.value {
            node.is_open = true;
            entries.retain(|entry| !patch::is_directive(&entry.key));
            // A null deletes its field.
            for entry in entries.iter_mut().filter(|entry| entry.value.is_null()) {
                entry.value.value = unknown::anything();
            }
        }
    });
    if extent == Extent::Patch {
        for path in ["metadata.name", "metadata.namespace"] {
            if let Some(Node { value: Value::String(name), .. }) = object.find_mut(path) {
                *name = format!("{}{name}", unknown::TEXT).into();
            }
        }
    }
    faults
}

fn check_directives(node: &Node, faults: &mut Faults) {
    if let Some(strategy) = node.get(STRATEGY).filter(|it| !["delete", "merge", "replace"].contains(&it.text(""))) {
        faults.must(Rule::InvalidValue, strategy, "must be `delete`, `merge` or `replace`");
    }
    for child in node.children() {
        check_directives(child, faults);
    }
}
