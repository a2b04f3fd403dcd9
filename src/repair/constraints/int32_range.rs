//! Bounds the integers that Go reads into 32 bits.

use crate::base::Topic;
use crate::catalog::{Catalog, is_go_type};
use crate::repair::Repair;
use crate::rule::Rule;
use crate::schema::{Bound, Reason};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::Int32Range.id(),
        summary: "Give 32-bit integers their minimum and maximum.",
        details: "\
The server cannot decode `replicas: 3000000000`, but JSON Schema validators ignore `format: int32`. This repair \
writes the range out.",
    },
    narrows: true,
    apply,
};

fn apply(catalog: &mut Catalog, _notes: &mut Vec<String>) {
    for (_, definition) in catalog.repairable().filter(|(name, _)| is_go_type(name)) {
        definition.visit_skeleton_mut(&mut |node| {
            if node.format.as_deref() == Some("int32") {
                if node.reason.is_none()
                    && node.minimum.is_none()
                    && node.maximum.is_none()
                    && node.enumeration.is_none()
                {
                    node.reason = Some(Box::new(Reason {
                        rule: Rule::Int32Range,
                        message: "must be a whole number that fits in 32 bits".into(),
                    }));
                }
                node.minimum.get_or_insert(Bound::inclusive(i32::MIN));
                node.maximum.get_or_insert(Bound::inclusive(i32::MAX));
            }
        });
    }
}
