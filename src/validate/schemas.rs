//! The repaired catalog, and the built-in OpenShift spec for when an object needs it.

use std::sync::OnceLock;

use crate::catalog::{Catalog, Gvk};
use crate::error::Result;
use crate::{Repairs, Sources};

pub(super) const BUILT_IN_OPENSHIFT: &str = "3.11";

pub(super) struct Schemas {
    pub catalog: Catalog,
    pub repairs: Repairs,
    /// What to load for OpenShift's kinds, unless the sources settle that themselves.
    fallback_sources: Option<Sources>,
    fallback: OnceLock<Result<Catalog>>,
}

impl Schemas {
    pub fn load(sources: &Sources, repairs: &Repairs) -> Result<Self> {
        let catalog = repaired(sources, repairs)?;
        let is_settled = sources.cluster.is_some() || catalog.kinds.keys().any(Gvk::is_openshift);
        // Standard input cannot be read again.
        let base = if sources.specs.iter().any(|spec| spec == "-") { sources.cleared() } else { sources.clone() };
        let fallback_sources = (!is_settled).then(|| base.openshift(BUILT_IN_OPENSHIFT));
        Ok(Self { catalog, repairs: repairs.clone(), fallback_sources, fallback: OnceLock::new() })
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
