//! The search for witnesses, for those who need a value and no comparison.

use serde_json::{Value, json};

use super::normal::{Node, Part, Shape};
use super::witness::Finder;
use crate::base::Gvk;
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::{CustomKind, Request, Resource, Server};
use crate::yaml;

const NAME: &str = "example";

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

/// The smallest manifest of a custom kind that is found to pass every check. `catalog` has the CRD.
pub(crate) fn smallest_manifest(catalog: &Catalog, gvk: &Gvk) -> Option<Value> {
    let definition = &catalog.kinds.get(gvk)?.definition;
    let kind = CustomKind::read(catalog.custom.get(definition)?).ok()?;
    let passes = |manifest: &Value| {
        let server = Server { catalog, ..Server::without_specs() };
        let mut object = yaml::Node::from_json(manifest, yaml::Span::default());
        let judgement = server.judge(&mut object, Request::create(Resource::Custom(&kind, &gvk.version)));
        !judgement.is_cut_short && !judgement.faults.iter().any(|it| it.is_refusal() || it.rule == Rule::UncheckedRule)
    };
    let root = Node::from(Part::definition(catalog, definition)?);
    let (bodies, names) = Finder::default().of_resource(&root);
    let manifest = |body: &Value, name: &str| {
        let mut manifest = json!({"apiVersion": gvk.api_version(), "kind": gvk.kind, "metadata": {"name": name}});
        for (key, value) in body.as_object().into_iter().flatten() {
            if !crate::crd::is_implicit_field(key) {
                manifest[key] = value.clone();
            }
        }
        manifest
    };
    let names = || [NAME].into_iter().chain(names.iter().map(String::as_str));
    let mut found = bodies.iter().flat_map(|body| names().map(|name| manifest(body, name))).find(passes)?;
    shrink(&mut found, "", &passes);
    Some(found)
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
