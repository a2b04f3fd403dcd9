use std::collections::BTreeMap;

use serde_json::Value;

use super::Repair;
use crate::base::{Gvk, Topic};
use crate::catalog::{Catalog, Graph, type_name};
use crate::schema::{Map, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "kind",
        summary: "A kind's schema takes only its own `apiVersion` and `kind`.",
        details: "Specs let both be any string. Where an object is embedded in another, as a claim template is in a StatefulSet, \
            the server ignores both fields, so they stay free there.",
    },
    narrows: false,
    apply,
};

/// A real kind has a few dozen nodes, since its parts are references. Copies of copies must not grow without end.
const MAX_COPIED_NODES: usize = 100;

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let mut names_of: BTreeMap<&str, Vec<&Gvk>> = BTreeMap::new();
    for (gvk, kind) in catalog.kinds.iter().filter(|(_, kind)| !catalog.is_custom(&kind.definition)) {
        names_of.entry(&kind.definition).or_default().push(gvk);
    }
    copy_embedded_kinds(&mut catalog.definitions, |name| names_of.contains_key(name));
    for (name, gvks) in names_of {
        if let Some(schema) = catalog.definitions.get_mut(name) {
            pin(schema, &gvks);
        }
    }
}

/// Makes `schema` that of exactly these kinds.
pub(crate) fn pin(schema: &mut Schema, gvks: &[&Gvk]) {
    schema.types = Types::OBJECT;
    schema.kind_markers = gvks.iter().copied().cloned().collect();
    let api_versions: Vec<String> = gvks.iter().map(|gvk| gvk.api_version()).collect();
    let kinds = gvks.iter().map(|gvk| gvk.kind.clone()).collect();
    for (field, mut values) in [("apiVersion", api_versions), ("kind", kinds)] {
        values.sort_unstable();
        values.dedup();
        if let Some(field) = schema.properties.get_mut(field) {
            field.types = Types::STRING;
            field.enumeration = Some(values.into_iter().map(Value::String).collect());
        }
    }
}

/// Replaces a field's reference to a kind with a copy. A list's own items are objects in their own right, and stay.
fn copy_embedded_kinds(definitions: &mut Map<Schema>, is_kind: impl Fn(&str) -> bool) {
    let graph = Graph::new(definitions, |schema| {
        schema
            .properties
            .values()
            .filter_map(|field| field.items.as_deref().unwrap_or(field).reference.as_deref())
            .filter(|name| is_kind(name))
            .collect()
    });
    // Innermost first, so that a copy holds no pinned kind either.
    for &owner in graph.order.iter().filter(|&&owner| !graph.edges[owner].is_empty()) {
        let name = &definitions.keys()[owner];
        if type_name(name).ends_with("List") && is_kind(name) {
            continue;
        }
        let mut copy = definitions[owner].clone();
        for field in copy.properties.values_mut() {
            let site = if let Some(items) = &mut field.items { items } else { field };
            let Some((index, name, kind)) = site.reference.as_deref().and_then(|name| definitions.get_full(name))
            else {
                continue;
            };
            if is_kind(name) && !graph.cycle_heads[index] && node_count(kind) <= MAX_COPIED_NODES {
                *site = Schema {
                    types: site.types.intersection(kind.types),
                    description: site.description.take().or_else(|| kind.description.clone()),
                    kind_markers: Vec::new(),
                    ..kind.clone()
                };
            }
        }
        definitions[owner] = copy;
    }
}

fn node_count(schema: &Schema) -> usize {
    1 + schema.children().map(node_count).sum::<usize>()
}
