//! A change to one entry of a map. The splices and the intended tree both come from it.

use serde_json::Value as Json;

use crate::yaml::{Entry, Node};

#[derive(Debug, Clone)]
pub(crate) struct Edit {
    pub key: String,
    /// `None` removes the entry.
    pub value: Option<Json>,
}

impl Edit {
    pub(crate) fn set(key: &str, value: impl Into<Json>) -> Self {
        Self { key: key.to_owned(), value: Some(value.into()) }
    }

    pub(crate) fn remove(key: &str) -> Self {
        Self { key: key.to_owned(), value: None }
    }

    pub(crate) fn apply(&self, map: &mut Node) {
        map.remove(&self.key);
        if let Some(value) = &self.value {
            let value = Node::from_json(value, map.span).to_owned_at(&|span| span);
            map.insert(Entry { key: self.key.clone().into(), key_span: map.span, value });
        }
    }
}
