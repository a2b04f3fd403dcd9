//! The per-user cache of downloads: `kubernetes-v1.36.0.json`, `openshift-v4.20.0.json`,
//! `openshift-v4.20.0-SET.yaml`, `crd-NAME.yaml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::files::{self, sha256_hex};
use crate::base::{Error, Input, Result, wording};
use crate::spec::registry::{Project, Release};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) struct Cache {
    folder: PathBuf,
    is_offline: bool,
    /// Filling it is the job itself, so a file that cannot be written is an error and not a note.
    must_write: bool,
}

/// When a file of the cache will do.
#[derive(Clone, Copy)]
pub(super) enum Trust<'a> {
    /// If it has this SHA-256.
    Digest(&'a str),
    Always,
    /// And after that, if no newer one can be had. An empty file is the memory of a miss, and is not used for longer.
    ForADay,
}

impl<'a> Trust<'a> {
    pub(super) fn pinned(digest: Option<&'a str>) -> Self {
        digest.map_or(Self::Always, Self::Digest)
    }
}

pub(super) fn usual_folder() -> Option<PathBuf> {
    let named = std::env::var_os("KUBEMEND_CACHE").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("kubemend")))
}

impl Cache {
    pub(super) fn open(folder: Option<&PathBuf>, is_offline: bool, must_write: bool) -> Result<Self> {
        let folder = folder.cloned().or_else(usual_folder);
        let folder = folder.ok_or_else(|| Error::new("no folder for the cache: set KUBEMEND_CACHE or HOME"))?;
        Ok(Self { folder, is_offline, must_write })
    }

    /// What `read` makes of the file at `path`, or else of a download. Only what can be read enters the cache, and a
    /// damaged file is fetched anew.
    pub(super) fn get<T>(
        &self,
        path: &Path,
        trust: Trust,
        download: impl FnOnce() -> Result<Input>,
        read: impl Fn(&Input) -> Result<T>,
        notes: &mut Vec<String>,
    ) -> Result<T> {
        let check = |input: &Input| {
            check_digest(input, trust)?;
            read(input)
        };
        let mut expired = None;
        if path.exists() {
            match Input::read(path).and_then(|input| Ok((check(&input)?, input.bytes.is_empty()))) {
                Ok((value, _)) if !has_expired(path, trust) => return Ok(value),
                Ok((value, is_miss)) => expired = (!is_miss || self.is_offline).then_some(value),
                Err(error) if self.is_offline => return Err(Error::at("the cached copy is damaged", error)),
                Err(_) => {}
            }
        }
        let (value, input) = match (download().and_then(|input| Ok((check(&input)?, input))), expired) {
            (Ok(fresh), _) => fresh,
            (Err(error), Some(value)) => {
                let days = age_of(path).map_or(0, |age| age.as_secs() / DAY.as_secs());
                notes.push(format!(
                    "an expired copy from the cache is used, {} old: {error}",
                    wording::count(days as usize, "day")
                ));
                return Ok(value);
            }
            (Err(error), None) => return Err(error),
        };
        match files::write_atomically(path, &input.bytes) {
            Err(error) if self.must_write => return Err(error),
            Err(_) => {
                let folder = self.folder.display();
                notes.push(format!("the cache cannot be written, so the next run will download again: {folder}"));
            }
            Ok(()) => {}
        }
        Ok(value)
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
        self.folder.join("schemas").join(sha256_hex(url.as_bytes()) + ".json")
    }

    /// A folder.
    pub(super) fn chart_path(&self, key: &str) -> PathBuf {
        self.folder.join("charts").join(key)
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

fn check_digest(input: &Input, trust: Trust) -> Result<()> {
    let Trust::Digest(expected) = trust else { return Ok(()) };
    let actual = sha256_hex(&input.bytes);
    if actual.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    Err(Error::at(&input.name, format_args!("wrong digest: its SHA-256 is {actual}, but {expected} is pinned")))
}

fn age_of(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

pub(super) fn has_expired(path: &Path, trust: Trust) -> bool {
    matches!(trust, Trust::ForADay) && age_of(path).is_none_or(|age| age >= DAY)
}
