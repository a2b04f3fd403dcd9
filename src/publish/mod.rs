//! A static site of schemas.
//!
//! A run adds bundles and CRDs to what the site holds. All that spans the site is then made again from what is in it,
//! so it does not depend on the order of the runs. Nothing is replaced until everything has been rendered and checked.

mod aliases;
mod archive;
mod bundles;
mod content;
mod crds;
mod custom;
mod groups;
mod layout;
mod making;
mod pages;
mod preview;
mod record;
mod retired;
mod settings;
mod sources;
mod store;
#[cfg(test)]
mod tests;

use std::mem;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::{Error, Result};
use crate::catalog::Catalog;
use crate::emit::{Flavor, Transaction};
use crate::repair::Repairs;
use crate::source::Sources;
use bundles::Published;
use content::{SiteFiles, Size};
pub(crate) use crds::Crds;
pub(crate) use pages::markdown::page as markdown_page;
pub(crate) use pages::terminal::{Extent, Question};
use pages::{Pages, Whole};
use preview::Preview;
use record::Record;
pub(crate) use settings::{Layout, Settings};
pub(crate) use sources::Lock;
use sources::Project;

/// Where a site is written, and where it will be served.
pub(crate) struct Site<'a> {
    pub folder: &'a Path,
    /// Without a slash at the end.
    pub base_url: &'a str,
    /// Replace files that we did not write.
    pub overwrite: bool,
}

/// What one run adds or replaces.
#[derive(Default)]
pub(crate) struct Additions {
    /// A bundle for each of these unrepaired catalogs.
    pub upstream: Vec<Catalog>,
    /// Nobody named them: they are the default release.
    pub is_default: bool,
    /// A flag says how bundles are made.
    pub shapes_bundles: bool,
    pub repairs: Repairs,
    /// Forget how the bundles were made before.
    pub afresh: bool,
    /// For the descriptions that a bundle had.
    pub downloads: Sources,
    pub flavors: Vec<Flavor>,
    /// Each as `NAME` or `NAME=BUNDLE`.
    pub aliases: Vec<String>,
    pub crds: Crds,
    pub projects: Vec<Project>,
    pub layout: Option<Layout>,
    /// Addresses that were published may go.
    pub withdraw: bool,
    pub dry_run: bool,
}

#[derive(Default)]
pub(crate) struct Summary {
    /// Newest first.
    pub bundles: Vec<String>,
    /// Each with its bundle.
    pub aliases: Vec<(String, String)>,
    pub crds: usize,
    pub size: Size,
    pub notes: Vec<String>,
    /// Why some definitions have no file.
    pub omissions: Vec<String>,
    /// The projects that could not be read.
    pub failures: Vec<(String, Error)>,
    /// Of a dry run.
    pub preview: Option<Preview>,
}

/// What the steps of one run share.
struct Run<'a> {
    site: &'a Site<'a>,
    old: &'a Record,
    layout: Layout,
    /// Its catalogs, CRDs and projects are taken out as they are used.
    additions: Additions,
    pages: Pages,
    transaction: Transaction,
    content: SiteFiles,
    summary: Summary,
}

impl Site<'_> {
    pub(crate) fn publish(&self, additions: Additions) -> Result<Summary> {
        let begin = if additions.dry_run { Transaction::rehearse } else { Transaction::begin };
        let transaction = begin(self.folder, self.overwrite)?;
        let old = Record::read(self.folder)?;
        let mut summary = Summary::default();
        let default = if additions.projects.is_empty() { Layout::Full } else { Layout::Lean };
        let layout = if old.files.is_empty() { additions.layout.unwrap_or(default) } else { old.layout };
        if additions.layout.is_some_and(|asked| asked != layout) {
            summary.notes.push("the site keeps the layout that it has, since its paths are in use".to_owned());
        }
        let pages = Pages::new()?;
        let content = SiteFiles::default();
        let mut run = Run { site: self, old: &old, layout, additions, pages, transaction, content, summary };
        let record = run.render()?;

        let Run { additions, transaction, content, mut summary, .. } = run;
        // Each version gives the same notes on the sources that they share.
        let mut seen = FxHashSet::default();
        summary.notes.retain(|note| seen.insert(note.clone()));
        summary.size = content.size(&record);
        if additions.dry_run {
            summary.preview = Some(content.preview(self, &transaction, &old, &record)?);
        } else {
            content.write(self, transaction, old, record)?;
        }
        Ok(summary)
    }
}

impl Run<'_> {
    /// The default release starts a site. Later it is made only if the site has it, and a flag says how.
    fn take_upstream(&mut self) -> Vec<Catalog> {
        let mut upstream = mem::take(&mut self.additions.upstream);
        let has_bundles = self.old.bundles.keys().any(|name| !self.flavors_on_disk(name).is_empty());
        if self.additions.is_default && has_bundles {
            upstream.retain(|catalog| self.additions.shapes_bundles && self.old.bundles.contains_key(catalog.name()));
            if upstream.is_empty() && self.additions.shapes_bundles {
                let note = "no version is named, so the flags on flavours, repairs and descriptions change no bundle";
                self.summary.notes.push(note.to_owned());
            }
        }
        upstream
    }

    /// Fills `content`, and returns the site's next record.
    fn render(&mut self) -> Result<Record> {
        let upstream = self.take_upstream();
        let named = mem::take(&mut self.additions.crds);
        let listed = mem::take(&mut self.additions.projects);
        let (mut crds, projects) = self.gather_crds(named, listed)?;
        let replaced: Vec<&str> = upstream.iter().map(Catalog::name).collect();
        let mut bundles = self.keep_bundles(&replaced, &crds)?;
        let mut top_level = layout::TopLevel::new(bundles.iter().map(|bundle| &*bundle.name).chain(replaced))?;
        crds.records().try_for_each(|crd| top_level.claim_for_projects().and(top_level.claim_for_group(&crd.group)))?;

        let is_full = self.layout.is_full();
        let mut earlier = Vec::new();
        for catalog in upstream {
            let before = self.earlier_bundle(catalog.name());
            bundles.push(self.add_bundle(catalog, before.as_ref(), &crds)?);
            earlier.extend(before);
        }
        bundles.sort_by(Published::newest_first);

        let aliases = aliases::settle(self, &bundles)?;
        aliases.keys().try_for_each(|alias| top_level.claim_folders("alias", alias))?;
        for bundle in &bundles {
            let own = Vec::from_iter(aliases.keys().filter(|alias| aliases[*alias] == bundle.name));
            if !own.is_empty() {
                aliases::add(self, &own, bundle)?;
            }
        }
        self.add_custom_kinds(&mut crds, &projects, bundles.first().map_or(&Catalog::default(), |it| &it.catalog))?;
        let grouped = self.add_groups(&bundles, &crds, &mut top_level)?;
        let recorded = crds.0.iter().filter(|(_, entry)| !is_full || entry.record.project.is_some());
        let mut record = Record {
            layout: self.layout,
            bundles: bundles.iter().map(|bundle| (bundle.name.clone(), bundle.record.clone())).collect(),
            aliases,
            projects,
            crds: recorded.map(|(path, entry)| (path.clone(), entry.record.clone())).collect(),
            ..Record::default()
        };

        let is_as_before = !is_full && record.bundles == self.old.bundles;
        if !(is_as_before && self.content.keep(self.site, self.old, self.old.paths_under(layout::HISTORIES))?) {
            pages::add_histories(&bundles, &mut self.content);
        }
        let base_url = self.site.base_url;
        self.pages
            .add_indexes(&Whole { base_url, record: &record, bundles: &bundles, crds: &crds }, &mut self.content)?;
        self.content.add(layout::CATALOG, store::catalog(base_url, &bundles, &grouped));
        // Only its presence counts, so anybody's will do.
        if content::read(&self.site.folder.join(layout::NO_JEKYLL))?.is_none_or(|bytes| bytes.is_empty()) {
            self.content.add(layout::NO_JEKYLL, "");
        }
        self.retire(&mut record, &Vec::from_iter(bundles.iter().chain(&earlier)))?;
        record.files = self.content.digests_outside_bundles();
        self.summary.crds = crds.0.len();
        self.summary.bundles = bundles.into_iter().map(|bundle| bundle.name).collect();
        self.summary.aliases = record.aliases.clone().into_iter().collect();
        Ok(record)
    }
}
