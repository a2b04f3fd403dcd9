//! Where specs come from: the binary, the cache, the network, files and clusters.

mod address;
mod cache;
pub(crate) mod charts;
pub(crate) mod cleanup;
mod cluster;
mod descriptions;
mod download;
mod fetch;
pub(crate) mod git;
mod location;
pub(crate) mod program;
mod shipped;
#[cfg(test)]
mod tests;
pub(crate) mod walk;

use std::path::PathBuf;

use crate::base::folders::{self, PathPatterns};
use crate::base::{Error, Input, Result, files};
use crate::catalog::Catalog;
use crate::spec::registry::Registry;
pub(crate) use crate::spec::registry::{Project, Release};
use crate::{crd, spec};
pub(crate) use address::Address;
pub(crate) use cluster::{CLUSTER, list_crds, live_objects, reach_cluster};
pub(crate) use descriptions::copy_descriptions;
pub(crate) use fetch::Fetcher;
pub(crate) use location::{Location, SITE_MARK};
pub(crate) use shipped::yields_to_shipped;

/// Which specs and CRDs to load. The default is the newest Kubernetes whose rules a real server has checked.
///
/// ```
/// use kubemend::{Repairs, Sources};
///
/// let mut catalog = Sources::default().kubernetes("1.33").offline().load()?;
/// Repairs::default().apply(&mut catalog)?;
/// assert_eq!(catalog.name(), "v1.33.4");
/// # Ok::<(), kubemend::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Sources {
    pub(crate) kubernetes: Option<String>,
    pub(crate) openshift: Option<String>,
    pub(crate) specs: Vec<String>,
    pub(crate) crds: Vec<String>,
    /// The inner value is the kubectl context.
    pub(crate) cluster: Option<Option<String>>,
    /// What to leave out of folders.
    pub(crate) exclusions: PathPatterns,
    pub(crate) fetcher: Fetcher,
}

impl Sources {
    /// A Kubernetes version: `1.34`, `1.34.3` or `v1.34.3`. Built in, else cached, else downloaded.
    #[must_use]
    pub fn kubernetes(mut self, version: impl Into<String>) -> Self {
        self.kubernetes = Some(version.into());
        self
    }

    /// An OpenShift version, whose kinds and CRDs go on top of the matching Kubernetes.
    #[must_use]
    pub fn openshift(mut self, version: impl Into<String>) -> Self {
        self.openshift = Some(version.into());
        self
    }

    /// Adds a spec, in place of the default Kubernetes: a file, a folder, a URL, or `-` for standard input.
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

    /// Adds the live spec of a cluster, through `kubectl` or `oc`. `None` is its current context.
    #[must_use]
    pub fn cluster(mut self, context: Option<&str>) -> Self {
        self.cluster = Some(context.map(str::to_owned));
        self
    }

    /// Never downloads.
    #[must_use]
    pub fn offline(mut self) -> Self {
        self.fetcher.offline = true;
        self
    }

    /// Downloads from this base URL in place of `https://raw.githubusercontent.com`.
    #[must_use]
    pub fn mirror(mut self, url: impl Into<String>) -> Self {
        self.fetcher.mirror = Some(url.into());
        self
    }

    /// Keeps downloads here in place of the user's cache folder.
    #[must_use]
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> Self {
        self.fetcher.cache = Some(folder.into());
        self
    }

    /// Loads everything, unrepaired.
    pub fn load(&self) -> Result<Catalog> {
        self.load_with(&self.read_inputs()?)
    }

    /// The files behind `--spec` and `--crd`, read once: standard input cannot be read twice.
    pub(crate) fn read_inputs(&self) -> Result<Inputs> {
        files::check_one_stdin(self.specs.iter().chain(&self.crds))?;
        Ok(Inputs { specs: self.inputs_at(&self.specs)?, crds: self.crd_inputs()? })
    }

    pub(crate) fn load_with(&self, inputs: &Inputs) -> Result<Catalog> {
        let (mut catalog, notes) = self.merge_specs(&inputs.specs)?;
        catalog.notes.extend(notes.of_cache.into_iter().chain(notes.gaps));
        if inputs.crds.is_empty() && !self.crds.is_empty() {
            return Err(Error::at(self.crds.join(", "), "--exclude leaves no file here"));
        } else if !inputs.crds.is_empty() {
            let notes = crd::add_to_catalog(&mut catalog, &inputs.crds, crd::Purpose::Checking)?;
            catalog.notes.extend(notes);
        }
        let shipped = self.shipped_crds(&mut catalog.notes)?;
        shipped::lay_over(&mut catalog, &shipped)?;
        Ok(catalog)
    }

    /// Loads the specs, unrepaired, and leaves the CRDs to [`Self::crd_inputs`].
    pub(crate) fn load_specs(&self) -> Result<(Catalog, SourceNotes)> {
        self.merge_specs(&self.inputs_at(&self.specs)?)
    }

    pub(crate) fn crd_inputs(&self) -> Result<Vec<Input>> {
        self.inputs_at(&self.crds)
    }

    /// The CRDs of the cluster, if there is one, and whether they were rebuilt from its spec.
    pub(crate) fn cluster_crds(&self, warnings: &mut Vec<String>) -> Option<(Input, bool)> {
        cluster::crds(self.cluster.as_ref()?.as_deref(), warnings)
    }

    /// The same download settings, and nothing to load but the default.
    pub(crate) fn cleared(&self) -> Self {
        Self { fetcher: self.fetcher.clone(), ..Self::default() }
    }

    /// The sources that `kubernetes:1.33` or `openshift:4.20` names; `None` for any other text.
    pub(crate) fn release(&self, text: &str) -> Option<Result<Self>> {
        Some(Release::parse(text)?.map(|Release { project, version }| match project {
            Project::Kubernetes => self.cleared().kubernetes(version.to_string()),
            Project::OpenShift => self.cleared().openshift(version.to_string()),
        }))
    }

    /// The content of a file, of the YAML and JSON files in a folder, of a URL, or of standard input.
    pub(crate) fn inputs(&self, location: &str) -> Result<Vec<Input>> {
        let path = match Address::parse(location) {
            Address::Url(url) => return Ok(vec![self.fetcher.url(url)?]),
            Address::Path(path) => path,
            Address::Stdin | Address::Git(_) | Address::Cluster(_) => location.into(),
        };
        if !path.is_dir() {
            return Ok(vec![Input::read(&path)?]);
        }
        // A bundle's other files are single schemas made from this one.
        let definitions = path.join("_definitions.json");
        let walk = |exclusions: &PathPatterns| folders::walk(&path, exclusions);
        if definitions.is_file() {
            return Ok(vec![Input::read(&definitions)?]);
        } else if walk(&PathPatterns::default()).next().is_none() {
            return Err(Error::at(location, "the folder holds no .json, .yaml or .yml file"));
        }
        walk(&self.exclusions).map(|file| Input::read(&file?)).collect()
    }

    /// The releases to load, Kubernetes first.
    pub(crate) fn releases(&self) -> Result<Vec<Release>> {
        let named = |project, version: &Option<String>| {
            version.as_deref().map(|version| Release::new(project, version)).transpose()
        };
        let openshift = named(Project::OpenShift, &self.openshift)?;
        let kubernetes = match (named(Project::Kubernetes, &self.kubernetes)?, openshift) {
            (Some(named), _) => Some(named),
            _ if !self.specs.is_empty() || self.cluster.is_some() => None,
            (None, Some(openshift)) => openshift.matching_kubernetes(),
            (None, None) => Registry::load()?.default_kubernetes(),
        };
        Ok(kubernetes.into_iter().chain(openshift).collect())
    }

    pub(crate) fn inputs_at(&self, locations: &[String]) -> Result<Vec<Input>> {
        let inputs = locations.iter().map(|location| self.inputs(location)).collect::<Result<Vec<_>>>()?;
        Ok(inputs.into_iter().flatten().collect())
    }

    fn merge_specs(&self, inputs: &[Input]) -> Result<(Catalog, SourceNotes)> {
        let mut notes = SourceNotes::default();
        let mut specs = Vec::new();
        for release in self.releases()? {
            specs.push(self.fetcher.release(release, &mut notes.of_cache).map_err(|error| {
                match (&self.openshift, &self.kubernetes, release.project) {
                    (Some(openshift), None, Project::Kubernetes) => Error::new(format_args!(
                        "{error}; OpenShift {openshift} is built on {release}, and -k chooses another"
                    )),
                    _ => error,
                }
            })?);
        }
        let release_name = specs.last().and_then(|spec| spec.name.clone());
        if let Some(context) = &self.cluster {
            specs.push(cluster::load(context.as_deref(), &mut notes.gaps)?);
        }
        for input in inputs {
            specs.push(spec::read(input)?);
        }
        let mut catalog = spec::merge(specs)?;
        if catalog.definitions.is_empty() {
            return Err(Error::at(self.specs.join(", "), "the spec has no definitions"));
        }
        catalog.name = release_name.or(catalog.name);
        Ok((catalog, notes))
    }
}

/// What the user should hear of how the specs were got.
#[derive(Default)]
pub(crate) struct SourceNotes {
    pub of_cache: Vec<String>,
    /// The parts of a cluster that could not be read, and so are not checked.
    pub gaps: Vec<String>,
}

pub(crate) struct Inputs {
    specs: Vec<Input>,
    crds: Vec<Input>,
}
