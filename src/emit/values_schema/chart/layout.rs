//! Where our part of the file stands, and how it is told from the author's.
//!
//! All that we ask of a value is in a definition of ours. Among the author's `properties` we put only references to
//! those, and descriptions, whose checksums are recorded.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::{PREFIX, Typed};
use crate::base::{Route, Step};
use crate::emit::authorship::checksum;
use crate::emit::values_schema::references::{local_name, references_in};
use crate::schema::Style;

const RECORD: &str = "x-kubemend-descriptions";
const ANNOTATIONS: &str = "$schema $id id $comment title description markdownDescription default examples deprecated \
    definitions $defs";

fn is_ours(schema: &Value) -> bool {
    schema["$ref"].as_str().and_then(local_name).is_some_and(|name| name.starts_with(PREFIX))
}

fn reference_to(name: &str) -> Value {
    json!({"$ref": format!("{}{name}", Style::INTERNAL_PREFIX)})
}

pub(super) fn remove_ours(root: &mut Value) {
    let Some(keywords) = root.as_object_mut() else { return };
    let record = keywords.shift_remove(RECORD).unwrap_or_default();
    if let Some(Value::Object(definitions)) = keywords.get_mut("definitions") {
        definitions.retain(|name, _| !name.starts_with(PREFIX));
    }
    remove_within(root, &record.as_str().unwrap_or_default().split(' ').collect());
}

/// Returns whether anything was removed.
fn remove_within(schema: &mut Value, descriptions: &FxHashSet<&str>) -> bool {
    let has_our_reference = is_ours(schema);
    let has_our_switch = is_ours(&schema["else"]);
    // We declare no field in a closed section, so an empty one there is the author's way to allow it.
    let may_have_our_fields = is_open(schema);
    let Some(keywords) = schema.as_object_mut() else { return false };
    let mut has_changed = false;
    keywords.retain(|keyword, value| {
        let is_ours = match (keyword.as_str(), value) {
            ("$ref", _) => has_our_reference,
            ("if" | "else", _) => has_our_switch,
            ("description", Value::String(text)) => descriptions.contains(checksum(text.as_bytes()).as_str()),
            ("properties", Value::Object(fields)) => {
                let had_fields = !fields.is_empty();
                fields.retain(|_, field| {
                    let is_emptied = remove_within(field, descriptions) && *field == json!({});
                    !(is_emptied && may_have_our_fields)
                });
                had_fields && fields.is_empty()
            }
            ("items", items) => remove_within(items, descriptions) && *items == json!({}),
            _ => false,
        };
        has_changed |= is_ours;
        !is_ours
    });
    has_changed
}

/// Whether it takes any field that it does not declare.
fn is_open(section: &Value) -> bool {
    let keywords = ["additionalProperties", "unevaluatedProperties"];
    keywords.iter().all(|keyword| section.get(keyword).is_none_or(|others| *others == true))
}

fn says_only(schema: &Value, allowed: &[&str]) -> bool {
    let is_annotation =
        |keyword: &str| ANNOTATIONS.split_whitespace().any(|it| it == keyword) || keyword.starts_with("x-");
    schema
        .as_object()
        .is_some_and(|it| it.keys().all(|keyword| is_annotation(keyword) || allowed.contains(&keyword.as_str())))
}

/// Whether the author's schema has anything to say of the value.
pub(super) fn is_authors(root: &Value, route: &Route) -> bool {
    let mut schema = root;
    for step in route.steps() {
        let below = match step {
            Step::Field(key) => schema["properties"].get(key),
            _ => schema.get("items"),
        };
        let is_section = says_only(
            schema,
            &["type", "required", "properties", "items", "additionalProperties", "minItems", "maxItems"],
        );
        // At the root, branches are about a few values, and those are mostly declared too.
        let is_root =
            std::ptr::eq(schema, root) && schema.get("$ref").is_none() && schema.get("patternProperties").is_none();
        match below {
            _ if !is_section && !is_root => return true,
            // Nothing can be added to it.
            _ if !schema["properties"].is_object() && !schema["properties"].is_null() => return true,
            Some(below) => schema = below,
            None => return !is_open(schema),
        }
    }
    !says_only(schema, &[])
}

/// `None` within a list.
fn field_at<'s>(root: &'s Value, steps: &[Step]) -> Option<&'s Value> {
    steps.iter().try_fold(root, |schema, step| match step {
        Step::Field(key) => schema["properties"].get(key),
        _ => None,
    })
}

/// It adds what is missing on the way.
fn node_at<'s>(root: &'s mut Value, steps: &[Step]) -> &'s mut Value {
    steps.iter().fold(root, |schema, step| {
        let below = match step {
            Step::Field(key) => &mut schema["properties"][key],
            _ => &mut schema["items"],
        };
        if below.is_null() {
            *below = json!({});
        }
        below
    })
}

/// Returns our definitions.
pub(super) fn write(root: &mut Value, all: Vec<Typed>, descriptions: &IndexMap<Route, String>) -> Map<String, Value> {
    let authors = root.clone();
    let mut record = Vec::new();
    for (route, text) in descriptions.iter().filter(|(route, _)| takes_a_description(&authors, route)) {
        let node = node_at(root, &route.0);
        if node.get("description").is_none() {
            node["description"] = text.as_str().into();
            record.push(checksum(text.as_bytes()));
        }
    }
    let mut definitions = Map::new();
    for Typed { route, switches, schema } in all {
        let name = name_for("values", route, &definitions);
        definitions.insert(name.clone(), schema);
        let is_free =
            |switch: &&Route| field_at(&authors, switch.holder()).is_none_or(|section| section.get("if").is_none());
        // It stands in the definition of its innermost switch, and each switch in that of the one around it.
        let mut holder: Option<String> = None;
        let mut start = 0;
        for switch in switches.into_iter().filter(is_free) {
            let section = switch.holder();
            let Some(Step::Field(key)) = switch.0.last() else { continue };
            let name = name_for("if", switch, &Map::new());
            let within = match &holder {
                Some(holder) => &mut definitions[holder],
                None => &mut *root,
            };
            let node = node_at(within, &section[start..]);
            if node.get("else").is_some_and(|other| *other != reference_to(&name)) {
                continue;
            }
            node["if"] = json!({"required": [key], "properties": {key: {"enum": [false]}}});
            node["else"] = reference_to(&name);
            definitions.entry(&name).or_insert_with(|| json!({}));
            holder = Some(name);
            start = section.len();
        }
        let within = match &holder {
            Some(holder) => &mut definitions[holder],
            None => &mut *root,
        };
        node_at(within, &route.0[start..])["$ref"] = reference_to(&name)["$ref"].take();
    }
    if !record.is_empty() {
        record.sort();
        record.dedup();
        root[RECORD] = record.join(" ").into();
    }
    definitions
}

/// A section that the author describes by its fields may take one too.
fn takes_a_description(authors: &Value, route: &Route) -> bool {
    let any_field: Route = route.steps().chain([Step::Field("")]).collect();
    let is_section = field_at(authors, &route.0).is_some_and(|node| node.get("properties").is_some());
    !is_authors(authors, route) || (is_section && !is_authors(authors, &any_field))
}

/// It needs no escape in a `$ref`.
fn name_for(purpose: &str, route: &Route, taken: &Map<String, Value>) -> String {
    let path = route.to_string();
    let plain = path.replace("[*]", ".items").replace(|c: char| !c.is_ascii_alphanumeric() && !".-_".contains(c), "_");
    let name = format!("{PREFIX}{purpose}.{plain}");
    let is_faithful = plain == path && !taken.contains_key(&name);
    if is_faithful { name } else { format!("{name}-{}", checksum(path.as_bytes())) }
}

pub(super) fn drop_unused(root: &Value, definitions: &mut Map<String, Value>) {
    let mut used = FxHashSet::default();
    let mut pending = references_in(root);
    while let Some(reference) = pending.pop() {
        if let Some((name, definition)) = local_name(reference).and_then(|name| definitions.get_key_value(name))
            && used.insert(name.clone())
        {
            pending.extend(references_in(definition));
        }
    }
    definitions.retain(|name, _| used.contains(name));
}
