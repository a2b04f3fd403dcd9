//! The keywords that a CRD's schema may use.

use crate::crd::{EMBEDDED, INT_OR_STRING, LIST_TYPE, MAP_TYPE, PRESERVES, RULES};
use crate::go::regexp;
use crate::rule::Rule;
use crate::schema::{Types, type_of};
use crate::server::Faults;
use crate::server::rules::wrong_type;
use crate::yaml::Node;

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];

pub(crate) fn check_root(root: &Node, has_status: bool, faults: &mut Faults) {
    for (keyword, node) in root.keywords() {
        let is_joint = matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not" | "enum" | "default")
            || matches!(keyword, "minProperties" | "maxProperties" | EMBEDDED | MAP_TYPE);
        if keyword == "nullable" {
            faults.error(Rule::CrdSchema, node, "the root of a schema cannot be nullable");
        } else if is_joint && has_status {
            let message = format!("with the `status` subresource, `{keyword}` cannot stand at the root");
            faults.error(Rule::CrdSchema, node, message);
        }
    }
    for field in ["apiVersion", "kind", "metadata"] {
        root.property(field).into_iter().for_each(|schema| forbid_defaults(schema, field, faults));
    }
}

fn forbid_defaults(schema: &Node, field: &str, faults: &mut Faults) {
    if let Some(default) = schema.find("default") {
        faults.error(Rule::CrdSchema, default, format_args!("there can be no default in the resource's own `{field}`"));
    }
    schema.skeleton().for_each(|(_, child)| forbid_defaults(&child.value, field, faults));
}

/// One schema's own keywords, in the skeleton or in a branch.
pub(crate) fn check(schema: &Node, faults: &mut Faults) {
    check_types(schema, faults);
    for (keyword, node) in schema.keywords() {
        match (keyword, node.as_str()) {
            (
                "$ref" | "$schema" | "id" | "definitions" | "patternProperties" | "dependencies" | "additionalItems",
                _,
            ) => {
                faults.error(Rule::CrdSchema, node, format_args!("a CRD's schema cannot use `{keyword}`"));
            }
            ("type", Some(name)) if !TYPES.contains(&name) => {
                faults.must(Rule::CrdSchema, node, "must be object, array, string, integer, number or boolean");
            }
            ("uniqueItems", _) => {
                let message = "a CRD's schema cannot use `uniqueItems: true`";
                faults.error(Rule::CrdSchema, node, message).help("use `x-kubernetes-list-type: set`");
            }
            ("items", _) if !node.items().is_empty() => {
                _ = faults.must(Rule::CrdSchema, node, "must be a schema, not a list")
            }
            ("additionalProperties", _) if schema.is_set("properties") && node.as_bool() != Some(true) => {
                faults.error(Rule::CrdSchema, node, "`additionalProperties` cannot stand beside `properties`");
            }
            ("pattern", Some(pattern)) => {
                if let Err(why) = regexp::check(pattern) {
                    faults.error(Rule::CrdSchema, node, format_args!("Go cannot compile this pattern: {why}"));
                }
            }
            (MAP_TYPE, Some(name)) if !matches!(name, "atomic" | "granular") => {
                faults.must(Rule::CrdSchema, node, "must be atomic or granular");
            }
            (MAP_TYPE, _) if schema.text("type") != "object" => {
                faults.error(Rule::CrdSchema, node, "`x-kubernetes-map-type` needs `type: object`");
            }
            _ => {}
        }
    }
    if let Some(flag) = schema.get(PRESERVES).filter(|flag| flag.as_bool() == Some(false)) {
        faults.must(Rule::CrdSchema, flag, "must be true or left out");
    }
}

/// Inside `items` and `additionalProperties` the server forgives unknown keywords, so the schema of CRDs stops there.
/// It still decodes the keywords that it knows.
fn check_types(holder: &Node, faults: &mut Faults) {
    for entry in holder.entries() {
        let (own, children) = match &*entry.key {
            "type" | "format" | "pattern" | "title" | "description" | LIST_TYPE | MAP_TYPE => {
                (Types::STRING, Types::ANY)
            }
            "nullable" | "uniqueItems" | "exclusiveMinimum" | "exclusiveMaximum" => (Types::BOOLEAN, Types::ANY),
            INT_OR_STRING | EMBEDDED | PRESERVES => (Types::BOOLEAN, Types::ANY),
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
                (Types::INTEGER, Types::ANY)
            }
            "minimum" | "maximum" | "multipleOf" => (Types::NUMBER, Types::ANY),
            "enum" => (Types::ARRAY, Types::ANY),
            "required" | "x-kubernetes-list-map-keys" => (Types::ARRAY, Types::STRING),
            "allOf" | "anyOf" | "oneOf" | RULES => (Types::ARRAY, Types::OBJECT),
            "properties" => (Types::OBJECT, Types::OBJECT),
            "not" | "externalDocs" => (Types::OBJECT, Types::ANY),
            "additionalProperties" => (Types::OBJECT | Types::BOOLEAN, Types::ANY),
            _ => continue,
        };
        if has_type(&entry.value, own, faults) && children != Types::ANY {
            entry.value.children().for_each(|child| _ = has_type(child, children, faults));
        }
    }
    for entry in holder.list(RULES).iter().flat_map(Node::entries) {
        match &*entry.key {
            "rule" | "message" | "messageExpression" | "reason" | "fieldPath" => {
                _ = has_type(&entry.value, Types::STRING, faults)
            }
            "optionalOldSelf" => _ = has_type(&entry.value, Types::BOOLEAN, faults),
            _ => {}
        }
    }
}

fn has_type(node: &Node, allowed: Types, faults: &mut Faults) -> bool {
    let fits = node.is_null() || allowed.overlaps(type_of(node));
    if !fits {
        wrong_type::report(node, allowed, faults);
    }
    fits
}
