//! Walks the fields of a CRD's schemas, as they stand in the text.

use super::change::Key;
use crate::yaml::{Entry, Node, Span};

pub(super) const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";

/// A node of a schema's skeleton.
#[derive(Clone, Copy)]
pub(super) struct Field<'f> {
    pub node: &'f Node<'f>,
    pub key_span: Span,
    pub step: Step<'f>,
    pub parent: Option<&'f Field<'f>>,
    /// A property's place among its siblings.
    pub place: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step<'f> {
    /// The schema of `spec.versions[index]`, or the one that all versions of a `v1beta1` CRD share.
    Root(Option<usize>),
    Property(&'f str),
    Items,
    Values,
}

impl Step<'_> {
    /// Adds the keys that this step takes in the CRD. `place` is a property's among its siblings.
    pub fn extend(self, place: usize, path: &mut Vec<Key>) {
        let key = |name: &str| Key::new(name, 0);
        match self {
            Self::Root(None) => path.extend(["spec", "validation", "openAPIV3Schema"].map(key)),
            Self::Root(Some(index)) => {
                path.extend([key("spec"), key("versions"), Key::index(index), key("schema"), key("openAPIV3Schema")]);
            }
            Self::Property(name) => path.extend([key("properties"), Key::new(name, place)]),
            Self::Items => path.push(key("items")),
            Self::Values => path.push(key("additionalProperties")),
        }
    }
}

/// Visits every field of every version, parents first.
pub(super) fn visit_all(crd: &Node, visitor: &mut dyn FnMut(&Field)) {
    let versions = crd.at(&["spec", "versions"]).map_or(&[][..], Node::items);
    let holders = versions.iter().enumerate().map(|(index, version)| (Some(index), version.get("schema")));
    for (index, holder) in [(None, crd.at(&["spec", "validation"]))].into_iter().chain(holders) {
        if let Some(Entry { key_span, value, .. }) = holder.and_then(|holder| holder.entry("openAPIV3Schema")) {
            Field { node: value, key_span: *key_span, step: Step::Root(index), parent: None, place: 0 }.visit(visitor);
        }
    }
}

impl<'f> Field<'f> {
    fn visit(&self, visitor: &mut dyn FnMut(&Field)) {
        if !self.node.is_map() {
            return;
        }
        visitor(self);
        let mut descend = |entry: &Entry, step: Step, place: usize| {
            let (node, key_span) = (&entry.value, entry.key_span);
            Field { node, key_span, step, place, parent: Some(self) }.visit(visitor);
        };
        for entry in self.node.entries() {
            match &*entry.key {
                "properties" => {
                    for (place, property) in entry.value.entries().iter().enumerate() {
                        descend(property, Step::Property(&property.key), place);
                    }
                }
                "items" => descend(entry, Step::Items, 0),
                "additionalProperties" => descend(entry, Step::Values, 0),
                _ => {}
            }
        }
    }

    /// This field, then each one above it.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |field| field.parent)
    }

    fn downwards(&self) -> impl Iterator<Item = &Self> {
        self.lineage().collect::<Vec<_>>().into_iter().rev()
    }

    /// As users name it: `spec.containers[*].resources.limits.*`.
    pub fn name(&self) -> String {
        let parts = self.downwards().flat_map(|field| match field.step {
            Step::Root(_) => ["", ""],
            Step::Property(name) => [".", name],
            Step::Items => ["[*]", ""],
            Step::Values => [".*", ""],
        });
        parts.skip_while(|part| part.is_empty() || *part == ".").collect()
    }

    /// From the CRD to this node.
    pub fn path(&self) -> Vec<Key> {
        let mut path = Vec::new();
        self.downwards().for_each(|field| field.step.extend(field.place, &mut path));
        path
    }

    /// The name of the nearest property: `limits` for `limits.*`.
    pub fn property(&self) -> &str {
        let name = |field: &Self| if let Step::Property(name) = field.step { Some(name) } else { None };
        self.lineage().find_map(name).unwrap_or_default()
    }

    /// A keyword set to null counts as absent, as it does in Go.
    pub fn get(&self, keyword: &str) -> Option<&'f Node<'f>> {
        self.node.get(keyword).filter(|value| !value.is_null())
    }

    pub fn text(&self, keyword: &str) -> Option<&'f str> {
        self.get(keyword)?.as_str()
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.get(flag).and_then(Node::as_bool) == Some(true)
    }

    pub fn list(&self, keyword: &str) -> &'f [Node<'f>] {
        self.get(keyword).map_or(&[], Node::items)
    }

    pub fn has_properties(&self) -> bool {
        self.get("properties").is_some_and(|properties| !properties.entries().is_empty())
    }

    /// `type: object` and nothing about its content, all of which the server therefore drops.
    pub fn is_bare_object(&self) -> bool {
        self.parent.is_some()
            && self.text("type") == Some("object")
            && !self.has_properties()
            && self.get("additionalProperties").is_none()
            && !self.is_set(PRESERVES)
            && !self.is_set("x-kubernetes-embedded-resource")
            && !self.is_resource_metadata()
    }

    /// The server reads this as ObjectMeta whatever the schema says, and forbids saying more.
    pub fn is_resource_metadata(&self) -> bool {
        let is_resource = |field: &Self| field.parent.is_none() || field.is_set("x-kubernetes-embedded-resource");
        self.step == Step::Property("metadata") && self.parent.is_some_and(is_resource)
    }
}
