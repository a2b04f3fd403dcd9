//! Gets a release's spec: built in, else cached, else downloaded.

use std::path::PathBuf;

use super::cache::{Cache, Trust};
use super::download::{download, without_credentials};
use crate::base::{Error, Input, Result, Version};
use crate::catalog::Catalog;
use crate::releases::NEWEST;
use crate::spec;
use crate::spec::registry::{self, Project, Registry, Release, UPSTREAM};

/// The settings for everything that may touch the network.
#[derive(Debug, Clone, Default)]
pub(crate) struct Fetcher {
    pub offline: bool,
    pub mirror: Option<String>,
    pub cache: Option<PathBuf>,
    /// Filling the cache is the job itself, so one that cannot be written is an error and not a note.
    pub must_cache: bool,
}

impl Fetcher {
    pub(crate) fn release(&self, wanted: Release, notes: &mut Vec<String>) -> Result<Catalog> {
        let built_in =
            Registry::load()?.find(wanted).and_then(|listed| Some((listed.release(), listed.file.as_ref()?)));
        let (found, mut catalog) = match built_in {
            Some((found, file)) => (found, spec::read(&registry::built_in_file(file)?)?),
            None => self.published(wanted, notes).map(|(found, _, catalog)| (found, catalog))?,
        };
        let version = Version { patch: wanted.version.patch.or(found.version.patch), ..wanted.version };
        Release { version, ..wanted }.stamp(&mut catalog);
        Ok(catalog)
    }

    /// The spec as its project publishes it, descriptions included, and its place in the cache.
    pub(crate) fn published(&self, wanted: Release, notes: &mut Vec<String>) -> Result<(Release, PathBuf, Catalog)> {
        let registry = Registry::load()?;
        let cache = self.cache()?;
        let pinned = registry.find(wanted).and_then(|listed| Some((listed, listed.url.clone()?)));
        let (release, url, digest) = match pinned {
            Some((listed, url)) => (listed.release(), url, listed.sha256.as_deref()),
            None => {
                let release = cache.best_match(wanted);
                (release, release.upstream_url(), None)
            }
        };
        let path = cache.spec_path(release);
        let get = || {
            let input = self.url(&url)?;
            // With no digest to go by, the content has to fit.
            match if digest.is_none() { other_version(&read_spec(&input)?, release) } else { None } {
                Some(other) => Err(Error::at(input.name, format_args!("wrong version: this spec is of {other}"))),
                None => Ok(input),
            }
        };
        let catalog = cache.get(&path, Trust::pinned(digest), get, read_spec, notes);
        let catalog = catalog.map_err(|error| {
            Error::new(format_args!("cannot get {wanted}: {error} ({})", at_hand(registry, &cache)))
        })?;
        Ok((release, path, catalog))
    }

    /// A CRD file that `sources.toml` lists by address.
    pub(crate) fn listed_crd(&self, name: &str) -> Result<PathBuf> {
        let listed = Registry::load()?.crds.iter().find(|crd| crd.name == name);
        let listed = listed.and_then(|crd| crd.url.as_ref().zip(crd.sha256.as_ref()));
        let (url, digest) = listed
            .ok_or_else(|| Error::new(format_args!("sources.toml lists no CRD `{name}` with a url and a sha256")))?;
        let cache = self.cache()?;
        let path = cache.crd_path(name);
        cache.get(&path, Trust::Digest(digest), || self.url(url), |_| Ok(()), &mut Vec::new())?;
        Ok(path)
    }

    pub(crate) fn url(&self, url: &str) -> Result<Input> {
        download(&self.address_to_ask(url)?)
    }

    /// The mirror's, if it has one for `url`.
    pub(super) fn address_to_ask(&self, url: &str) -> Result<String> {
        if self.offline {
            return Err(Error::at(without_credentials(url), "not downloaded, because of --offline"));
        }
        Ok(match (&self.mirror, url.strip_prefix(UPSTREAM).filter(|path| path.starts_with('/'))) {
            (Some(mirror), Some(path)) => format!("{}{path}", mirror.trim_end_matches('/')),
            _ => url.to_owned(),
        })
    }

    pub(super) fn cache(&self) -> Result<Cache> {
        Cache::open(self.cache.as_ref(), self.offline, self.must_cache)
    }
}

fn read_spec(input: &Input) -> Result<Catalog> {
    match spec::read(input)? {
        catalog if catalog.definitions.is_empty() => Err(Error::at(&input.name, "the spec has no definitions")),
        catalog => Ok(catalog),
    }
}

/// What a spec is of, if its own marks show that it is not of `release`.
fn other_version(spec: &Catalog, release: Release) -> Option<String> {
    let has_pods = spec.definitions.contains_key("io.k8s.api.core.v1.PodSpec");
    let is_openshift = spec.kinds.keys().any(|gvk| gvk.group.ends_with(".openshift.io"));
    let told = spec.kubernetes.map(|version| version.minor);
    let fits = match (release.project, release.matching_kubernetes()) {
        (Project::Kubernetes, _) if is_openshift => return Some("OpenShift".to_owned()),
        (Project::OpenShift, _) if has_pods && !is_openshift => false,
        // A version that is declared is exact. Fields tell only those that we know.
        (Project::Kubernetes, _) if told.is_some() && spec.name.is_some() => told == Some(release.version.minor),
        (Project::Kubernetes, _) => !has_pods || told == spec::told_by_fields(release.version.minor),
        // A new branch keeps the older Kubernetes for months.
        (Project::OpenShift, Some(under)) => !has_pods || told >= Some(under.version.minor.min(NEWEST) - 1),
        (Project::OpenShift, None) => told.is_none() || spec.name.is_some(),
    };
    let kubernetes = told.map_or("an older Kubernetes".to_owned(), |minor| format!("Kubernetes 1.{minor}"));
    (!fits).then(|| if is_openshift { format!("an OpenShift on {kubernetes}") } else { kubernetes })
}

fn at_hand(registry: &Registry, cache: &Cache) -> String {
    let list = |releases_of: &dyn Fn(Project) -> Vec<Release>| {
        let names: Vec<String> =
            Project::ALL.into_iter().flat_map(releases_of).map(|release| release.to_string()).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    };
    format!(
        "built in: {}; cached: {}",
        list(&|project| registry.built_in(project)),
        list(&|project| cache.releases(project))
    )
}
