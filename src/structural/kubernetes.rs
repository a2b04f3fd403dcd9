//! Kubernetes' own types, as a repaired catalog has them, within a CRD.

use serde_json::Value;

use super::{judge, skeleton};
use crate::base::Route;
use crate::catalog::Fit;
use crate::cel::Needs;
use crate::crd::quantity::FENCED_PATTERN;
use crate::schema::{Scalar, Schema, Types};
use crate::server::kinds::container::PROTOCOL;

/// In the words of JSON Schema alone, and with no more than the server asks.
pub(super) fn adapt(definition: &mut Schema) {
    definition.visit_mut(&mut |schema| {
        schema.all_of.retain(|branch| !branch.strict_only);
        schema.default = None;
        if std::mem::take(&mut schema.empty_struct) {
            schema.additional_properties = Some(Box::new(Schema::never()));
        }
        if std::mem::take(&mut schema.preserve_unknown_fields) {
            schema.additional_properties.get_or_insert_default();
        }
        // Older specs have only the keyword of strategic merge.
        if let Some(key) = schema.patch_merge_key.take().filter(|_| schema.list_type.is_none()) {
            schema.list_type = Some("map".to_owned());
            schema.list_map_keys = vec![key];
        }
        schema.unique_items |= schema.list_type.as_deref() == Some("set");
        match schema.scalar {
            Some(Scalar::Quantity) if schema.pattern.is_some() => schema.pattern = Some(FENCED_PATTERN.into()),
            // The server's own check of the format refuses the empty string.
            Some(Scalar::Bytes) => {
                schema.types = schema.types.without(Types::ARRAY);
                schema.format = None;
            }
            _ => {}
        }
    });
}

/// A CRD's sets and list maps can hold no null, and each key must be required or have a default.
pub(super) fn key_lists(schema: &mut Schema, is_embedded: bool) {
    let is_embedded = is_embedded || schema.uncommon().embeds.is_some();
    let describes = |key: &String| schema.items.as_ref().is_some_and(|items| items.properties.contains_key(key));
    // A repaired type says nothing of the items of a list that must be empty.
    if is_embedded && !schema.list_map_keys.iter().all(describes) {
        schema.list_type = None;
        schema.list_map_keys.clear();
    }
    if let (true, Some("set" | "map"), Some(items)) = (is_embedded, schema.list_type.as_deref(), &mut schema.items) {
        items.forbid_null();
        for name in &schema.list_map_keys {
            let is_required = items.requires(name);
            let Some(key) = items.properties.get_mut(name) else { continue };
            key.forbid_null();
            if !is_required {
                key.default =
                    Some(Box::new(value_when_absent(name, key))).filter(|it| judge::fit(key, it, false) != Fit::No);
                if key.default.is_none() {
                    items.required.push(name.clone());
                }
            }
        }
    }
    for part in schema.parts_mut() {
        key_lists(part, is_embedded);
    }
    for branch in schema.branches_mut() {
        key_lists(branch, is_embedded);
    }
}

fn value_when_absent(name: &str, key: &Schema) -> Value {
    match PROTOCOL.field_and_text() {
        (field, text) if field == name => (*text).into(),
        _ if key.types.overlaps(Types::STRING) => "".into(),
        _ => 0.into(),
    }
}

/// CEL cannot see a value without a type, so a Quantity that a rule needs is an integer or a string.
pub(super) fn keep_types_for_rules(root: &mut Schema) -> Vec<(Route, String)> {
    let mut has_rules = false;
    root.visit(&mut |schema| has_rules |= !schema.validations.is_empty());
    if !has_rules {
        return Vec::new();
    }
    let mut all_typed = root.clone();
    let mut quantities = Vec::new();
    find_quantities(root, &mut Route::default(), &mut quantities);
    for route in &quantities {
        forbid_fractions(&mut all_typed, route);
    }
    let mut lowered = skeleton::lower(&all_typed);
    for own in &lowered.rules {
        own.take_out_of(&mut lowered.schema);
    }
    let needs = Needs::of(&lowered.schema);
    let mut notes = Vec::new();
    for route in quantities {
        let node = route.steps().try_fold(&lowered.schema, Schema::below);
        if let Some(rule) = node.and_then(|node| needs.rule_for(node)) {
            forbid_fractions(root, &route);
            notes
                .push((route, format!("a decimal must be quoted here, because the rule `{}` needs a type", rule.rule)));
        }
    }
    notes
}

fn find_quantities(schema: &Schema, route: &mut Route, found: &mut Vec<Route>) {
    if schema.scalar == Some(Scalar::Quantity) {
        found.push(route.clone());
    }
    for (step, part) in schema.skeleton() {
        route.0.push(step.owned());
        find_quantities(part, route, found);
        route.0.pop();
    }
}

fn forbid_fractions(root: &mut Schema, route: &Route) {
    if let Some(quantity) = route.steps().try_fold(root, Schema::below_mut) {
        quantity.types = quantity.types.without(Types::FRACTION);
    }
}
