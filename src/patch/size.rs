//! The limit that client-side `kubectl apply` puts on a CRD, and trimming descriptions to meet it.

use std::cmp::Reverse;

use super::change::SchemaEdit;
use crate::crd::Field;
use crate::repair::crd::TRIM_DESCRIPTIONS;
use crate::server::rules::apply_size::{APPLY_LIMIT, string_size, when_applied};
use crate::yaml::Node;
use crate::yaml::splice::Edit;

/// For the labels that kustomize or a GitOps tool adds later.
const HEADROOM: usize = 2048;

/// The removals that bring `crd` under the limit. There are none if it fits, or if nothing would make it fit.
pub(super) fn trim(crd: &Node, must_stay: &dyn Fn(&Node) -> bool) -> Vec<SchemaEdit> {
    let mut size = when_applied(crd);
    if size <= APPLY_LIMIT {
        return Vec::new();
    }
    let mut descriptions = Vec::new();
    Field::visit_all(crd, &mut |field| {
        let can_go = |description: &&Node| field.node.entries().len() > 1 && !must_stay(description);
        if let Some(text) = field.find("description").filter(can_go).and_then(Node::as_str) {
            descriptions.push((
                field.lineage().count(),
                r#""description":,"#.len() + string_size(text),
                field.location(),
            ));
        }
    });
    descriptions.sort_by_key(|(depth, bytes, _)| Reverse((*depth, *bytes)));
    let mut changes = Vec::new();
    for (_, bytes, route) in descriptions {
        if size + HEADROOM > APPLY_LIMIT {
            size -= bytes;
            changes.push(SchemaEdit { repair: TRIM_DESCRIPTIONS.id, route, edits: vec![Edit::remove("description")] });
        }
    }
    if size <= APPLY_LIMIT { changes } else { Vec::new() }
}
