//! Makes the object that the server validates: without unknown fields and stray nulls, and with defaults.

use std::sync::LazyLock;

use crate::schema::{Schema, Types};
use crate::validate::checks::{invalid_value, unknown_field};
use crate::validate::{Context, Faults, Severity, unknown};
use crate::yaml::{Entry, Node, Span, Value};

/// Defaults inside defaults can multiply. This many values are more than the server would store.
const MAX_DEFAULTED_VALUES: usize = 1_000_000;

static UNSPECIFIED: LazyLock<Schema> = LazyLock::new(Schema::default);

/// The fields that every resource has, listed in its schema or not.
pub(in crate::custom) fn is_implicit_field(key: &str) -> bool {
    matches!(key, "apiVersion" | "kind" | "metadata")
}

pub(in crate::custom) struct Admission<'c, 'f, 'r> {
    cx: &'c Context<'c>,
    faults: &'f mut Faults<'r>,
    drops_status: bool,
    defaulted: usize,
}

/// What the way down has told about a node.
#[derive(Clone, Copy, Default)]
struct Surroundings<'a> {
    /// The nearest struct above.
    parent: Option<&'a Schema>,
    is_root: bool,
    /// It is an item of a list that preserves unknown fields.
    is_open: bool,
    /// It is part of a resource's metadata, which is pruned as ObjectMeta rather than by the schema.
    in_metadata: bool,
    /// Here the server looks only for unknown fields.
    in_dropped_status: bool,
}

impl<'c, 'f, 'r> Admission<'c, 'f, 'r> {
    pub fn new(cx: &'c Context<'c>, faults: &'f mut Faults<'r>) -> Self {
        Self { cx, faults, drops_status: false, defaulted: 0 }
    }

    /// The copy keeps the original's spans. A default gets the span of the nearest key above.
    pub fn admit_resource<'a>(mut self, object: &'a Node, schema: &'a Schema, drops_status: bool) -> Option<Node<'a>> {
        self.drops_status = drops_status;
        let mut stored = self.prune(object, schema, Surroundings { is_root: true, ..Surroundings::default() });
        self.fill(&mut stored, schema, object.get("kind").unwrap_or(object).span);
        if self.defaulted > MAX_DEFAULTED_VALUES {
            self.faults.error(invalid_value::TOPIC.id, object, "the CRD's defaults make the object too large to store");
            return None;
        }
        Some(stored)
    }

    pub fn report_unknown_fields(mut self, node: &Node, schema: &Schema) {
        self.prune(node, schema, Surroundings::default());
    }

    fn prune<'a>(&mut self, node: &'a Node, schema: &'a Schema, around: Surroundings) -> Node<'a> {
        let is_open = around.is_open || around.in_metadata || schema.preserve_unknown_fields;
        let value = match &node.value {
            Value::List(items) => {
                let each = schema.items.as_deref().unwrap_or(&UNSPECIFIED);
                Value::List(
                    items.iter().map(|item| self.prune(item, each, Surroundings { is_open, ..around })).collect(),
                )
            }
            Value::Map(entries) => {
                let around = Surroundings { is_open, ..around };
                let mut kept = Vec::with_capacity(entries.len());
                kept.extend(entries.iter().filter_map(|entry| self.prune_entry(node, entry, schema, around)));
                Value::Map(kept)
            }
            scalar => scalar.clone(),
        };
        Node { value, ..*node }
    }

    fn prune_entry<'a>(
        &mut self,
        map: &Node,
        entry: &'a Entry,
        schema: &'a Schema,
        around: Surroundings,
    ) -> Option<Entry<'a>> {
        let is_implicit = (around.is_root || schema.embedded_resource) && is_implicit_field(&entry.key);
        let Some(field) = schema.properties.get(&*entry.key).or(schema.additional_properties.as_deref()) else {
            if around.is_open || is_implicit || unknown::is_unknown(&entry.key) {
                return Some(entry.clone());
            }
            // A map where a scalar or a list belongs has the wrong type, which says more.
            if around.in_dropped_status || (schema.types.overlaps(Types::OBJECT) && !schema.int_or_string) {
                let around = unknown_field::Around { catalog: self.cx.catalog, schema, parent: around.parent };
                unknown_field::report_in(map, entry, around, Severity::Error, self.faults);
            }
            return None;
        };
        let in_metadata = around.in_metadata || is_implicit;
        if entry.value.is_null() && drops_null(field) && field.default.is_none() {
            return None;
        }
        let in_dropped_status =
            around.in_dropped_status || (around.is_root && self.drops_status && entry.key == "status");
        let parent = if schema.properties.is_empty() { around.parent } else { Some(schema) };
        let value = self.prune(
            &entry.value,
            field,
            Surroundings { parent, in_metadata, in_dropped_status, ..Surroundings::default() },
        );
        Some(Entry { key: entry.key.clone(), key_span: entry.key_span, value })
    }

    fn fill<'a>(&mut self, node: &mut Node<'a>, schema: &'a Schema, span: Span) {
        if node.is_null()
            && !schema.nullable
            && let Some(default) = self.default_of(schema, node.span)
        {
            *node = default;
        }
        match &mut node.value {
            Value::List(items) => {
                if let Some(each) = &schema.items {
                    items.iter_mut().for_each(|item| self.fill(item, each, item.span));
                }
            }
            Value::Map(entries) => {
                for (name, field) in &schema.properties {
                    if field.default.is_some() && !entries.iter().any(|entry| entry.key == *name) {
                        entries.extend(self.default_of(field, span).map(|value| Entry {
                            key: name.into(),
                            key_span: span,
                            value,
                        }));
                    }
                }
                for entry in entries {
                    if let Some(field) = schema.properties.get(&*entry.key).or(schema.additional_properties.as_deref())
                    {
                        self.fill(&mut entry.value, field, entry.key_span);
                    }
                }
            }
            _ => {}
        }
    }

    fn default_of<'a>(&mut self, schema: &'a Schema, span: Span) -> Option<Node<'a>> {
        fn size(node: &Node) -> usize {
            1 + node.children().map(size).sum::<usize>()
        }
        let default =
            Node::from_json(schema.default.as_deref().filter(|_| self.defaulted <= MAX_DEFAULTED_VALUES)?, span);
        self.defaulted += size(&default);
        Some(default)
    }
}

/// `additionalProperties: true` and `false` are no schemas, and leave nulls alone.
fn drops_null(schema: &Schema) -> bool {
    !schema.nullable && !schema.is_never() && *schema != *UNSPECIFIED
}
