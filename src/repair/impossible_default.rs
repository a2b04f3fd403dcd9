use serde_json::Value;

use super::Repair;
use crate::catalog::Catalog;
use crate::schema::{Map, Schema, Types};
use crate::topic::Topic;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "impossible-default",
        summary: "A default that its own field refuses is dropped.",
        details: "OpenAPI 3 and OpenShift's specs give every Go struct `default: {}`, even a Time or a Quantity, which is no object, \
            and even a struct with required fields. They give enums `default: \"\"`. Tools that fill in defaults then make \
            invalid objects, and editors suggest them. The number dropped is reported.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, notes: &mut Vec<String>) {
    let mut dropped = Vec::new();
    for index in 0..catalog.definitions.len() {
        let (name, definition) = (&catalog.definitions.keys()[index], &catalog.definitions[index]);
        let mut found = false;
        definition.visit(&mut |schema| found |= has_impossible_default(schema, &catalog.definitions));
        if found && !catalog.custom.contains(name) {
            let mut mended = definition.clone();
            mended.visit_mut(&mut |schema| {
                if has_impossible_default(schema, &catalog.definitions) {
                    schema.default = None;
                    dropped.push(index);
                }
            });
            catalog.definitions[index] = mended;
        }
    }
    if let Some(&first) = dropped.first() {
        let (count, name) = (dropped.len(), &catalog.definitions.keys()[first]);
        notes.push(format!("impossible-default: dropped {count} that their own fields refuse, the first in {name}; `kubemend diff` lists them"));
    }
}

fn has_impossible_default(schema: &Schema, definitions: &Map<Schema>) -> bool {
    let Some(default) = schema.default.as_deref() else { return false };
    let mut chain = std::iter::successors(Some(schema), |schema| definitions.get(schema.reference.as_deref()?));
    chain.any(|schema| refuses(schema, default))
}

fn refuses(schema: &Schema, value: &Value) -> bool {
    !schema.types.contains(Types::of(value))
        || schema.enumeration.as_ref().is_some_and(|values| !values.contains(value))
        || value.as_object().is_some_and(|fields| schema.required.iter().any(|name| !fields.contains_key(name)))
}
