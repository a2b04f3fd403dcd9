//! A strategic merge, as kustomize does it.

use super::fields::{as_text, brought, field_of, overwrite};
use crate::catalog::Shape;
use crate::manifest::patch::{STRATEGY, is_directive};
use crate::yaml::{Node, Style, Value};

/// Which lists are merged item by item. Any other is replaced.
#[derive(Clone, Copy)]
pub(super) enum ListKeys<'a> {
    Of(Shape<'a>),
    /// The kustomization has a schema of its own under `openapi`, which is there to merge lists by name.
    Names,
}

impl ListKeys<'_> {
    fn field(self, key: &str) -> Self {
        if let Self::Of(shape) = self { Self::Of(shape.field(key)) } else { self }
    }

    fn item(self) -> Self {
        if let Self::Of(shape) = self { Self::Of(shape.item()) } else { self }
    }
}

pub(super) fn deletes(patch: &Node) -> bool {
    let says_delete = |node: &Node| node.text(STRATEGY) == "delete";
    patch.is_null()
        || says_delete(patch)
        || patch.items().iter().any(|item| is_bare_directive(item) && says_delete(item))
}

pub(super) fn merge(node: &mut Node, patch: &Node, keys: ListKeys) {
    match &patch.value {
        Value::Map(entries) => {
            if !node.is_map() || patch.text(STRATEGY) == "replace" {
                overwrite(node, Value::Map(Vec::new()));
            }
            for entry in entries.iter().filter(|entry| !is_directive(&entry.key)) {
                if deletes(&entry.value) {
                    node.remove(&entry.key);
                } else if let Some(field) = field_of(node, &entry.key) {
                    merge(field, &entry.value, keys.field(&entry.key));
                }
            }
        }
        Value::List(items) => merge_list(node, items, keys),
        // The quotes of the old value stay around the new one, so a wrong type is still the old value's fault.
        _ if node.as_str().is_some() && node.style != Style::Plain && patch.as_str().is_none() => {
            node.value = Value::String(as_text(patch).into());
        }
        _ => overwrite(node, brought(patch, node.span).value),
    }
}

fn is_bare_directive(item: &Node) -> bool {
    item.entries().len() == 1 && item.get(STRATEGY).is_some()
}

/// The patch's items come first, and then those that it does not name.
fn merge_list(node: &mut Node, patch: &[Node], keys: ListKeys) {
    let replaces = patch.iter().any(|item| is_bare_directive(item) && item.text(STRATEGY) == "replace");
    let patch: Vec<&Node> = patch.iter().filter(|item| !is_bare_directive(item)).collect();
    let key = match keys {
        ListKeys::Of(shape) => shape.merge_key(),
        ListKeys::Names => Some("name").filter(|key| patch.iter().all(|item| item.get(key).is_some())),
    };
    let key = key.filter(|_| !replaces);
    if key.is_none() || !matches!(node.value, Value::List(_)) {
        overwrite(node, Value::List(Vec::new()));
    }
    let place = node.span;
    let Value::List(items) = &mut node.value else { return };
    let mut rest = std::mem::take(items);
    for edit in patch {
        let is_same = |item: &Node| key.is_some_and(|key| item.get(key).is_some() && item.get(key) == edit.get(key));
        // One port may stand there for two protocols.
        let is_very_same = |item: &Node| is_same(item) && item.get("protocol") == edit.get("protocol");
        let own =
            rest.iter().position(is_very_same).or_else(|| rest.iter().position(is_same)).map(|at| rest.remove(at));
        if edit.text(STRATEGY) == "delete" {
            continue;
        }
        let mut edit = edit.clone();
        // The key only selects the item, so a fault in it is still the object's own.
        if let Some(key) = key.filter(|_| own.is_some() && edit.text(STRATEGY) != "replace") {
            edit.remove(key);
        }
        let mut item = own.unwrap_or_else(|| brought(&Node::new(Value::Null, place), place));
        merge(&mut item, &edit, keys.item());
        items.push(item);
    }
    items.append(&mut rest);
}
