//! Says `uniqueItems` in the way that the server takes.

use super::{Context, Proposal, Repair};
use crate::base::Topic;
use crate::crd::{Field, INT_OR_STRING, LIST_TYPE};
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "unique-items",
        summary: "`uniqueItems: true` in a CRD becomes a set",
        details: "The server refuses a CRD with `uniqueItems: true`. On a list of scalars, \
            `x-kubernetes-list-type: set` says the same. On a list that is already a set or a map, the keyword is \
            removed. Any other list is reported, since making it a set would change how its items merge.",
    },
    propose,
};

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    if !field.is_set("uniqueItems") {
        return None;
    }
    let holds_scalars = field.find("items").is_some_and(|items| {
        let is_scalar = matches!(items.text("type"), "string" | "integer" | "number" | "boolean");
        (is_scalar || items.is_set(INT_OR_STRING)) && !items.is_set("nullable")
    });
    let removal = Edit::remove("uniqueItems");
    match field.text(LIST_TYPE) {
        "set" | "map" => Some(Proposal::edit([removal])),
        // In `v1beta1`, a list type obliges the whole schema to be structural.
        "" if holds_scalars && context.prunes => Some(Proposal::edit([removal, Edit::set(LIST_TYPE, "set")])),
        _ => None,
    }
}
