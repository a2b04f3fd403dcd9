//! A change to a CRD, as edits of one map's entries. Splices, JSON Patches and the intended tree all come from it.

use serde_json::Value as Json;

use crate::yaml::{Entry, Node, Value};

#[derive(Debug, Clone)]
pub(super) struct Change {
    pub repair: &'static str,
    /// Keys and list indices from the CRD to the map.
    pub path: Vec<String>,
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

/// The nodes along `path`, from `root` on. It ends early where the path leads nowhere.
pub(super) fn trail<'n, 'a>(root: &'n Node<'a>, path: &[String]) -> impl Iterator<Item = &'n Node<'a>> {
    let mut steps = path.iter();
    std::iter::successors(Some(root), move |node| {
        let step = steps.next()?;
        node.get(step).or_else(|| node.items().get(step.parse::<usize>().ok()?))
    })
}

pub(super) fn node_at<'n, 'a>(root: &'n Node<'a>, path: &[String]) -> Option<&'n Node<'a>> {
    trail(root, path).nth(path.len())
}

pub(super) fn node_at_mut<'n, 'a>(root: &'n mut Node<'a>, path: &[String]) -> Option<&'n mut Node<'a>> {
    path.iter().try_fold(root, |node, step| match &mut node.value {
        Value::Map(entries) => entries.iter_mut().find(|entry| entry.key == *step).map(|entry| &mut entry.value),
        Value::List(items) => items.get_mut(step.parse::<usize>().ok()?),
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
