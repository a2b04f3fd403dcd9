//! The repairs to a CRD. Each looks at one field and proposes what to do with it.

mod closed_object;
mod embedded_metadata;
mod needs;
pub(crate) mod quantity;
pub(crate) mod raw_extension;
mod unique_items;
mod untyped_items;

use crate::base::Topic;
use crate::crd::Field;
use crate::yaml::splice::Edit;
use needs::RuleNeeds;

pub(crate) struct Repair {
    pub topic: Topic,
    pub propose: fn(&Field, &mut Context) -> Option<Proposal>,
}

pub(crate) const ALL: [Repair; 6] = [
    quantity::REPAIR,
    raw_extension::REPAIR,
    embedded_metadata::REPAIR,
    unique_items::REPAIR,
    closed_object::REPAIR,
    untyped_items::REPAIR,
];

pub(crate) const TRIM_DESCRIPTIONS: Topic = Topic {
    id: "trim-descriptions",
    summary: "On request, a CRD loses descriptions until client-side apply takes it",
    details: "Client-side `kubectl apply` copies the whole CRD into an annotation, and the server allows an object \
        262,144 bytes of annotations. `kubectl create` and server-side apply have no such limit.\n\n\
        With `--trim-descriptions`, a CRD over the limit loses its deepest descriptions until it fits, with a little \
        to spare. `kubectl explain` and editors then have nothing to say about those fields.",
};

pub(crate) fn topics() -> impl Iterator<Item = Topic> {
    ALL.iter().map(|repair| repair.topic).chain([TRIM_DESCRIPTIONS])
}

/// Whether the server refuses every CRD that this repair applies to.
pub(crate) fn mends_a_refusal(id: &str) -> bool {
    [unique_items::REPAIR, closed_object::REPAIR, untyped_items::REPAIR].iter().any(|repair| repair.topic.id == id)
}

pub(crate) struct Context {
    /// The repair for which the user has named this field.
    pub named_for: Option<&'static str>,
    /// False for a `v1beta1` CRD that keeps unknown fields everywhere.
    pub prunes: bool,
    /// `None` if no field is to lose its type.
    pub needs: Option<RuleNeeds>,
}

/// Each message reads after the field's name.
pub(crate) enum Proposal {
    Edit(Vec<Edit>),
    /// It may need the repair, but only the user can tell.
    Candidate(&'static str),
    /// It needs the repair and cannot have it.
    Leave(String),
    /// The user named it, and the repair does not apply to it.
    Mistaken(&'static str),
}

impl Proposal {
    fn edit(edits: impl Into<Vec<Edit>>) -> Self {
        Self::Edit(edits.into())
    }
}
