//! Gives a nested ObjectMeta its fields.

use serde_json::json;

use super::{Context, Proposal, Repair};
use crate::base::Topic;
use crate::crd::Field;
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "embedded-metadata",
        summary: "A template's `metadata` in a CRD keeps its labels",
        details: "controller-gen writes a nested ObjectMeta as a bare `type: object`, so the server drops a pod \
            template's labels and annotations. A bare object named `metadata` gets `annotations`, `finalizers`, \
            `labels`, `name` and `namespace`, as it would under controller-gen's `generateEmbeddedObjectMeta`.\n\n\
            The metadata of the resource itself, and of an `x-kubernetes-embedded-resource`, needs no repair.",
    },
    propose,
};

fn propose(field: &Field, context: &mut Context) -> Option<Proposal> {
    let applies = field.key() == Some("metadata") && field.is_bare_object();
    (applies && context.prunes && context.named_for.is_none()).then(|| {
        let text = json!({"type": "string"});
        let map = json!({"additionalProperties": text, "type": "object"});
        let list = json!({"items": text, "type": "array"});
        let fields = json!({"annotations": map, "finalizers": list, "labels": map, "name": text, "namespace": text});
        Proposal::edit([Edit::set("properties", fields)])
    })
}
