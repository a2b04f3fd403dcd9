//! The repairs to a CRD. Each looks at one field and proposes what to do with it.

mod closed_object;
mod embedded_metadata;
pub(super) mod quantity;
pub(super) mod raw_extension;
mod unique_items;
mod untyped_items;

use super::change::Edit;
use super::field::Field;
use super::rules::RuleNeeds;
use crate::topic::Topic;

pub(super) struct Repair {
    pub topic: Topic,
    pub propose: fn(&Field, &mut Context) -> Option<Proposal>,
}

pub(super) const ALL: [Repair; 6] = [
    quantity::REPAIR,
    raw_extension::REPAIR,
    embedded_metadata::REPAIR,
    unique_items::REPAIR,
    closed_object::REPAIR,
    untyped_items::REPAIR,
];

/// Whether the server refuses every CRD that this repair applies to.
pub(super) fn mends_a_refusal(id: &str) -> bool {
    [unique_items::REPAIR, closed_object::REPAIR, untyped_items::REPAIR].iter().any(|repair| repair.topic.id == id)
}

pub(super) struct Context {
    /// The repair for which the user has named this field.
    pub named_for: Option<&'static str>,
    /// False for a `v1beta1` CRD that keeps unknown fields everywhere.
    pub prunes: bool,
    pub needs: RuleNeeds,
}

/// Each message reads after the field's name.
pub(super) enum Proposal {
    Edit {
        edits: Vec<Edit>,
        warning: Option<&'static str>,
    },
    /// It may need the repair, but only the user can tell.
    Candidate(&'static str),
    /// It needs the repair and cannot have it.
    Leave(String),
    /// The user named it, and the repair does not apply to it.
    Mistaken(&'static str),
}

impl Proposal {
    fn edit(edits: impl Into<Vec<Edit>>) -> Self {
        Self::Edit { edits: edits.into(), warning: None }
    }
}
