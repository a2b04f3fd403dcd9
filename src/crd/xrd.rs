//! The CRDs that Crossplane makes of a CompositeResourceDefinition.

use serde_json::{Value, json};

use super::PRESERVES;
use super::made::{Names, NewCrd, NewVersion};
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
        let texts = |key| names.list(key).iter().map(|name| name.text("").to_owned()).collect();
        let names = Names {
            kind: names.text("kind").to_owned(),
            plural: names.text("plural").to_owned(),
            singular: names.find("singular").and_then(Node::as_str).map(str::to_owned),
            short_names: texts("shortNames"),
            categories: texts("categories"),
        };
        let versions = xrd.list("spec.versions").iter().map(version).collect();
        Some(NewCrd { group: group.to_owned(), names, is_namespaced, versions }.into_json())
    })
}

fn version(version: &Node) -> NewVersion {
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
    let kept = ["deprecated", "deprecationWarning"].into_iter();
    NewVersion {
        name: version.text("name").to_owned(),
        served: version.flag("served") == Some(true),
        storage: version.flag("referenceable") == Some(true),
        has_status: true,
        more: kept.filter_map(|key| Some((key.to_owned(), version.find(key)?.to_json()))).collect(),
        scale: None,
        schema: json!({"type": "object", "properties": {"spec": spec, "status": {"type": "object", PRESERVES: true}}}),
    }
}
