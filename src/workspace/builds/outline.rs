//! As much of a built object as it takes to find it again, and to see whether it has changed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::manifest::ObjectKey;
use crate::yaml::{Node, Value};

pub(super) struct Outline {
    /// Its `apiVersion`, `kind` and `metadata`.
    pub head: Node<'static>,
    /// Of all of it.
    pub hash: u64,
}

impl Outline {
    pub(super) fn of(object: &Node) -> Self {
        let entries = object.entries().iter().filter(|entry| matches!(&*entry.key, "apiVersion" | "kind" | "metadata"));
        let head = Node::new(Value::Map(entries.cloned().collect()), object.span).into_owned();
        Self { head, hash: FxBuildHasher.hash_one(serde_json::to_vec(object).unwrap_or_default()) }
    }

    pub(super) fn key(&self) -> Option<ObjectKey<&str>> {
        ObjectKey::of(&self.head)
    }
}
