//! From a catalog's file back to the CRD that it was converted from, as far as that can be told.
//!
//! The converters close every object that has properties, even in a branch or where unknown fields are kept, and
//! respell int-or-string and null. They also lose the scope and the subresources, for which we take what refuses least.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::made::{Names, NewCrd, NewVersion};
use super::{INT_OR_STRING, PRESERVES, RULES};
use crate::base::Gvk;

const BRANCHES: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];
/// A schema with one of these was never a CRD's.
const FOREIGN: [&str; 11] = [
    "$comment",
    "$ref",
    "definitions",
    "$defs",
    "const",
    "if",
    "contains",
    "dependencies",
    "patternProperties",
    "propertyNames",
    "additionalItems",
];

/// The essence of the CRD; `None` if `schema` is some other JSON Schema.
pub(crate) fn restore(mut schema: Value, gvk: &Gvk) -> Option<String> {
    // A few converters declare a draft, as most schemas that are written by hand do.
    let is_foreign = schema.get("$schema").is_some() && !schema.to_string().contains("\"x-kubernetes-");
    let mut restorer = Restorer { is_foreign, has_closed: false };
    restorer.node(&mut schema, Level::Root);
    let root = schema.as_object_mut().filter(|_| !restorer.is_foreign)?;
    // The converters leave the root open, though the server does not.
    if !restorer.has_closed {
        root.insert(PRESERVES.to_owned(), true.into());
    }
    if let Some(Value::Array(required)) = root.get_mut("required") {
        required.retain(|name| name != "status");
    }
    if let Some(Value::Array(rules)) = root.get_mut(RULES) {
        rules.retain(|rule| !rule["rule"].as_str().is_some_and(|rule| rule.contains("status")));
    }
    let version =
        NewVersion { name: gvk.version.clone(), served: true, has_status: true, schema, ..NewVersion::default() };
    let crd =
        NewCrd { group: gvk.group.clone(), names: Names::of(&gvk.kind), is_namespaced: false, versions: vec![version] };
    Some(crd.into_json().to_string())
}

struct Restorer {
    is_foreign: bool,
    has_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Root,
    /// The server drops a null here by itself.
    OptionalField,
    Value,
    Branch,
}

impl Restorer {
    fn node(&mut self, schema: &mut Value, place: Level) {
        let Some(keywords) = schema.as_object_mut() else { return self.is_foreign = true };
        self.is_foreign |= FOREIGN.iter().any(|keyword| keywords.contains_key(*keyword))
            || ["exclusiveMinimum", "exclusiveMaximum"]
                .iter()
                .any(|it| keywords.get(*it).is_some_and(Value::is_number));
        self.types(keywords, place);

        let was_closed = keywords.get("additionalProperties") == Some(&false.into());
        if was_closed {
            keywords.shift_remove("additionalProperties");
        }
        let is_object =
            keywords.get("type").is_none_or(|name| name == "object") && !keywords.contains_key(INT_OR_STRING);
        let is_open = !was_closed && is_object && !keywords.contains_key("additionalProperties");
        if is_open && matches!(place, Level::OptionalField | Level::Value) {
            keywords.insert(PRESERVES.to_owned(), true.into());
        }
        self.has_closed |= was_closed;

        let required = keywords.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let required = FxHashSet::from_iter(required.iter().filter_map(Value::as_str));
        let below = |inner| if place == Level::Branch { place } else { inner };
        for (keyword, value) in keywords {
            match (&**keyword, value) {
                ("properties", Value::Object(fields)) => {
                    // A field named `properties` makes a converter take this map for a schema.
                    fields.retain(|name, field| name != "additionalProperties" || *field != false);
                    for (name, field) in fields {
                        let is_required = required.contains(name.as_str());
                        self.node(field, below(if is_required { Level::Value } else { Level::OptionalField }));
                    }
                }
                ("additionalProperties", Value::Bool(_)) => {}
                ("items" | "additionalProperties", value) => self.node(value, below(Level::Value)),
                (keyword, Value::Array(branches)) if BRANCHES.contains(&keyword) => {
                    branches.iter_mut().for_each(|branch| self.node(branch, Level::Branch));
                }
                ("not", branch) => self.node(branch, Level::Branch),
                _ => {}
            }
        }
    }

    fn types(&mut self, keywords: &mut Map<String, Value>, place: Level) {
        let bare_type = |branch: &Value| branch.as_object().filter(|it| it.len() == 1)?.get("type").cloned();
        let union = keywords.get("oneOf").and_then(Value::as_array).and_then(|it| it.iter().map(bare_type).collect());
        let (keyword, mut names): (&str, Vec<Value>) = match (keywords.get("type"), union) {
            (Some(Value::Array(names)), _) => ("type", names.clone()),
            (None, Some(names)) => ("oneOf", names),
            _ => return,
        };
        keywords.shift_remove(keyword);
        if names.extract_if(.., |name| name == "null").count() > 0 && place != Level::OptionalField {
            keywords.insert("nullable".to_owned(), true.into());
        }
        match &names[..] {
            [name] => _ = keywords.insert("type".to_owned(), name.clone()),
            [_, _] if ["string", "integer"].iter().all(|name| names.iter().any(|it| it == name)) => {
                keywords.insert(INT_OR_STRING.to_owned(), true.into());
            }
            _ => self.is_foreign = true,
        }
    }
}
