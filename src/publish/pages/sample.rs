//! A kind's smallest manifest, and the fields that a manifest cannot do without.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::fields::Row;
use super::remarks;
use crate::base::Gvk;
use crate::catalog::{Catalog, Kind};
use crate::diff::examples;

/// `None` for a kind that nobody creates, and where we cannot vouch for the verdict. `catalog` has every repair.
pub(super) fn of(catalog: &Catalog, gvk: &Gvk) -> Option<Value> {
    let kind = catalog.kinds.get(gvk)?;
    // Our rules are checked against servers, and those leave some versions off.
    let is_served = kind.resource.is_some() && !kind.off_by_default && gvk.kind != "ComponentStatus";
    let is_known = catalog.is_custom(&kind.definition) || (is_served && remarks::are_known(catalog, gvk));
    is_known.then(|| examples::smallest_manifest(catalog, gvk))?
}

/// Those that the sample has, and those that are required in them. `spec` counts if anything is required in it.
pub(super) fn mark_needed(rows: &mut [Row<'_>], sample: Option<&Value>, kind: &Kind) {
    let mut needed = FxHashSet::from_iter([String::new()]);
    if let Some(sample) = sample {
        add_paths(sample, "", &mut needed);
    } else if kind.resource.is_some() {
        needed.extend([".metadata", ".metadata.name"].map(str::to_owned));
    }
    if rows.iter().any(|row| row.required && row.parent() == ".spec") {
        needed.insert(".spec".to_owned());
    }
    for row in rows {
        row.needed = needed.contains(&row.path) || (row.required && needed.contains(row.parent()));
        if row.needed {
            needed.insert(row.path.clone());
        }
    }
}

fn add_paths(value: &Value, path: &str, paths: &mut FxHashSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        add_paths(item, path, paths);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        let below = format!("{path}.{name}");
        add_paths(field, &below, paths);
        paths.insert(below);
    }
}
