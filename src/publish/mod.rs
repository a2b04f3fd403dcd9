//! A static site of schemas.
//!
//! A run adds bundles and CRDs to what the site holds. All that spans the site is then made again from what is in it,
//! so it does not depend on the order of the runs. Nothing is replaced until everything has been rendered and checked.

mod archive;
mod bundles;
mod content;
mod crds;
mod groups;
mod layout;
mod pages;
mod record;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::base::Result;
use crate::catalog::Catalog;
use crate::emit::{Bundle, Flavor, Transaction};
use crate::repair::Repairs;
use bundles::Published;
use content::Content;
pub(crate) use crds::Crds;
use pages::Pages;
use record::{BundleRecord, Record};

/// Where a site is written, and where it will be served.
pub(crate) struct Site<'a> {
    pub folder: &'a Path,
    /// Without a slash at the end.
    pub base_url: &'a str,
    /// Replace files that we did not write.
    pub overwrite: bool,
}

#[derive(Default)]
pub(crate) struct Summary {
    /// Newest first.
    pub bundles: Vec<String>,
    pub crds: usize,
    pub notes: Vec<String>,
    /// Why some definitions have no file.
    pub omissions: Vec<String>,
}

impl Site<'_> {
    /// Adds or replaces a bundle for each of the unrepaired catalogs, and the CRDs.
    pub(crate) fn publish(&self, upstream: Vec<Catalog>, repairs: &Repairs, mut crds: Crds) -> Result<Summary> {
        let mut transaction = Transaction::begin(self.folder, self.overwrite)?;
        let old = Record::read(self.folder)?;
        let (mut content, mut summary) = (Content::default(), Summary::default());
        let pages = Pages::new()?;
        crds.add_stored(self.folder, &old)?;
        crds.store(&mut content);

        let kept = self.kept_bundles(&old, &upstream, &mut summary.notes);
        let names = kept.iter().map(|(name, _)| *name).chain(upstream.iter().map(Catalog::name));
        let mut top_level = layout::TopLevel::new(names)?;
        crds.groups().try_for_each(|group| top_level.claim_for_group(group))?;

        if crds.differ_from(&old) {
            let note = |name| format!("{name} lacks this change of CRDs until it is published again; all.json has it");
            summary.notes.extend(kept.iter().map(|(name, _)| note(name)));
        }

        let keep = |(name, record): &(&str, &BundleRecord)| bundles::read_kept(self, name, record, &old);
        let mut published = Vec::new();
        for (bundle, files) in kept.par_iter().map(keep).collect::<Result<Vec<_>>>()? {
            content.extend(files);
            if bundles::follow_base_url(self, &bundle.name, &mut transaction, &mut content)? {
                summary.notes.push(format!("the $refs of {} now point to {}", bundle.name, self.base_url));
            }
            published.push(bundle);
        }
        for mut catalog in upstream {
            content.add(layout::diff_page(catalog.name()), pages::diff(&catalog, repairs)?);
            crds.add_to(&mut catalog)?;
            let notes = repairs.apply(&mut catalog)?;
            summary.notes.extend(catalog.notes.iter().cloned().chain(notes));
            let bundle = Bundle::new(&catalog)?.base_url(self.base_url);
            bundle.stage(&mut transaction, Flavor::ALL)?;
            summary.omissions.extend(bundle.omissions().into_iter().chain(groups::omissions(&catalog)));
            published.push(bundles::add(&catalog, &bundle, &mut content)?);
            pages.add_built_in_kinds(&catalog, &bundle, &mut content)?;
        }
        published.sort_by(Published::newest_first);

        let whole = groups::add(&published, &crds, &mut top_level, &mut content)?;
        pages.add_custom_kinds(&whole.catalog, &mut content)?;
        pages.add_index(self.base_url, &published, &whole, &mut content)?;
        content.add(layout::CATALOG, store::catalog(self.base_url, &published, &whole));
        // Only its presence counts, so anybody's will do.
        if content::read(&self.folder.join(layout::NO_JEKYLL))?.is_none_or(|bytes| bytes.is_empty()) {
            content.add(layout::NO_JEKYLL, "");
        }

        summary.crds = crds.count();
        summary.bundles = published.iter().map(|bundle| bundle.name.clone()).collect();
        // Each version gives the same notes on the sources that they share.
        let mut seen = FxHashSet::default();
        summary.notes.retain(|note| seen.insert(note.clone()));
        let bundles = published.into_iter().map(|bundle| (bundle.name, bundle.record)).collect();
        content.write(self, transaction, old, bundles)?;
        Ok(summary)
    }

    /// The bundles of earlier runs that this one does not replace. Deleting a bundle's folders is how it is withdrawn.
    fn kept_bundles<'a>(
        &self,
        old: &'a Record,
        replacements: &[Catalog],
        notes: &mut Vec<String>,
    ) -> Vec<(&'a str, &'a BundleRecord)> {
        let is_replaced = |name: &str| replacements.iter().any(|catalog| catalog.name() == name);
        let is_there = |name: &str| Flavor::ALL.iter().any(|flavor| self.folder.join(flavor.folder(name)).exists());
        let others = old.bundles.iter().map(|(name, record)| (name.as_str(), record));
        let (kept, gone): (Vec<_>, Vec<_>) =
            others.filter(|(name, _)| !is_replaced(name)).partition(|(name, _)| is_there(name));
        notes.extend(gone.iter().map(|(name, _)| format!("{name} has left the site, since its folders are gone")));
        kept
    }
}
