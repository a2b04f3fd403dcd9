//! The comparison of schemas, without files or a command line.

mod effects;
mod places;
mod properties;

use serde_json::{Value, json};

use super::{Change, Options, compare};
use crate::base::Gvk;
use crate::catalog::{Catalog, Kind};

/// Each definition whose name starts with `Kind` is one.
fn catalog(definitions: &Value) -> Catalog {
    let mut catalog =
        Catalog { definitions: serde_json::from_value(definitions.clone()).unwrap(), ..Catalog::default() };
    let kinds = catalog.definitions.keys().filter(|name| name.starts_with("Kind"));
    catalog.kinds = kinds.map(|name| (Gvk::new("", "v1", name), Kind::defined_by(name))).collect();
    catalog
}

fn changes(old: &Value, new: &Value) -> Vec<Change> {
    compare(&catalog(old), &catalog(new), &Options::default()).unwrap().changes().to_vec()
}

/// `effect path: message [witnesses]`, a line for each change between two schemas.
fn told(old: &Value, new: &Value) -> String {
    let lines = changes(&json!({"Kind": old}), &json!({"Kind": new})).into_iter().map(|change| {
        let witnesses: Value = change.witnesses.iter().map(|witness| witness.value.clone()).collect();
        format!("{} {}: {} {witnesses}", change.effect, change.path, change.message())
    });
    lines.collect::<Vec<_>>().join("\n")
}
