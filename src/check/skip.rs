//! The objects that are skipped, and why.

use super::Settings;
use crate::base::{Gvk, openshift};
use crate::rule::Rule;
use crate::yaml::Node;

/// `"true"` skips the object, and a list of ids over those findings.
const ANNOTATION: &str = "kubemend/skip";

/// Why an object was skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skipped {
    OnRequest,
    NoSchema,
    KindIsParameter,
    Stub,
    UntypedPatch,
    ToolConfig,
    /// An overlay takes it out again.
    Deleted,
    NotApplied,
    /// Of a whole file in a folder.
    NoManifests,
    ChartTemplate,
    Encrypted,
    /// Of a file or a whole folder.
    Excluded,
    Ignored,
    LinkToFolder,
}

impl Skipped {
    /// Its id in reports, and its words.
    pub(crate) fn reason(self) -> (&'static str, &'static str) {
        match self {
            Self::OnRequest => ("on-request", "a skip flag, a setting or an annotation covers it"),
            Self::NoSchema => ("missing-schema", "its kind has no schema"),
            Self::KindIsParameter => {
                ("unknown-parameter", "its kind is encrypted, or is a parameter that has no value")
            }
            Self::Stub => ("crd-patch", "it is a patch of a CRD"),
            Self::UntypedPatch => ("untyped-patch", "it is a patch, and its target decides its kind"),
            Self::ChartTemplate => ("chart-template", "it is a Helm chart's template, which only --render checks"),
            Self::ToolConfig => ("tool-config", "it configures a tool, and never reaches a server"),
            Self::NotApplied => ("not-applied", "an annotation tells Flux or Argo CD not to apply it"),
            Self::Deleted => ("deleted", "every overlay deletes it, so it never reaches a server"),
            Self::Encrypted => ("encrypted", "git-crypt has encrypted it"),
            Self::Excluded => ("excluded", "an exclusion or a .kubemendignore covers it"),
            Self::Ignored => ("ignored", "git ignores it, and does not track it"),
            Self::LinkToFolder => ("link", "it is a link to a folder, which kubectl does not follow either"),
            Self::NoManifests => ("no-manifests", "no document in it is a manifest for a server"),
        }
    }
}

/// The objects that the user asked to skip, or to refuse.
#[derive(Debug)]
pub(super) struct ObjectSkips {
    kinds: Vec<String>,
    rejected_kinds: Vec<String>,
    groups: Vec<String>,
    annotations: Vec<String>,
}

impl ObjectSkips {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            kinds: settings.skip_kind.clone(),
            rejected_kinds: settings.reject_kind.clone(),
            groups: settings.skip_group.clone(),
            annotations: settings.skip_annotation.clone(),
        }
    }

    /// One of OpenShift's under `apiVersion: v1`, by its group of today.
    pub(super) fn cover_legacy_kind(&self, gvk: &Gvk) -> bool {
        !self.groups.is_empty()
            && gvk.group.is_empty()
            && openshift::legacy_group(&gvk.kind).is_some_and(|group| self.cover_group(group))
    }

    fn cover_group(&self, group: &str) -> bool {
        self.groups.iter().any(|skipped| match skipped.strip_prefix('*') {
            Some(suffix) => group.ends_with(suffix),
            None => skipped == group || (skipped == "core" && group.is_empty()),
        })
    }

    pub(super) fn reject(&self, object: &Node) -> bool {
        self.rejected_kinds.iter().any(|kind| is_of_kind(object, kind))
    }

    pub(super) fn cover(&self, object: &Node) -> bool {
        let is_annotated = |wanted: &String| match wanted.split_once('=') {
            Some((key, value)) => object.annotation(key).and_then(Node::as_str) == Some(value),
            None => object.annotation(wanted).is_some(),
        };
        self.kinds.iter().any(|kind| is_of_kind(object, kind))
            || (!self.groups.is_empty() && self.cover_group(Gvk::group_of(object.text("apiVersion"))))
            || self.annotations.iter().any(is_annotated)
            || object.annotation(ANNOTATION).and_then(Node::as_str) == Some("true")
    }
}

/// The rules that an object's own annotation lists.
pub(crate) fn own_skips(object: &Node) -> Vec<Rule> {
    let Some(listed) = object.annotation(ANNOTATION).and_then(Node::as_str) else { return Vec::new() };
    listed.split(',').filter_map(|id| Rule::with_id(id.trim())).collect()
}

/// `named` is `Secret`, `apps/Deployment` or `apps/v1/Deployment`.
fn is_of_kind(object: &Node, named: &str) -> bool {
    let (within, kind) = named.rsplit_once('/').map_or((None, named), |(within, kind)| (Some(within), kind));
    let api_version = object.text("apiVersion");
    kind.eq_ignore_ascii_case(object.text("kind"))
        && within.is_none_or(|within| within == api_version || within == Gvk::group_of(api_version))
}
