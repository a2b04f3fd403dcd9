//! The objects that make a controller build and apply something.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::base::Gvk;
use crate::yaml::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Deployer {
    Kustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

impl Deployer {
    pub(super) fn of(object: &Node) -> Option<Self> {
        match (Gvk::group_of(object.text("apiVersion")), object.text("kind")) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::Kustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            _ => None,
        }
    }
}

/// A deployer, or a source of Flux's.
pub(super) fn is_of_deployers(object: &Node) -> bool {
    Deployer::of(object).is_some() || is_flux_source(object)
}

pub(super) fn is_flux_source(object: &Node) -> bool {
    let group = Gvk::group_of(object.text("apiVersion"));
    group.starts_with("source.") && group.ends_with(".fluxcd.io")
}

/// Whether a text may hold an object for which [`is_of_deployers`] holds.
pub(super) fn may_be_in(text: &str) -> bool {
    names_their_group(text) && (text.contains(".fluxcd.io/v") || may_hold_application(text))
}

pub(super) fn names_their_group(text: &str) -> bool {
    // This is asked of all the input, so it searches once for what both groups end with.
    static END_OF_GROUP: LazyLock<Finder> = LazyLock::new(|| Finder::new(".io/v"));
    let mut ends = END_OF_GROUP.find_iter(text.as_bytes());
    ends.any(|end| text[..end].ends_with(".fluxcd") || text[..end].ends_with("argoproj"))
}

pub(super) fn may_hold_application(text: &str) -> bool {
    text.contains("argoproj.io/v") && text.contains("Application")
}
