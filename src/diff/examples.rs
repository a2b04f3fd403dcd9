//! The search for witnesses, for those who need a value and no comparison.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::normal::{Node, Part, Shape};
use super::witness::Finder;
use crate::base::Gvk;
use crate::catalog::{Catalog, type_name};
use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::{CustomKind, Judgement, Request, Resource, Server};
use crate::yaml;

const NAME: &str = "example";

static HINTS: LazyLock<Value> = LazyLock::new(|| {
    let first = yaml::documents(include_str!("examples.yaml")).flatten().next();
    first.map_or(Value::Null, |document| document.root.to_json())
});

fn node<'a>(catalog: &'a Catalog, schema: &'a Schema) -> Node<'a> {
    Part { schema, catalog, definition: "", skeleton: false, reason: None }.into()
}

/// A few of each type that `schema` is likely to take. It has no references.
pub(crate) fn fitting(schema: &Schema) -> Vec<Value> {
    let catalog = Catalog::default();
    Finder::default().of_each_type(&Shape::of(&node(&catalog, schema)))
}

/// A few that `accepting` takes and `refusing` does not.
pub(crate) fn breaking(accepting: &Schema, refusing: &Schema) -> Vec<Value> {
    let catalog = Catalog::default();
    Finder::default().between(&node(&catalog, accepting), &node(&catalog, refusing))
}

/// The smallest manifest of a kind that is found to pass every check. `catalog` is repaired.
pub(crate) fn smallest_manifest(catalog: &Catalog, gvk: &Gvk) -> Option<Value> {
    let definition = &catalog.kinds.get(gvk)?.definition;
    // Many a CRD requires fields of its `spec` and not that itself. Its controller can do nothing without.
    let spec = catalog.definitions.get(definition)?.properties.get("spec");
    let wants_spec = catalog.is_custom(definition) && spec.is_some_and(|spec| !spec.required.is_empty());
    wants_spec.then(|| smallest(catalog, gvk, true)).flatten().or_else(|| smallest(catalog, gvk, false))
}

fn smallest(catalog: &Catalog, gvk: &Gvk, needs_spec: bool) -> Option<Value> {
    let definition = &catalog.kinds.get(gvk)?.definition;
    let custom = catalog.custom.get(definition).map(|essence| CustomKind::read(essence)).transpose().ok()?;
    let resource = custom.as_ref().map_or(Resource::BuiltIn(gvk), |kind| Resource::Custom(kind, &gvk.version));
    // `None` if it is refused.
    let warnings = |manifest: &Value| {
        let server = Server { catalog, ..Server::without_specs() };
        let mut object = yaml::Node::from_json(manifest, yaml::Span::default());
        let Judgement { faults, is_cut_short } = server.judge(&mut object, Request::create(resource));
        let is_refused = is_cut_short || faults.iter().any(|it| it.is_refusal() || it.rule == Rule::UncheckedRule);
        (!is_refused && (!needs_spec || manifest.get("spec").is_some())).then_some(faults.len())
    };
    let whole = Part::definition(catalog, definition)?;
    let with_spec = Schema { required: vec!["spec".to_owned()], ..Schema::reference_to(definition) };
    let root = Node::from(if needs_spec { Part { schema: &with_spec, ..whole } } else { whole });
    let (mut bodies, names) = Finder::default().of_resource(&root);
    // Hints alone may do where the search finds nothing.
    bodies.extend(custom.is_none().then_some(Value::Null));
    let manifest = |body: &Value, name: &str| {
        let mut manifest = json!({"apiVersion": gvk.api_version(), "kind": gvk.kind, "metadata": {"name": name}});
        for (key, value) in body.as_object().into_iter().flatten() {
            if !crate::crd::is_implicit_field(key) {
                manifest[key] = value.clone();
            }
        }
        if custom.is_none() {
            add_hints(catalog, &Schema::reference_to(definition), &mut manifest);
        }
        manifest
    };
    let names = || [NAME].into_iter().chain(names.iter().map(String::as_str));
    let mut candidates = bodies.iter().flat_map(|body| names().map(|name| manifest(body, name)));
    let (most, mut found) = candidates.find_map(|manifest| Some((warnings(&manifest)?, manifest)))?;
    shrink(&mut found, "", &|manifest| warnings(manifest).is_some_and(|count| count <= most));
    if custom.is_none() {
        add_hints(catalog, &Schema::reference_to(definition), &mut found);
    }
    warnings(&found).map(|_| found)
}

fn add_hints(catalog: &Catalog, schema: &Schema, value: &mut Value) {
    if let Some(hint) = schema.reference.as_deref().and_then(|name| HINTS.get(type_name(name))) {
        lay_over(value, hint);
    }
    let schema = catalog.resolve(schema);
    match value {
        Value::String(word) if word == "a" => NAME.clone_into(word),
        Value::Object(fields) => {
            // A template is read from its labels on.
            if !fields.contains_key("kind")
                && let Some(metadata) = fields.shift_remove("metadata")
            {
                fields.shift_insert(0, "metadata".to_owned(), metadata);
            }
            for (name, value) in fields {
                if let Some(field) = schema.field(name) {
                    add_hints(catalog, field, value);
                }
            }
        }
        Value::Array(items) => {
            if let Some(each) = &schema.items {
                items.iter_mut().for_each(|item| add_hints(catalog, each, item));
            }
        }
        _ => {}
    }
}

/// Maps are merged, null takes a field out, and anything else replaces.
pub(crate) fn lay_over(value: &mut Value, top: &Value) {
    match (value, top) {
        (Value::Object(fields), Value::Object(top)) => {
            for (name, top) in top {
                if top.is_null() {
                    fields.shift_remove(name);
                } else {
                    lay_over(fields.entry(name).or_insert(Value::Null), top);
                }
            }
        }
        (value, _) => *value = top.clone(),
    }
}

/// Takes out each field below `pointer` that the manifest can do without.
fn shrink(manifest: &mut Value, pointer: &str, passes: &dyn Fn(&Value) -> bool) {
    let keys: Vec<String> = match manifest.pointer(pointer) {
        Some(Value::Object(fields)) => fields.keys().cloned().collect(),
        Some(Value::Array(items)) => (0..items.len()).map(|index| index.to_string()).collect(),
        _ => return,
    };
    for key in keys.iter().filter(|key| !pointer.is_empty() || !crate::crd::is_implicit_field(key)) {
        let mut smaller = manifest.clone();
        let removed = smaller.pointer_mut(pointer).and_then(Value::as_object_mut).and_then(|it| it.shift_remove(key));
        if removed.is_some() && passes(&smaller) {
            *manifest = smaller;
        } else {
            shrink(manifest, &crate::base::pointer_below(pointer, key), passes);
        }
    }
}
