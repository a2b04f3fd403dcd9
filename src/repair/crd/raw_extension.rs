//! Keeps the content of a RawExtension.

use super::{Context, Proposal, Repair};
use crate::base::Topic;
use crate::crd::{Field, PRESERVES};
use crate::yaml::splice::Edit;

pub(crate) const ID: &str = "raw-extension";

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: ID,
        summary: "A named object in a CRD keeps its content",
        details: "The server drops whatever is inside a bare `type: object`: a strict create refuses it, and \
            server-side apply prunes it silently. The field gets `x-kubernetes-preserve-unknown-fields: true`.\n\n\
            A bare object may also be a deliberate empty struct, so these are listed as candidates, and patched when \
            named with `--raw-extension`.",
    },
    propose,
};

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    if !context.prunes {
        return None;
    }
    if context.named_for != Some(ID) {
        let is_candidate = field.is_bare_object() && field.key() != Some("metadata");
        return is_candidate.then_some(Proposal::Candidate("is a bare object, so the server drops whatever is in it"));
    }
    if field.is_set(PRESERVES) {
        return None;
    }
    let is_map = field.find("additionalProperties").is_some();
    Some(if field.text("type") != "object" || is_map {
        Proposal::Mistaken("is not a struct; a map's values end in `.*`, a list's in `[*]`")
    } else if field.is_implicit() {
        Proposal::Mistaken("is a resource's own metadata, which the server always keeps")
    } else {
        Proposal::edit([Edit::set(PRESERVES, true)])
    })
}
