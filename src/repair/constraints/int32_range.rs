//! Bounds the integers that Go reads into 32 bits.

use super::go_type;
use crate::catalog::Catalog;
use crate::repair::Repair;
use crate::schema::{Bound, Scalar};
use crate::topic::Topic;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "int32-range",
        summary: "Give 32-bit integers their minimum and maximum",
        details: "\
The server cannot decode `replicas: 3000000000`, but JSON Schema validators ignore `format: int32`. This repair \
writes the range out, for the number in an IntOrString too.",
    },
    narrows: true,
    apply,
};

fn apply(catalog: &mut Catalog, _notes: &mut Vec<String>) {
    // A cluster's spec also describes custom resources, which no Go type decodes.
    let is_go = |name: &str| go_type(name).is_some() || ["io.k8s.kubernetes.", "com.github.openshift.", "v1"].iter().any(|start| name.starts_with(start));
    for (_, definition) in catalog.repairable().filter(|(name, _)| is_go(name)) {
        definition.visit_skeleton_mut(&mut |node| {
            if node.format.as_deref() == Some("int32") || node.scalar == Some(Scalar::IntOrString) {
                node.minimum.get_or_insert(Bound::inclusive(i32::MIN));
                node.maximum.get_or_insert(Bound::inclusive(i32::MAX));
            }
        });
    }
}
