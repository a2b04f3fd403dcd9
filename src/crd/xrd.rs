//! The CRDs that Crossplane makes of a CompositeResourceDefinition.

use serde_json::{Value, json};

use super::{GROUP, KIND as CRD, PRESERVES};
use crate::yaml::Node;

pub(crate) const KIND: &str = "CompositeResourceDefinition";

/// What Crossplane adds to `spec`, in one or another of its versions. Their content is not checked.
const OWN_FIELDS: &str = "crossplane claimRef compositeDeletePolicy compositionRef compositionRevisionRef \
                          compositionRevisionSelector compositionSelector compositionUpdatePolicy environmentConfigRefs \
                          publishConnectionDetailsTo resourceRef resourceRefs writeConnectionSecretToRef";

pub(crate) fn is_xrd(object: &Node) -> bool {
    object.text("kind") == KIND && object.text("apiVersion").starts_with("apiextensions.crossplane.io/")
}

/// That of the composite, and that of its claim.
pub(super) fn crds(xrd: &Node) -> impl Iterator<Item = Value> {
    let is_namespaced = match xrd.text("spec.scope") {
        "" => !xrd.text("apiVersion").ends_with("/v1"),
        scope => scope == "Namespaced",
    };
    [("spec.names", is_namespaced), ("spec.claimNames", true)].into_iter().filter_map(|(names, is_namespaced)| {
        let (names, group) = (xrd.find(names)?, xrd.text("spec.group"));
        Some(json!({
            "apiVersion": format!("{GROUP}/v1"),
            "kind": CRD,
            "metadata": {"name": format!("{}.{group}", names.text("plural"))},
            "spec": {
                "group": group,
                "names": names.to_json(),
                "scope": if is_namespaced { "Namespaced" } else { "Cluster" },
                "versions": Value::from_iter(xrd.list("spec.versions").iter().map(version)),
            },
        }))
    })
}

fn version(version: &Node) -> Value {
    let written = |field: &str| {
        let schema = version.keyed("schema.openAPIV3Schema.properties", field).filter(|it| it.is_map());
        schema.map_or_else(|| json!({}), Node::to_json)
    };
    let (mut spec, open) = (written("spec"), json!({PRESERVES: true}));
    spec["type"] = "object".into();
    if !spec["properties"].is_object() {
        spec["properties"] = json!({});
    }
    OWN_FIELDS.split_whitespace().for_each(|field| spec["properties"][field] = open.clone());
    json!({
        "name": version.text("name"),
        "served": version.flag("served"),
        "storage": version.flag("referenceable"),
        "deprecated": version.flag("deprecated"),
        "deprecationWarning": version.find("deprecationWarning").and_then(Node::as_str),
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec, "status": {"type": "object", PRESERVES: true}}}},
    })
}
