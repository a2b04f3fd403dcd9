//! A CRD's schemas as they stand in the text, for checks and patches. A bad schema may not even deserialize.

use std::ops::Deref;

use super::is_implicit_field;
use crate::base::{Route, Step};
use crate::yaml::{Entry, Node, Span};

pub(crate) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(crate) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(crate) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(crate) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(crate) const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";
pub(crate) const RULES: &str = "x-kubernetes-validations";

impl<'a> Node<'a> {
    pub(crate) fn property(&self, name: &str) -> Option<&Self> {
        self.keyed("properties", name)
    }

    /// A schema's fields, map values and list items.
    pub(crate) fn skeleton(&self) -> impl Iterator<Item = (Step<&str>, &Entry<'a>)> {
        let single =
            |step, keyword| self.entry(keyword).filter(|entry| entry.value.is_map()).map(|entry| (step, entry));
        let fields = self.map("properties").iter().map(|entry| (Step::Field(&*entry.key), entry));
        fields.chain(single(Step::Values, "additionalProperties")).chain(single(Step::Items, "items"))
    }

    /// The schema of a field, of a map's values or of a list's items.
    pub(crate) fn below(&self, step: Step<&str>) -> Option<&Self> {
        self.skeleton().find(|(own, _)| *own == step).map(|(_, entry)| &entry.value)
    }

    pub(crate) fn branches(&self) -> impl Iterator<Item = &Self> {
        self.list("allOf").iter().chain(self.list("anyOf")).chain(self.list("oneOf")).chain(self.find("not"))
    }

    /// The keywords that a schema really sets.
    pub(crate) fn keywords(&self) -> impl Iterator<Item = (&str, &Self)> {
        // Go holds these behind pointers, so that even an empty one counts.
        let is_pointer = |key| {
            matches!(key, "default" | "items" | "not" | "$ref" | "dependencies" | LIST_TYPE | MAP_TYPE)
                || matches!(key, "additionalProperties" | "additionalItems")
        };
        let keywords = self.entries().iter().map(|entry| (&*entry.key, &entry.value));
        keywords.filter(move |(key, value)| !value.is_zero() || (!value.is_null() && is_pointer(key)))
    }
}

/// A node of a schema's skeleton, with the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Field<'f> {
    pub node: &'f Node<'f>,
    pub key_span: Span,
    /// Both are `None` at the root.
    pub step: Option<Step<&'f str>>,
    pub parent: Option<&'f Field<'f>>,
    /// Its place among its siblings. For a root, that of its version, unless all versions share it.
    index: Option<usize>,
}

impl<'f> Deref for Field<'f> {
    type Target = Node<'f>;

    fn deref(&self) -> &Node<'f> {
        self.node
    }
}

impl<'f> Field<'f> {
    /// Each schema of a CRD, after the version or the `spec` that holds it.
    pub(crate) fn roots(crd: &'f Node<'f>) -> impl Iterator<Item = (&'f Node<'f>, Self)> {
        let versions = crd.list("spec.versions").iter().enumerate().map(|(at, version)| (version, "schema", Some(at)));
        crd.get("spec").map(|spec| (spec, "validation", None)).into_iter().chain(versions).filter_map(
            |(holder, key, index)| {
                let root = holder.get(key)?.entry("openAPIV3Schema").filter(|root| root.value.is_map())?;
                Some((holder, Self { node: &root.value, key_span: root.key_span, step: None, parent: None, index }))
            },
        )
    }

    /// Visits every field of every version, parents first.
    pub(crate) fn visit_all(crd: &Node, visitor: &mut dyn FnMut(&Field)) {
        for (_, root) in Field::roots(crd) {
            root.visit(&mut |field| {
                visitor(field);
                true
            });
        }
    }

    /// Visits this field, and those below each for which `visitor` returns true.
    pub(crate) fn visit(&self, visitor: &mut dyn FnMut(&Field) -> bool) {
        if visitor(self) {
            self.fields().filter(|below| below.is_map()).for_each(|below| below.visit(visitor));
        }
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        self.node.skeleton().enumerate().map(|(index, (step, Entry { key_span, value, .. }))| Field {
            node: value,
            key_span: *key_span,
            step: Some(step),
            parent: Some(self),
            index: Some(index),
        })
    }

    /// This field, then each one above it.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |field| field.parent)
    }

    fn downwards(&self) -> impl Iterator<Item = &Self> {
        self.lineage().collect::<Vec<_>>().into_iter().rev()
    }

    /// From the root of its schema.
    pub(crate) fn route(&self) -> Route {
        self.downwards().filter_map(|field| field.step).collect()
    }

    /// The name of its version; `None` if all versions share its schema.
    pub(crate) fn version<'c>(&self, crd: &'c Node) -> Option<&'c str> {
        Some(crd.list("spec.versions").get(self.lineage().last()?.index?)?.text("name"))
    }

    /// From the CRD to this node.
    pub(crate) fn location(&self) -> Route {
        use Step::{Field, Index};
        let steps = self.downwards().flat_map(|field| match (field.step, field.index) {
            (None, Some(at)) => {
                vec![Field("spec"), Field("versions"), Index(at), Field("schema"), Field("openAPIV3Schema")]
            }
            (Some(Field(_)), Some(at)) => vec![Field("properties"), Index(at)],
            (None, None) => vec![Field("spec"), Field("validation"), Field("openAPIV3Schema")],
            (Some(Step::Values), _) => vec![Field("additionalProperties")],
            _ => vec![Field("items")],
        });
        steps.collect()
    }

    /// As users name it in flags, with no key in quotes: `spec.containers[*].resources.limits.*`.
    pub(crate) fn name(&self) -> String {
        self.route().steps().fold(String::new(), |before, step| match step {
            Step::Field(key) => [before.as_str(), if before.is_empty() { "" } else { "." }, key].concat(),
            _ => step.after(&before),
        })
    }

    pub(crate) fn key(&self) -> Option<&'f str> {
        if let Some(Step::Field(key)) = self.step { Some(key) } else { None }
    }

    /// A resource's `apiVersion`, `kind` or `metadata`, which the server knows whatever the schema says.
    pub(crate) fn is_implicit(&self) -> bool {
        let is_resource = |field: &Self| field.parent.is_none() || field.is_set(EMBEDDED);
        self.key().is_some_and(is_implicit_field) && self.parent.is_some_and(is_resource)
    }

    /// `type: object` and nothing about its content, all of which the server therefore drops.
    pub(crate) fn is_bare_object(&self) -> bool {
        self.parent.is_some()
            && self.text("type") == "object"
            && self.find("additionalProperties").is_none()
            && !["properties", PRESERVES, EMBEDDED].iter().any(|keyword| self.is_set(keyword))
            && !self.is_implicit()
    }
}
