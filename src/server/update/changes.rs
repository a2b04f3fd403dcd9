//! Where two versions of a built-in object differ, once the server has decoded and defaulted both.

use std::sync::LazyLock;

use super::Update;
use crate::base::{Route, Step};
use crate::catalog::Catalog;
use crate::schema::{Scalar, Schema};
use crate::server::Cursor;
use crate::server::go_types;
use crate::yaml::{Node, Value, unknown};

static ANYTHING: LazyLock<Schema> = LazyLock::new(Schema::default);

pub(in crate::server) struct FieldChange<'n> {
    pub route: Route,
    /// As written, so `None` also where a default applies.
    pub old: Option<&'n Node<'n>>,
    pub new: Option<&'n Node<'n>>,
}

impl FieldChange<'_> {
    pub(in crate::server) fn key(&self) -> &str {
        self.route.split_at_last_field().map_or("", |(_, key, _)| key)
    }

    pub(in crate::server) fn was_unset(&self) -> bool {
        self.old.is_none_or(Node::is_zero)
    }

    pub(in crate::server) fn is_unset(&self) -> bool {
        self.new.is_none_or(Node::is_zero)
    }
}

pub(super) fn between<'n>(catalog: &Catalog, schema: &Schema, update: &Update<'n>) -> Vec<FieldChange<'n>> {
    let mut comparison = Comparison { catalog, steps: Vec::new(), changes: Vec::new() };
    comparison.compare(Cursor { new: update.new, old: Some(update.old) }, schema, Emptiness::IsAValue);
    comparison.changes
}

/// What Go makes of `false`, `0`, `""` or `{}` in a place.
#[derive(Clone, Copy, PartialEq)]
enum Emptiness {
    IsAValue,
    IsAbsence,
}

struct Comparison<'c, 'n> {
    catalog: &'c Catalog,
    steps: Vec<Step<&'n str>>,
    changes: Vec<FieldChange<'n>>,
}

fn written<'n>(side: Option<&'n Node<'n>>) -> Option<&'n Node<'n>> {
    side.filter(|node| !node.is_null() && !node.is_default())
}

fn is_zero(node: &Node) -> bool {
    node.is_zero() || node.as_i64() == Some(0)
}

impl<'n> Comparison<'_, 'n> {
    fn compare(&mut self, cursor: Cursor<'n>, schema: &Schema, emptiness: Emptiness) {
        let old = cursor.old.filter(|node| !node.is_null());
        let new = Some(cursor.new).filter(|node| !node.is_null());
        let present = || old.into_iter().chain(new);
        // Apply leaves a stored default alone, unless the manifest now speaks of the field.
        let keeps_stored_default = old.is_some_and(Node::is_default) && written(new).is_none();
        if old == new || keeps_stored_default || present().any(Node::is_unknown) {
            return;
        }
        let schema = self.catalog.resolve(schema);
        // Bytes may be a list of numbers, which no one writes.
        if schema.scalar == Some(Scalar::Bytes) && present().any(|node| !node.is_scalar()) {
            return;
        }
        let differs = if present().all(Node::is_map) {
            let found_before = self.changes.len();
            self.compare_fields(cursor, schema);
            let came_or_went = old.is_none() || new.is_none();
            came_or_went && self.changes.len() == found_before && schema.is_struct() && emptiness == Emptiness::IsAValue
        } else if present().all(|node| matches!(node.value, Value::List(_))) {
            self.compare_items(cursor, schema)
        } else {
            let counts = |node: &&Node| emptiness == Emptiness::IsAValue || !is_zero(node);
            !is_same_scalar(old.filter(counts), new.filter(counts), schema)
        };
        if differs {
            let route = self.steps.iter().copied().collect();
            self.changes.push(FieldChange { route, old: written(old), new: written(new) });
        }
    }

    fn below(&mut self, step: Step<&'n str>, cursor: Cursor<'n>, schema: &Schema, emptiness: Emptiness) {
        self.steps.push(step);
        self.compare(cursor, schema, emptiness);
        self.steps.pop();
    }

    fn compare_fields(&mut self, cursor: Cursor<'n>, schema: &Schema) {
        let is_new = cursor.old.is_none_or(Node::is_null);
        for (key, child) in cursor.fields() {
            // The defaults of a struct that is new tell nothing that the struct does not.
            if unknown::is_unknown(key) || (is_new && child.new.is_default()) {
                continue;
            }
            // One kind of apply takes a null in a map for a removal, and the other for an empty value.
            if schema.is_struct() || !child.new.is_null() || !child.old.is_some_and(Node::is_zero) {
                self.compare_field(key, child, schema);
            }
        }
        // A part of an object says nothing of the fields that it lacks.
        if !cursor.new.may_gain_keys() {
            for (key, child) in cursor.removed_fields().filter(|(key, _)| !unknown::is_unknown(key)) {
                self.compare_field(key, child, schema);
            }
        }
    }

    fn compare_field(&mut self, key: &'n str, cursor: Cursor<'n>, holder: &Schema) {
        let Some(field) = holder.field(key).or(holder.properties.is_empty().then_some(&ANYTHING)) else { return };
        let resolved = self.catalog.resolve(field);
        let is_a_value = if !holder.is_struct() {
            true
        } else if resolved.is_struct() {
            !go_types::is_never_nil(holder, key)
        } else {
            resolved.scalar == Some(Scalar::Quantity) || go_types::is_pointer(holder, self.last_field(), key)
        };
        let emptiness = if is_a_value { Emptiness::IsAValue } else { Emptiness::IsAbsence };
        self.below(Step::Field(key), cursor, field, emptiness);
    }

    /// Returns whether the lists differ in length.
    fn compare_items(&mut self, cursor: Cursor<'n>, schema: &Schema) -> bool {
        let old = cursor.old.map_or(&[][..], Node::items);
        let new = cursor.new.items();
        if old.len() != new.len() {
            // Client-side apply merges an item into another with its key.
            let only_repeats = |key: &str| new.iter().all(|item| old.iter().any(|it| it.get(key) == item.get(key)));
            return new.len() < old.len() || !schema.patch_merge_key.as_deref().is_some_and(only_repeats);
        }
        let Some(each) = &schema.items else { return false };
        for (index, item) in cursor.items_by_position().enumerate() {
            // Go reads a null item as the zero value.
            if !is_zero(item.new) || !item.old.is_none_or(is_zero) {
                self.below(Step::Index(index), item, each, Emptiness::IsAValue);
            }
        }
        false
    }

    fn last_field(&self) -> &'n str {
        let mut fields = self.steps.iter().rev();
        fields.find_map(|step| if let Step::Field(name) = step { Some(*name) } else { None }).unwrap_or_default()
    }
}

fn is_same_scalar(old: Option<&Node>, new: Option<&Node>, schema: &Schema) -> bool {
    let (Some(old), Some(new)) = (old, new) else { return old.is_none() && new.is_none() };
    match schema.scalar {
        Some(Scalar::Quantity) => {
            let thousandths = |node: &Node| node.quantity().map(|amount| amount.thousandths());
            thousandths(old) == thousandths(new)
        }
        Some(Scalar::Time) => {
            let instant = |node: &Node| node.text("").parse::<jiff::Timestamp>().ok();
            instant(old) == instant(new)
        }
        _ => old == new,
    }
}
