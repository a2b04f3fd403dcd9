//! The metadata of every object, and of the resources embedded in custom ones.

use super::rules::{self, missing_field, object_metadata, wrong_type};
use super::{Faults, Request, Server};
use crate::catalog::OBJECT_META;
use crate::go::names::{DNS_LABEL, DNS_SUBDOMAIN, DNS_SUBDOMAIN_PREFIX, Name, PATH_SEGMENT, PATH_SEGMENT_PREFIX};
use crate::rule::Rule;
use crate::schema::Types;
use crate::yaml::{Entry, Node, Value};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// The server names an object before it validates it, so the schema and the rules see a name.
pub(super) fn generate_name(object: &mut Node) {
    let Some(metadata) = object.get_mut("metadata").filter(|metadata| !metadata.is_set("name")) else { return };
    let Some(prefix) = metadata.non_zero("generateName") else { return };
    let Some(text) = prefix.as_str() else { return };
    let start = if prefix.is_unknown() { text } else { &text[..text.floor_char_boundary(58)] };
    metadata.insert(Entry::new("name", Value::String(format!("{start}x7k2q").into()), prefix.span));
}

/// What a create takes, and some kind of apply does not.
pub(super) fn check_applicable(object: &Node, request: Request, faults: &mut Faults) {
    if let Some(metadata) = object.find("metadata") {
        rules::exported_metadata::check(metadata, request, faults);
        rules::generated_name::check(metadata, request.way, faults);
    }
    rules::apply_size::check(object, faults);
}

/// What holds of all metadata, and no schema can say.
pub(super) fn validate_shared(metadata: &Node, faults: &mut Faults) {
    validate_ownership(metadata, faults);
    if let Some(annotations) = metadata.find("annotations") {
        let size: usize = annotations.entries().iter().map(|entry| entry.key.len() + entry.value.text("").len()).sum();
        if size > MAX_ANNOTATION_BYTES {
            let message = format!("the annotations take {size} bytes, and the limit is {MAX_ANNOTATION_BYTES}");
            faults.error(Rule::DataSize, annotations, message);
        }
    }
}

fn validate_ownership(metadata: &Node, faults: &mut Faults) {
    let mut controllers =
        metadata.list("ownerReferences").iter().filter(|owner| owner.flag("controller") == Some(true));
    // The server drops exact repeats first.
    if let Some(first) = controllers.next()
        && let Some(second) = controllers.find(|owner| *owner != first)
    {
        let message = "only one owner can have `controller: true`";
        faults.error(Rule::ConflictingFields, second, message).related(first.span, "the other");
    }
    let finalizer = |name: &str| metadata.list("finalizers").iter().find(|finalizer| finalizer.text("") == name);
    if let Some(orphan) = finalizer("orphan")
        && finalizer("foregroundDeletion").is_some()
    {
        let message = "the finalizers `orphan` and `foregroundDeletion` exclude each other";
        faults.error(Rule::ConflictingFields, orphan, message);
    }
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
    server.walk(metadata, OBJECT_META, faults);
    validate_shared(metadata, faults);
}

fn validate_names(metadata: &Node, forms: impl IntoIterator<Item = (&'static str, Name)>, faults: &mut Faults) {
    for (field, form) in forms {
        if let Some(name) =
            metadata.non_zero(field).filter(|name| name.as_str().is_some_and(|text| !form.accepts(text)))
        {
            faults.must(Rule::ObjectMetadata, name, format_args!("must be {}", form.noun));
        }
    }
}
