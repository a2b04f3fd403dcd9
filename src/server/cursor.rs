//! A value together with the one that it replaces.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::schema::Schema;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'n> {
    pub new: &'n Node<'n>,
    /// `None` on create, and where nothing tells which old value is this one's.
    pub old: Option<&'n Node<'n>>,
}

impl<'n> Cursor<'n> {
    /// Visits the fields and items that `schema` describes. Fields are paired by name, and a list map's items by key.
    pub(super) fn for_each_child<'s>(self, schema: &'s Schema, mut visit: impl FnMut(Self, &'s Schema)) {
        for entry in self.new.entries() {
            if let Some(field) = schema.field(&entry.key) {
                let old = self.old.and_then(|old| old.get(&entry.key)).filter(|old| !old.is_null());
                visit(Self { new: &entry.value, old }, field);
            }
        }
        let Some(each) = &schema.items else { return };
        let old_items = self.old.filter(|_| schema.list_type.as_deref() == Some("map")).map_or(&[][..], Node::items);
        let by_key: FxHashMap<Json, &Node> =
            old_items.iter().filter_map(|it| Some((identity(it, schema)?, it))).collect();
        for new in self.new.items() {
            let old =
                if by_key.is_empty() { None } else { identity(new, schema).and_then(|key| by_key.get(&key).copied()) };
            visit(Self { new, old }, each);
        }
    }
}

/// What tells an item of a set or a list map from the others.
pub(super) fn identity(item: &Node, list: &Schema) -> Option<Json> {
    match list.list_type.as_deref()? {
        "set" => Some(item.to_json()),
        "map" => list.list_map_keys.iter().map(|key| item.get(key).map(Node::to_json)).collect(),
        _ => None,
    }
}
