//! Charts of Helm and OCI repositories, which the user's `helm` pulls into our cache.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::{self, Trust};
use super::fetch::Fetcher;
use super::program::{self, ProgramError};
use crate::base::credentials::without_credentials;
use crate::base::files::sha256_hex;
use crate::base::{At, Error};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct ChartAddress {
    /// A URL, or `@NAME` for one of `helm repo add`.
    pub repository: String,
    /// Empty if the repository's URL is that of the chart.
    pub name: String,
    /// A version, a range or a digest. Empty for the newest.
    pub version: String,
    pub is_plain_http: bool,
}

pub(crate) enum PullError {
    Offline,
    Program(ProgramError),
}

impl ChartAddress {
    pub(crate) fn new(repository: &str, name: &str, version: &str) -> Self {
        let repository = repository.trim_end_matches('/').replacen("alias:", "@", 1);
        Self { repository, name: name.to_owned(), version: version.to_owned(), is_plain_http: false }
    }

    pub(crate) fn can_be_pulled(&self) -> bool {
        ["https://", "http://", "oci://", "@"].iter().any(|start| self.repository.starts_with(start))
    }

    /// What is published under it never changes.
    fn is_exact(&self) -> bool {
        self.version.starts_with("sha256:") || semver::Version::parse(self.version.trim_start_matches('v')).is_ok()
    }

    fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::from_iter(self.is_plain_http.then(|| "--plain-http".to_owned()));
        let mut chart = self.name.clone();
        if self.repository.starts_with("http") {
            arguments.push(format!("--repo={}", self.repository));
        } else {
            chart = format!("{}/{chart}", self.repository.trim_start_matches('@')).trim_end_matches('/').to_owned();
        }
        if self.version.starts_with("sha256:") {
            chart += &format!("@{}", self.version);
        } else if !self.version.is_empty() {
            arguments.push(format!("--version={}", self.version));
        }
        arguments.extend(["--".to_owned(), chart]);
        arguments
    }

    /// The folder that holds it, unpacked.
    pub(crate) fn pull(&self, fetcher: &Fetcher) -> Result<PathBuf, PullError> {
        let own = |error: Error| PullError::Program(error.into());
        let key = sha256_hex(format!("{}\0{}\0{}", self.repository, self.name, self.version).as_bytes());
        let folder = fetcher.cache().map_err(own)?.chart_path(&key);
        let cached = chart_in(&folder);
        let trust = if self.is_exact() { Trust::Always } else { Trust::ForADay };
        match cached {
            Some(chart) if fetcher.offline || !cache::has_expired(&folder, trust) => return Ok(chart),
            None if fetcher.offline => return Err(PullError::Offline),
            _ => {}
        }
        let around = folder.parent().unwrap_or(&folder);
        fs::create_dir_all(around).at(around.display()).map_err(own)?;
        let fresh = tempfile::tempdir_in(around).at(around.display()).map_err(own)?;
        let mut command = program::unattended("helm");
        // A chart's name must not be taken for a path of the work tree.
        command.current_dir(fresh.path()).env("HELM_NO_PLUGINS", "1");
        command.args(["pull", "--untar"]).args(self.arguments());
        program::output([command]).map_err(PullError::Program)?;
        if cached.is_some() {
            fs::remove_dir_all(&folder).at(folder.display()).map_err(own)?;
        }
        // It fails if another run has been quicker, and that one's copy is as good.
        let _ = fs::rename(fresh.path(), &folder);
        chart_in(&folder).ok_or_else(|| own(Error::new("helm has pulled no chart")))
    }
}

fn chart_in(folder: &Path) -> Option<PathBuf> {
    let mut entries = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    entries.find(|chart| chart.join("Chart.yaml").is_file())?.canonicalize().ok()
}

impl fmt::Display for ChartAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = format!("{}/{}", without_credentials(&self.repository), self.name);
        f.write_str(format!("{} {}", whole.trim_end_matches('/'), self.version).trim_end())
    }
}
