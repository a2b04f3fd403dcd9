//! What Go's types do to an object that is read into them and written out again.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::base::{Gvk, ShortKey};
use crate::catalog::{Catalog, OBJECT_META};
use crate::go::quantity;
use crate::schema::{Scalar, Schema, Types};
use crate::server::defaults::{self, Literal};
use crate::server::go_types;
use crate::yaml::{Node, Value};

/// In billionths. A list of resources is rounded up to thousandths.
const STEP_OF_RESOURCES: i128 = 1_000_000;

pub(super) fn of_built_in(catalog: &Catalog, object: &mut Node, gvk: &Gvk, schema: &Schema) {
    if gvk.group.is_empty() && gvk.kind == "Secret" {
        merge_string_data(object);
    }
    encode(catalog, object, "", resolve(catalog, schema));
    fill_fields_never_omitted(object, gvk);
    for field in ["metadata", "spec", "status"].into_iter().filter(|field| schema.properties.contains_key(*field)) {
        defaults::fill(object, field, Literal::EmptyMap);
    }
}

pub(super) fn of_metadata(catalog: &Catalog, object: &mut Node) {
    if let Some(metadata) = object.get_mut("metadata")
        && let Some(schema) = catalog.definitions.get(OBJECT_META)
    {
        encode(catalog, metadata, "metadata", schema);
    }
}

fn fill_fields_never_omitted(object: &mut Node, gvk: &Gvk) {
    match gvk.kind.as_str() {
        "Role" | "ClusterRole" => defaults::fill(object, "rules", Literal::Written("~")),
        "StatefulSet" => {
            if let Some(spec) = object.get_mut("spec") {
                defaults::fill(spec, "serviceName", Literal::Text(""));
            }
        }
        _ => {}
    }
}

fn merge_string_data(secret: &mut Node) {
    let mut entries = secret.map("stringData").to_vec();
    secret.remove("stringData");
    for entry in entries.iter_mut().filter(|entry| !entry.value.is_unknown()) {
        entry.value.value = Value::String(STANDARD.encode(entry.value.text("")).into());
    }
    if let Some(data) = defaults::map_at(secret, "data") {
        data.extend(entries);
    }
}

/// As [`Catalog::resolve`], by the shortcuts.
fn resolve<'s>(catalog: &'s Catalog, mut schema: &'s Schema) -> &'s Schema {
    while let Some(target) = schema.shortcuts.target.filter(|_| schema.scalar.is_none()) {
        schema = &catalog.definitions[target as usize];
    }
    if schema.scalar.is_some() { schema } else { catalog.resolve(schema) }
}

/// Most values are plain words, and need no look at their schema.
fn stays_as_it_is(node: &Node) -> bool {
    match &node.value {
        Value::Bool(flag) => *flag,
        Value::String(text) => {
            let is_word = text.bytes().next().is_some_and(|first| first.is_ascii_alphabetic() || first == b'/');
            is_word || text.ends_with('%') || quantity::is_plainly_canonical(text)
        }
        _ => false,
    }
}

/// `name` is that of the field which has the node, or the list that it is in.
fn encode(catalog: &Catalog, node: &mut Node, name: &str, schema: &Schema) {
    match &mut node.value {
        Value::List(items) => {
            let Some(each) = schema.items.as_deref().map(|each| resolve(catalog, each)) else { return };
            for item in items.iter_mut().filter(|item| !stays_as_it_is(item)) {
                encode_element(catalog, item, name, each);
            }
        }
        Value::Map(entries) if schema.properties.is_empty() => {
            let Some(each) = schema.additional_properties.as_deref().map(|each| resolve(catalog, each)) else { return };
            for entry in entries.iter_mut().filter(|entry| !stays_as_it_is(&entry.value)) {
                encode_element(catalog, &mut entry.value, name, each);
            }
        }
        Value::Map(entries) => {
            entries.retain_mut(|entry| {
                if stays_as_it_is(&entry.value) {
                    return true;
                }
                // Validation tells of an unknown field.
                let Some(field) = schema.properties.get(&ShortKey(&entry.key)) else { return true };
                let field = resolve(catalog, field);
                if !entry.value.is_open && go_types::is_omitted(schema, name, &entry.key, &entry.value, field) {
                    return false;
                }
                encode(catalog, &mut entry.value, &entry.key, field);
                true
            });
            fill_structs(node, name, schema);
        }
        _ if schema.scalar == Some(Scalar::Quantity) => spell_quantity(node, 1),
        _ => {}
    }
}

/// Of a list or a map, where null is the zero value.
fn encode_element(catalog: &Catalog, node: &mut Node, name: &str, schema: &Schema) {
    if schema.scalar == Some(Scalar::Quantity) {
        return spell_quantity(node, STEP_OF_RESOURCES);
    }
    if node.is_null() && schema.types.overlaps(Types::STRING) {
        node.value = defaults::text("");
    }
    encode(catalog, node, name, schema);
}

fn spell_quantity(node: &mut Node, step: i128) {
    let text = if node.is_null() { Some("0".into()) } else { node.quantity_text() };
    if let Some(canonical) = text.and_then(|text| quantity::canonical(&text, step)) {
        node.value = Value::String(canonical.into());
    }
}

/// Those that are no pointers, and so are written even if they are empty.
fn fill_structs(node: &mut Node, name: &str, schema: &Schema) {
    let fields: &[&'static str] = match name {
        "containers" | "initContainers" | "ephemeralContainers" => &["resources"],
        "template" | "jobTemplate" | "volumeClaimTemplate" | "volumeClaimTemplates" => &["metadata", "spec"],
        "spec" if schema.properties.contains_key("policyTypes") => &["podSelector"],
        _ => &[],
    };
    for field in fields.iter().filter(|field| schema.properties.contains_key(**field)) {
        defaults::fill(node, field, Literal::EmptyMap);
    }
}
