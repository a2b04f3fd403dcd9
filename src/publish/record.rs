//! `kubemend-site.json`: what a site holds. Every later release must open every earlier format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::layout;
use super::settings::Layout;
use crate::base::{At, Error, Gvk, Input, Result, Version};
use crate::catalog::Catalog;
use crate::emit::{Flavor, is_safe_name};
use crate::repair::Choice;

const FORMAT: u64 = 2;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(default, skip_serializing_if = "Layout::is_full")]
    pub layout: Layout,
    pub bundles: BTreeMap<String, BundleRecord>,
    /// The bundle that each stands for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub aliases: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub projects: BTreeMap<String, ProjectRecord>,
    /// By path. In a full site, only those of a project.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub crds: BTreeMap<String, CrdRecord>,
    /// The SHA-256 of each file that we wrote outside the bundles, which list their own.
    pub files: BTreeMap<String, String>,
    /// Those of `files` that nothing lists any more. They stay until they are withdrawn.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub retired: BTreeSet<String>,
    /// The paths and digests that an unfinished run set out to write.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub pending: BTreeSet<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BundleRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubernetes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openshift: Option<String>,
    /// The definitions that came from the site's CRDs, as they were when the bundle was written.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub custom: BTreeSet<String>,
    /// A digest of those CRDs.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub crds: String,
    /// `None` if the record does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repairs: Option<Choice>,
    /// Empty for all four.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flavors: Vec<String>,
    /// In a lean site, a digest of all that its files were made from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub inputs: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ProjectRecord {
    pub version: String,
    /// A digest of all that its files were made from. Empty if it has lost a kind to another source.
    pub inputs: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct CrdRecord {
    pub group: String,
    pub kind: String,
    /// Those that are served, the most mature first.
    pub versions: Vec<String>,
    /// Its plural and its short names, for the search.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
}

impl BundleRecord {
    pub(super) fn kubernetes(&self) -> Option<Version> {
        self.kubernetes.as_ref()?.parse().ok()
    }

    /// Takes the site's CRDs out of a catalog that was read from the bundle.
    pub(super) fn leave_out_crds(&self, catalog: &mut Catalog) {
        catalog.definitions.retain(|definition, _| !self.custom.contains(definition));
        catalog.kinds.retain(|_, kind| !self.custom.contains(&kind.definition));
    }

    pub(super) fn flavors(&self) -> Vec<Flavor> {
        let is_listed = |flavor: &Flavor| self.flavors.is_empty() || self.flavors.iter().any(|id| id == flavor.id());
        Flavor::ALL.iter().copied().filter(is_listed).collect()
    }

    /// The flavour that pages link to.
    pub(super) fn strictest(&self) -> Flavor {
        self.flavors().pop().unwrap_or(Flavor::StandaloneStrict)
    }
}

impl CrdRecord {
    pub(super) fn kinds(&self) -> impl Iterator<Item = Gvk> {
        self.versions.iter().map(|version| Gvk::new(&self.group, version, &self.kind))
    }

    /// What it is listed under: its project, or else its group.
    pub(super) fn listed_under(&self) -> String {
        self.project.as_ref().unwrap_or(&self.group).to_ascii_lowercase()
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize)]
struct Unread {}

impl Record {
    /// Empty for a new site.
    pub(super) fn read(site: &Path) -> Result<Self> {
        let path = site.join(layout::RECORD);
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let Input { name, bytes } = Input::read(&path)?;
        let damaged = format!("{name}: not the record of a site; restore it, or publish into an empty folder");
        let Versioned { format, rest: Unread {} } = serde_json::from_slice(&bytes).at(&damaged)?;
        if format > FORMAT {
            let cause = format!("this site has format {format}, and this kubemend knows only up to {FORMAT}");
            return Err(Error::at(name, format_args!("{cause}; upgrade kubemend")));
        }
        let record: Self = serde_json::from_slice(&bytes).at(&damaged)?;
        let odd_name = record.names().find(|name| !is_safe_name(name));
        if let Some(path) = odd_name.or_else(|| record.paths().find(|path| !layout::is_inside(path))) {
            return Err(Error::at(damaged, format_args!("`{path}` is not a path in the site")));
        }
        Ok(record)
    }

    /// Those that paths are made of.
    fn names(&self) -> impl Iterator<Item = &str> {
        let crds = self.crds.values().flat_map(|it| it.versions.iter().chain([&it.group, &it.kind]).chain(&it.project));
        self.bundles.keys().chain(self.aliases.keys()).chain(crds).map(String::as_str)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let text = serde_json::to_string_pretty(&Versioned { format: FORMAT, rest: self });
        (text.expect("a record has only string keys") + "\n").into_bytes()
    }

    /// What holds at every moment while a site becomes `next`. A file that differs is ours in either form.
    pub(super) fn on_the_way_to(&self, next: &Self) -> Self {
        let mut between = self.clone();
        between.files.retain(|path, digest| next.files.get(path) == Some(digest));
        let changing = self.files.iter().chain(&next.files).filter(|(path, _)| !between.files.contains_key(*path));
        between.pending.extend(changing.map(|(path, digest)| (path.clone(), digest.clone())));
        between
    }

    /// Every file that we may have written, some of them more than once.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().chain(self.pending.iter().map(|(path, _)| path)).map(String::as_str)
    }

    /// Less those that are retired.
    pub(super) fn paths_under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let is_under = move |path: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        self.paths().filter(move |path| is_under(path) && !self.retired.contains(*path))
    }

    /// Whether a file with this content is as we left it.
    pub(super) fn wrote(&self, path: &str, digest: &str) -> bool {
        self.files.get(path).is_some_and(|known| known == digest)
            || self.pending.contains(&(path.to_owned(), digest.to_owned()))
    }
}
