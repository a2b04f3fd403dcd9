use rustc_hash::FxHashSet;

use super::Repair;
use crate::catalog::{Catalog, is_go_type};
use crate::schema::{Schema, Types};
use crate::topic::Topic;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "null",
        summary: "Null is accepted wherever the server takes it.",
        details: "Go reads null as the zero value, so it is as good as leaving a field out: `creationTimestamp: null`, or a Helm value \
            that came out empty. It is fine in an optional field, as a map's value, and as a list's item unless the item has \
            required fields. An unknown field stays unknown when it is null.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let with_required_fields =
        catalog.definitions.iter().filter(|(_, schema)| !catalog.resolve(schema).required.is_empty());
    let with_required_fields: FxHashSet<String> = with_required_fields.map(|(name, _)| name.clone()).collect();
    let types_of: crate::schema::Map<Types> =
        catalog.definitions.iter().map(|(name, schema)| (name.clone(), catalog.resolve(schema).types)).collect();

    // A definition admits null itself, so that an optional field stays a plain `$ref`; the other uses rule it out.
    let forbid_null = |schema: &mut Schema| {
        if let Some(&types) =
            schema.reference.as_ref().and_then(|name| types_of.get(name)).filter(|types| **types != Types::ANY)
        {
            schema.types = schema.types.intersection(types).without(Types::NULL);
        }
    };
    for (name, definition) in catalog.repairable() {
        allow_null(definition);
        definition.visit_skeleton_mut(&mut |schema| {
            for (field, value) in &mut schema.properties {
                if schema.required.contains(field) { forbid_null(value) } else { allow_null(value) }
            }
            schema.additional_properties.as_deref_mut().into_iter().for_each(allow_null);
            // A custom resource's null item is not dropped, but refused.
            if let Some(items) = schema.items.as_deref_mut().filter(|_| is_go_type(name)) {
                let has_required_fields = !items.required.is_empty()
                    || items.reference.as_ref().is_some_and(|name| with_required_fields.contains(name));
                if has_required_fields { forbid_null(items) } else { allow_null(items) }
            }
        });
    }
}

fn allow_null(schema: &mut Schema) {
    if schema.is_never() {
        return;
    }
    schema.allow_null();
    // Null passes every untyped branch: too many for `oneOf`, and fatal under `not`. The server never shows it to them.
    if (!schema.one_of.is_empty() || !schema.any_of.is_empty() || schema.not.is_some()) && schema.reason.is_none() {
        let branches = Schema {
            one_of: std::mem::take(&mut schema.one_of),
            any_of: std::mem::take(&mut schema.any_of),
            not: schema.not.take(),
            ..Schema::default()
        };
        let condition = Some(Box::new(Schema::of(Types::NULL)));
        schema.constrain(Schema { condition, otherwise: Some(Box::new(branches)), ..Schema::default() });
    }
}
