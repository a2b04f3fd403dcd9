//! The files of a site, and how those outside the bundles replace the old ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::record::{BundleRecord, Record};
use super::{Site, layout};
use crate::base::files::{sha256_hex, write_atomically};
use crate::base::{At, Error, Result, progress};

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

    /// Writes what has changed, removes what we no longer publish, and brings the record and the sums up to date.
    pub(super) fn write(self, site: &Site<'_>, old: Record, bundles: BTreeMap<String, BundleRecord>) -> Result<()> {
        let changed = self.changed(site, &old)?;
        check_sums_are_ours(site)?;
        let files = self.0.iter().filter(|(_, file)| !matches!(file.origin, Origin::Bundle));
        let files = files.map(|(path, file)| (path.clone(), file.digest.clone())).collect();
        let record = Record { bundles, files, pending: BTreeSet::new() }.to_bytes();

        if !changed.is_empty() {
            // If this run is cut short, the next one must still know these files for ours.
            let mut unfinished = old.clone();
            unfinished.pending.extend(changed.iter().map(|(path, _)| (path.to_string(), self.0[*path].digest.clone())));
            write_atomically(&site.folder.join(layout::RECORD), &unfinished.to_bytes())?;
        }
        let advance = progress::start("Writing the site", progress::Total::Items(changed.len()));
        changed
            .par_iter()
            .try_for_each(|(path, bytes)| write_atomically(&site.folder.join(path), bytes).map(|()| advance(1)))?;
        for path in old.paths().filter(|path| !self.has(path)) {
            if digest_of(&site.folder.join(path))?.is_some_and(|digest| old.wrote(path, &digest)) {
                remove(site.folder, path)?;
            }
        }
        write_if_changed(&site.folder.join(layout::RECORD), &record)?;
        write_if_changed(&site.folder.join(layout::SUMS), self.sums(&record).as_bytes())
    }

    /// Fails if somebody else's file is in the way of one of them.
    fn changed(&self, site: &Site<'_>, old: &Record) -> Result<Vec<(&str, &[u8])>> {
        let changes = self.0.par_iter().map(|(path, file)| {
            let Origin::Rendered(bytes) = &file.origin else { return Ok(None) };
            let target = site.folder.join(path);
            match digest_of(&target)? {
                Some(found) if found == file.digest => Ok(None),
                Some(found) if !site.overwrite && !old.wrote(path, &found) => Err(not_ours(&target)),
                _ => Ok(Some((path.as_str(), &bytes[..]))),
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

fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if read(path)?.is_some_and(|old| old == bytes) { Ok(()) } else { write_atomically(path, bytes) }
}

/// Also removes the folders that this leaves empty.
fn remove(site: &Path, path: &str) -> Result<()> {
    let file = site.join(path);
    fs::remove_file(&file).at(format_args!("cannot remove {}", file.display()))?;
    for folder in Path::new(path).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()) {
        if fs::remove_dir(site.join(folder)).is_err() {
            break;
        }
    }
    Ok(())
}
