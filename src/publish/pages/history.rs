//! What a kind's pages know of each other: its versions, and what changed from one to the next.
//!
//! It is a script of its own, since the pages of earlier runs are not rendered again.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::fields::{self, Row};
use crate::base::wording::printable_json;
use crate::base::{Gvk, maturity};
use crate::catalog::Catalog;
use crate::publish::bundles::Published;
use crate::publish::content::SiteFiles;
use crate::publish::layout;

#[derive(Serialize)]
pub(super) struct Version {
    pub label: String,
    /// From the folder of the sections.
    pub page: String,
    /// The label of the version that it is compared with.
    pub since: Option<String>,
    /// Each a field's path, and what happened to it.
    pub changes: Vec<(String, String)>,
}

impl Version {
    pub(super) fn new(label: String, page: &str) -> Self {
        Self { label, page: page.trim_start_matches("browse/").to_owned(), since: None, changes: Vec::new() }
    }
}

pub(super) fn script(versions: &[Version]) -> String {
    format!("const kindVersions = {};\n", printable_json(&serde_json::to_string(versions).unwrap_or_default()))
}

/// `bundles` are newest first.
pub(in crate::publish) fn add_histories(bundles: &[Published], content: &mut SiteFiles) {
    let mut by_kind: BTreeMap<String, Vec<(&Published, &Gvk)>> = BTreeMap::new();
    for bundle in bundles {
        let mut kinds = Vec::from_iter(bundle.catalog.kinds.keys());
        kinds.sort_by_key(|gvk| std::cmp::Reverse(maturity(&gvk.version)));
        for gvk in kinds.into_iter().filter(|gvk| content.has(&layout::kind_page(&bundle.name, gvk))) {
            by_kind.entry(layout::history(layout::HISTORIES, &gvk.group, &gvk.kind)).or_default().push((bundle, gvk));
        }
    }
    let scripts: Vec<_> = by_kind.into_par_iter().map(|(path, pages)| (path, script(&across(&pages)))).collect();
    scripts.into_iter().for_each(|(path, script)| content.add(path, script));
}

/// A page is compared with the same API version in an older bundle, else with the next page.
fn across(pages: &[(&Published, &Gvk)]) -> Vec<Version> {
    fn rows_of<'a>(catalog: &'a Catalog, gvk: &Gvk) -> Vec<Row<'a>> {
        fields::rows(catalog, &catalog.kinds[gvk].definition)
    }
    let rows: Vec<_> = pages.iter().map(|(bundle, gvk)| rows_of(&bundle.catalog, gvk)).collect();
    let has_several = pages.iter().any(|(_, gvk)| *gvk != pages[0].1);
    let label = |(bundle, gvk): (&Published, &Gvk)| match has_several {
        true => format!("{}, {}", bundle.name, gvk.api_version()),
        false => bundle.name.clone(),
    };
    let version = |(at, &(bundle, gvk)): (usize, &(&Published, &Gvk))| {
        let mut later = at + 1..pages.len();
        let before = later.clone().find(|&other| pages[other].1 == gvk).or(later.next());
        Version {
            since: before.map(|before| label(pages[before])),
            changes: before.map(|before| changes(&rows[before], &rows[at])).unwrap_or_default(),
            ..Version::new(label((bundle, gvk)), &layout::kind_page(&bundle.name, gvk))
        }
    };
    pages.iter().enumerate().map(version).collect()
}

/// A field that comes or goes is told without the fields in it.
pub(super) fn changes(old: &[Row<'_>], new: &[Row<'_>]) -> Vec<(String, String)> {
    let [before, after] = [old, new].map(|rows| FxHashMap::from_iter(rows.iter().map(|row| (&*row.path, row))));
    let is_outermost = |row: &Row<'_>, other: &FxHashMap<&str, &Row<'_>>| {
        let parent = &row.path[..row.path.len() - row.name.len() - 1];
        parent.is_empty() || other.contains_key(parent)
    };
    let changed = new.iter().filter(|row| row.path != ".apiVersion").filter_map(|row| match before.get(&*row.path) {
        Some(old) => Some((row, difference(old, row)?)),
        None => is_outermost(row, &before).then(|| (row, "added".to_owned())),
    });
    let removed = old.iter().filter(|row| !after.contains_key(&*row.path) && is_outermost(row, &after));
    changed.chain(removed.map(|row| (row, "removed".to_owned()))).map(|(row, what)| (row.path.clone(), what)).collect()
}

fn difference(old: &Row<'_>, new: &Row<'_>) -> Option<String> {
    let only_in = |row: &Row<'_>, other: &Row<'_>| {
        let others: FxHashSet<&String> = other.facts.iter().flat_map(|fact| &fact.offers).collect();
        let values = row.facts.iter().filter(|fact| fact.text.contains("be one of")).flat_map(|fact| &fact.offers);
        Vec::from_iter(values.filter(|value| !others.contains(value)).map(String::as_str)).join(", ")
    };
    let lists = |row: &Row<'_>| row.facts.iter().any(|fact| !fact.offers.is_empty());
    let [gained, lost] = [(new, old), (old, new)]
        .map(|(row, other)| Some(only_in(row, other)).filter(|it| !it.is_empty() && lists(other)));
    let mut parts =
        Vec::from_iter((old.label != new.label).then(|| format!("was {}, is now {}", old.label, new.label)));
    if old.required != new.required {
        parts.push(if new.required { "now required" } else { "no longer required" }.to_owned());
    }
    parts.extend(gained.map(|values| format!("now takes {values}")));
    parts.extend(lost.map(|values| format!("no longer takes {values}")));
    parts.extend((parts.is_empty() && old.facts != new.facts).then(|| "its rules changed".to_owned()));
    (!parts.is_empty()).then(|| parts.join("; "))
}
