//! Prunes a custom resource: a copy without unknown fields and stray nulls, at the original's spans.

use std::sync::LazyLock;

use super::rules::{null_field, unknown_field};
use super::{Faults, Server};
use crate::base::{Route, Step};
use crate::crd::is_implicit_field;
use crate::schema::{Schema, Types};
use crate::yaml::{Entry, Node, Value, unknown};

static UNSPECIFIED: LazyLock<Schema> = LazyLock::new(Schema::default);

/// What the way down has told about a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings<'a> {
    /// The nearest struct above.
    parent: Option<&'a Schema>,
    is_root: bool,
    drops_status: bool,
    /// It is an item of a list that preserves unknown fields.
    is_open: bool,
    /// It is part of a resource's metadata, which is pruned as ObjectMeta rather than by the schema.
    in_metadata: bool,
    /// Here the server looks only for unknown fields.
    in_dropped_status: bool,
}

impl<'a> Surroundings<'a> {
    /// Those of a resource, or of the value at `route` in one.
    pub(super) fn at(root: &'a Schema, route: Option<&Route>, drops_status: bool) -> Self {
        let start = (Self { is_root: true, drops_status, ..Self::default() }, root);
        let descend = |(around, schema): (Self, &'a Schema), step| {
            (around.below(schema, step), schema.below(step).unwrap_or(&UNSPECIFIED))
        };
        route.into_iter().flat_map(Route::steps).fold(start, descend).0
    }

    fn keeps_unknown_fields(self, schema: &Schema) -> bool {
        self.is_open || self.in_metadata || schema.preserve_unknown_fields
    }

    fn is_implicit(self, schema: &Schema, step: Step<&str>) -> bool {
        (self.is_root || schema.embedded_resource) && matches!(step, Step::Field(key) if is_implicit_field(key))
    }

    fn below(self, schema: &'a Schema, step: Step<&str>) -> Self {
        Self {
            parent: if schema.properties.is_empty() { self.parent } else { Some(schema) },
            is_open: step == Step::Items && self.keeps_unknown_fields(schema),
            in_metadata: self.in_metadata || self.is_implicit(schema, step),
            in_dropped_status: self.in_dropped_status || (self.drops_status && step == Step::Field("status")),
            ..Self::default()
        }
    }
}

pub(super) fn prune<'a>(node: &'a Node, schema: &Schema, around: Surroundings, faults: &mut Faults) -> Node<'a> {
    let value = match &node.value {
        Value::List(items) => {
            let (each, around) = (schema.items.as_deref().unwrap_or(&UNSPECIFIED), around.below(schema, Step::Items));
            Value::List(items.iter().map(|item| prune(item, each, around, faults)).collect())
        }
        Value::Map(entries) => {
            let mut kept = Vec::with_capacity(entries.len());
            kept.extend(entries.iter().filter_map(|entry| prune_entry(node, entry, schema, around, faults)));
            Value::Map(kept)
        }
        scalar => scalar.clone(),
    };
    Node { value, ..*node }
}

fn prune_entry<'a>(
    map: &Node,
    entry: &'a Entry,
    schema: &Schema,
    around: Surroundings,
    faults: &mut Faults,
) -> Option<Entry<'a>> {
    let step = Step::Field(&*entry.key);
    let Some(field) = schema.field(&entry.key) else {
        if around.keeps_unknown_fields(schema) || around.is_implicit(schema, step) || unknown::is_unknown(&entry.key) {
            return Some(entry.clone());
        }
        // A map where a scalar or a list belongs has the wrong type, which says more.
        if around.in_dropped_status || (schema.types.overlaps(Types::OBJECT) && !schema.int_or_string) {
            let around =
                unknown_field::Around { catalog: Server::without_specs().catalog, schema, parent: around.parent };
            unknown_field::report_in(map, entry, around, faults);
        }
        return None;
    };
    // `additionalProperties: true` and `false` are no schemas, and leave nulls alone.
    let drops_null = || !field.nullable && field.default.is_none() && !field.is_never() && *field != *UNSPECIFIED;
    if entry.value.is_null() && drops_null() {
        let below = around.below(schema, step);
        // One that is required is missing under either way.
        let is_told = below.in_metadata || below.in_dropped_status || schema.required.iter().any(|it| *it == entry.key);
        if !is_told && null_field::is_refused(field) {
            null_field::report(entry, faults);
        }
        return None;
    }
    let value = prune(&entry.value, field, around.below(schema, step), faults);
    Some(Entry { key: entry.key.clone(), key_span: entry.key_span, value })
}
