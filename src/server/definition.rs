//! What the server would refuse in a CRD, beyond the fields and types that its own schema describes.

use super::rules::cel_rule::Programs;
use super::rules::{crd_default, crd_list, crd_names, crd_rule, crd_schema, crd_structure, crd_versions};
use super::{Faults, Server};
use crate::cel::Place;
use crate::crd::{Field, RULES, WithoutDescriptions, quantity};
use crate::schema::Schema;
use crate::yaml::Node;

pub(super) fn validate(server: &Server, crd: &Node, is_beta: bool, faults: &mut Faults) {
    let Some(spec) = crd.get("spec") else { return };
    crd_names::check(crd, spec, is_beta, faults);
    crd_versions::check(spec, is_beta, server.catalog.gates(), faults);
    for (holder, root) in Field::roots(crd) {
        let errors_before = faults.errors();
        crd_schema::check_root(&root, holder.find("subresources.status").is_some_and(Node::is_map), faults);
        check_keywords(&root, faults);
        if !is_beta || spec.flag("preserveUnknownFields") == Some(false) {
            crd_structure::check(&root, faults);
            // Defaults and rules mean nothing until the schema around them is sound.
            if faults.errors() == errors_before {
                find_typed_parts(server, &root, faults);
            }
        }
    }
}

/// What does not deserialize has a finding from the CRD's own schema.
pub(super) fn typed(schema: &Node) -> Option<Schema> {
    let mut typed = serde_json::to_value(WithoutDescriptions(schema)).and_then(serde_json::from_value).ok()?;
    quantity::mark(&mut typed);
    Some(typed)
}

fn check_keywords(schema: &Node, faults: &mut Faults) {
    crd_schema::check(schema, faults);
    crd_list::check(schema, faults);
    let below = schema.skeleton().map(|(_, child)| &child.value).chain(schema.branches());
    below.for_each(|child| check_keywords(child, faults));
}

/// Deserializes only the parts that have a default or a rule.
fn find_typed_parts(server: &Server, field: &Field, faults: &mut Faults) {
    if field.find("default").is_none() && !field.is_set(RULES) {
        field.fields().for_each(|below| find_typed_parts(server, &below, faults));
    } else if let Some(schema) = typed(field) {
        check_typed(server, field, &schema, &Programs::new(&schema), faults);
    }
}

fn check_typed(server: &Server, field: &Field, schema: &Schema, programs: &Programs, faults: &mut Faults) {
    let place = if field.parent.is_none() { Place::root(schema) } else { Place::inner(schema) };
    crd_default::check(server, field, place, programs, faults);
    crd_rule::check(field, place, server.catalog.gates(), faults);
    for below in field.fields() {
        if let Some(schema) = below.step.and_then(|step| schema.below(step)) {
            check_typed(server, &below, schema, programs, faults);
        }
    }
}
