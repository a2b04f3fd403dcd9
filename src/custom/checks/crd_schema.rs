use crate::custom::definition::Written;
use crate::go_regex;
use crate::topic::Topic;
use crate::validate::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "crd-schema",
    summary: "A CRD's schema uses a keyword in a way that the server does not support",
    details: "The server refuses `$ref`, `definitions`, `patternProperties`, `dependencies`, `additionalItems`, `id`, \
              `$schema`, `uniqueItems: true`, a list of `items`, `additionalProperties` beside `properties`, and a \
              pattern that Go cannot compile, such as one with look-ahead. With the `status` subresource, the root may \
              not hold keywords that tie `status` to the rest. `kubemend patch` mends those that have one safe rewrite.",
};

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];

pub(in crate::custom) fn check_root(root: &Node, has_status: bool, faults: &mut Faults) {
    for (keyword, node) in root.keywords() {
        let is_joint = matches!(
            keyword,
            "allOf"
                | "anyOf"
                | "oneOf"
                | "not"
                | "enum"
                | "default"
                | "minProperties"
                | "maxProperties"
                | "x-kubernetes-embedded-resource"
                | "x-kubernetes-map-type"
        );
        if keyword == "nullable" {
            faults.error(TOPIC.id, node, "the root of a schema cannot be nullable");
        } else if is_joint && has_status {
            faults.error(
                TOPIC.id,
                node,
                format_args!("with the `status` subresource, `{keyword}` cannot stand at the root"),
            );
        }
    }
    for field in ["apiVersion", "kind", "metadata"] {
        root.property(field).into_iter().for_each(|schema| forbid_defaults(schema, field, faults));
    }
}

fn forbid_defaults(schema: &Node, field: &str, faults: &mut Faults) {
    if let Some(default) = schema.present("default") {
        faults.error(TOPIC.id, default, format_args!("there can be no default in the resource's own `{field}`"));
    }
    schema.skeleton().for_each(|(_, child)| forbid_defaults(child, field, faults));
}

/// One schema's own keywords, in the skeleton or in a branch.
pub(in crate::custom) fn check(schema: &Node, faults: &mut Faults) {
    for (keyword, node) in schema.keywords() {
        match (keyword, node.as_str()) {
            (
                "$ref" | "$schema" | "id" | "definitions" | "patternProperties" | "dependencies" | "additionalItems",
                _,
            ) => {
                faults.error(TOPIC.id, node, format_args!("a CRD's schema cannot use `{keyword}`"));
            }
            ("type", Some(name)) if !TYPES.contains(&name) => {
                faults.must(TOPIC.id, node, "must be object, array, string, integer, number or boolean");
            }
            ("uniqueItems", _) => {
                faults
                    .error(TOPIC.id, node, "a CRD's schema cannot use `uniqueItems: true`")
                    .help("use `x-kubernetes-list-type: set`");
            }
            ("items", _) if !node.items().is_empty() => {
                _ = faults.error(TOPIC.id, node, "`items` must be one schema, not a list")
            }
            ("additionalProperties", _) if schema.has("properties") && node.as_bool() != Some(true) => {
                faults.error(TOPIC.id, node, "`additionalProperties` cannot stand beside `properties`");
            }
            ("pattern", Some(pattern)) => {
                if let Err(why) = go_regex::check(pattern) {
                    faults.error(TOPIC.id, node, format_args!("Go cannot compile this pattern: {why}"));
                }
            }
            ("x-kubernetes-map-type", Some(name)) if !matches!(name, "atomic" | "granular") => {
                faults.must(TOPIC.id, node, "must be atomic or granular");
            }
            ("x-kubernetes-map-type", _) if schema.text("type") != "object" => {
                faults.error(TOPIC.id, node, "`x-kubernetes-map-type` needs `type: object`");
            }
            _ => {}
        }
    }
    if let Some(flag) = schema.get("x-kubernetes-preserve-unknown-fields").filter(|flag| flag.as_bool() == Some(false))
    {
        faults.must(TOPIC.id, flag, "must be true or left out");
    }
}
