//! A change to a CRD. The splices, the JSON Patch and the intended tree all come from it.

use crate::base::Route;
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
}
