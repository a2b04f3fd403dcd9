//! A site's bundles: those of this run, and those of earlier ones.

use std::cmp::Ordering;
use std::fs;

use rayon::prelude::*;

use super::archive::Archive;
use super::content::SiteFiles;
use super::layout::{self, DEFINITIONS};
use super::record::BundleRecord;
use super::{Run, pages};
use crate::base::files::sha256_hex;
use crate::base::{At, Input, Result, Version, progress};
use crate::catalog::Catalog;
use crate::emit::{Bundle, Flavor, listed_files};
use crate::spec;

/// The plain flavour's `$ref`s lead to the site, so it is of no use elsewhere.
pub(super) const ARCHIVED: [Flavor; 3] = [Flavor::StandaloneStrict, Flavor::Standalone, Flavor::Local];

pub(super) struct Published {
    pub name: String,
    pub record: BundleRecord,
    /// Read back from `_definitions.json`, for old and new bundles alike, and without the site's CRDs.
    pub catalog: Catalog,
    pub is_of_this_run: bool,
}

impl Published {
    fn new(name: &str, record: BundleRecord, definitions: &Input) -> Result<Self> {
        let mut catalog = spec::read(definitions)?;
        catalog.definitions.retain(|definition, _| !record.custom.contains(definition));
        catalog.kinds.retain(|_, kind| !record.custom.contains(&kind.definition));
        Ok(Self { name: name.to_owned(), record, catalog, is_of_this_run: false })
    }

    /// OpenShift's, if it has one.
    pub(super) fn version(&self) -> Option<Version> {
        self.record.openshift.as_ref().or(self.record.kubernetes.as_ref())?.parse().ok()
    }

    pub(super) fn is_lean(&self) -> bool {
        !self.record.inputs.is_empty()
    }

    /// The path of a file in its strictest flavour.
    pub(super) fn path_of(&self, file: &str) -> String {
        format!("{}/{file}", self.record.strictest().folder(&self.name))
    }

    pub(super) fn newest_first(&self, other: &Self) -> Ordering {
        other.age().cmp(&self.age()).then_with(|| self.name.cmp(&other.name))
    }

    fn age(&self) -> impl Ord {
        let order = |version: &Option<String>| {
            version.as_ref()?.parse().ok().map(|version: Version| (version.series(), version.patch))
        };
        (order(&self.record.kubernetes), order(&self.record.openshift))
    }

    /// `OpenShift 4.20.0 on Kubernetes 1.33.4`.
    pub(super) fn describe(&self) -> String {
        let openshift = self.record.openshift.iter().map(|version| format!("OpenShift {version}"));
        let kubernetes = self.record.kubernetes.iter().map(|version| format!("Kubernetes {version}"));
        let parts: Vec<String> = openshift.chain(kubernetes).collect();
        if parts.is_empty() { format!("The API of {}", self.name) } else { parts.join(" on ") }
    }
}

impl Run<'_> {
    /// The bundles of earlier runs that this one does not replace. Deleting a bundle's folders is how it is withdrawn.
    pub(super) fn keep_bundles(&mut self, replacements: &[Catalog]) -> Result<Vec<Published>> {
        let is_replaced = |name: &str| replacements.iter().any(|catalog| catalog.name() == name);
        let others = self.old.bundles.iter().filter(|(name, _)| !is_replaced(name));
        let (kept, gone): (Vec<_>, Vec<_>) = others.partition(|(name, _)| !self.flavors_on_disk(name).is_empty());
        let notes = gone.iter().map(|(name, _)| format!("{name} has left the site, since its folders are gone"));
        self.summary.notes.extend(notes);

        let read = |(name, record): &(&String, &BundleRecord)| {
            let damaged = format_args!("the bundle {name} is damaged; publish it again, or delete all its folders");
            self.read_bundle(name, record).at(damaged)
        };
        let mut published = Vec::new();
        for (bundle, files) in kept.par_iter().map(read).collect::<Result<Vec<_>>>()? {
            self.content.extend(files);
            self.follow_base_url(&bundle)?;
            published.push(bundle);
        }
        Ok(published)
    }

    fn flavors_on_disk(&self, name: &str) -> Vec<Flavor> {
        let recorded = self.old.bundles.get(name).map(BundleRecord::flavors).unwrap_or_default();
        recorded.into_iter().filter(|flavor| self.site.folder.join(flavor.folder(name)).exists()).collect()
    }

    /// `custom` adds the CRDs that belong in it. A bundle keeps the flavours that it has, since people link to them.
    pub(super) fn add_bundle(
        &mut self,
        upstream: &Catalog,
        custom: impl FnOnce(&mut Catalog) -> Result<()>,
    ) -> Result<Published> {
        let (name, mut catalog) = (upstream.name(), upstream.clone());
        custom(&mut catalog)?;
        let notes = self.repairs.apply(&mut catalog)?;
        self.summary.notes.extend(catalog.notes.iter().cloned().chain(notes));
        let bundle = Bundle::new(&catalog)?.base_url(self.site.base_url);
        let bundle = if self.layout.is_full() { bundle } else { bundle.lean() };
        self.summary.omissions.extend(bundle.omissions().into_iter().chain(super::groups::omissions(&catalog)));

        let mut flavors = match (self.flavors, self.old.bundles.get(name)) {
            ([], Some(record)) => record.flavors(),
            ([], None) => self.layout.flavors().to_vec(),
            (asked, _) => [asked, &self.flavors_on_disk(name)].concat(),
        };
        flavors.sort_unstable();
        flavors.dedup();
        let mut record = BundleRecord {
            kubernetes: catalog.kubernetes.as_ref().map(Version::to_string),
            openshift: catalog.openshift.as_ref().map(Version::to_string),
            custom: catalog.custom.keys().filter(|name| catalog.is_users(name)).cloned().collect(),
            flavors: flavors.iter().filter(|_| flavors != Flavor::ALL).map(|flavor| flavor.id().to_owned()).collect(),
            inputs: String::new(),
        };
        let bytes = bundle.file(record.strictest(), DEFINITIONS).unwrap_or_default().into_bytes();
        let sources = [&bytes, format!("{:?}", self.repairs).as_bytes(), self.site.base_url.as_bytes()].map(sha256_hex);
        let published = match self.read_if_unchanged(name, &mut record, &sources.concat()) {
            Some(unchanged) => unchanged,
            None => {
                bundle.stage(&mut self.transaction, &flavors)?;
                let files = pack(&bundle, &flavors, self.layout.is_full())?;
                if !self.layout.is_full() {
                    record.inputs = inputs(&sources.concat(), &files);
                }
                self.content.extend(files);
                let published =
                    Published::new(name, record, &Input { name: format!("{name}'s {DEFINITIONS}"), bytes })?;
                self.content.add(layout::diff_page(name), pages::diff(upstream, self.repairs)?);
                self.pages.add_built_in_kinds(&catalog, &published, &mut self.content)?;
                published
            }
        };
        Ok(Published { is_of_this_run: true, ..published })
    }

    /// Most runs on a catalog change a few CRDs, and rendering a bundle would be most of their work.
    fn read_if_unchanged(&mut self, name: &str, record: &mut BundleRecord, sources: &str) -> Option<Published> {
        let before = self.old.bundles.get(name).filter(|before| !before.inputs.is_empty())?;
        let mut files = self.read_schemas(name, record).ok()?;
        record.inputs = inputs(sources, &files);
        let pages = layout::pages(name);
        let is_intact = record == before && files.keep(self.site, self.old, self.old.paths_under(&pages)).ok()?;
        let published = self.read_back(name, record).ok().filter(|_| is_intact)?;
        self.content.extend(files);
        Some(published)
    }

    /// A bundle of an earlier run, and the digests of its files, pages and archives.
    fn read_bundle(&self, name: &str, record: &BundleRecord) -> Result<(Published, SiteFiles)> {
        let mut content = self.read_schemas(name, record)?;
        let (pages, archives) = (layout::pages(name), ARCHIVED.map(|flavor| layout::archive(name, flavor)));
        // One that somebody has edited is theirs from now on.
        content.keep(self.site, self.old, self.old.paths_under(&pages).chain(archives.iter().map(String::as_str)))?;
        Ok((self.read_back(name, record)?, content))
    }

    fn read_schemas(&self, name: &str, record: &BundleRecord) -> Result<SiteFiles> {
        let mut content = SiteFiles::default();
        for folder in record.flavors().into_iter().map(|flavor| flavor.folder(name)) {
            for file in listed_files(&self.site.folder.join(&folder))? {
                let on_disk = self.site.folder.join(&folder).join(&file);
                content.list_in_bundle(format!("{folder}/{file}"), &fs::read(&on_disk).at(on_disk.display())?);
            }
        }
        Ok(content)
    }

    fn read_back(&self, name: &str, record: &BundleRecord) -> Result<Published> {
        let definitions = self.site.folder.join(record.strictest().folder(name)).join(DEFINITIONS);
        Published::new(name, record.clone(), &Input::read(&definitions)?)
    }

    /// Rewrites the plain flavour of a kept bundle if its absolute `$ref`s lead to another address.
    fn follow_base_url(&mut self, Published { name, record, .. }: &Published) -> Result<()> {
        // Inside a JSON string these quotes would be escaped.
        const OPENING: &str = "\"$ref\":\"";
        if !record.flavors().contains(&Flavor::Plain) {
            return Ok(());
        }
        let folder = self.site.folder.join(name);
        let text_of = |file: &str| fs::read_to_string(folder.join(file)).at(folder.join(file).display());
        let (all, end) = (text_of(layout::ALL)?, format!("{DEFINITIONS}#"));
        let Some((before, _)) = all.split_once(OPENING).and_then(|(_, rest)| rest.split_once(&end)) else {
            return Ok(());
        };
        let now = serde_json::Value::from(format!("{}/{name}/", self.site.base_url)).to_string();
        let [before, now] = [before, now.trim_matches('"')].map(|address| [OPENING, address, &end].concat());
        if before != now {
            let stage = self.transaction.replace(name)?;
            for file in listed_files(&folder)? {
                let text = text_of(&file)?.replace(&before, &now);
                stage.write(&file, text.as_bytes())?;
                self.content.list_in_bundle(format!("{name}/{file}"), text.as_bytes());
            }
            self.summary.notes.push(format!("the $refs of {name} now point to {}", self.site.base_url));
        }
        Ok(())
    }
}

/// It covers the bundle's files too, so that a damaged one is written again.
fn inputs(sources: &str, files: &SiteFiles) -> String {
    pages::stamp(&[sources, &files.digest()].concat())
}

/// The digests of a bundle's files, and its archives.
fn pack(bundle: &Bundle<'_>, flavors: &[Flavor], with_archives: bool) -> Result<SiteFiles> {
    let (name, files) = (bundle.name(), bundle.file_names());
    let advance = progress::start(format!("Packing {name}"), progress::Total::Items(flavors.len() * files.len()));
    let pack = |&flavor: &Flavor| {
        let (mut content, is_archived) = (SiteFiles::default(), with_archives && ARCHIVED.contains(&flavor));
        let mut archive = is_archived.then(Archive::new);
        for file in &files {
            let (path, text) =
                (format!("{}/{file}", flavor.folder(name)), bundle.file(flavor, file).unwrap_or_default());
            archive.iter_mut().try_for_each(|archive| archive.add(&path, text.as_bytes()))?;
            content.list_in_bundle(path, text.as_bytes());
            advance(1);
        }
        if let Some(archive) = archive {
            content.add(layout::archive(name, flavor), archive.finish()?);
        }
        Ok(content)
    };
    let mut content = SiteFiles::default();
    flavors.par_iter().map(pack).collect::<Result<Vec<_>>>()?.into_iter().for_each(|part| content.extend(part));
    Ok(content)
}
