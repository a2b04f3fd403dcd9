//! Where specs come from.

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::files::Input;

/// Which specs and CRDs to load. The default is the newest built-in Kubernetes.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    pub(crate) kubernetes: Option<String>,
    pub(crate) openshift: Option<String>,
    pub(crate) specs: Vec<String>,
    pub(crate) crds: Vec<String>,
}

impl Sources {
    /// A Kubernetes version: `1.34`, `1.34.3` or `v1.34.3`.
    #[must_use]
    pub fn kubernetes(mut self, version: impl Into<String>) -> Self {
        self.kubernetes = Some(version.into());
        self
    }

    /// An OpenShift version, whose kinds go on top of the matching Kubernetes.
    #[must_use]
    pub fn openshift(mut self, version: impl Into<String>) -> Self {
        self.openshift = Some(version.into());
        self
    }

    /// Adds a spec: a file, a folder, a URL, or `-` for standard input.
    #[must_use]
    pub fn spec(mut self, location: impl Into<String>) -> Self {
        self.specs.push(location.into());
        self
    }

    /// Adds CRDs: a file, a folder, a URL, or `-` for standard input.
    #[must_use]
    pub fn crd(mut self, location: impl Into<String>) -> Self {
        self.crds.push(location.into());
        self
    }

    /// Loads everything, unrepaired.
    pub fn load(&self) -> Result<Catalog> {
        Err(Error::new("not available yet"))
    }

    /// Loads the specs, unrepaired, and leaves the CRDs to [`Self::crd_inputs`].
    pub(crate) fn load_specs(&self) -> Result<Catalog> {
        Err(Error::new("not available yet"))
    }

    pub(crate) fn crd_inputs(&self) -> Result<Vec<Input>> {
        Err(Error::new("not available yet"))
    }

    /// The same download settings, and nothing to load but the default.
    pub(crate) fn cleared(&self) -> Self {
        Self::default()
    }
}
