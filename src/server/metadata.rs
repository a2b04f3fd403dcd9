//! The metadata of every object, and of the resources embedded in custom ones.

use std::borrow::Cow;

use super::rules::{self, conflicting_fields, data_size, missing_field, object_metadata, wrong_type};
use super::values::Walker;
use super::{Faults, Server};
use crate::catalog::{JsonSchema, OBJECT_META};
use crate::go::names::{DNS_LABEL, DNS_SUBDOMAIN, DNS_SUBDOMAIN_PREFIX, Name, PATH_SEGMENT, PATH_SEGMENT_PREFIX};
use crate::schema::Types;
use crate::yaml::{Entry, Node, Value};

/// The server names an object before it validates it, so the schema and the rules see a name.
pub(super) fn generate_name(object: &mut Cow<Node>) {
    let Some(prefix) = object.non_zero("metadata.generateName").filter(|_| !object.is_set("metadata.name")) else {
        return;
    };
    let Some(text) = prefix.as_str() else { return };
    let start = if prefix.is_unknown() { text } else { &text[..text.floor_char_boundary(58)] };
    let name = Entry::new("name", Value::String(format!("{start}x7k2q").into()), prefix.span);
    object.to_mut().get_mut("metadata").into_iter().for_each(|metadata| metadata.insert(name.clone()));
}

/// What a create takes, and some kind of apply does not.
pub(super) fn check_applicable(object: &Node, faults: &mut Faults) {
    if let Some(metadata) = object.find("metadata") {
        rules::exported_metadata::check(metadata, faults);
        rules::generated_name::check(metadata, faults);
    }
    rules::apply_size::check(object, faults);
}

/// What holds of all metadata, and no schema can say.
pub(super) fn validate_shared(metadata: &Node, faults: &mut Faults) {
    conflicting_fields::check_ownership(metadata, faults);
    metadata.find("annotations").into_iter().for_each(|annotations| data_size::check_annotations(annotations, faults));
}

pub(super) fn validate_custom(server: &Server, object: &Node, is_namespaced: bool, faults: &mut Faults) {
    let Some(metadata) = object.find("metadata") else {
        missing_field::report(object, "metadata", faults).certain();
        return;
    };
    validate_object_meta(server, metadata, faults);
    if metadata.is_map() && !metadata.is_set("name") && !metadata.is_set("generateName") {
        missing_field::report(metadata, "name", faults).certain();
    }
    // The server clears the namespace of a cluster-scoped object.
    let namespace = is_namespaced.then_some(("namespace", DNS_LABEL));
    validate_names(
        metadata,
        [("generateName", DNS_SUBDOMAIN_PREFIX), ("name", DNS_SUBDOMAIN)].into_iter().chain(namespace),
        faults,
    );
}

/// Returns whether it has its `apiVersion` and `kind`. Unknown fields in a default's metadata do no harm.
pub(super) fn validate_embedded(server: &Server, resource: &Node, is_default: bool, faults: &mut Faults) -> bool {
    for field in ["apiVersion", "kind"] {
        match resource.get(field).map(|node| (node, node.as_str())) {
            Some((node, Some(text))) => object_metadata::check_type_field(field, text, node, faults),
            Some((node, None)) => _ = wrong_type::report(node, Types::STRING, faults),
            None => _ = missing_field::report(resource, field, faults).certain(),
        }
    }
    if let Some(metadata) = resource.get("metadata") {
        if !is_default {
            validate_object_meta(server, metadata, faults);
        }
        let names = [("name", PATH_SEGMENT), ("generateName", PATH_SEGMENT_PREFIX), ("namespace", DNS_LABEL)];
        validate_names(metadata, names, faults);
    }
    resource.get("apiVersion").and(resource.get("kind")).is_some()
}

fn validate_object_meta(server: &Server, metadata: &Node, faults: &mut Faults) {
    if let Some(schema) = server.catalog.definitions.get(OBJECT_META) {
        Walker::new(server, JsonSchema(server.catalog), faults).check(metadata, schema, OBJECT_META);
    }
    validate_shared(metadata, faults);
}

fn validate_names(metadata: &Node, forms: impl IntoIterator<Item = (&'static str, Name)>, faults: &mut Faults) {
    for (field, form) in forms {
        if let Some(name) =
            metadata.non_zero(field).filter(|name| name.as_str().is_some_and(|text| !form.accepts(text)))
        {
            faults.must(object_metadata::TOPIC.id, name, format_args!("must be {}", form.noun));
        }
    }
}
