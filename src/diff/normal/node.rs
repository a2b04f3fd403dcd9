//! The schemas that hold at one place.

use crate::catalog::Catalog;
use crate::schema::{Reason, Schema};

/// Parts a definition's name from the number of its variant; a bundle can hold differing copies of one type.
const VARIANT_MARK: char = '\0';

pub(in crate::diff) fn variant_name(definition: &str, number: usize) -> String {
    if number == 0 { definition.to_owned() } else { format!("{definition}{VARIANT_MARK}{number}") }
}

pub(in crate::diff) fn display_name(definition: &str) -> &str {
    definition.split(VARIANT_MARK).next().unwrap_or(definition)
}

/// A schema, with what it takes from where it stands.
#[derive(Clone, Copy)]
pub(in crate::diff) struct Part<'a> {
    pub schema: &'a Schema,
    pub catalog: &'a Catalog,
    /// The one that the schema is part of.
    pub definition: &'a str,
    /// It says which fields exist, as a branch does not.
    pub skeleton: bool,
    pub reason: Option<&'a Reason>,
}

impl<'a> Part<'a> {
    pub(crate) fn definition(catalog: &'a Catalog, name: &str) -> Option<Self> {
        let (definition, schema) = catalog.definitions.get_key_value(name)?;
        Some(Self { schema, catalog, definition, skeleton: true, reason: schema.reason.as_deref() })
    }

    /// A field, list item or map value. A branch's reason covers all of it; a skeleton's, its own keywords.
    pub(crate) fn child(self, schema: &'a Schema) -> Self {
        Self { schema, reason: schema.reason.as_deref().or(self.reason.filter(|_| !self.skeleton)), ..self }
    }

    pub(crate) fn branch(self, schema: &'a Schema) -> Self {
        Self { schema, skeleton: false, reason: schema.reason.as_deref().or(self.reason), ..self }
    }

    /// The referenced definition and the members of `allOf`.
    pub(crate) fn conjuncts(self) -> impl DoubleEndedIterator<Item = Self> {
        let target = self.schema.reference.as_deref().and_then(|name| Self::definition(self.catalog, name));
        let wrapped = self.wrapped();
        let members = self.schema.all_of.iter().enumerate();
        (target.into_iter())
            .chain(members.map(move |(index, member)| Self { skeleton: wrapped == Some(index), ..self.branch(member) }))
    }

    /// Which member of `allOf` is the skeleton, if this is a mere wrapper around it.
    fn wrapped(self) -> Option<usize> {
        let host = self.schema;
        let describes = |schema: &Schema| {
            schema.reference.is_some()
                || !schema.properties.is_empty()
                || schema.items.is_some()
                || schema.additional_properties.is_some()
        };
        if !self.skeleton || describes(host) || host.preserve_unknown_fields || host.empty_struct {
            return None;
        }
        if let Some(index) = host.all_of.iter().position(|member| member.reference.is_some()) {
            return Some(index);
        }
        let mut members = host
            .all_of
            .iter()
            .enumerate()
            .filter(|(_, member)| member.reason.is_none() && (describes(member) || !member.all_of.is_empty()));
        members.next().filter(|_| members.next().is_none()).map(|(index, _)| index)
    }

    pub(crate) fn is_closed(self) -> bool {
        (self.skeleton && self.schema.is_struct())
            || self.schema.additional_properties.as_deref().is_some_and(Schema::is_never)
    }

    pub(crate) fn identity(self) -> (usize, bool) {
        (std::ptr::from_ref(self.schema).addr(), self.skeleton)
    }
}

/// Without parts it accepts everything.
#[derive(Clone, Default)]
pub(in crate::diff) struct Node<'a> {
    pub parts: Vec<Part<'a>>,
}

impl<'a> Node<'a> {
    pub(crate) fn and(&self, other: &Self) -> Self {
        self.parts.iter().chain(&other.parts).copied().collect()
    }

    pub(crate) fn identity(&self) -> Vec<(usize, bool)> {
        self.parts.iter().map(|part| part.identity()).collect()
    }

    /// Whether it comes from a CRD.
    pub(crate) fn is_custom(&self) -> bool {
        self.parts.iter().any(|part| !part.catalog.custom.is_empty())
    }

    /// The definition that it stands for, at the end of any aliases.
    pub(crate) fn named(&self) -> Option<(&'a str, Part<'a>)> {
        let mut found = None;
        let mut part = *self.parts.iter().find(|part| part.skeleton)?;
        // The bound ends a cycle of wrappers.
        for _ in 0..16 {
            let Some(next) = part.conjuncts().find(|next| next.skeleton) else { break };
            found = part.schema.reference.as_deref().map(|name| (name, next)).or(found);
            part = next;
        }
        found
    }
}

impl<'a> From<Part<'a>> for Node<'a> {
    fn from(part: Part<'a>) -> Self {
        Self { parts: vec![part] }
    }
}

impl<'a> FromIterator<Part<'a>> for Node<'a> {
    fn from_iter<I: IntoIterator<Item = Part<'a>>>(parts: I) -> Self {
        Self { parts: parts.into_iter().collect() }
    }
}
