//! Which field leads to which type, so that the HTML form can follow a path as a manifest spells it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::normal::display_name;
use crate::catalog::Catalog;
use crate::schema::Schema;

/// Paths are in lower case, and have no step for a list or a map.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Links {
    name: String,
    /// The position of the type at each path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    types: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    maps: Vec<String>,
}

pub(super) fn of(catalog: &Catalog) -> Vec<Links> {
    let mut all = Vec::new();
    for (name, schema) in &catalog.definitions {
        let mut links = Links { name: display_name(name).to_owned(), types: BTreeMap::new(), maps: Vec::new() };
        links.add(catalog, schema, "");
        all.push(links);
    }
    all
}

impl Links {
    fn add(&mut self, catalog: &Catalog, schema: &Schema, path: &str) {
        // A bundle puts a `$ref` into `allOf` where anything stands beside it.
        let reference = schema.reference.as_ref().or_else(|| schema.all_of.first()?.reference.as_ref());
        if let Some(position) = reference.and_then(|name| catalog.definitions.get_index_of(name)) {
            self.types.insert(path.to_owned(), position);
        }
        for (name, field) in &schema.properties {
            let dot = if path.is_empty() { "" } else { "." };
            self.add(catalog, field, &format!("{path}{dot}{}", name.to_lowercase()));
        }
        if let Some(items) = &schema.items {
            self.add(catalog, items, path);
        }
        if let Some(values) = schema.additional_properties.as_deref().filter(|values| !values.is_never()) {
            self.maps.push(path.to_owned());
            self.add(catalog, values, path);
        }
    }
}
