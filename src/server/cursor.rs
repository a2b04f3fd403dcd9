//! A value together with the one that it replaces.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use crate::base::Route;
use crate::schema::Schema;
use crate::yaml::{Index, Node, Span, Value};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'n> {
    pub new: &'n Node<'n>,
    /// `None` on create, and where nothing tells which old value is this one's.
    pub old: Option<&'n Node<'n>>,
}

/// Stands for a new value that is not there, which Go reads as it reads a null.
static ABSENT: Node = Node::new(Value::Null, Span { start: 0, end: 0 });

impl<'n> Cursor<'n> {
    /// The new value's fields, each with the old one of its name.
    pub(super) fn fields(self) -> impl Iterator<Item = (&'n str, Self)> {
        let old_fields = Index::of(self.old.map_or(&[], Node::entries));
        self.new.entries().iter().map(move |entry| {
            let old = old_fields.get(&entry.key).filter(|old| !old.is_null());
            (&*entry.key, Self { new: &entry.value, old })
        })
    }

    /// The fields that only the old value has.
    pub(super) fn removed_fields(self) -> impl Iterator<Item = (&'n str, Self)> {
        let new_fields = Index::of(self.new.entries());
        let old_fields = self.old.map_or(&[][..], Node::entries).iter();
        let removed = old_fields.filter(move |entry| !entry.value.is_null() && new_fields.get(&entry.key).is_none());
        removed.map(|entry| (&*entry.key, Self { new: &ABSENT, old: Some(&entry.value) }))
    }

    /// The new list's items, each with the old one at its position. That is how Go compares two lists.
    pub(super) fn items_by_position(self) -> impl Iterator<Item = Self> {
        let old_items = self.old.map_or(&[][..], Node::items);
        self.new.items().iter().enumerate().map(|(index, new)| Self { new, old: old_items.get(index) })
    }

    /// The new list's items. Only those of a list map have an old one, which has the same key.
    fn items_by_key(self, list: &Schema) -> impl Iterator<Item = Self> {
        let old_items = self.old.filter(|_| list.list_type.as_deref() == Some("map")).map_or(&[][..], Node::items);
        let by_key: FxHashMap<Json, &Node> =
            old_items.iter().filter_map(|it| Some((identity(it, list)?, it))).collect();
        self.new.items().iter().map(move |new| {
            let key = if by_key.is_empty() { None } else { identity(new, list) };
            Self { new, old: key.and_then(|key| by_key.get(&key).copied()) }
        })
    }

    /// Visits the fields and items that a CRD's `schema` describes.
    pub(super) fn for_each_child<'s>(self, schema: &'s Schema, mut visit: impl FnMut(Self, &'s Schema)) {
        for (key, child) in self.fields() {
            if let Some(field) = schema.field(key) {
                visit(child, field);
            }
        }
        if let Some(each) = &schema.items {
            for item in self.items_by_key(schema) {
                visit(item, each);
            }
        }
    }

    /// The deepest value on the way to `route` that is known to replace another, with its schema.
    fn last_paired<'s>(self, route: &Route, schema: &'s Schema) -> (Self, &'s Schema) {
        let mut last = (self, schema);
        for wanted in self.new.trail(route).skip(1) {
            let (holder, schema) = last;
            let mut next = None;
            holder.for_each_child(schema, |child, schema| {
                next = next.or(std::ptr::addr_eq(child.new, wanted).then_some((child, schema)));
            });
            // The items of any other list count as changed if the list has.
            let is_paired = holder.new.is_map() || schema.list_type.as_deref() == Some("map");
            match next.filter(|_| is_paired) {
                Some(next) => last = next,
                None => break,
            }
        }
        last
    }

    pub(super) fn is_unchanged_at(self, route: &Route, schema: &Schema) -> bool {
        let (Self { new, old }, schema) = self.last_paired(route, schema);
        old.is_some_and(|old| is_same(old, new, schema))
    }

    /// Whether a set or a list map has lost all its items.
    pub(super) fn is_emptied_at(self, route: &Route, schema: &Schema) -> bool {
        let (Self { new, old }, list) = self.last_paired(route, schema);
        matches!(list.list_type.as_deref(), Some("set" | "map"))
            && new.is_zero()
            && old.is_some_and(|old| !old.is_zero())
    }

    /// Whether the old list at `route` has an item twice.
    pub(super) fn old_repeats_at(self, route: &Route, schema: &Schema) -> bool {
        let (Self { old, .. }, list) = self.last_paired(route, schema);
        let mut seen = FxHashSet::default();
        old.map_or(&[][..], Node::items).iter().filter_map(|item| identity(item, list)).any(|key| !seen.insert(key))
    }
}

/// The order of a list map's items does not count.
fn is_same(old: &Node, new: &Node, schema: &Schema) -> bool {
    let is_keyed = new.is_map() || schema.list_type.as_deref() == Some("map");
    if old == new || !is_keyed || old.children().count() != new.children().count() {
        return old == new;
    }
    let mut same = 0;
    Cursor { new, old: Some(old) }.for_each_child(schema, |child, schema| {
        same += usize::from(child.old.is_some_and(|old| is_same(old, child.new, schema)));
    });
    same > 0 && same == new.children().count()
}

/// What tells an item of a set or a list map from the others.
pub(super) fn identity(item: &Node, list: &Schema) -> Option<Json> {
    match list.list_type.as_deref()? {
        "set" => Some(item.to_json()),
        "map" => list.list_map_keys.iter().map(|key| item.get(key).map(Node::to_json)).collect(),
        _ => None,
    }
}
