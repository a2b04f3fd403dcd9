//! Gets a release's spec: built in, else cached, else downloaded.

use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::download::{download, without_credentials};
use super::registry::{self, Project, Registry, Release, UPSTREAM};
use crate::base::files::{self, sha256_hex};
use crate::base::{Error, Input, Result, Version};
use crate::catalog::Catalog;
use crate::spec;

/// The settings for everything that may touch the network.
#[derive(Debug, Clone, Default)]
pub(crate) struct Fetcher {
    pub offline: bool,
    pub mirror: Option<String>,
    pub cache: Option<PathBuf>,
}

impl Fetcher {
    pub(crate) fn release(&self, wanted: Release) -> Result<Catalog> {
        let registry = Registry::load()?;
        let built_in = registry.find(wanted).and_then(|listed| Some((listed.release(), listed.file.as_ref()?)));
        let (found, mut catalog) = match built_in {
            Some((found, file)) => (found, spec::read(&registry::built_in_spec(file)?)?),
            None => self.published(wanted).map(|(found, _, catalog)| (found, catalog))?,
        };
        let version = Version { patch: wanted.version.patch.or(found.version.patch), ..wanted.version };
        catalog.name = Some(version.tag());
        match wanted.project {
            Project::Kubernetes => catalog.kubernetes = Some(version),
            Project::OpenShift => catalog.openshift = Some(version),
        }
        Ok(catalog)
    }

    /// The spec as its project publishes it, descriptions included, and its place in the cache.
    pub(crate) fn published(&self, wanted: Release) -> Result<(Release, PathBuf, Catalog)> {
        let (registry, cache) = (Registry::load()?, Cache::open(self.cache.as_ref())?);
        let pinned = registry.find(wanted).and_then(|listed| Some((listed, listed.url.clone()?)));
        let (release, url, digest) = match pinned {
            Some((listed, url)) => (listed.release(), url, listed.sha256.as_deref()),
            None => {
                let release = cache.best_match(wanted);
                (release, release.upstream_url(), None)
            }
        };
        let path = cache.spec_path(release);
        let read = |input: &Input| match spec::read(input)? {
            catalog if catalog.definitions.is_empty() => Err(Error::at(&input.name, "the spec has no definitions")),
            catalog => Ok(catalog),
        };
        let catalog = self.through_cache(&path, &url, digest, read);
        let catalog = catalog.map_err(|error| {
            Error::new(format_args!("cannot get {wanted}: {error}\n{}", at_hand(&registry, &cache)))
        })?;
        Ok((release, path, catalog))
    }

    /// A CRD file that `sources.toml` lists by address.
    pub(crate) fn listed_crd(&self, name: &str) -> Result<PathBuf> {
        let registry = Registry::load()?;
        let listed = registry.crds.iter().find(|crd| crd.name == name);
        let listed = listed.and_then(|crd| crd.url.as_ref().zip(crd.sha256.as_ref()));
        let (url, digest) = listed
            .ok_or_else(|| Error::new(format_args!("sources.toml lists no CRD `{name}` with a url and a sha256")))?;
        let path = Cache::open(self.cache.as_ref())?.crd_path(name);
        self.through_cache(&path, url, Some(digest), |_| Ok(())).map(|()| path)
    }

    pub(crate) fn url(&self, url: &str) -> Result<Input> {
        if self.offline {
            return Err(Error::at(without_credentials(url), "not downloaded, because of --offline"));
        }
        match (&self.mirror, url.strip_prefix(UPSTREAM).filter(|path| path.starts_with('/'))) {
            (Some(mirror), Some(path)) => download(&format!("{}{path}", mirror.trim_end_matches('/'))),
            _ => download(url),
        }
    }

    /// Only what has the right digest and can be read enters the cache, and a damaged entry is fetched anew.
    fn through_cache<T>(
        &self,
        path: &Path,
        url: &str,
        digest: Option<&str>,
        read: impl Fn(&Input) -> Result<T>,
    ) -> Result<T> {
        let check = |input: &Input| match digest.map(|expected| (expected, sha256_hex(&input.bytes))) {
            Some((expected, actual)) if !actual.eq_ignore_ascii_case(expected) => Err(Error::at(
                &input.name,
                format_args!("wrong digest: its SHA-256 is {actual}, but {expected} is pinned"),
            )),
            _ => read(input),
        };
        if path.exists() {
            match Input::read(path).and_then(|input| check(&input)) {
                Err(error) if self.offline => return Err(Error::at("the cached copy is damaged", error)),
                Err(_) => {}
                cached => return cached,
            }
        }
        let input = self.url(url)?;
        let value = check(&input)?;
        files::write_atomically(path, &input.bytes)?;
        Ok(value)
    }
}

fn at_hand(registry: &Registry, cache: &Cache) -> String {
    let list = |releases_of: &dyn Fn(Project) -> Vec<Release>| {
        let names: Vec<String> =
            Project::ALL.into_iter().flat_map(releases_of).map(|release| release.to_string()).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    };
    format!(
        "  built in: {}\n  cached: {}",
        list(&|project| registry.built_in(project)),
        list(&|project| cache.releases(project))
    )
}
