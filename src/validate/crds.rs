//! The CRDs at hand. Each is kept as text, and compiled only if an object needs it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::custom;
use crate::error::{At, Error, Result};
use crate::yaml::{self, Node};

pub(super) const KIND: &str = "CustomResourceDefinition";

#[derive(Default)]
pub(super) struct Crds {
    /// By group and kind, in the order read.
    definitions: FxHashMap<(String, String), Vec<Held>>,
}

struct Held {
    text: String,
    /// Those that hold this very CRD.
    files: Vec<Arc<str>>,
    compiled: OnceLock<Result<custom::Definition>>,
}

impl Crds {
    /// Adds the CRDs in `text`, those in Lists and Templates too. Returns the first syntax error, if any.
    pub fn read(&mut self, file: &Arc<str>, text: &str) -> Option<Error> {
        let mut first_error = None;
        for document in yaml::documents(text) {
            match document {
                Ok(document) => self.add_all(file, &document.root, text),
                Err(error) => _ = first_error.get_or_insert_with(|| error.locate(file, text)),
            }
        }
        first_error
    }

    fn add_all(&mut self, file: &Arc<str>, root: &Node, text: &str) {
        let kind = root.text_at("kind");
        let inner = root.get(if kind == "Template" { "objects" } else { "items" }).map_or(&[][..], Node::items);
        let is_typed_list = kind.strip_suffix("List") == Some(KIND);
        for object in inner.iter().filter(|item| is_typed_list || item.text_at("kind") == KIND) {
            self.add(file, object, serde_json::to_string(object).unwrap_or_default());
        }
        if kind == KIND {
            // With the first line's indentation, a document can be read again by itself.
            let start = text[..root.span.start as usize].trim_end_matches(' ').len();
            self.add(file, root, text[start..root.span.end as usize].to_owned());
        }
    }

    fn add(&mut self, file: &Arc<str>, crd: &Node, text: String) {
        let field = |keys: &[&str]| crd.at(keys).and_then(Node::as_str).map(str::to_owned);
        let Some(name) = field(&["spec", "group"]).zip(field(&["spec", "names", "kind"])) else { return };
        let known = self.definitions.entry(name).or_default();
        let mut definition = match known.iter().position(|definition| definition.text == text) {
            Some(index) => known.remove(index),
            None => Held { text, files: Vec::new(), compiled: OnceLock::new() },
        };
        if definition.files.last() != Some(file) {
            definition.files.push(Arc::clone(file));
        }
        known.push(definition);
    }

    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty()
    }

    /// Of several CRDs for one kind, the one in the object's own `file` wins, else the last.
    pub fn find(&self, group: &str, kind: &str, file: &str) -> Option<&Result<custom::Definition>> {
        let known = self.definitions.get(&(group.to_owned(), kind.to_owned()))?;
        let is_beside = |definition: &&Held| known.len() > 1 && definition.files.iter().any(|it| **it == *file);
        let definition = known.iter().rfind(is_beside).or(known.last())?;
        Some(definition.compiled.get_or_init(|| {
            let crd = yaml::documents(&definition.text).flatten().next().ok_or_else(|| Error::new("it is empty"));
            crd.and_then(|crd| custom::Definition::compile(&crd.root)).at(&definition.files[0])
        }))
    }

    /// Sorted.
    pub fn kinds_in(&self, group: &str) -> Vec<&str> {
        let mut kinds: Vec<&str> =
            self.definitions.keys().filter(|name| name.0 == group).map(|name| &*name.1).collect();
        kinds.sort_unstable();
        kinds
    }
}
