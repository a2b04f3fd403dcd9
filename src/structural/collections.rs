//! Gives a list one schema for its items, and makes an object either a struct or a map. The rest becomes clauses.

use std::mem::take;

use serde_json::Value;

use super::hoist::leaves_others_undeclared;
use super::{judge, merge, unions};
use crate::schema::{Map, Schema, Types, Uncommon};

/// Afterwards `preserve_unknown_fields` says whether the server keeps undeclared fields, and `empty_struct` whether
/// the schema forbids them.
pub(super) fn shape(schema: &mut Schema, is_open: bool) {
    let mut clauses = Vec::new();
    if schema.types.overlaps(Types::ARRAY) {
        shape_list(schema, &mut clauses);
    }
    let has_one_type = schema.types.is(Types::OBJECT);
    if schema.types.overlaps(Types::OBJECT) {
        shape_keys(schema, &mut clauses);
        shape_patterns(schema, &mut clauses);
        shape_other_fields(schema, &mut clauses);
        let is_bare = schema.properties.is_empty() && schema.additional_properties.is_none() && !schema.empty_struct;
        schema.preserve_unknown_fields |= is_bare || is_open || !has_one_type;
    }
    for name in &schema.required {
        if !schema.properties.contains_key(name) {
            clauses.push(Schema::requiring(name));
        }
    }
    for clause in clauses {
        schema.all_of.push(Schema { reason: clause.reason.clone().or_else(|| schema.reason.clone()), ..clause });
    }
}

/// The schemas of which each item fits one.
pub(super) fn item_options(list: &Schema) -> Vec<Schema> {
    let mut options = list.prefix_items().to_vec();
    if list.max_items.is_none_or(|most| most > options.len() as u64) {
        options.push(list.items.as_deref().cloned().unwrap_or_default());
    }
    options
}

fn tuple(prefix_items: Vec<Schema>) -> Schema {
    Schema::of_uncommon(Uncommon { prefix_items, ..Uncommon::default() })
}

fn shape_list(list: &mut Schema, clauses: &mut Vec<Schema>) {
    clauses.extend(merge::take_contains(list));
    let end = list.prefix_items().iter().chain(list.items.as_deref()).position(Schema::is_never);
    list.max_items = list.max_items.into_iter().chain(end.map(|end| end as u64)).min();
    if !list.prefix_items().is_empty() {
        let each = unions::union(item_options(list));
        let prefix = list.change_uncommon(|uncommon| take(&mut uncommon.prefix_items));
        let length = prefix.len();
        if let Some(rest) = list.items.take().filter(|_| list.max_items.is_none_or(|most| most > length as u64)) {
            clauses.push(Schema { items: Some(rest), ..tuple(vec![Schema::default(); length]) });
        }
        for (index, item) in prefix.into_iter().enumerate().filter(|(_, item)| !item.is_never()) {
            let mut up_to_it = vec![Schema::default(); index];
            up_to_it.push(item);
            clauses.push(tuple(up_to_it));
        }
        list.items = Some(Box::new(each));
    }
    if list.items.take_if(|items| items.is_never()).is_some() {
        list.list_type = None;
        list.list_map_keys.clear();
    }
    if list.types.is(Types::ARRAY) {
        list.items.get_or_insert_default();
    }
}

/// A map whose keys are listed is a struct.
fn shape_keys(map: &mut Schema, clauses: &mut Vec<Schema>) {
    let Some(names) = map.property_names.take() else { return };
    let listed = match &names.enumeration {
        Some(listed) if names.all_of.is_empty() && names.validations.is_empty() => listed.as_slice(),
        _ if !names.types.overlaps(Types::STRING) => &[],
        _ => {
            return clauses.push(Schema {
                reason: names.reason.clone(),
                property_names: Some(names),
                ..Schema::default()
            });
        }
    };
    let mut fields = Map::default();
    for name in listed.iter().filter_map(Value::as_str) {
        fields.insert(name.to_owned(), merge::field_of(map, name).unwrap_or_default());
    }
    map.properties = fields;
    map.pattern_properties.clear();
    map.additional_properties = Some(Box::new(Schema::never()));
}

fn shape_patterns(map: &mut Schema, clauses: &mut Vec<Schema>) {
    if map.pattern_properties.is_empty() {
        return;
    }
    let mut options: Vec<Schema> = map.pattern_properties.iter().map(|(_, values)| values.clone()).collect();
    let matches_every_key = |pattern: &str| matches!(pattern, "" | ".*" | "^.*$" | "^(.*)$");
    if !map.pattern_properties.iter().any(|(pattern, _)| matches_every_key(pattern)) {
        if let Some(others) = map.additional_properties.take() {
            options.push((*others).clone());
            let patterns = map.pattern_properties.iter().map(|(pattern, _)| (pattern.clone(), Schema::default()));
            clauses.push(Schema {
                properties: map.field_names(),
                pattern_properties: patterns.collect(),
                additional_properties: Some(others),
                ..Schema::default()
            });
        } else if !leaves_others_undeclared(map) {
            options.push(Schema::default());
        }
    }
    for pattern in take(&mut map.pattern_properties) {
        clauses.push(Schema { properties: map.field_names(), pattern_properties: vec![pattern], ..Schema::default() });
    }
    map.additional_properties = Some(Box::new(unions::union(options)));
}

fn shape_other_fields(object: &mut Schema, clauses: &mut Vec<Schema>) {
    for (name, field) in &mut object.properties {
        if field.is_never() {
            clauses.push(Schema::with_properties([(name.as_str(), take(field))]));
        }
    }
    let Some(others) = object.additional_properties.take() else { return };
    if others.takes_anything() {
        object.preserve_unknown_fields = true;
        return;
    }
    if object.properties.is_empty() && !others.is_never() {
        object.additional_properties = Some(others);
        return;
    }
    clauses.push(Schema {
        properties: object.field_names(),
        additional_properties: Some(others.clone()),
        ..Schema::default()
    });
    if others.is_never() {
        object.empty_struct = true;
    } else if object.properties.values().all(|field| can_be_a_maps_value(field, &others)) {
        // A CRD cannot have both. As a map, its other values are still checked, and the fields are in a branch.
        let fields = take(&mut object.properties);
        let options = fields.values().cloned().chain([*others]).collect();
        object.additional_properties = Some(Box::new(unions::union(options)));
        clauses.push(Schema { properties: fields, ..Schema::default() });
    } else {
        object.preserve_unknown_fields = true;
    }
}

fn can_be_a_maps_value(field: &Schema, others: &Schema) -> bool {
    let is_scalar = !field.types.overlaps(Types::OBJECT | Types::ARRAY) && field.validations.is_empty();
    let is_listed_and_fits = |values: &Vec<Value>| values.iter().all(|value| !judge::is_surely_refused(others, value));
    is_scalar || field.asks_the_same_as(others) || field.enumeration.as_ref().is_some_and(is_listed_and_fits)
}
