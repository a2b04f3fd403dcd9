//! What the front page and the projects' pages show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::names;
use super::setup::{self, Recipe};
use crate::base::{Gvk, maturity};
use crate::emit::pointers::{self, Target};
use crate::publish::bundles::{ARCHIVED, Published};
use crate::publish::content::SiteFiles;
use crate::publish::crds::Crds;
use crate::publish::layout;
use crate::publish::record::Record;

/// An editor loads every schema that it is given before it checks a file. This many bytes cost it less than a bundle.
const EDITOR_BUDGET: usize = 500_000;

/// What a site holds.
pub(in crate::publish) struct Whole<'a> {
    pub base_url: &'a str,
    pub record: &'a Record,
    /// Newest first.
    pub bundles: &'a [Published],
    pub crds: &'a Crds,
}

#[derive(Serialize)]
pub(super) struct Index<'a> {
    base_url: &'a str,
    bundles: Vec<BundleRow<'a>>,
    kinds: Vec<KindRow>,
    pub projects: Vec<Project<'a>>,
    groups_archive: Option<&'static str>,
    /// The scripts that list the names on each page.
    words: Vec<String>,
}

#[derive(Serialize)]
struct BundleRow<'a> {
    name: &'a str,
    description: String,
    aliases: Vec<&'a str>,
    diff: Option<String>,
    archives: Vec<Link>,
    recipes: Vec<Recipe>,
}

/// A listed project, or the CRDs of one group that came from no list.
#[derive(Serialize)]
pub(super) struct Project<'a> {
    name: String,
    version: Option<&'a str>,
    pub page: String,
    pub schema: String,
    kinds: Vec<KindRow>,
    recipes: Vec<Recipe>,
}

#[derive(Clone, Serialize)]
struct KindRow {
    #[serde(skip)]
    gvk: Gvk,
    kind: String,
    api_version: String,
    /// What else it is called.
    names: Vec<String>,
    pages: Vec<Link>,
}

#[derive(Clone, Serialize)]
struct Link {
    text: String,
    path: String,
}

impl KindRow {
    fn new(gvk: &Gvk, names: Vec<String>, pages: Vec<Link>) -> Self {
        Self { gvk: gvk.clone(), kind: gvk.kind.clone(), api_version: gvk.api_version(), names, pages }
    }
}

/// By name, and the newest API version of a group first. The search keeps this order among equal hits.
fn place_in_list(gvk: &Gvk) -> impl Ord + use<> {
    (gvk.kind.to_lowercase(), gvk.group.clone(), Reverse(maturity(&gvk.version)), gvk.clone())
}

impl Project<'_> {
    pub(super) fn all(&self) -> Vec<u8> {
        let target = |gvk| Target::File(layout::seen_from(&self.schema, &layout::group_file(gvk)));
        pointers::to_kinds(&self.kinds.iter().map(|row| (row.gvk.clone(), target(&row.gvk))).collect(), "", None)
    }
}

impl<'a> Index<'a> {
    pub(super) fn new(whole: &Whole<'a>, content: &SiteFiles) -> Self {
        let link = |text: &str, path: String| content.has(&path).then(|| Link { text: text.to_owned(), path });
        let projects = projects(whole);
        let custom = projects.iter().flat_map(|project| &project.kinds);
        let mut kinds: BTreeMap<_, _> = custom.map(|row| (place_in_list(&row.gvk), row.clone())).collect();
        for Published { name, catalog, .. } in whole.bundles {
            for (gvk, link) in
                catalog.kinds.keys().filter_map(|gvk| Some((gvk, link(name, layout::kind_page(name, gvk))?)))
            {
                let row = kinds.entry(place_in_list(gvk));
                row.or_insert_with(|| KindRow::new(gvk, names::of_kind(catalog, gvk), Vec::new())).pages.push(link);
            }
        }

        let mut budget = EDITOR_BUDGET;
        let fits = |project: &&Project<'_>| {
            let size = project.kinds.iter().map(|row| content.size_of(&layout::group_file(&row.gvk))).sum();
            budget.checked_sub(size).map(|left| budget = left).is_some()
        };
        let for_editors: Vec<&str> = projects.iter().filter(fits).map(|project| &*project.schema).collect();
        let groups_archive = Some(layout::GROUPS_ARCHIVE).filter(|path| content.has(path));
        let bundle_row = |bundle: &'a Published| BundleRow {
            name: &bundle.name,
            description: bundle.describe(),
            aliases: whole
                .record
                .aliases
                .iter()
                .filter(|(_, it)| **it == bundle.name)
                .map(|(alias, _)| &**alias)
                .collect(),
            diff: Some(layout::diff_page(&bundle.name)).filter(|path| content.has(path)),
            archives: ARCHIVED.iter().filter_map(|&it| link(it.id(), layout::archive(&bundle.name, it))).collect(),
            recipes: setup::recipes(whole.base_url, bundle, &for_editors, content),
        };
        let words = whole.bundles.iter().map(|bundle| layout::bundle_words(&bundle.name));
        let words = words.chain(projects.iter().map(|project| layout::project_words(&project.name)));
        Self {
            base_url: whole.base_url,
            bundles: whole.bundles.iter().map(bundle_row).collect(),
            kinds: kinds.into_values().collect(),
            words: words.filter(|path| content.has(path)).collect(),
            projects,
            groups_archive,
        }
    }
}

fn projects<'a>(whole: &Whole<'a>) -> Vec<Project<'a>> {
    let mut projects: BTreeMap<String, Project<'a>> = BTreeMap::new();
    for crd in whole.crds.records() {
        let name = crd.listed_under();
        let version = whole.record.projects.get(&name).map(|project| &*project.version);
        let text =
            version.filter(|_| crd.project.is_some()).map_or("CRD".to_owned(), |version| format!("{name} {version}"));
        let link = |gvk: &Gvk| Link { text: text.clone(), path: layout::kind_page(layout::CRDS, gvk) };
        let project = projects.entry(name.clone()).or_insert_with(|| {
            let (page, schema) = (layout::project_page(&name), layout::project_schema(&name));
            let recipes = vec![setup::for_project(whole.base_url, &schema)];
            Project { name, version, page, schema, kinds: Vec::new(), recipes }
        });
        project.kinds.extend(crd.kinds().map(|gvk| KindRow::new(&gvk, crd.names.clone(), vec![link(&gvk)])));
    }
    projects.into_values().collect()
}
