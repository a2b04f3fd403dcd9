//! What counts as a CRD, and what of it matters to its objects.

use serde::{Serialize, Serializer};

use crate::base::{Gvk, Route, wording};
use crate::manifest::{self, Member};
use crate::yaml::{Entry, Node, Value};

pub(crate) const GROUP: &str = "apiextensions.k8s.io";
pub(crate) const KIND: &str = "CustomResourceDefinition";

/// What of `spec` shapes the objects. The rest, such as a webhook's address, does not.
pub(crate) const SHAPING_FIELDS: [&str; 8] =
    ["group", "names", "scope", "preserveUnknownFields", "version", "versions", "validation", "subresources"];

fn is_in_group(object: &Node) -> bool {
    Gvk::group_of(object.text("apiVersion")) == GROUP
}

pub(crate) fn is_crd(object: &Node) -> bool {
    object.text("kind") == KIND && is_in_group(object)
}

fn is_crd_member(member: &Member) -> bool {
    member.kind == KIND && Gvk::group_of(member.api_version) == GROUP
}

/// The CRDs in one document, and the way to each.
pub(crate) fn find<'n, 'a>(root: &'n Node<'a>) -> Vec<(Route, &'n Node<'a>)> {
    let awaits_parameter = |member: &Member| {
        let (group, kind) = group_and_kind(member.node);
        member.is_in_template && (group.contains("${") || kind.contains("${"))
    };
    let crds = manifest::members(root).into_iter().filter(|member| is_crd_member(member) && !awaits_parameter(member));
    crds.map(|member| (member.route, member.node)).collect()
}

/// What [`find`] skips although it is meant as a CRD.
pub(super) fn near_miss<'n, 'a>(root: &'n Node<'a>) -> Option<&'n Node<'a>> {
    let says_kind = |entry: &Entry| entry.value.as_str().is_some_and(|text| wording::closest(text, [KIND]).is_some());
    let is_near = |object: &&Node| {
        let is_meant = is_in_group(object) || object.entries().iter().any(says_kind);
        is_meant && object.entries().iter().any(|entry| entry.key.ends_with("spec"))
    };
    let mut others =
        manifest::members(root).into_iter().filter(|member| !is_crd_member(member)).map(|member| member.node);
    others.find(is_near).or_else(|| root.items().iter().find(is_near))
}

pub(crate) fn group_and_kind<'n>(crd: &'n Node) -> (&'n str, &'n str) {
    (crd.text("spec.group"), crd.text("spec.names.kind"))
}

/// Reads after the place of a stub.
pub(crate) const STUB: &str = "skipped: this is a patch of a CRD, with no group or kind of its own";

/// A kustomize patch, such as kubebuilder keeps in `config/crd/patches`: it names a CRD, and adds something to it.
pub(crate) fn is_stub(crd: &Node) -> bool {
    let is_part = |entry: &Entry| match &*entry.key {
        "spec" => !entry.value.entries().is_empty(),
        key => matches!(key, "apiVersion" | "kind" | "metadata" | "status" | "$patch"),
    };
    (crd.entries().len() > 3 || crd.map("metadata").len() > 1)
        && crd.entries().iter().all(is_part)
        && crd.is_set("metadata.name")
        && ["spec.group", "spec.names.kind"].iter().all(|path| crd.find(path).is_none())
}

/// All that decides the verdict on a CRD's objects, as JSON. It is far smaller than the CRD, or a model of it.
pub(crate) fn essence(crd: &Node) -> String {
    let part = |key| serde_json::to_string(&crd.get(key).map(WithoutDescriptions)).unwrap_or_default();
    format!(r#"{{"apiVersion":{},"spec":{}}}"#, part("apiVersion"), part("spec"))
}

/// Descriptions are most of a schema's bulk.
pub(crate) struct WithoutDescriptions<'n, 'a>(pub &'n Node<'a>);

impl Serialize for WithoutDescriptions<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let entries = match &self.0.value {
            Value::List(items) => return serializer.collect_seq(items.iter().map(WithoutDescriptions)),
            Value::Map(entries) => entries,
            _ => return self.0.serialize(serializer),
        };
        let mut map = serializer.serialize_map(None)?;
        for entry in entries {
            match (&*entry.key, entry.value.as_str()) {
                ("description", Some(_)) => {}
                (key @ ("default" | "enum"), _) => map.serialize_entry(key, &entry.value)?,
                (key, _) => map.serialize_entry(key, &WithoutDescriptions(&entry.value))?,
            }
        }
        map.end()
    }
}

/// Each as `GROUP/VERSION/KIND`.
pub(crate) fn served_kinds(crd: &Node) -> Vec<String> {
    let (group, kind) = group_and_kind(crd);
    let served = crd.list("spec.versions").iter().filter(|version| version.flag("served") != Some(false));
    served.map(|version| format!("{group}/{}/{kind}", version.text("name"))).collect()
}
