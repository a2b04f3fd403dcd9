//! What the server would refuse in a CRD, beyond the fields and types that its own schema describes.

mod crd_cost;
mod crd_default;
mod crd_list;
mod crd_names;
mod crd_rule;
mod crd_schema;
mod crd_structure;
mod crd_versions;

use super::rules::cel_rule::Programs;
use super::{Faults, Message, Server, message};
use crate::base::Step;
use crate::cel::{self, Driver, Place, Remedy};
use crate::crd::{Field, RULES, WithoutDescriptions, quantity};
use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::schema::{Schema, Types};
use crate::server::rules::number_format;
use crate::yaml::Node;
use crd_rule::Compiled;

pub(super) fn validate(server: &Server, crd: &Node, faults: &mut Faults) {
    let is_beta = crd.text("apiVersion").ends_with("/v1beta1");
    let Some(spec) = crd.get("spec") else { return };
    crd_names::check(crd, spec, is_beta, faults);
    crd_versions::check(spec, is_beta, server.catalog.gates(), faults);
    for (holder, root) in Field::roots(crd) {
        let errors_before = faults.refusals();
        crd_schema::check_root(&root, holder.find("subresources.status").is_some_and(Node::is_map), faults);
        check_keywords(&root, server.catalog.gates(), faults);
        if !is_beta || spec.flag("preserveUnknownFields") == Some(false) {
            crd_structure::check(&root, faults);
            // Defaults and rules mean nothing until the schema around them is sound.
            if faults.refusals() == errors_before {
                check_defaults_and_rules(server, &root, faults);
            }
        }
    }
}

/// What does not deserialize has a finding from the CRD's own schema.
pub(crate) fn typed(schema: &Node) -> Option<Schema> {
    // Text is much quicker to make than a tree of JSON values.
    let text = serde_json::to_string(&WithoutDescriptions(schema)).ok()?;
    let mut json = serde_json::Deserializer::from_str(&text);
    // The YAML reader has limited the depth already, and allows more.
    json.disable_recursion_limit();
    let mut typed = serde::Deserialize::deserialize(&mut json).ok()?;
    quantity::mark(&mut typed);
    Some(typed)
}

fn check_keywords(schema: &Node, gates: Gates, faults: &mut Faults) {
    warn_of_unknown_format(schema, gates, faults);
    number_format::check_limits(schema, gates, faults);
    crd_schema::check(schema, faults);
    crd_list::check(schema, faults);
    let below = schema.skeleton().map(|(_, child)| &child.value).chain(schema.branches());
    below.for_each(|child| check_keywords(child, gates, faults));
}

fn warn_of_unknown_format(schema: &Node, gates: Gates, faults: &mut Faults) {
    let Some(format) = schema.non_zero("format") else { return };
    let name = format.text("");
    let (is_known, values) = match schema.text("type") {
        "integer" => (matches!(name, "int32" | "int64") || !gates.has(Gate::NumberFormats), "integers"),
        "number" => (matches!(name, "float" | "double") || !gates.has(Gate::NumberFormats), "numbers"),
        "boolean" | "array" | "object" if gates.has(Gate::NumberFormats) => (false, "this type"),
        _ => (name == "password" || crate::go::Format::named(name).is_some(), "strings"),
    };
    if !is_known && gates.has(Gate::UnknownFormatWarning) && gates != Gates::ALL {
        let outcome = format!(" for {values}, and checks nothing for it");
        let message = message!["the server knows no format ", Message::value(format), outcome];
        faults.warning(Rule::IneffectiveField, format, message);
    }
}

/// Deserializes only the parts that have a default or a rule. Of the nodes above them it keeps the sizes.
fn typed_parts(schema: &Node) -> Option<Schema> {
    if schema.find("default").is_some() || schema.is_set(RULES) {
        return typed(schema);
    }
    let parts: Vec<_> = schema.skeleton().filter_map(|(step, it)| Some((step, typed_parts(&it.value)?))).collect();
    let limit = |keyword| schema.integer(keyword).map(|limit| limit.try_into().unwrap_or(0));
    let mut holder = (!parts.is_empty()).then(|| Schema {
        max_items: limit("maxItems"),
        max_properties: limit("maxProperties"),
        additional_properties: schema.find("additionalProperties").map(|_| Box::default()),
        ..Schema::of(if schema.text("type") == "array" { Types::ARRAY } else { Types::OBJECT })
    })?;
    for (step, part) in parts {
        match step {
            Step::Field(name) => _ = holder.properties.insert(name.to_owned(), part),
            Step::Values => holder.additional_properties = Some(part.into()),
            Step::Items | Step::Index(_) => holder.items = Some(part.into()),
        }
    }
    Some(holder)
}

/// The limits under which the rules of a schema would fit the budget, as `crd-cost` advises them.
pub(crate) fn advised_limits(root: &Field, gates: Gates) -> Vec<Driver> {
    let Some(schema) = typed_parts(root) else { return Vec::new() };
    let mut compiled = Compiled::default();
    check_typed(
        &Server::without_specs(),
        root,
        &schema,
        &Programs::new(&schema),
        &mut compiled,
        &mut Faults::new(root),
    );
    let mut limits = Vec::new();
    for overrun in cel::overruns(&schema, &|rule| compiled.get(&std::ptr::from_ref(rule)), gates) {
        if let Remedy::Limits(more) = overrun.remedy {
            limits.extend(more);
        }
    }
    limits
}

fn check_defaults_and_rules(server: &Server, root: &Field, faults: &mut Faults) {
    let Some(schema) = typed_parts(root) else { return };
    let mut compiled = Compiled::default();
    check_typed(server, root, &schema, &Programs::new(&schema), &mut compiled, faults);
    crd_cost::check(root, &schema, &|rule| compiled.get(&std::ptr::from_ref(rule)), server.catalog.gates(), faults);
}

fn check_typed(
    server: &Server,
    field: &Field,
    schema: &Schema,
    programs: &Programs,
    compiled: &mut Compiled,
    faults: &mut Faults,
) {
    let place = if field.parent.is_none() { Place::root(schema) } else { Place::inner(schema) };
    crd_default::check(server, field, place, programs, faults);
    crd_rule::check(field, place, server.catalog.gates(), compiled, faults);
    for below in field.fields() {
        let typed = match below.step {
            Some(Step::Field(name)) => schema.properties.get(name),
            step => step.and_then(|step| schema.below(step)),
        };
        typed.into_iter().for_each(|schema| check_typed(server, &below, schema, programs, compiled, faults));
    }
}
