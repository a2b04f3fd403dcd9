//! The repaired catalog, and the built-in OpenShift spec for when an object needs it.

use std::sync::OnceLock;

use super::checks::unknown_kind;
use super::excerpt;
use crate::catalog::{Catalog, Gvk};
use crate::error::Result;
use crate::source::{self, Release};
use crate::{Repairs, Sources};

pub(super) const BUILT_IN_OPENSHIFT: &str = "3.11";

pub(super) struct Schemas {
    sources: Sources,
    pub repairs: Repairs,
    /// Set if the sources are just one built-in Kubernetes. Its catalog then waits until it is needed.
    built_in: Option<Release>,
    catalog: OnceLock<Result<Catalog>>,
    /// What to load for OpenShift's kinds, unless the sources settle that themselves.
    fallback_sources: Option<Sources>,
    fallback: OnceLock<Result<Catalog>>,
}

impl Schemas {
    pub fn load(sources: &Sources, repairs: &Repairs) -> Result<Self> {
        repairs.check_ids()?;
        let is_plain = sources.specs.is_empty() && sources.cluster.is_none() && sources.openshift.is_none();
        let built_in = match sources.releases()?[..] {
            [release] if is_plain && source::is_built_in(release)? => Some(release),
            _ => None,
        };
        let (catalog, fallback) = (OnceLock::new(), OnceLock::new());
        let mut schemas = Self {
            sources: sources.clone(),
            repairs: repairs.clone(),
            built_in,
            catalog,
            fallback_sources: None,
            fallback,
        };
        let has_openshift = built_in.is_none() && schemas.catalog()?.kinds.keys().any(Gvk::is_openshift);
        // Standard input cannot be read again.
        let base = if sources.specs.iter().any(|spec| spec == "-") { sources.cleared() } else { sources.clone() };
        // Unless it is named, the default Kubernetes gives way to the one in OpenShift 3's spec.
        let base = built_in.into_iter().fold(base, |base, release| base.kubernetes(release.version.to_string()));
        schemas.fallback_sources =
            (!has_openshift && sources.cluster.is_none()).then(|| base.openshift(BUILT_IN_OPENSHIFT));
        Ok(schemas)
    }

    pub fn catalog(&self) -> Result<&Catalog> {
        self.catalog.get_or_init(|| repaired(&self.sources, &self.repairs)).as_ref().map_err(Clone::clone)
    }

    /// Says so if only types can be checked, because the server's rules are not known for this release.
    pub fn lack_of_rules(&self) -> Option<String> {
        let catalog = self.catalog.get()?.as_ref().ok()?;
        (catalog.kubernetes.is_some() && catalog.release_with_rules().is_none() && self.repairs.narrows()).then(|| {
            format!(
                "the server's rules on values are not known for {}, and are not checked",
                unknown_kind::server(catalog)
            )
        })
    }

    /// A smaller catalog that will likely do for the objects in `texts`.
    pub fn excerpt<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Option<Catalog> {
        excerpt::load(self.built_in?, &texts.flat_map(excerpt::kinds_mentioned).collect(), &self.repairs)
    }

    /// The chosen Kubernetes with the built-in OpenShift on top; `None` if the user chose an OpenShift.
    pub fn fallback(&self) -> Result<Option<&Catalog>> {
        let Some(sources) = &self.fallback_sources else { return Ok(None) };
        self.fallback.get_or_init(|| repaired(sources, &self.repairs)).as_ref().map(Some).map_err(Clone::clone)
    }
}

fn repaired(sources: &Sources, repairs: &Repairs) -> Result<Catalog> {
    let mut catalog = sources.load_specs()?;
    repairs.apply(&mut catalog)?;
    Ok(catalog)
}

/// Whether the group's name is of the sort that Kubernetes keeps for itself.
pub(super) fn is_kubernetes_group(group: &str) -> bool {
    !group.contains('.') || group.ends_with(".k8s.io")
}
