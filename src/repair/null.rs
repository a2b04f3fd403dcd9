use super::Repair;
use crate::base::Topic;
use crate::catalog::{Catalog, is_go_type};
use crate::schema::{Map, Schema, Types};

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

/// What a definition was before any of them changed.
struct Target {
    types: Types,
    has_required_fields: bool,
}

impl Target {
    fn of(schema: &Schema) -> Self {
        Self { types: schema.types, has_required_fields: !schema.required.is_empty() }
    }
}

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let targets = catalog.definitions.iter().map(|(name, schema)| (name.clone(), Target::of(catalog.resolve(schema))));
    let targets: Map<Target> = targets.collect();
    let target_of = |schema: &Schema| targets.get(schema.reference.as_ref()?);

    // A definition admits null itself, so that an optional field stays a plain `$ref`; the other uses rule it out.
    let forbid_null = |schema: &mut Schema| {
        if let Some(target) = target_of(schema).filter(|target| target.types != Types::ANY) {
            schema.types = schema.types.intersection(target.types).without(Types::NULL);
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
                let has_required_fields =
                    !items.required.is_empty() || target_of(items).is_some_and(|target| target.has_required_fields);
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
