//! A site's bundles: those of this run, and those of earlier ones.

use std::cmp::Ordering;
use std::fs;

use rayon::prelude::*;
use serde::Deserialize;

use super::archive::Archive;
use super::content::{self, Content};
use super::record::{BundleRecord, Record};
use super::{Site, layout};
use crate::base::files::sha256_hex;
use crate::base::{At, Input, Result, Version, progress};
use crate::catalog::Catalog;
use crate::emit::{Bundle, Flavor, Transaction, is_safe_name};
use crate::spec;

const DEFINITIONS: &str = "_definitions.json";
/// The plain flavour's `$ref`s lead to the site, so it is of no use elsewhere.
pub(super) const ARCHIVED: [Flavor; 3] = [Flavor::StandaloneStrict, Flavor::Standalone, Flavor::Local];

pub(super) struct Published {
    pub name: String,
    pub record: BundleRecord,
    /// Read back from the strict `_definitions.json`, for old and new bundles alike, and without the site's CRDs.
    pub catalog: Catalog,
}

impl Published {
    fn new(name: &str, record: BundleRecord, definitions: &Input) -> Result<Self> {
        let mut catalog = spec::read(definitions)?;
        catalog.definitions.retain(|definition, _| !record.custom.contains(definition));
        catalog.kinds.retain(|_, kind| !record.custom.contains(&kind.definition));
        Ok(Self { name: name.to_owned(), record, catalog })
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

/// Adds the digests and the archives of a bundle of this run.
pub(super) fn add(catalog: &Catalog, bundle: &Bundle<'_>, content: &mut Content) -> Result<Published> {
    let (name, files) = (bundle.name(), bundle.file_names());
    let advance = progress::start(format!("Archiving {name}"), progress::Total::Items(Flavor::ALL.len() * files.len()));
    let pack = |&flavor: &Flavor| {
        let (mut content, mut archive) = (Content::default(), ARCHIVED.contains(&flavor).then(Archive::new));
        for file in &files {
            let (path, text) =
                (format!("{}/{file}", flavor.folder(name)), bundle.file(flavor, file).unwrap_or_default());
            archive.iter_mut().try_for_each(|archive| archive.add(&path, text.as_bytes()))?;
            content.list_in_bundle(path, sha256_hex(text.as_bytes()));
            advance(1);
        }
        if let Some(archive) = archive {
            content.add(layout::archive(name, flavor), archive.finish()?);
        }
        Ok(content)
    };
    Flavor::ALL.par_iter().map(pack).collect::<Result<Vec<_>>>()?.into_iter().for_each(|part| content.extend(part));

    let record = BundleRecord {
        kubernetes: catalog.kubernetes.as_ref().map(Version::to_string),
        openshift: catalog.openshift.as_ref().map(Version::to_string),
        custom: catalog.custom.keys().cloned().collect(),
    };
    let bytes = bundle.file(Flavor::StandaloneStrict, DEFINITIONS).unwrap_or_default().into_bytes();
    Published::new(name, record, &Input { name: format!("{name}'s {DEFINITIONS}"), bytes })
}

/// A bundle of an earlier run, and the digests of its files, pages and archives.
pub(super) fn read_kept(
    site: &Site<'_>,
    name: &str,
    record: &BundleRecord,
    old: &Record,
) -> Result<(Published, Content)> {
    let read = || {
        let mut content = Content::default();
        for &flavor in Flavor::ALL {
            for file in file_names(site, name, flavor)? {
                let path = format!("{}/{file}", flavor.folder(name));
                let on_disk = site.folder.join(&path);
                content.list_in_bundle(path, sha256_hex(&fs::read(&on_disk).at(on_disk.display())?));
            }
        }
        let (pages, archives) = (layout::pages(name), ARCHIVED.map(|flavor| layout::archive(name, flavor)));
        for path in old.paths_under(&pages).chain(archives.iter().map(String::as_str)) {
            // One that somebody has edited is theirs from now on.
            if let Some(digest) = content::digest_of(&site.folder.join(path))?.filter(|digest| old.wrote(path, digest))
            {
                content.keep(path, digest);
            }
        }
        let definitions = Input::read(&site.folder.join(Flavor::StandaloneStrict.folder(name)).join(DEFINITIONS))?;
        Ok((Published::new(name, record.clone(), &definitions)?, content))
    };
    let result: Result<_> = read();
    result.at(format_args!("the bundle {name} is damaged; publish it again, or delete its four folders"))
}

/// Rewrites the plain flavour of a kept bundle if its absolute `$ref`s lead to another address. Says whether it did.
pub(super) fn follow_base_url(
    site: &Site<'_>,
    name: &str,
    transaction: &mut Transaction,
    content: &mut Content,
) -> Result<bool> {
    let text_of = |flavor: Flavor, file: &str| {
        let path = site.folder.join(flavor.folder(name)).join(file);
        fs::read_to_string(&path).at(path.display())
    };
    // The local flavour is the plain one with relative `$ref`s. Inside a JSON string these quotes would be escaped.
    let opening =
        |address: String| format!("\"$ref\":{}", serde_json::Value::from(address).to_string().trim_end_matches('"'));
    let relative = opening(format!("{DEFINITIONS}#"));
    let absolute = opening(format!("{}/{name}/{DEFINITIONS}#", site.base_url));
    let mut files = Vec::new();
    let mut has_moved = false;
    for file in file_names(site, name, Flavor::Plain)? {
        let text = text_of(Flavor::Local, &file)?.replace(&relative, &absolute);
        has_moved = has_moved || (text.contains(&absolute) && !text_of(Flavor::Plain, &file)?.contains(&absolute));
        files.push((file, text));
    }
    if has_moved {
        let stage = transaction.replace(name)?;
        for (file, text) in files {
            stage.write(&file, text.as_bytes())?;
            content.list_in_bundle(format!("{name}/{file}"), sha256_hex(text.as_bytes()));
        }
    }
    Ok(has_moved)
}

/// As the folder's `all.json` lists them.
fn file_names(site: &Site<'_>, name: &str, flavor: Flavor) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct All {
        #[serde(rename = "x-kubemend")]
        inventory: Inventory,
    }
    #[derive(Deserialize)]
    struct Inventory {
        files: Vec<String>,
    }
    let input = Input::read(&site.folder.join(flavor.folder(name)).join(layout::ALL))?;
    let all: All = serde_json::from_slice(&input.bytes).at(&input.name)?;
    Ok(all.inventory.files.into_iter().filter(|file| is_safe_name(file)).collect())
}
