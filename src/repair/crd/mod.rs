//! The repairs to a CRD. Each looks at one field and proposes what to do with it.

mod closed_object;
mod embedded_metadata;
mod int_or_string;
mod integer_format;
mod json_schema;
mod needs;
pub(crate) mod quantity;
pub(crate) mod raw_extension;
mod unique_items;
mod untyped_items;

use crate::base::Topic;
use crate::crd::Field;
use crate::releases::Gates;
use crate::yaml::splice::Edit;
use needs::RuleNeeds;

pub(crate) struct Repair {
    pub topic: Topic,
    pub propose: fn(&Field, &mut Context) -> Option<Proposal>,
}

pub(crate) const ALL: [Repair; 9] = [
    json_schema::REPAIR,
    quantity::REPAIR,
    int_or_string::REPAIR,
    integer_format::REPAIR,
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

pub(crate) const FIT_COST: Topic = Topic {
    id: "fit-cost",
    summary: "On request, a CRD gets the limits under which its rules fit the budget",
    details: "The server prices a CEL rule by the largest lists, maps and strings that it may meet, and refuses a CRD \
        whose rules could cost too much. A maintainer cannot put a limit on the fields of an embedded type.\n\n\
        With `--fit-cost`, those fields get the `maxItems`, `maxProperties` and `maxLength` that `crd-cost` advises. \
        Each is reported, since larger values are then refused.",
};

pub(crate) fn topics() -> impl Iterator<Item = Topic> {
    ALL.iter().map(|repair| repair.topic).chain([FIT_COST, TRIM_DESCRIPTIONS])
}

pub(crate) const JSON_SCHEMA: &str = json_schema::REPAIR.topic.id;

/// Whether the server refuses every CRD that this repair applies to.
pub(crate) fn mends_a_refusal(id: &str) -> bool {
    let repairs = [json_schema::REPAIR, unique_items::REPAIR, closed_object::REPAIR, untyped_items::REPAIR];
    repairs.iter().any(|repair| repair.topic.id == id) || id == FIT_COST.id
}

pub(crate) struct Context<'c> {
    /// The repair for which the user has named this field.
    pub named_for: Option<&'static str>,
    /// False for a `v1beta1` CRD that keeps unknown fields everywhere.
    pub prunes: bool,
    /// `None` if no field is to lose its type.
    pub needs: Option<RuleNeeds>,
    /// Each field that may be a Quantity is taken for one.
    pub takes_candidates: bool,
    /// Whether the field stands where a copy of a Kubernetes type has a Quantity.
    pub is_copied_quantity: &'c dyn Fn(&Field) -> bool,
    /// The newest release that must take a rule that we write.
    pub gates: Gates,
}

/// Each message reads after the field's name.
pub(crate) enum Proposal {
    Edit(Vec<Edit>),
    /// No later repair is to look at the field, since it would see the old type.
    Retype(Vec<Edit>),
    /// The same, and the fields below it are new too, unless it keeps them.
    Rewrite {
        edits: Vec<Edit>,
        keeps_children: bool,
        losses: Vec<String>,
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
        Self::Edit(edits.into())
    }
}
