//! Says "any item" in the way that the server takes.

use super::{Context, Proposal, Repair};
use crate::base::{Step, Topic};
use crate::crd::{Field, PRESERVES};
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "untyped-items",
        summary: "`items: {}` in a CRD takes any item",
        details: "Generators write `items: {}` where a type holds a list of itself, and the server refuses the CRD \
            for the missing type. `x-kubernetes-preserve-unknown-fields: true` is its way to say that any item will do.",
    },
    propose,
};

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    let says_nothing = || field.node.entries().iter().all(|entry| matches!(&*entry.key, "description" | "title"));
    (field.step == Some(Step::Items) && context.prunes && context.named_for.is_none() && says_nothing())
        .then(|| Proposal::edit([Edit::set(PRESERVES, true)]))
}
