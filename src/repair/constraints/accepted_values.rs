//! Stops refusing what the server accepts.

use serde_json::Value as Json;

use super::rule::{Constraint, Constraints, Part, in_release, refuses_empty};
use super::{declared, go_type, is_status};
use crate::base::{Gvk, Topic};
use crate::catalog::Catalog;
use crate::releases::Gates;
use crate::repair::Repair;
use crate::schema::{Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "accepted-values",
        summary: "Drop the `required` and `enum` entries that the API server does not enforce.",
        details: "\
A spec's `required` mirrors how a Go struct is serialised, not what the server asks for: an HTTP header needs no \
`value`. A live spec's `enum` lists a Go type's constants, but the server takes an empty string where it has a \
default, and anything at all in `status` or behind a feature gate that is off. This repair keeps only what the \
server enforces.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _notes: &mut Vec<String>) {
    let gates = catalog.kubernetes.and_then(Gates::of).unwrap_or(Gates::DEFAULT).max(Gates::OLDEST_CHECKED);
    for (name, definition) in catalog.repairable().filter(|(name, _)| go_type(name).is_some()) {
        for items in definition.properties.values_mut().filter_map(|field| field.items.as_deref_mut()) {
            if items.reference.as_deref().and_then(declared).is_some_and(|rules| !refuses_empty(rules, gates)) {
                items.types = Types::ANY;
            }
        }
        match declared(name).or(is_status(name).then_some(&[])) {
            Some(rules) => keep_only_declared(definition, rules, gates),
            None => {
                let fields =
                    definition.properties.iter_mut().filter(|(name, _)| !is_pinned(name, &definition.kind_markers));
                fields.for_each(|(_, field)| admit(field, [""].into_iter()));
            }
        }
    }
}

fn keep_only_declared(definition: &mut Schema, rules: Constraints, gates: Gates) {
    let Schema { required, properties, .. } = definition;
    let rule_on = |field: &str, wanted: &dyn Fn(Part, bool) -> bool| {
        let mut found = None;
        in_release(rules, gates, &mut |rule| match rule {
            Constraint::Field { name, part, value }
                if *name == field && wanted(*part, value.choices().next().is_some()) =>
            {
                found = Some(value);
            }
            _ => {}
        });
        found
    };
    let is_type_field = |name: &str| is_pinned(name, &definition.kind_markers);
    required.retain(|name| {
        let stays = is_type_field(name) || rule_on(name, &|part, _| part == Part::Required).is_some();
        if !stays && let Some(field) = properties.get_mut(name) {
            // A definition admits null itself.
            field.types = if field.reference.is_some() { Types::ANY } else { field.types };
            field.allow_null();
        }
        stays
    });
    for (name, field) in properties.iter_mut() {
        field.visit_skeleton_mut(&mut |node| {
            if node.enumeration.is_some() && node.reason.is_none() && !is_type_field(name) {
                match rule_on(name, &|_, has_choices| has_choices) {
                    Some(value) => admit(node, value.choices()),
                    None => node.enumeration = None,
                }
            }
        });
    }
}

/// A kind of OpenShift's may have two API versions. What every group has, such as DeleteOptions, needs none.
fn is_pinned(field: &str, kinds: &[Gvk]) -> bool {
    ["apiVersion", "kind"].contains(&field) && matches!(kinds.len(), 1 | 2)
}

/// A single value is a pin, not an enum.
fn admit(field: &mut Schema, choices: impl Iterator<Item = &'static str>) {
    if let Some(values) =
        field.enumeration.as_mut().filter(|values| values.iter().filter(|value| value.is_string()).count() > 1)
    {
        for choice in choices {
            if !values.iter().any(|value| value == choice) {
                values.push(Json::from(choice));
            }
        }
    }
}
