//! The paths in a site. People's settings hold them, so they stay as they are.

use std::collections::BTreeMap;

use crate::base::{Error, Gvk, Result};
pub(super) use crate::emit::{ALL, DEFINITIONS};
use crate::emit::{Flavor, is_safe_name};

pub(super) const INDEX: &str = "index.html";
pub(super) const CATALOG: &str = "catalog.json";
pub(super) const SUMS: &str = "SHA256SUMS";
pub(super) const RECORD: &str = "kubemend-site.json";
/// Without it, GitHub Pages leaves out `_definitions.json`.
pub(super) const NO_JEKYLL: &str = ".nojekyll";
pub(super) const CRDS: &str = "crds";
pub(super) const PROJECTS: &str = "projects";
/// What the pages of one kind share, in all bundles.
pub(super) const HISTORIES: &str = "browse/_versions";
pub(super) const GROUPS_ARCHIVE: &str = "archives/groups.tar.gz";
/// Gives the pages of earlier runs today's base URL, as `baseUrl`.
pub(super) const ADDRESS_SCRIPT: &str = crate::source::SITE_MARK;

const OWN_NAMES: [&str; 9] = [INDEX, ALL, CATALOG, SUMS, RECORD, CRDS, "archives", "browse", "openshift"];

pub(super) fn archive(bundle: &str, flavor: Flavor) -> String {
    format!("archives/{}.tar.gz", flavor.folder(bundle))
}

/// In a lean site: a bundle's kinds together with those that have a file by group.
pub(super) fn all_with(bundle: &str) -> String {
    format!("{bundle}-{ALL}")
}

/// The folder of a bundle's pages; [`CRDS`] stands for the custom kinds.
pub(super) fn pages(bundle: &str) -> String {
    format!("browse/{bundle}")
}

pub(super) fn diff_page(bundle: &str) -> String {
    format!("{}/diff.html", pages(bundle))
}

pub(super) fn kind_page(bundle: &str, gvk: &Gvk) -> String {
    format!("{}/{}.html", pages(bundle), group_stem(gvk))
}

/// The script that tells a kind's pages of each other. `folder` is [`HISTORIES`], or that of the custom kinds' pages.
pub(super) fn history(folder: &str, group: &str, kind: &str) -> String {
    format!("{folder}/{}.js", kind_stem(group, kind))
}

/// The names of the fields and types on a bundle's pages, for the front page's search.
pub(super) fn bundle_words(bundle: &str) -> String {
    format!("{}/words.js", pages(bundle))
}

pub(super) fn project_words(project: &str) -> String {
    format!("{PROJECTS}/{project}/words.js")
}

pub(super) fn project_page(project: &str) -> String {
    format!("{PROJECTS}/{project}/{INDEX}")
}

pub(super) fn project_schema(project: &str) -> String {
    format!("{PROJECTS}/{project}/{ALL}")
}

pub(super) fn stored_crd(group: &str, kind: &str) -> String {
    format!("{CRDS}/{}.json", kind_stem(group, kind))
}

pub(super) fn group_file(gvk: &Gvk) -> String {
    format!("{}.json", group_stem(gvk))
}

fn group_stem(gvk: &Gvk) -> String {
    format!("{}_{}", kind_stem(&gvk.group, &gvk.kind), gvk.version.to_ascii_lowercase())
}

fn kind_stem(group: &str, kind: &str) -> String {
    format!("{}/{kind}", if group.is_empty() { "core" } else { group }).to_ascii_lowercase()
}

/// The relative address of `path` in the file at `from`.
pub(super) fn seen_from(from: &str, path: &str) -> String {
    "../".repeat(from.matches('/').count()) + path
}

/// Where yaml-language-server's CRD store looks for OpenShift's groups, whatever the release.
pub(super) fn openshift_store_file(gvk: &Gvk) -> Option<String> {
    let path = format!("openshift/v4.15-strict/{}_{}_{}.json", gvk.kind, gvk.group, gvk.version).to_ascii_lowercase();
    (gvk.group.contains("openshift.io") && is_inside(&path)).then_some(path)
}

/// A file refers only to those of a lower rank, but for the ways from a page back to what lists it.
pub(super) fn rank(path: &str) -> u8 {
    match path {
        INDEX | CATALOG => 4,
        _ if path.ends_with(INDEX) || path.starts_with(HISTORIES) => 3,
        _ if path.ends_with(".html") => 2,
        _ if path.ends_with(ALL) || path.starts_with("openshift/") => 1,
        _ => 0,
    }
}

/// Whether a kind's names can be those of its files.
pub(super) fn is_nameable(gvk: &Gvk) -> bool {
    let path = group_file(gvk);
    is_inside(&path) && path.split('/').count() == 2
}

/// Whether a path stays in the site, on every system.
pub(super) fn is_inside(path: &str) -> bool {
    path == NO_JEKYLL || path.split('/').all(is_safe_name)
}

/// Bundles, API groups and the site's own files share the top folder, perhaps on a file system that ignores case.
pub(super) struct TopLevel(BTreeMap<String, String>);

impl TopLevel {
    pub(super) fn new<'a>(bundles: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut names = Self(OWN_NAMES.map(|name| (name.to_ascii_lowercase(), "the site itself".to_owned())).into());
        bundles.into_iter().try_for_each(|bundle| names.claim_folders("bundle", bundle))?;
        Ok(names)
    }

    /// `what` is a bundle or an alias.
    pub(super) fn claim_folders(&mut self, what: &str, name: &str) -> Result<()> {
        self.claim(&all_with(name), format!("the {what} {name}"))?;
        Flavor::ALL.iter().try_for_each(|flavor| self.claim(&flavor.folder(name), format!("the {what} {name}")))
    }

    pub(super) fn claim_for_group(&mut self, group: &str) -> Result<()> {
        self.claim(group, format!("the API group {}", group.to_ascii_lowercase()))
    }

    pub(super) fn claim_for_projects(&mut self) -> Result<()> {
        self.claim(PROJECTS, "the CRDs by project".to_owned())
    }

    fn claim(&mut self, name: &str, claimant: String) -> Result<()> {
        match self.0.entry(name.to_ascii_lowercase()).or_insert_with(|| claimant.clone()) {
            owner if *owner == claimant => Ok(()),
            owner => Err(Error::new(format_args!("cannot publish {claimant}: {owner} needs the name `{name}`"))),
        }
    }
}
