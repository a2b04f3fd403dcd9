//! A change to a CRD, as edits of one map's entries. Splices, JSON Patches and the intended tree all come from it.

use serde_json::Value as Json;

use crate::yaml::{Entry, Node, Value};

#[derive(Debug, Clone)]
pub(super) struct Change {
    pub repair: &'static str,
    /// From the CRD to the map.
    pub path: Vec<Key>,
    pub edits: Vec<Edit>,
}

#[derive(Debug, Clone)]
pub(super) struct Edit {
    pub key: &'static str,
    /// `None` removes the entry.
    pub value: Option<Json>,
}

impl Edit {
    pub fn set(key: &'static str, value: impl Into<Json>) -> Self {
        Self { key, value: Some(value.into()) }
    }

    pub fn remove(key: &'static str) -> Self {
        Self { key, value: None }
    }
}

/// A map's key or a list's index.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub name: String,
    /// Where to look first, which spares a search of a struct with thousands of fields.
    place: usize,
}

impl Key {
    pub fn new(name: &str, place: usize) -> Self {
        Self { name: name.to_owned(), place }
    }

    pub fn index(index: usize) -> Self {
        Self { name: index.to_string(), place: index }
    }

    fn place_in(&self, entries: &[Entry]) -> Option<usize> {
        let is_named = |entry: &Entry| entry.key == self.name;
        if entries.get(self.place).is_some_and(is_named) { Some(self.place) } else { entries.iter().position(is_named) }
    }
}

/// The nodes along `path`, from `root` on. It ends early where the path leads nowhere.
pub(super) fn trail<'n, 'a>(root: &'n Node<'a>, path: &[Key]) -> impl Iterator<Item = &'n Node<'a>> {
    let mut keys = path.iter();
    std::iter::successors(Some(root), move |node| match (&node.value, keys.next()?) {
        (Value::Map(entries), key) => Some(&entries[key.place_in(entries)?].value),
        (_, key) => node.items().get(key.place),
    })
}

pub(super) fn node_at<'n, 'a>(root: &'n Node<'a>, path: &[Key]) -> Option<&'n Node<'a>> {
    trail(root, path).nth(path.len())
}

pub(super) fn node_at_mut<'n, 'a>(root: &'n mut Node<'a>, path: &[Key]) -> Option<&'n mut Node<'a>> {
    path.iter().try_fold(root, |node, key| match &mut node.value {
        Value::Map(entries) => key.place_in(entries).map(|place| &mut entries[place].value),
        Value::List(items) => items.get_mut(key.place),
        _ => None,
    })
}

impl Change {
    pub fn apply(&self, crd: &mut Node) {
        let Some(Node { value: Value::Map(entries), span, .. }) = node_at_mut(crd, &self.path) else { return };
        for edit in &self.edits {
            entries.retain(|entry| entry.key != edit.key);
            if let Some(value) = &edit.value {
                let value = Node::from_json(value, *span).to_owned_at(&|span| span);
                entries.push(Entry { key: edit.key.into(), key_span: *span, value });
            }
        }
    }
}
