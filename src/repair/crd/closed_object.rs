//! Removes an `additionalProperties: false` that pruning makes needless.

use super::{Context, Proposal, Repair};
use crate::base::Topic;
use crate::crd::{Field, PRESERVES};
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "closed-object",
        summary: "`additionalProperties: false` beside `properties` is removed from a CRD",
        details: "The server refuses a CRD that has both. It already drops unknown fields, and refuses them under \
            strict validation, so the keyword can go. Where unknown fields are preserved, the CRD is reported instead.",
    },
    propose,
};

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    let is_closed = field.find("additionalProperties")?.as_bool() == Some(false);
    (is_closed && field.is_set("properties") && context.prunes && !field.is_set(PRESERVES))
        .then(|| Proposal::edit([Edit::remove("additionalProperties")]))
}
