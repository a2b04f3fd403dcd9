//! Whether a CRD's schema is structural.

use crate::base::Step;
use crate::crd::{EMBEDDED, Field, INT_OR_STRING, PRESERVES};
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::{Entry, Node};

pub(crate) fn check(root: &Field, faults: &mut Faults) {
    if let Some(name) = root.non_zero("type").filter(|name| name.as_str() != Some("object")) {
        faults.must(Rule::CrdStructure, name, "must be object at the root");
    }
    if let Some(values) = root.find("additionalProperties") {
        faults.error(Rule::CrdStructure, values, "`additionalProperties` cannot stand at the root");
    }
    if let Some(metadata) = root.property("metadata") {
        let fields = metadata.map("properties").iter();
        let others = fields.filter(|field| !matches!(&*field.key, "name" | "generateName")).map(|field| &field.value);
        let keywords = metadata
            .keywords()
            .filter(|(keyword, _)| !matches!(*keyword, "type" | "properties" | "default" | "example" | "externalDocs"));
        for node in others.chain(keywords.map(|(_, node)| node)) {
            let message = "the resource's own `metadata` may describe nothing but `name` and `generateName`";
            faults.error(Rule::CrdStructure, node, message);
        }
    }
    root.branches().for_each(|branch| check_declared(branch, root, faults));
    check_skeleton(root, faults);
}

fn check_skeleton(schema: &Field, faults: &mut Faults) {
    let name = schema.text("type");
    if let Some(flag) = schema.non_zero(EMBEDDED) {
        let demand = match () {
            () if name != "object" => Some("needs `type: object`"),
            () if schema.lineage().any(Field::is_implicit) => Some("cannot stand inside a resource's metadata"),
            () if schema.find("additionalProperties").is_some() => Some("cannot stand beside `additionalProperties`"),
            () if !schema.is_set(PRESERVES) && !schema.is_set("properties") => {
                Some("needs `properties` or `x-kubernetes-preserve-unknown-fields`")
            }
            () => None,
        };
        demand.map(|demand| faults.error(Rule::CrdStructure, flag, format_args!("`{EMBEDDED}` {demand}")));
    } else if !schema.is_set("type") && !schema.is_set(INT_OR_STRING) && !schema.is_set(PRESERVES) {
        let message = format!("the schema of {} has no `type`", faults.name(schema));
        let help = format!("for a value of any type, use `{PRESERVES}: true`");
        faults.error(Rule::CrdStructure, schema, message).below("type").help(help);
    }
    if name == "array" && !schema.get("items").is_some_and(|items| items.is_map() || !items.items().is_empty()) {
        faults.error(Rule::CrdStructure, schema, "`type: array` needs `items`").below("items");
    }
    if let Some(flag) = schema.non_zero(INT_OR_STRING) {
        for other in [PRESERVES, EMBEDDED].into_iter().filter(|other| schema.is_set(other)) {
            faults.error(Rule::CrdStructure, flag, format_args!("`{INT_OR_STRING}` cannot stand beside `{other}`"));
        }
    }
    check_branches(schema, true, true, faults);
    if let Some(field) = schema.key().filter(|_| schema.is_implicit()) {
        let expected = if field == "metadata" { "object" } else { "string" };
        if name != expected {
            faults.error(
                Rule::CrdStructure,
                schema,
                format_args!("a resource's `{field}` must have `type: {expected}`"),
            );
        }
    }
    schema.fields().for_each(|field| check_skeleton(&field, faults));
}

fn is_int_or_string(any_of: &[Node]) -> bool {
    let is_only = |branch: &Node, name| branch.text("type") == name && branch.keywords().count() == 1;
    matches!(any_of, [first, second] if is_only(first, "integer") && is_only(second, "string"))
}

/// The integer-or-string pair may stand in a skeleton node's `anyOf`, and in that of its first `allOf` branch.
fn check_branches(schema: &Node, allows_pair: bool, is_skeleton: bool, faults: &mut Faults) {
    let any_of = Some(schema.list("anyOf")).filter(|branches| !(allows_pair && is_int_or_string(branches)));
    for (index, branch) in schema.list("allOf").iter().enumerate() {
        check_branch(branch, is_skeleton && index == 0, faults);
    }
    for branch in any_of.into_iter().flatten().chain(schema.list("oneOf")).chain(schema.find("not")) {
        check_branch(branch, false, faults);
    }
}

fn check_branch(branch: &Node, allows_pair: bool, faults: &mut Faults) {
    for (keyword, node) in branch.keywords() {
        let is_forbidden = match keyword {
            "type" | "default" | "title" | "description" | "nullable" => true,
            "additionalProperties" => node.as_bool() != Some(false),
            _ => keyword.starts_with("x-kubernetes-"),
        };
        if is_forbidden {
            let message = format!("`{keyword}` cannot stand inside `allOf`, `anyOf`, `oneOf` or `not`");
            faults.error(Rule::CrdStructure, node, message);
        }
    }
    if let Some(metadata) = branch.property("metadata") {
        let message = "a field named `metadata` cannot stand inside `allOf`, `anyOf`, `oneOf` or `not`";
        faults.error(Rule::CrdStructure, metadata, message);
    }
    check_branches(branch, allows_pair, false, faults);
    branch.skeleton().for_each(|(_, child)| check_branch(&child.value, false, faults));
}

/// A branch may constrain only what the skeleton declares. The server asks this of the root's branches alone.
fn check_declared(branch: &Node, skeleton: &Node, faults: &mut Faults) {
    branch.branches().for_each(|inner| check_declared(inner, skeleton, faults));
    for (step, Entry { value: child, .. }) in branch.skeleton() {
        let declared = match step {
            Step::Field(name) => skeleton.property(name),
            Step::Items => skeleton.find("items"),
            Step::Values | Step::Index(_) => continue,
        };
        match declared {
            Some(declared) => check_declared(child, declared, faults),
            None => {
                _ = faults.must(
                    Rule::CrdStructure,
                    child,
                    "must also be declared outside `allOf`, `anyOf`, `oneOf` and `not`",
                )
            }
        }
    }
}
