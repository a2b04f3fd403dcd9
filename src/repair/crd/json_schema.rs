//! Says JSON Schema's spellings as a CRD must, with the passes of `kubemend crd`.

use serde_json::{Value, json};
use url::Url;

use super::{Context, Proposal, Repair};
use crate::base::{Error, Result, Topic, pointer_below};
use crate::catalog::Catalog;
use crate::crd::{Field, INT_OR_STRING};
use crate::go::regexp;
use crate::releases::Gates;
use crate::structural::{self, Conversion, Definitions, Document, Surroundings};
use crate::yaml::Node;
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "json-schema",
        summary: "JSON Schema's spellings in a CRD become the server's",
        details: "The server refuses a list of types, a type inside `anyOf`, a number as `exclusiveMinimum`, `$ref`, \
            tuples and look-aheads, and it ignores or refuses `const`, `if` and `propertyNames`. A field with one of these \
            is rewritten as `kubemend crd` would write it. What neither a keyword nor a CEL rule can say is reported.",
    },
    propose,
};

#[rustfmt::skip]
const FOREIGN: [&str; 24] = [
    "$ref", "$schema", "$id", "$comment", "$defs", "definitions", "const", "prefixItems", "additionalItems", "contains",
    "if", "then", "else", "patternProperties", "propertyNames", "dependencies", "dependentRequired", "dependentSchemas",
    "unevaluatedProperties", "unevaluatedItems", "examples", "deprecated", "readOnly", "writeOnly",
];
const CHILDREN: [&str; 3] = ["properties", "items", "additionalProperties"];
/// The passes do not read these, and the server takes them.
const KEPT: [&str; 3] = ["title", "example", "externalDocs"];
/// Of a recursive `$ref`.
const DEPTH: usize = 3;

fn has_foreign_keyword(schema: &Node) -> bool {
    schema.entries().iter().any(|entry| match &*entry.key {
        "type" => !entry.value.items().is_empty() || entry.value.as_str() == Some("null"),
        "items" => !entry.value.items().is_empty(),
        "exclusiveMinimum" | "exclusiveMaximum" => entry.value.to_json().is_number(),
        "pattern" => entry.value.as_str().is_some_and(|pattern| regexp::check(pattern).is_err()),
        key => FOREIGN.contains(&key),
    })
}

/// Only the pair of an int-or-string may have types in a branch.
fn is_foreign_branch(branch: &Node) -> bool {
    let is_pair = |any_of: &[Node]| {
        Vec::from_iter(any_of.iter().map(Node::to_json)) == [json!({"type": "integer"}), json!({"type": "string"})]
    };
    let any_of = Some(branch.list("anyOf")).filter(|any_of| !is_pair(any_of)).unwrap_or_default();
    let mut inner = any_of.iter().chain(branch.list("allOf")).chain(branch.list("oneOf")).chain(branch.find("not"));
    has_foreign_keyword(branch)
        || inner.any(|inner| {
            inner.is_set("type") || is_foreign_branch(inner) || inner.skeleton().any(|(_, it)| has_a_type(&it.value))
        })
}

fn has_a_type(part: &Node) -> bool {
    part.is_set("type") || is_foreign_branch(part) || part.skeleton().any(|(_, below)| has_a_type(&below.value))
}

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    // A Quantity's generator lists the types of its union, and that repair takes them out.
    if !context.prunes || field.is_set(INT_OR_STRING) && !has_foreign_keyword(field) || !is_foreign_branch(field) {
        return None;
    }
    Some(rewrite(field, context).unwrap_or_else(|cause| Proposal::Leave(format!("is left as it is: {cause}"))))
}

struct NothingAround;

impl Surroundings for NothingAround {
    fn document(&self, _: &Url) -> Result<Document> {
        Err(Error::new("it leads to another file; make the CRD with `kubemend crd`"))
    }

    fn kubernetes_type(&self, _: &str) -> Result<(&Catalog, &str)> {
        Err(Error::new("it leads to a Kubernetes type; make the CRD with `kubemend crd`"))
    }
}

/// `schema` stands in the root's place, with the definitions that its references may need.
fn convert(schema: &Value, root: &Node, gates: Gates) -> Result<Conversion> {
    const HOLDER: &str = "kubemend";
    let mut document = if schema.to_string().contains("\"$ref\"") { root.to_json() } else { json!({}) };
    document[HOLDER] = schema.clone();
    let url = Url::parse("file:///crd").map_err(Error::new)?;
    let mut definitions = Definitions::default();
    let read = || Ok(Document::of_crd(document, url.clone()));
    let start = definitions.add(&url, read, &pointer_below("", HOLDER), &NothingAround)?;
    Ok(structural::convert(definitions.inline(&start, DEPTH)?.schema, gates).with_all_defaults())
}

fn rewrite(field: &Field, context: &Context) -> Result<Proposal> {
    let root = field.lineage().last().unwrap_or(field);
    let old = field.to_json();
    let conversion = convert(&old, root, context.gates)?;
    let mut new = conversion.to_json();

    // Where its own keywords change nothing below it, each field there is mended by itself, and keeps its text.
    let mut bare = json!({});
    if let Some(name) = new.get("type") {
        bare["type"] = name.clone();
    }
    for keyword in CHILDREN.into_iter().filter(|keyword| old[keyword].is_object()) {
        bare[keyword] = old[keyword].clone();
    }
    let apart = convert(&bare, root, context.gates)?.to_json();
    let keeps_children = CHILDREN
        .iter()
        .all(|keyword| apart[keyword] == new[keyword] && old[keyword].is_object() == new[keyword].is_object());
    let kept =
        KEPT.into_iter().chain(CHILDREN.into_iter().filter(|keyword| keeps_children && old[keyword].is_object()));
    for keyword in kept.chain(["default"]).filter(|keyword| !old[keyword].is_null()) {
        new[keyword] = old[keyword].clone();
    }

    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else { return Err(Error::new("it is no schema")) };
    let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| Edit::remove(key));
    let set = new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
        .map(|(key, value)| Edit::set(key, value.clone()));
    let own_losses = conversion.losses.iter().filter(|loss| !keeps_children || loss.route.0.is_empty());
    let losses = own_losses.map(|loss| {
        let place = if loss.route.0.is_empty() { String::new() } else { format!(" at {}", loss.route) };
        format!("loses{place} a demand that a CRD cannot check: {}", structural::demand(&loss.demand))
    });
    Ok(Proposal::Rewrite { edits: removed.chain(set).collect(), keeps_children, losses: losses.collect() })
}
