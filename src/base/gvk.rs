//! The full name of a kind.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::are_same;

/// Group, version and kind. The core group is the empty string.
#[derive(Debug, Clone, Default, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Gvk {
    // Kubernetes 1.6 wrote its markers with capitals.
    #[serde(alias = "Group")]
    pub group: String,
    #[serde(alias = "Version")]
    pub version: String,
    #[serde(alias = "Kind")]
    pub kind: String,
}

impl Gvk {
    pub(crate) fn new(group: &str, version: &str, kind: &str) -> Self {
        Self { group: group.to_owned(), version: version.to_owned(), kind: kind.to_owned() }
    }

    pub(crate) fn from_api_version(api_version: &str, kind: &str) -> Self {
        let group = Self::group_of(api_version);
        let version = &api_version[group.len()..];
        Self::new(group, version.strip_prefix('/').unwrap_or(version), kind)
    }

    pub(crate) fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { [&*self.group, &self.version].join("/") }
    }

    pub(crate) fn is(&self, group: &str, kind: &str) -> bool {
        are_same(&self.kind, kind) && are_same(&self.group, group)
    }

    /// The group of an `apiVersion`.
    pub(crate) fn group_of(api_version: &str) -> &str {
        &api_version[..api_version.bytes().position(|byte| byte == b'/').unwrap_or(0)]
    }

    /// The group that a kind's objects are stored in, whichever of its older groups they are sent to.
    pub(crate) fn home_group<'g>(group: &'g str, kind: &str) -> &'g str {
        match (group, kind) {
            ("extensions", "Ingress" | "NetworkPolicy") => "networking.k8s.io",
            ("extensions", _) => "apps",
            ("", _) => super::openshift::legacy_group(kind).unwrap_or_default(),
            _ => group,
        }
    }

    /// Whether the group's name is of the sort that Kubernetes keeps for itself.
    pub(crate) fn is_kubernetes(&self) -> bool {
        !self.group.contains('.') || self.group.ends_with(".k8s.io")
    }

    /// Whether the kind is OpenShift's, in its group or under the legacy `v1`.
    pub(crate) fn is_openshift(&self) -> bool {
        self.group.ends_with(".openshift.io")
            || (self.group.is_empty() && super::openshift::legacy_group(&self.kind).is_some())
    }
}

impl PartialEq for Gvk {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.group, &other.kind) && are_same(&self.version, &other.version)
    }
}

impl Hash for Gvk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.group.hash(state);
        self.kind.hash(state);
    }
}

impl fmt::Display for Gvk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.api_version(), self.kind)
    }
}

/// Kubernetes' own order of API versions, least preferred first.
pub(crate) fn maturity(version: &str) -> (u8, u32, u32) {
    let number = |text: &str| text.parse().unwrap_or(0);
    let version = version.strip_prefix('v').unwrap_or(version);
    match (version.split_once("alpha"), version.split_once("beta")) {
        (Some((major, minor)), _) => (1, number(major), number(minor)),
        (_, Some((major, minor))) => (2, number(major), number(minor)),
        _ => version.parse().map_or((0, 0, 0), |major| (3, major, 0)),
    }
}
