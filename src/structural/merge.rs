//! Merges `allOf` into its holder. What cannot be merged stays there as a clause.

use std::mem::take;

use serde_json::Value;

use super::shape::{NOT_NULL, is_small_integer};
use super::{judge, unions};
use crate::catalog::for_each_schema_of;
use crate::go::regexp;
use crate::schema::{Bound, Reason, Schema, Types, Uncommon};

/// From the leaves up.
pub(super) fn simplify(schema: &mut Schema) {
    for part in schema.parts_mut() {
        simplify(part);
    }
    for branch in schema.branches_mut() {
        simplify(branch);
    }
    settle(schema);
}

/// What fits both.
pub(super) fn both(mut one: Schema, other: Schema) -> Schema {
    absorb(&mut one, other);
    settle(&mut one);
    one
}

/// Brings one schema into form whose parts and branches are.
pub(super) fn settle(schema: &mut Schema) {
    let null = schema.types.intersection(Types::NULL);
    move_choices_to_clauses(schema);
    for conjunct in take(&mut schema.all_of) {
        absorb(schema, conjunct);
    }
    narrow_to_listed(schema);
    while let Some(conjunct) = unions::dissolve_one(schema) {
        absorb(schema, conjunct);
        narrow_to_listed(schema);
    }
    apply_patterns_to_fields(schema);
    drop_idle_keywords(schema);
    schema.types = schema.types.intersection(NOT_NULL) | null;
}

fn move_choices_to_clauses(schema: &mut Schema) {
    let mut clauses = Vec::new();
    if !schema.any_of.is_empty() {
        clauses.push(Schema::either(take(&mut schema.any_of)));
    }
    if !schema.one_of.is_empty() {
        clauses.push(Schema { one_of: take(&mut schema.one_of), ..Schema::default() });
    }
    clauses.extend(schema.not.take().map(|refused| refused.negated()));
    let then = schema.then.take();
    let otherwise = schema.otherwise.take();
    if let Some(test) = schema.condition.take() {
        if let Some(then) = then {
            let mut failing = (*test).clone().negated();
            settle(&mut failing);
            clauses.push(Schema { reason: then.reason.clone(), ..Schema::cases([failing, *then]) });
        }
        if let Some(otherwise) = otherwise {
            clauses.push(Schema { reason: otherwise.reason.clone(), ..Schema::cases([*test, *otherwise]) });
        }
    }
    let reason = schema.reason.clone();
    for clause in clauses {
        add_clause(schema, clause, &reason);
    }
}

fn add_clause(holder: &mut Schema, mut clause: Schema, reason: &Option<Box<Reason>>) {
    if clause.reason.is_none() {
        clause.reason.clone_from(reason);
    }
    if !holder.all_of.contains(&clause) {
        holder.all_of.push(clause);
    }
}

/// Where both have an annotation, the holder's stays.
fn absorb(holder: &mut Schema, mut other: Schema) {
    move_choices_to_clauses(&mut other);
    let reason = other.reason.take();
    holder.types = holder.types.intersection(other.types);
    holder.enumeration = match (holder.enumeration.take(), other.enumeration.take()) {
        (Some(own), Some(others)) => Some(own.into_iter().filter(|value| others.contains(value)).collect()),
        (own, others) => own.or(others),
    };
    let mut clauses = take(&mut other.all_of);
    absorb_scalar_keywords(holder, &mut other, &mut clauses);
    absorb_items(holder, &mut other, &mut clauses);
    absorb_fields(holder, &mut other, &mut clauses);
    let uncommon = other.change_uncommon(take);
    clauses.extend(uncommon.unsaid.map(Schema::unsaid));
    if uncommon.embeds.is_some() && holder.uncommon().embeds.is_none() {
        holder.change_uncommon(|own| own.embeds = uncommon.embeds);
    }
    for clause in clauses {
        add_clause(holder, clause, &reason);
    }
    absorb_annotations(holder, other);
}

/// Returns the other's value if the holder has a different one.
fn share<T: PartialEq>(own: &mut Option<T>, other: Option<T>) -> Option<T> {
    if own.is_none() {
        *own = other;
        return None;
    }
    other.filter(|other| own.as_ref() != Some(other))
}

fn least(one: Option<u64>, other: Option<u64>) -> Option<u64> {
    one.into_iter().chain(other).min()
}

/// `inwards` is 1 for a minimum, and -1 for a maximum.
fn tighter(one: Option<Bound>, other: Option<Bound>, inwards: f64) -> Option<Bound> {
    let tightness = |bound: &Bound| (bound.value.as_f64().unwrap_or_default() * inwards, bound.exclusive);
    match (one, other) {
        (Some(one), Some(other)) if tightness(&other) > tightness(&one) => Some(other),
        (one, other) => one.or(other),
    }
}

fn absorb_scalar_keywords(holder: &mut Schema, other: &mut Schema, clauses: &mut Vec<Schema>) {
    if let Some(format) = share(&mut holder.format, other.format.take()) {
        clauses.push(Schema { format: Some(format), ..Schema::default() });
    }
    if let Some(pattern) = share(&mut holder.pattern, other.pattern.take()) {
        clauses.push(Schema { pattern: Some(pattern), ..Schema::default() });
    }
    if let Some(step) = share(&mut holder.multiple_of, other.multiple_of.take()) {
        clauses.push(Schema { multiple_of: Some(step), ..Schema::default() });
    }
    holder.min_length = holder.min_length.max(other.min_length);
    holder.max_length = least(holder.max_length, other.max_length);
    holder.minimum = tighter(holder.minimum.take(), other.minimum.take(), 1.0);
    holder.maximum = tighter(holder.maximum.take(), other.maximum.take(), -1.0);
}

fn both_if_any(one: Option<Schema>, other: Option<Schema>) -> Option<Schema> {
    match (one, other) {
        (Some(one), Some(other)) => Some(both(one, other)),
        (one, other) => one.or(other),
    }
}

fn absorb_part(own: &mut Option<Box<Schema>>, other: &mut Option<Box<Schema>>) {
    *own = both_if_any(own.take().map(|part| *part), other.take().map(|part| *part)).map(Box::new);
}

fn absorb_items(holder: &mut Schema, other: &mut Schema, clauses: &mut Vec<Schema>) {
    let length = holder.prefix_items().len().max(other.prefix_items().len());
    if length > 0 {
        let item = |index| both_if_any(holder.item(index).cloned(), other.item(index).cloned()).unwrap_or_default();
        let prefix = (0..length).map(item).collect();
        holder.change_uncommon(|uncommon| uncommon.prefix_items = prefix);
    }
    absorb_part(&mut holder.items, &mut other.items);
    holder.min_items = holder.min_items.max(other.min_items);
    holder.max_items = least(holder.max_items, other.max_items);
    holder.unique_items |= other.unique_items;
    clauses.extend(take_contains(other));
}

/// As a clause.
pub(super) fn take_contains(schema: &mut Schema) -> Option<Schema> {
    let contains = Some(schema.contains.take()?);
    let counts = schema.change_uncommon(|own| Uncommon {
        min_contains: own.min_contains.take(),
        max_contains: own.max_contains.take(),
        ..Uncommon::default()
    });
    Some(Schema { contains, ..Schema::of_uncommon(counts) })
}

/// All that the value of a field must fit, if the schema says anything of it.
pub(super) fn field_of(schema: &Schema, name: &str) -> Option<Schema> {
    let mut found = None;
    for_each_schema_of(schema, name, |field| found = both_if_any(found.take(), Some(field.clone())));
    found
}

fn absorb_fields(holder: &mut Schema, other: &mut Schema, clauses: &mut Vec<Schema>) {
    for name in take(&mut other.required) {
        if !holder.requires(&name) {
            holder.required.push(name);
        }
    }
    holder.min_properties = holder.min_properties.max(other.min_properties);
    holder.max_properties = least(holder.max_properties, other.max_properties);
    absorb_part(&mut holder.property_names, &mut other.property_names);

    let others_names = other.field_names();
    let others_fields = take(&mut other.properties);
    for (name, own) in &mut holder.properties {
        if let Some(more) = field_of(other, name).filter(|_| !others_fields.contains_key(name)) {
            *own = both(take(own), more);
        }
    }
    for (name, field) in others_fields {
        let own = holder.properties.get_mut(&name).map(take).or_else(|| field_of(holder, &name));
        holder.properties.insert(name, both_if_any(own, Some(field)).unwrap_or_default());
    }

    // Which keys are additional turns on the patterns beside the keyword.
    let limits_others = |one: &Schema, other: &Schema| {
        one.additional_properties.as_ref().is_some_and(|values| !values.takes_anything())
            && !other.pattern_properties.is_empty()
    };
    if limits_others(holder, other) || limits_others(other, holder) {
        clauses.push(Schema {
            properties: others_names,
            pattern_properties: take(&mut other.pattern_properties),
            additional_properties: other.additional_properties.take(),
            ..Schema::default()
        });
        return;
    }
    holder.pattern_properties.append(&mut other.pattern_properties);
    absorb_part(&mut holder.additional_properties, &mut other.additional_properties);
}

fn absorb_annotations(holder: &mut Schema, other: Schema) {
    share(&mut holder.description, other.description);
    share(&mut holder.default, other.default);
    share(&mut holder.scalar, other.scalar);
    share(&mut holder.map_type, other.map_type);
    if holder.list_type.is_none() {
        holder.list_type = other.list_type;
        holder.list_map_keys = other.list_map_keys;
    }
    holder.embedded_resource |= other.embedded_resource;
    for rule in other.validations {
        if !holder.validations.contains(&rule) {
            holder.validations.push(rule);
        }
    }
}

/// `const: fast` is a string, and needs no `type` to say so.
fn narrow_to_listed(schema: &mut Schema) {
    let Some(listed) = schema.enumeration.take() else { return };
    let mut kept: Vec<Value> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for value in listed {
        if !judge::is_surely_refused(schema, &value) && seen.insert(value.to_string()) {
            kept.push(value);
        }
    }
    let mut types = kept.iter().fold(Types::NULL, |types, value| types | Types::of(value));
    if kept.iter().any(|value| value.is_number() && !is_small_integer(value)) {
        types = types | Types::NUMBER;
    }
    schema.types = schema.types.intersection(types);
    let lists_every_value = kept.len() == 2 && types.is(Types::BOOLEAN);
    schema.enumeration = Some(kept).filter(|kept| !kept.is_empty() && !lists_every_value);
}

/// From here on, a declared field's own schema says all about it.
fn apply_patterns_to_fields(schema: &mut Schema) {
    for (pattern, values) in &schema.pattern_properties {
        for (name, field) in &mut schema.properties {
            if regexp::is_match(pattern, name) == Some(true) {
                *field = both(take(field), values.clone());
            }
        }
    }
}

/// Those of the types that it does not take.
fn drop_idle_keywords(schema: &mut Schema) {
    let types = schema.types;
    if schema.never_holds() {
        *schema = Schema { description: schema.description.take(), ..Schema::of(types) };
        return;
    }
    if !types.overlaps(Types::STRING) {
        schema.pattern = None;
        schema.min_length = None;
        schema.max_length = None;
    }
    if !types.overlaps(Types::NUMBER) {
        schema.minimum = None;
        schema.maximum = None;
        schema.multiple_of = None;
    }
    if !types.overlaps(Types::ARRAY) {
        schema.items = None;
        schema.min_items = None;
        schema.max_items = None;
        schema.unique_items = false;
        schema.change_uncommon(|uncommon| uncommon.prefix_items.clear());
        take_contains(schema);
    }
    if !types.overlaps(Types::OBJECT) {
        schema.properties.clear();
        schema.pattern_properties.clear();
        schema.required.clear();
        schema.additional_properties = None;
        schema.min_properties = None;
        schema.max_properties = None;
    }
    let is_idle = |names: &mut Box<Schema>| names.types.contains(Types::STRING) && !names.has_demands();
    schema.property_names.take_if(|names| is_idle(names) || !types.overlaps(Types::OBJECT));
    schema.all_of.retain(|clause| clause.uncommon().unsaid.as_ref().is_none_or(|it| it.types().overlaps(types)));
}
