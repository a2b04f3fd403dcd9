//! Addresses that a site has published and that a run no longer makes. They stay, since people's settings hold them.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;

use super::bundles::Published;
use super::record::Record;
use super::{Run, content};
use crate::base::{Error, Gvk, Result, wording};
use crate::catalog::Catalog;
use crate::emit::{Bundle, Flavor, WrittenFolder, full_stem, pointers};
use crate::releases::{self, Gates, Removal};

impl Run<'_> {
    /// What is missing from the site may be so by accident, so what belongs to it goes only on request.
    pub(super) fn allow_withdrawal(&self, missing: &str) -> Result<()> {
        if self.additions.withdraw {
            return Ok(());
        }
        let advice = "restore it, or pass --withdraw to take all that belongs to it off the site";
        Err(Error::at(self.site.folder.display(), format_args!("{missing} is gone; {advice}")))
    }

    /// Keeps the files that this run has not made, and lists them in `record`. `known` has all bundles, old and new.
    pub(super) fn retire(&mut self, record: &mut Record, known: &[&Published]) -> Result<()> {
        if self.additions.withdraw {
            return Ok(());
        }
        let left: BTreeSet<&str> = self.old.paths().filter(|path| !self.content.has(path)).collect();
        self.content.keep(self.site, self.old, left.iter().copied())?;
        record.retired = left.into_iter().filter(|path| self.content.has(path)).map(str::to_owned).collect();

        let superseded = self.transaction.superseded();
        for (name, bundle) in &self.old.bundles {
            for flavor in bundle.flavors() {
                let folder = flavor.folder(name);
                let files = superseded.iter().filter_map(|path| path.strip_prefix(&folder)?.strip_prefix('/'));
                record.retired.extend(self.retire_from_bundle(&folder, flavor, files)?);
            }
        }
        self.refuse_removed_kinds(record, known);

        let news: Vec<&String> = record.retired.difference(&self.old.retired).collect();
        if let Some(example) = news.iter().find(|path| path.ends_with(".json")).or(news.first()) {
            let files = wording::count(news.len(), "file");
            let note = format!("the site keeps {files} that it no longer lists, such as {example}");
            self.summary.notes.push(format!("{note}; --withdraw removes them"));
        }
        Ok(())
    }

    /// What such a file refers to may go or change, so it is made to stand alone. Returns the paths.
    fn retire_from_bundle<'a>(
        &mut self,
        folder: &str,
        flavor: Flavor,
        files: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<String>> {
        let on_disk = self.site.folder.join(folder);
        let mut found = Vec::new();
        for file in files {
            if let Some(bytes) = content::read(&on_disk.join(file))? {
                found.push((file, bytes));
            }
        }
        let is_needed = found.iter().any(|(_, bytes)| !stands_alone(bytes));
        let catalog = if is_needed { WrittenFolder::open(&on_disk)?.catalog()? } else { Catalog::default() };
        let old = Bundle::new(&catalog)?;
        let mut paths = Vec::new();
        for (file, mut bytes) in found {
            if !stands_alone(&bytes)
                && let Some(text) = old.file(flavor.max(Flavor::Standalone), file)
            {
                bytes = text.into_bytes();
            }
            let path = format!("{folder}/{file}");
            self.content.take_over(&path, bytes);
            paths.push(path);
        }
        Ok(paths)
    }

    /// When a name such as `master` moves on to a later release, the kinds that this has removed must not pass there.
    fn refuse_removed_kinds(&mut self, record: &Record, known: &[&Published]) {
        let mut removals: BTreeMap<&Gvk, Gates> = BTreeMap::new();
        for gvk in known.iter().flat_map(|bundle| bundle.catalog.kinds.keys()) {
            removals.extend(releases::removal_of(gvk).map(|release| (gvk, release)));
        }
        let own_names = record.bundles.keys().map(|name| (name, name));
        for (name, target) in own_names.chain(&record.aliases) {
            let Some(gates) = record.bundles[target].kubernetes().and_then(Gates::of) else { continue };
            for (gvk, &release) in removals.iter().filter(|(_, release)| **release <= gates) {
                for flavor in Flavor::ALL {
                    let path = format!("{}/{}.json", flavor.folder(name), full_stem(gvk));
                    if record.retired.contains(&path) {
                        let removal = Removal { release, api_version: &gvk.api_version(), kinds: Vec::new() };
                        self.content.take_over(&path, pointers::to_nothing(&removal));
                    }
                }
            }
        }
    }
}

pub(super) fn stands_alone(schema: &[u8]) -> bool {
    // Inside a JSON string these quotes would be escaped.
    const OPENING: &[u8] = br#""$ref":""#;
    memmem::find_iter(schema, OPENING).all(|start| schema.get(start + OPENING.len()) == Some(&b'#'))
}
