//! The per-user cache of downloads: `kubernetes-v1.36.0.json`, `openshift-v4.20.0.json`,
//! `openshift-v4.20.0-SET.yaml`, `crd-NAME.yaml`.

use std::path::PathBuf;

use super::registry::{Project, Release};
use crate::base::{Error, Result};

/// How each note on it starts.
pub(crate) const CACHE: &str = "the cache";

pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(super) fn open(folder: Option<&PathBuf>) -> Result<Self> {
        let from_environment =
            || std::env::var_os("KUBEMEND_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = folder.cloned().or_else(from_environment).or_else(|| Some(dirs::cache_dir()?.join("kubemend")));
        Ok(Self { folder: folder.ok_or_else(|| Error::new("no folder for the cache: set KUBEMEND_CACHE or HOME"))? })
    }

    pub(super) fn spec_path(&self, release: Release) -> PathBuf {
        self.folder.join(format!("{}-{}.json", release.project.id(), release.version.tag()))
    }

    pub(super) fn set_path(&self, release: Release, set: &str) -> PathBuf {
        self.folder.join(format!("{}-{}-{set}.yaml", release.project.id(), release.version.tag()))
    }

    pub(super) fn crd_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("crd-{name}.yaml"))
    }

    /// For a file of a schema location.
    pub(super) fn schema_path(&self, url: &str) -> PathBuf {
        self.folder.join("schemas").join(crate::base::files::sha256_hex(url.as_bytes()) + ".json")
    }

    /// Oldest first.
    pub(super) fn releases(&self, project: Project) -> Vec<Release> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let release_of = |name: String| {
            Release::new(project, name.strip_prefix(project.id())?.strip_prefix('-')?.strip_suffix(".json")?).ok()
        };
        let mut releases: Vec<Release> = names.filter_map(release_of).collect();
        releases.sort_by_key(|release| (release.version.series(), release.version.patch));
        releases
    }

    /// `release` itself, or for `1.36` the newest cached patch release of it.
    pub(super) fn best_match(&self, release: Release) -> Release {
        let in_series =
            |cached: &Release| release.version.patch.is_none() && cached.version.series() == release.version.series();
        self.releases(release.project).into_iter().rfind(in_series).unwrap_or(release)
    }
}
