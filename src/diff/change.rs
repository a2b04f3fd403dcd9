//! One difference in meaning.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::phrase;
use crate::base::Gvk;

/// What a change does to the set of valid objects, or of requests that work.
///
/// ```
/// use kubemend::diff::Effect;
///
/// assert!(Effect::Both.breaks() && !Effect::Widens.breaks());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "What a change does to the set of valid objects.")]
#[non_exhaustive]
pub enum Effect {
    /// Something that was accepted is now refused.
    Narrows,
    /// It narrows and widens, or which it does cannot be decided.
    Both,
    /// Something that was refused is now accepted.
    Widens,
    /// The same objects are valid.
    Neutral,
}

impl Effect {
    pub(crate) const ALL: [Self; 4] = [Self::Narrows, Self::Both, Self::Widens, Self::Neutral];

    /// Whether an object that was valid may no longer be.
    pub fn breaks(self) -> bool {
        matches!(self, Self::Narrows | Self::Both)
    }

    pub(super) fn widens(self) -> bool {
        matches!(self, Self::Widens | Self::Both)
    }

    pub(super) fn of(widens: bool, narrows: bool) -> Self {
        match (widens, narrows) {
            (true, true) => Self::Both,
            (true, false) => Self::Widens,
            (false, true) => Self::Narrows,
            (false, false) => Self::Neutral,
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self::of(self.widens() || other.widens(), self.breaks() || other.breaks())
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Narrows => "narrows",
            Self::Both => "both",
            Self::Widens => "widens",
            Self::Neutral => "neutral",
        })
    }
}

/// What changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Aspect {
    KindAdded,
    KindRemoved,
    VersionAdded,
    VersionRemoved,
    Served,
    Scope,
    Plural,
    Name,
    ShortName,
    Category,
    Conversion,
    Subresource,
    SelectableField,
    PrinterColumn,
    Deprecation,
    StorageVersion,
    DefinitionAdded,
    DefinitionRemoved,
    FieldAdded,
    FieldRemoved,
    UnknownFields,
    Required,
    Type,
    Null,
    Enum,
    Bound,
    Pattern,
    Format,
    ListType,
    Constraint,
    Cel,
    Default,
    Extension,
    Description,
    /// OLM v1 would block the upgrade for it.
    Olm,
    /// Two served versions that no webhook converts between have come to differ.
    ServedVersions,
}

impl Aspect {
    /// Its changes are looked for only on request, and have no effect.
    pub(super) fn is_on_request(self) -> bool {
        self >= Self::Description
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A value that one side accepts and the other refuses.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(super) struct Witness {
    /// Where in the definition the value goes. For a field that is added, removed or required, it is the object around.
    pub path: String,
    pub value: Value,
    /// The side that accepts it.
    pub accepted: Side,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Side {
    Old,
    New,
}

/// The normal form of the changed node on each side, for the unified diff.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Listing {
    pub place: String,
    pub old: String,
    pub new: String,
}

/// One difference between two catalogs. [`compare`](super::compare) has an example.
#[derive(Debug, Clone)]
pub struct Change {
    pub(super) definition: String,
    pub(super) path: String,
    pub(super) effect: Effect,
    pub(super) aspect: Aspect,
    /// With the marks of [`phrase`].
    pub(super) message: String,
    /// The message with the parts of a rule that have not changed, if it leaves any out. This is what is accepted.
    pub(super) in_full: Option<String>,
    pub(super) witnesses: Vec<Witness>,
    /// Sorted.
    pub(super) kinds: Vec<Arc<Gvk>>,
    pub(super) repair: Option<&'static str>,
    pub(super) listing: Arc<Listing>,
    pub(super) is_in_crd: bool,
    /// It lies only in the fields of `--skip-field`.
    pub(super) is_skipped: bool,
    /// The Kubernetes type in whose copy it lies.
    pub(super) embedded_type: Option<&'static str>,
    /// `--fail-on` names it.
    pub(super) meets_gate: bool,
    /// The reason, if it was reviewed.
    pub(super) accepted: Option<String>,
}

/// What changes have in common if they are one change in several places.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Likeness<'a> {
    pub kind: Option<(&'a str, &'a str)>,
    effect: Effect,
    message: &'a str,
    /// The field, if the message says nothing without it.
    pub field: Option<&'a str>,
    embedded_type: Option<&'a str>,
    accepted: Option<&'a str>,
}

impl Change {
    pub(super) fn new(definition: &str, aspect: Aspect, effect: Effect, message: String) -> Self {
        Self {
            definition: definition.to_owned(),
            path: String::new(),
            effect,
            aspect,
            message,
            in_full: None,
            witnesses: Vec::new(),
            kinds: Vec::new(),
            repair: None,
            listing: Arc::default(),
            is_in_crd: false,
            is_skipped: false,
            embedded_type: None,
            meets_gate: false,
            accepted: None,
        }
    }

    pub(super) fn whole_message(&self) -> &str {
        self.in_full.as_ref().unwrap_or(&self.message)
    }

    pub(super) fn fails(&self) -> bool {
        self.meets_gate && self.accepted.is_none()
    }

    /// Sorts the changes of several CRDs as one comparison of them all would.
    pub(super) fn place_among_crds(&self) -> (bool, &str, &str) {
        let is_of_schema = (Aspect::DefinitionAdded..Aspect::Olm).contains(&self.aspect);
        match self.kinds.first().filter(|_| !is_of_schema) {
            Some(gvk) => (false, &gvk.group, &gvk.kind),
            None => (true, &self.definition, ""),
        }
    }

    pub(super) fn likeness(&self) -> Likeness<'_> {
        let is_about_field = matches!(self.aspect, Aspect::FieldAdded | Aspect::FieldRemoved | Aspect::Required)
            || self.aspect >= Aspect::Olm;
        Likeness {
            kind: self.kinds.first().filter(|_| self.is_in_crd).map(|gvk| (&*gvk.group, &*gvk.kind)),
            effect: self.effect,
            message: self.whole_message(),
            field: self.path.rsplit('.').next().filter(|field| is_about_field && !field.is_empty()),
            embedded_type: self.embedded_type,
            accepted: self.accepted.as_deref(),
        }
    }

    /// The type that changed, such as `io.k8s.api.core.v1.PodSpec`.
    pub fn definition(&self) -> &str {
        &self.definition
    }

    /// The place in the definition, such as `spec.ports[*].name` or `limits.*`; empty for the definition itself.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether more is accepted now, or less.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// The change in words, which may differ between releases.
    pub fn message(&self) -> String {
        phrase::with_backticks(&self.message)
    }

    /// The id of the repair that made it, in a report from [`repairs`](super::repairs).
    pub fn repair(&self) -> Option<&str> {
        self.repair
    }
}
