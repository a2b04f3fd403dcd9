//! What a kind's pages know of each other: its versions, and what changed between any two.
//!
//! It is a script of its own, since the pages of earlier runs are not rendered again.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::Serialize;

use super::changes::{self, State};
use super::facts::Fact;
use super::fields::{self, Row};
use crate::base::wording::printable_json;
use crate::base::{Gvk, maturity};
use crate::catalog::Catalog;
use crate::publish::bundles::Published;
use crate::publish::content::SiteFiles;
use crate::publish::layout;

/// One page of a kind.
pub(super) struct Edition<'r> {
    pub label: String,
    pub page: String,
    pub gvk: &'r Gvk,
    pub facts: &'r [Fact],
    pub rows: &'r [Row<'r>],
    pub has_rules: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Version<'r> {
    label: &'r str,
    /// From the folder of the sections.
    page: &'r str,
    has_rules: bool,
    /// The label of the version that it is compared with at first.
    since: Option<&'r str>,
    /// Each a field's path, and what has happened to it since. The pages of earlier releases read only these.
    changes: Vec<(&'r str, &'r str)>,
}

/// One field through all versions. The empty path stands for the object itself.
#[derive(Serialize)]
struct Course<'r> {
    path: &'r str,
    /// For each version, the number of its state there. `None` where the struct around it is absent too.
    states: Vec<Option<usize>>,
    /// What changes from one state, the first index, to another.
    changes: Vec<Vec<Option<String>>>,
}

impl<'r> Course<'r> {
    /// In `states`, an inner `None` is a field that its struct lacks.
    fn new(path: &'r str, states: Vec<Option<Option<&State<'_>>>>) -> Self {
        let mut distinct = IndexSet::new();
        let states = states.into_iter().map(|state| Some(distinct.insert_full(state?).0)).collect();
        let change = |old: &Option<&State<'_>>, new: &Option<&State<'_>>| match (old, new) {
            (Some(old), Some(new)) if old != new => changes::between(old, new),
            (None, Some(_)) => Some("added".to_owned()),
            (Some(_), None) => Some("removed".to_owned()),
            _ => None,
        };
        let changes = distinct.iter().map(|old| distinct.iter().map(|new| change(old, new)).collect()).collect();
        Self { path, states, changes }
    }

    fn change(&self, old: usize, new: usize) -> Option<(&'r str, &str)> {
        Some((self.path, self.changes[self.states[old]?][self.states[new]?].as_deref()?))
    }
}

/// Those in which anything changes. A field that comes or goes is told without the fields in it.
fn courses<'r>(editions: &[Edition<'r>]) -> Vec<Course<'r>> {
    let mut parents = IndexMap::from([("", "")]);
    let mut states: Vec<IndexMap<&str, State<'_>>> = Vec::new();
    for Edition { facts, rows, has_rules, .. } in editions {
        let mut own = IndexMap::from([("", State::of_object(facts, *has_rules))]);
        for row in rows.iter().filter(|row| row.path != ".apiVersion") {
            parents.insert(&row.path, row.parent());
            own.insert(&row.path, State::of_field(row, *has_rules));
        }
        states.push(own);
    }
    let mut courses = Vec::new();
    for (path, parent) in parents {
        let states = states.iter().map(|own| own.contains_key(parent).then(|| own.get(path)));
        let course = Course::new(path, states.collect());
        if course.changes.iter().flatten().any(Option::is_some) {
            courses.push(course);
        }
    }
    courses
}

/// `editions` are newest first. Each is compared at first with an older one of its API version, else with the next.
pub(super) fn script(editions: &[Edition<'_>]) -> String {
    let courses = courses(editions);
    let mut versions = Vec::new();
    for (at, edition) in editions.iter().enumerate() {
        let mut later = at + 1..editions.len();
        let before = later.clone().find(|&other| editions[other].gvk == edition.gvk).or(later.next());
        versions.push(Version {
            label: &edition.label,
            page: edition.page.trim_start_matches("browse/"),
            has_rules: edition.has_rules,
            since: before.map(|before| &*editions[before].label),
            changes: courses.iter().filter_map(|course| course.change(before?, at)).collect(),
        });
    }
    let versions = serde_json::to_string(&versions).unwrap_or_default();
    let courses = serde_json::to_string(&courses).unwrap_or_default();
    format!("const kindVersions = {};\nconst kindCourses = {};\n", printable_json(&versions), printable_json(&courses))
}

/// `bundles` are newest first.
pub(in crate::publish) fn add_histories(bundles: &[Published], content: &mut SiteFiles) {
    let with_reasons: Vec<_> = bundles.par_iter().map(Published::with_reasons).collect();
    let mut by_kind: BTreeMap<String, Vec<Source<'_>>> = BTreeMap::new();
    for (bundle, with_reasons) in bundles.iter().zip(&with_reasons) {
        let mut kinds = Vec::from_iter(bundle.catalog.kinds.keys());
        kinds.sort_by_key(|gvk| std::cmp::Reverse(maturity(&gvk.version)));
        for gvk in kinds.into_iter().filter(|gvk| content.has(&layout::kind_page(&bundle.name, gvk))) {
            let with_reasons = with_reasons.as_ref().filter(|catalog| catalog.kinds.contains_key(gvk));
            let path = layout::history(layout::HISTORIES, &gvk.group, &gvk.kind);
            by_kind.entry(path).or_default().push(Source { bundle, gvk, with_reasons });
        }
    }
    let scripts: Vec<_> = by_kind.into_par_iter().map(|(path, sources)| (path, across(&sources))).collect();
    scripts.into_iter().for_each(|(path, script)| content.add(path, script));
}

/// What one page of a built-in kind was made from.
struct Source<'a> {
    bundle: &'a Published,
    gvk: &'a Gvk,
    with_reasons: Option<&'a Catalog>,
}

impl Source<'_> {
    fn has_rules(&self) -> bool {
        // OpenShift's kinds hold Kubernetes' types, so the release counts for them too.
        self.bundle.catalog.has_rules()
    }
}

fn across(sources: &[Source<'_>]) -> String {
    // The same rule in two wordings would count as a change.
    let all_have_reasons = sources.iter().all(|source| source.with_reasons.is_some() || !source.has_rules());
    let mut contents = Vec::new();
    for source in sources {
        let catalog = source.with_reasons.filter(|_| all_have_reasons).unwrap_or(&source.bundle.catalog);
        let rows = if sources.len() > 1 { fields::rows(catalog, source.gvk) } else { Vec::new() };
        contents.push((fields::own_facts(catalog, source.gvk), rows));
    }
    let has_several = sources.iter().any(|source| source.gvk != sources[0].gvk);
    let mut editions = Vec::new();
    for (source, (facts, rows)) in sources.iter().zip(&contents) {
        let Source { bundle: Published { name, .. }, gvk, .. } = source;
        let label = if has_several { format!("{name}, {}", gvk.api_version()) } else { name.clone() };
        let page = layout::kind_page(name, gvk);
        editions.push(Edition { label, page, gvk, facts, rows, has_rules: source.has_rules() });
    }
    script(&editions)
}
