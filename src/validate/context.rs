//! What a check knows besides the object.

use super::Faults;
use super::walk::Walker;
use crate::catalog::{Catalog, Version};
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub catalog: &'a Catalog,
    /// The object's group, version and kind. The group is today's, also for OpenShift's legacy `v1`.
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    /// OpenShift's types come from the built-in spec, which lacks the fields of later releases.
    pub openshift_is_old: bool,
    /// The repair `memory-unit` is among those chosen.
    pub refuses_millibytes: bool,
}

impl Context<'_> {
    /// The release whose rules apply, if it is known.
    pub fn kubernetes(&self) -> Option<Version> {
        self.catalog.kubernetes
    }

    /// Checks a custom resource's `metadata` against the catalog's ObjectMeta, if it has one.
    pub fn check_metadata(&self, metadata: &Node, faults: &mut Faults) {
        if let Some(schema) = self.catalog.definitions.get("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta") {
            Walker::new(self, faults).check(metadata, schema, "");
        }
    }
}
