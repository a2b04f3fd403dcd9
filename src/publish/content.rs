//! The files of a site, and how those outside the bundles replace the old ones.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::record::{BundleRecord, Record};
use super::{Site, layout};
use crate::base::files::{self, sha256_hex};
use crate::base::{At, Error, Result, progress};
use crate::emit::{Journal, Transaction};

/// By path in the site.
#[derive(Default)]
pub(super) struct Content(BTreeMap<String, File>);

struct File {
    digest: String,
    origin: Origin,
}

enum Origin {
    Rendered(Vec<u8>),
    /// Left by an earlier run.
    Kept,
    /// In a bundle's folder, which the transaction replaces.
    Bundle,
}

struct Change<'a> {
    path: &'a str,
    bytes: &'a [u8],
    /// The digest of the file that is there now.
    over: Option<String>,
}

/// The sums or the record, as the steps so far leave it.
struct Listing {
    path: &'static str,
    bytes: Option<Vec<u8>>,
}

impl Listing {
    fn of(site: &Site<'_>, path: &'static str) -> Result<Self> {
        Ok(Self { path, bytes: read(&site.folder.join(path))? })
    }

    fn put(&mut self, bytes: Vec<u8>, journal: &mut Journal) -> Result<()> {
        if self.bytes.as_ref() != Some(&bytes) {
            journal.put(self.path, &bytes, self.bytes.as_deref().map(sha256_hex))?;
            self.bytes = Some(bytes);
        }
        Ok(())
    }
}

impl Content {
    pub(super) fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        self.0.insert(path.into(), File { digest: sha256_hex(&bytes), origin: Origin::Rendered(bytes) });
    }

    pub(super) fn keep(&mut self, path: &str, digest: String) {
        self.0.insert(path.to_owned(), File { digest, origin: Origin::Kept });
    }

    pub(super) fn list_in_bundle(&mut self, path: String, digest: String) {
        self.0.insert(path, File { digest, origin: Origin::Bundle });
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Writes what has changed and removes what we no longer publish, in an order in which whatever lists a file comes
    /// after it and goes before it. Meanwhile the sums and the record list only what does not change.
    pub(super) fn write(
        self,
        site: &Site<'_>,
        transaction: Transaction,
        old: Record,
        bundles: BTreeMap<String, BundleRecord>,
    ) -> Result<()> {
        let mut changes = self.changes(site, &old)?;
        changes.sort_by_key(|change| layout::rank(change.path));
        let mut removals = digests_of(site, old.paths().filter(|path| !self.has(path)))?;
        removals.retain(|(path, digest)| old.wrote(path, digest));
        let files = self.0.iter().filter(|(_, file)| !matches!(file.origin, Origin::Bundle));
        let files = files.map(|(path, file)| (path.clone(), file.digest.clone())).collect();
        let record = Record { bundles, files, pending: BTreeSet::new() };
        let sums = self.sums(&record.to_bytes());
        check_sums_are_ours(site)?;
        let paths = old.paths().chain([layout::RECORD]);
        let one_in_each_folder = BTreeMap::from_iter(paths.map(|path| (Path::new(path).parent(), path)));
        one_in_each_folder.values().for_each(|path| files::remove_leftovers_beside(&site.folder.join(path)));

        let mut journal = Journal::new(site.folder)?;
        let (mut sums_file, mut record_file) = (Listing::of(site, layout::SUMS)?, Listing::of(site, layout::RECORD)?);
        if let Some(old_sums) = &sums_file.bytes {
            let lines: BTreeSet<&[u8]> = sums.as_bytes().split_inclusive(|byte| *byte == b'\n').collect();
            let lasting = old_sums.split_inclusive(|byte| *byte == b'\n').filter(|line| lines.contains(line));
            sums_file.put(Vec::from_iter(lasting).concat(), &mut journal)?;
        }
        if !changes.is_empty() || !removals.is_empty() {
            record_file.put(old.on_the_way_to(&record).to_bytes(), &mut journal)?;
        }
        let superseded = transaction.add_swaps_to(&mut journal)?;
        let advance = progress::start("Writing the site", progress::Total::Items(changes.len()));
        for Change { path, bytes, over } in changes {
            journal.put(path, bytes, over).map(|()| advance(1))?;
        }
        removals.extend(digests_of(site, superseded.iter().map(String::as_str))?);
        removals.sort_by_key(|(path, _)| Reverse(layout::rank(path)));
        removals.into_iter().for_each(|(path, digest)| journal.remove(&path, digest));
        record_file.put(record.to_bytes(), &mut journal)?;
        sums_file.put(sums.into_bytes(), &mut journal)?;
        transaction.commit_with(journal)
    }

    /// Fails if somebody else's file is in the way of one of them.
    fn changes(&self, site: &Site<'_>, old: &Record) -> Result<Vec<Change<'_>>> {
        let changes = self.0.par_iter().map(|(path, file)| {
            let Origin::Rendered(bytes) = &file.origin else { return Ok(None) };
            let target = site.folder.join(path);
            match digest_of(&target)? {
                Some(found) if found == file.digest => Ok(None),
                Some(found) if !site.overwrite && !old.wrote(path, &found) => Err(not_ours(&target)),
                over => Ok(Some(Change { path, bytes, over })),
            }
        });
        // Collected in order first, so that it is always the same error.
        changes.collect::<Vec<_>>().into_iter().filter_map(Result::transpose).collect()
    }

    /// As `sha256sum` prints them.
    fn sums(&self, record: &[u8]) -> String {
        let record = sha256_hex(record);
        let mut digests: BTreeMap<&str, &str> = self.0.iter().map(|(path, file)| (&**path, &*file.digest)).collect();
        digests.insert(layout::RECORD, &record);
        digests.iter().map(|(path, digest)| format!("{digest}  {path}\n")).collect()
    }
}

/// `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        Ok(found) if !found.is_file() => Err(Error::at(path.display(), "is in the way: it is not a file")),
        _ => fs::read(path).map(Some).at(path.display()),
    }
}

pub(super) fn digest_of(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.map(|bytes| sha256_hex(&bytes)))
}

/// The sums cover the record, so the record cannot hold their digest. Ours are those that list it.
fn check_sums_are_ours(site: &Site<'_>) -> Result<()> {
    let path = site.folder.join(layout::SUMS);
    let lists_record = |sums: &[u8]| String::from_utf8_lossy(sums).contains(&format!("  {}", layout::RECORD));
    match read(&path)? {
        Some(sums) if !site.overwrite && !lists_record(&sums) => Err(not_ours(&path)),
        _ => Ok(()),
    }
}

fn not_ours(path: &Path) -> Error {
    Error::at(path.display(), "was not written by kubemend, or has been edited; move it away, or pass --overwrite")
}

/// Of those that are there.
fn digests_of<'a>(site: &Site<'_>, paths: impl Iterator<Item = &'a str>) -> Result<Vec<(String, String)>> {
    let digest = |path: &str| Ok(digest_of(&site.folder.join(path))?.map(|digest| (path.to_owned(), digest)));
    paths.filter_map(|path| digest(path).transpose()).collect()
}
