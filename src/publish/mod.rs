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
mod pages;
mod record;
mod settings;
mod sources;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::base::{Error, Result};
use crate::catalog::Catalog;
use crate::emit::{Flavor, Transaction};
use crate::repair::Repairs;
use bundles::Published;
use content::{SiteFiles, Size};
pub(crate) use crds::Crds;
use pages::{Pages, Whole};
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
    pub repairs: Repairs,
    pub flavors: Vec<Flavor>,
    /// Each as `NAME` or `NAME=BUNDLE`.
    pub aliases: Vec<String>,
    pub crds: Crds,
    pub projects: Vec<Project>,
    pub layout: Option<Layout>,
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
}

/// What the steps of one run share.
struct Run<'a> {
    site: &'a Site<'a>,
    old: &'a Record,
    layout: Layout,
    repairs: &'a Repairs,
    flavors: &'a [Flavor],
    pages: Pages,
    transaction: Transaction,
    content: SiteFiles,
    summary: Summary,
}

impl Site<'_> {
    pub(crate) fn publish(&self, additions: Additions) -> Result<Summary> {
        let Additions { upstream, repairs, flavors, aliases, crds, projects, layout: asked } = additions;
        let transaction = Transaction::begin(self.folder, self.overwrite)?;
        let (old, mut summary) = (Record::read(self.folder)?, Summary::default());
        let default = if projects.is_empty() { Layout::Full } else { Layout::Lean };
        let layout = if old.files.is_empty() { asked.unwrap_or(default) } else { old.layout };
        if asked.is_some_and(|asked| asked != layout) {
            summary.notes.push("the site keeps the layout that it has, since its paths are in use".to_owned());
        }
        let (pages, content) = (Pages::new()?, SiteFiles::default());
        let (repairs, flavors) = (&repairs, &flavors[..]);
        let mut run = Run { site: self, old: &old, layout, repairs, flavors, pages, transaction, content, summary };
        let record = run.render(&upstream, &aliases, crds, projects)?;

        let Run { transaction, content, mut summary, .. } = run;
        // Each version gives the same notes on the sources that they share.
        let mut seen = FxHashSet::default();
        summary.notes.retain(|note| seen.insert(note.clone()));
        summary.size = content.write(self, transaction, old, record)?;
        Ok(summary)
    }
}

impl Run<'_> {
    /// Fills `content`, and returns the site's next record, less its files.
    fn render(&mut self, upstream: &[Catalog], aliases: &[String], crds: Crds, listed: Vec<Project>) -> Result<Record> {
        let (mut crds, projects) = self.gather_crds(crds, listed)?;
        let mut bundles = self.keep_bundles(upstream)?;
        let names = bundles.iter().map(|bundle| &*bundle.name).chain(upstream.iter().map(Catalog::name));
        let mut top_level = layout::TopLevel::new(names)?;
        crds.records().try_for_each(|crd| top_level.claim_for_projects().and(top_level.claim_for_group(&crd.group)))?;

        let is_full = self.layout.is_full();
        if is_full && crds.differ_from(self.old) {
            let note = |name| format!("{name} lacks this change of CRDs until it is published again; all.json has it");
            self.summary.notes.extend(bundles.iter().map(|bundle| note(&bundle.name)));
        }
        for catalog in upstream {
            bundles.push(self.add_bundle(catalog, |catalog| if is_full { crds.add_to(catalog) } else { Ok(()) })?);
        }
        bundles.sort_by(Published::newest_first);

        let aliases = aliases::settle(self.site, aliases, self.old, &bundles, &mut self.summary.notes)?;
        for (alias, target) in &aliases {
            top_level.claim_folders("alias", alias)?;
            bundles.iter().filter(|it| it.name == *target).for_each(|it| aliases::add(alias, it, &mut self.content));
        }
        self.add_custom_kinds(&mut crds, &projects, bundles.first().map_or(&Catalog::default(), |it| &it.catalog))?;
        let grouped = self.add_groups(&bundles, &crds, &mut top_level)?;
        let recorded = crds.0.iter().filter(|(_, entry)| !is_full || entry.record.project.is_some());
        let record = Record {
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
        self.summary.crds = crds.0.len();
        self.summary.bundles = bundles.into_iter().map(|bundle| bundle.name).collect();
        self.summary.aliases = record.aliases.clone().into_iter().collect();
        Ok(record)
    }
}
