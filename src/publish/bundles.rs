//! A site's bundles: those of this run, and those of earlier ones.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use memchr::memmem;
use rayon::prelude::*;

use super::archive::Archive;
use super::content::SiteFiles;
use super::crds::Crds;
use super::layout::{self, DEFINITIONS};
use super::record::BundleRecord;
use super::{Run, pages};
use crate::base::files::sha256_hex;
use crate::base::{At, Input, Result, Version, progress};
use crate::catalog::Catalog;
use crate::emit::{Bundle, Flavor, WrittenFolder, check_same_origin};
use crate::releases::NEWEST;
use crate::repair::Repairs;
use crate::schema::Schema;
use crate::source::Sources;
use crate::spec;

/// The plain flavour's `$ref`s lead to the site, so it is of no use elsewhere.
pub(super) const ARCHIVED: [Flavor; 3] = [Flavor::StandaloneStrict, Flavor::Standalone, Flavor::Local];

pub(super) struct Published {
    pub name: String,
    pub record: BundleRecord,
    /// Read back from `_definitions.json`, for old and new bundles alike, and without the site's CRDs.
    pub catalog: Catalog,
    pub is_of_this_run: bool,
    /// What this run has made its standalone folders from, if an alias may need their files before they are in place.
    pub staged: Vec<(Flavor, Catalog)>,
}

impl Published {
    fn new(name: &str, record: BundleRecord, definitions: &Input) -> Result<Self> {
        let mut catalog = spec::read(definitions)?;
        record.leave_out_crds(&mut catalog);
        Ok(Self { name: name.to_owned(), record, catalog, is_of_this_run: false, staged: Vec::new() })
    }

    /// A written schema has lost the words for most rules. If the bundle is of a built-in spec, that still has them.
    pub(super) fn with_reasons(&self) -> Option<Catalog> {
        let release = Some(self.catalog.gates()).filter(|it| self.catalog.has_rules() && it.minor <= NEWEST)?;
        let mut catalog = Sources::default().kubernetes(release.to_string()).load().ok()?;
        let has_all = catalog.definitions.keys().all(|name| self.catalog.definitions.contains_key(name));
        let repairs = Repairs { choice: self.record.repairs.clone().unwrap_or_default() };
        has_all.then(|| repairs.apply(&mut catalog))?.ok()?;
        let is_same = |(name, schema): (&String, &Schema)| {
            self.catalog.definitions.get(name).is_none_or(|own| own.properties.keys().eq(schema.properties.keys()))
        };
        catalog.definitions.iter().all(is_same).then_some(catalog)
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
    /// The bundles of earlier runs that are not `replaced`, brought up to date with `crds` and the base URL.
    pub(super) fn keep_bundles(&mut self, replaced: &[&str], crds: &Crds) -> Result<Vec<Published>> {
        let mut kept = Vec::new();
        for (name, record) in self.old.bundles.iter().filter(|(name, _)| !replaced.contains(&name.as_str())) {
            if self.flavors_on_disk(name).is_empty() {
                self.allow_withdrawal(&format!("the bundle {name}"))?;
                self.summary.notes.push(format!("{name} has left the site, since its folders are gone"));
            } else {
                kept.push((name, record));
            }
        }

        let read = |(name, record): &(&String, &BundleRecord)| {
            let advice = "publish it again, or delete all its folders and pass --withdraw";
            self.read_bundle(name, record).at(format_args!("the bundle {name} is damaged; {advice}"))
        };
        let mut published = Vec::new();
        for (mut bundle, files) in kept.par_iter().map(read).collect::<Result<Vec<_>>>()? {
            self.content.extend(files);
            self.bring_up_to_date(&mut bundle, crds)?;
            published.push(bundle);
        }
        Ok(published)
    }

    pub(super) fn flavors_on_disk(&self, name: &str) -> Vec<Flavor> {
        let recorded = self.old.bundles.get(name).map(BundleRecord::flavors).unwrap_or_default();
        recorded.into_iter().filter(|flavor| self.site.folder.join(flavor.folder(name)).exists()).collect()
    }

    /// The bundle of this name that the site has now, if it can be read.
    pub(super) fn earlier_bundle(&self, name: &str) -> Option<Published> {
        self.read_back(name, self.old.bundles.get(name)?).ok()
    }

    /// A bundle keeps the flavours that it has, since people link to them.
    pub(super) fn add_bundle(
        &mut self,
        mut upstream: Catalog,
        before: Option<&Published>,
        crds: &Crds,
    ) -> Result<Published> {
        if let Some(before) = before
            && upstream.name.is_none()
            && !(self.site.overwrite || self.additions.withdraw)
        {
            check_same_origin(&before.catalog, &upstream).at(format_args!("the bundle {}", before.name))?;
        }
        let repairs = self.remember(&mut upstream, before)?;
        let name = upstream.name();
        let mut catalog = upstream.clone();
        let notes = repairs.apply(&mut catalog)?;
        if self.layout.is_full() {
            crds.add_to(&mut catalog)?;
        }
        self.summary.notes.extend(catalog.notes.iter().cloned().chain(notes));
        let bundle = self.bundle_of(&catalog)?;
        self.summary.omissions.extend(bundle.omissions().into_iter().chain(super::groups::omissions(&catalog)));

        let mut flavors = match (&self.additions.flavors[..], self.old.bundles.get(name)) {
            ([], Some(record)) => record.flavors(),
            ([], None) => self.layout.flavors().to_vec(),
            (asked, Some(_)) if self.additions.withdraw => [asked, &self.flavors_on_disk(name)].concat(),
            (asked, Some(record)) => [asked, &record.flavors()].concat(),
            (asked, None) => asked.to_vec(),
        };
        flavors.sort_unstable();
        flavors.dedup();
        let mut record = BundleRecord {
            kubernetes: catalog.kubernetes.as_ref().map(Version::to_string),
            openshift: catalog.openshift.as_ref().map(Version::to_string),
            custom: users_definitions(&catalog),
            crds: self.digest_for_bundles(crds),
            flavors: flavors.iter().filter(|_| flavors != Flavor::ALL).map(|flavor| flavor.id().to_owned()).collect(),
            repairs: Some(repairs.choice.clone()),
            inputs: String::new(),
        };
        let bytes = bundle.file(record.strictest(), DEFINITIONS).unwrap_or_default().into_bytes();
        let sources = [&bytes, self.site.base_url.as_bytes()].map(sha256_hex).concat();
        let published = match self.read_if_unchanged(name, &mut record, &sources) {
            Some(unchanged) => unchanged,
            None => {
                let files = self.stage(&bundle, &flavors)?;
                if !self.layout.is_full() {
                    record.inputs = inputs(&sources, &files);
                }
                self.content.extend(files);
                let mut published =
                    Published::new(name, record, &Input { name: format!("{name}'s {DEFINITIONS}"), bytes })?;
                for &flavor in flavors.iter().filter(|flavor| self.may_copy(**flavor)) {
                    published.staged.push((flavor, catalog.clone()));
                }
                // A sample must pass `validate`, whichever repairs the bundle has.
                let mut judged = Cow::Borrowed(&catalog);
                if !repairs.is_default() {
                    judged = Cow::Owned(upstream.clone());
                    Repairs::default().apply(judged.to_mut())?;
                }
                self.pages.add_built_in_kinds(&catalog, &judged, &published, &mut self.content)?;
                self.content.add(layout::diff_page(name), pages::diff(&upstream, &repairs, &self.content)?);
                published
            }
        };
        Ok(Published { is_of_this_run: true, ..published })
    }

    fn may_copy(&self, flavor: Flavor) -> bool {
        flavor.is_standalone() && !(self.additions.aliases.is_empty() && self.old.aliases.is_empty())
    }

    pub(super) fn bundle_of<'a>(&self, catalog: &'a Catalog) -> Result<Bundle<'a>> {
        let bundle = Bundle::new(catalog)?.base_url(self.site.base_url);
        Ok(if self.layout.is_full() { bundle } else { bundle.lean() })
    }

    /// Only the bundles of a full site hold its CRDs.
    fn digest_for_bundles(&self, crds: &Crds) -> String {
        if self.layout.is_full() { crds.digest() } else { String::new() }
    }

    /// Returns the digests of the bundle's files, and its archives.
    fn stage(&mut self, bundle: &Bundle<'_>, flavors: &[Flavor]) -> Result<SiteFiles> {
        bundle.stage(&mut self.transaction, flavors)?;
        pack(bundle, flavors, self.layout.is_full())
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
        let pages = layout::pages(name);
        let archives = ARCHIVED.map(|flavor| layout::archive(name, flavor));
        // One that somebody has edited is theirs from now on.
        content.keep(self.site, self.old, self.old.paths_under(&pages).chain(archives.iter().map(String::as_str)))?;
        Ok((self.read_back(name, record)?, content))
    }

    fn read_schemas(&self, name: &str, record: &BundleRecord) -> Result<SiteFiles> {
        let mut content = SiteFiles::default();
        for flavor in record.flavors() {
            let folder = self.open(name, flavor)?;
            for file in folder.files() {
                let bytes = folder.read(file)?;
                folder.check(file, &bytes)?;
                content.list_in_bundle(format!("{}/{file}", flavor.folder(name)), &bytes);
            }
        }
        Ok(content)
    }

    fn open(&self, name: &str, flavor: Flavor) -> Result<WrittenFolder> {
        WrittenFolder::open(&self.site.folder.join(flavor.folder(name)))
    }

    fn read_back(&self, name: &str, record: &BundleRecord) -> Result<Published> {
        let definitions = self.site.folder.join(record.strictest().folder(name)).join(DEFINITIONS);
        Published::new(name, record.clone(), &Input::read(&definitions)?)
    }

    /// A kept bundle is made again from its own definitions, since its spec may be out of reach.
    fn bring_up_to_date(&mut self, Published { name, record, staged, .. }: &mut Published, crds: &Crds) -> Result<()> {
        let digest = self.digest_for_bundles(crds);
        let has_other_crds = record.crds != digest || (digest.is_empty() && !record.custom.is_empty());
        let has_moved = record.flavors().contains(&Flavor::Plain) && self.refers_elsewhere(name)?;
        let mut custom = record.custom.clone();
        for flavor in record.flavors() {
            if !(has_other_crds || (has_moved && flavor == Flavor::Plain)) {
                continue;
            }
            let mut catalog = self.open(name, flavor)?.catalog()?;
            record.leave_out_crds(&mut catalog);
            catalog.name = Some(name.clone());
            catalog.kubernetes = record.kubernetes();
            if self.layout.is_full() {
                crds.add_to(&mut catalog)?;
            }
            custom = users_definitions(&catalog);
            let files = self.stage(&self.bundle_of(&catalog)?, &[flavor])?;
            self.content.forget_folder(&flavor.folder(name));
            self.content.extend(files);
            if self.may_copy(flavor) {
                staged.push((flavor, catalog));
            }
        }
        record.custom = custom;
        record.crds = digest;
        if has_moved {
            self.summary.notes.push(format!("the $refs of {name} now point to {}", self.site.base_url));
        }
        Ok(())
    }

    /// Whether the absolute `$ref`s of the plain flavour lead to another address than the site's.
    fn refers_elsewhere(&self, name: &str) -> Result<bool> {
        let all = self.open(name, Flavor::Plain)?.read(layout::ALL)?;
        let address = serde_json::Value::from(format!("{}/{name}/{DEFINITIONS}#", self.site.base_url)).to_string();
        let has = |text: &str| memmem::find(&all, text.as_bytes()).is_some();
        Ok(has(&format!("{DEFINITIONS}#")) && !has(address.trim_end_matches('"')))
    }
}

fn users_definitions(catalog: &Catalog) -> BTreeSet<String> {
    catalog.custom.keys().filter(|name| catalog.is_users(name)).cloned().collect()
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
