//! The projects that the settings list, and the lock file that pins what each address gave.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::content;
use super::record::ProjectRecord;
use super::settings::Source;
use crate::base::credentials::without_credentials;
use crate::base::files::{self, sha256_hex};
use crate::base::{At, Error, Input, Result};
use crate::emit::is_safe_name;
use crate::yaml;

const FORMAT: u32 = 1;
const HEADING: &str =
    "# Written by `kubemend publish`. Commit it: a source that no longer has its digest is refused.\n";

/// A listed project, as its addresses are today.
pub(crate) struct Project {
    pub(super) name: String,
    pub(super) record: ProjectRecord,
    pub(super) inputs: Result<Vec<Input>>,
}

pub(crate) struct Lock {
    path: PathBuf,
    before: BTreeMap<String, Pin>,
    after: BTreeMap<String, Pin>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Pin {
    version: String,
    addresses: Vec<String>,
    sha256: String,
}

#[derive(Serialize, Deserialize)]
struct LockFile {
    format: u32,
    #[serde(default)]
    projects: BTreeMap<String, Pin>,
}

impl Lock {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut before = BTreeMap::new();
        if let Some(bytes) = content::read(path)? {
            let text = yaml::decode(&bytes).text;
            let file: LockFile = toml::from_str(&text).map_err(|error| {
                let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
                Error::at(
                    format_args!("{}:{line}", path.display()),
                    format_args!("not a lock file: {}", error.message()),
                )
            })?;
            if file.format > FORMAT {
                return Err(Error::at(path.display(), format_args!("it has format {}; upgrade kubemend", file.format)));
            }
            before = file.projects;
        }
        Ok(Self { path: path.to_owned(), before, after: BTreeMap::new() })
    }

    /// In the order of the list. `read` gets what is at an address. Fails only if the list itself is wrong.
    pub(crate) fn fetch(
        &mut self,
        sources: &[Source],
        read: impl Fn(&str) -> Result<Vec<Input>> + Sync,
    ) -> Result<Vec<Project>> {
        let fetch = |(name, (version, addresses)): (&str, (&str, Vec<String>))| {
            let inputs = addresses.iter().map(|address| read(address)).collect::<Result<Vec<_>>>();
            let inputs = inputs.map(|inputs| Vec::from_iter(inputs.into_iter().flatten()));
            let addresses = addresses.iter().map(|address| without_credentials(address)).collect();
            let sha256 = inputs.as_deref().map(digest).unwrap_or_default();
            let pin = Pin { version: version.to_owned(), addresses, sha256 };
            let inputs = inputs.and_then(|inputs| self.check(name, &pin).map(|()| inputs));
            let record = ProjectRecord { version: pin.version.clone(), inputs: pin.sha256.clone() };
            (Project { name: name.to_owned(), record, inputs }, pin)
        };
        let (projects, pins): (Vec<_>, Vec<_>) =
            Vec::from_iter(by_project(sources)?).into_par_iter().map(fetch).unzip();
        self.after = projects.iter().map(|project| project.name.clone()).zip(pins).collect();
        Ok(projects)
    }

    fn check(&self, project: &str, found: &Pin) -> Result<()> {
        let pinned =
            self.before.get(project).filter(|it| it.version == found.version && it.addresses == found.addresses);
        match pinned.filter(|pinned| pinned.sha256 != found.sha256) {
            None => Ok(()),
            Some(Pin { sha256, .. }) => Err(Error::new(format_args!(
                "its digest is {}, but {} has {sha256}; if the change is meant, give a new version or remove that entry",
                found.sha256,
                self.path.display()
            ))),
        }
    }

    /// A project that failed keeps its old pin.
    pub(crate) fn write<'a>(mut self, failed: impl Iterator<Item = &'a str>) -> Result<()> {
        for name in failed {
            self.after.remove(name);
            self.after.extend(self.before.get(name).map(|pin| (name.to_owned(), pin.clone())));
        }
        if self.after == self.before {
            return Ok(());
        }
        let text = toml::to_string(&LockFile { format: FORMAT, projects: self.after }).at(self.path.display())?;
        files::remove_leftovers_beside(&self.path);
        files::write_atomically(&self.path, [HEADING, &text].concat().as_bytes())
    }
}

/// Each project's version and addresses.
fn by_project(sources: &[Source]) -> Result<IndexMap<&str, (&str, Vec<String>)>> {
    let mut projects: IndexMap<&str, (&str, Vec<String>)> = IndexMap::new();
    for (index, Source { project, address, version }) in sources.iter().enumerate() {
        let wrong = |cause: &str| Err(Error::at(format_args!("publish.sources[{index}]"), cause));
        if !is_safe_name(project) || project.contains(char::is_uppercase) {
            return wrong(&format!(
                "`{project}` cannot name a project: use lower-case letters, digits, `.`, `-` and `_`"
            ));
        }
        if version.trim().is_empty() || matches!(address.trim(), "" | "-") {
            return wrong("it needs a version, and an address that is a URL, a file or a folder");
        }
        let (known, addresses) = projects.entry(project).or_insert((version, Vec::new()));
        if known != version {
            return wrong(&format!("{project} is listed with the version {known} too; a site has one"));
        }
        addresses.push(address.replace("{version}", version));
    }
    Ok(projects)
}

/// Of one file, its SHA-256. Of several, the SHA-256 of theirs, a line each.
fn digest(inputs: &[Input]) -> String {
    match inputs {
        [only] => sha256_hex(&only.bytes),
        _ => sha256_hex(String::from_iter(inputs.iter().map(|input| sha256_hex(&input.bytes) + "\n")).as_bytes()),
    }
}
