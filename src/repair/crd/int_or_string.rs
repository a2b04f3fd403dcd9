//! Makes an IntOrString of a field that only its format calls one.

use super::{Context, Proposal, Repair};
use crate::base::Topic;
use crate::crd::{Field, INT_OR_STRING};
use crate::rule::Rule;
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::IntOrString.id(),
        summary: "`format: int-or-string` in a CRD takes integers",
        details: "Generators that start from Kubernetes' own spec copy its `type: string` with `format: int-or-string`. \
            The server knows no such format, and refuses `port: 8080`. The field gets `x-kubernetes-int-or-string: true` \
            in place of both.",
    },
    propose,
};

pub(super) fn is_so_by_format(field: &Field) -> bool {
    field.text("format") == "int-or-string"
        && matches!(field.text("type"), "" | "string" | "integer")
        && !field.is_set(INT_OR_STRING)
}

fn propose(field: &Field, _: &mut Context) -> Option<Proposal> {
    is_so_by_format(field).then(|| {
        let typing = ["type", "format", crate::crd::PRESERVES].into_iter().filter(|key| field.get(key).is_some());
        Proposal::Retype(typing.map(Edit::remove).chain([Edit::set(INT_OR_STRING, true)]).collect())
    })
}
