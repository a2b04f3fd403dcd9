//! A change to a CRD. The splices, the JSON Patch and the intended tree all come from it.

use crate::base::{Route, Step};
use crate::repair::crd::JSON_SCHEMA;
use crate::yaml::Node;
use crate::yaml::splice::Edit;

#[derive(Debug, Clone)]
pub(super) struct SchemaEdit {
    pub repair: &'static str,
    /// From the CRD to the map that is edited.
    pub route: Route,
    pub edits: Vec<Edit>,
}

impl SchemaEdit {
    pub(super) fn apply(&self, crd: &mut Node) {
        if let Some(map) = crd.follow_mut(&self.route) {
            self.edits.iter().for_each(|edit| edit.apply(map));
        }
    }

    pub(super) fn is_rewrite(&self) -> bool {
        self.repair == JSON_SCHEMA
    }

    /// Whether this is the rewrite that has made the map which `later` edits.
    pub(super) fn has_written(&self, later: &Self) -> bool {
        match later.route.0.strip_prefix(&self.route.0[..]).filter(|_| self.is_rewrite()) {
            Some([]) => true,
            Some([Step::Field(key), ..]) => self.edits.iter().any(|edit| edit.key == *key),
            _ => false,
        }
    }

    /// Makes `later` a part of this one. `mended` is `crd` with both made.
    pub(super) fn take_in(&mut self, later: &Self, crd: &Node, mended: &Node) {
        let keys = match later.route.0.get(self.route.0.len()) {
            Some(Step::Field(key)) => vec![key],
            _ => later.edits.iter().map(|edit| &edit.key).collect(),
        };
        for key in keys {
            let value_in = |crd: &Node| crd.follow(&self.route)?.get(key).map(Node::to_json);
            let value = value_in(mended);
            self.edits.retain(|edit| edit.key != *key);
            if value != value_in(crd) {
                self.edits.push(Edit { key: key.clone(), value });
            }
        }
    }
}
