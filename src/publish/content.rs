//! The files of a site, and how those outside the bundles replace the old ones.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::preview::Preview;
use super::record::Record;
use super::{Site, layout};
use crate::base::files::{self, sha256_hex};
use crate::base::{At, Error, Result, progress};
use crate::emit::{Journal, Transaction};

/// By path in the site.
#[derive(Default)]
pub(super) struct SiteFiles(BTreeMap<String, File>);

struct File {
    digest: String,
    size: usize,
    origin: Origin,
}

enum Origin {
    Rendered(Vec<u8>),
    /// In the place of a file that has been found to be ours, and that the record may not list.
    TakenOver(Vec<u8>),
    /// Left by an earlier run.
    Kept,
    /// In a bundle's folder, which the transaction replaces.
    Bundle,
}

/// Of all that we wrote in a site.
#[derive(Default)]
pub(crate) struct Size {
    pub files: usize,
    pub bytes: usize,
}

struct FileChange<'a> {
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

impl SiteFiles {
    pub(super) fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let mut bytes = bytes.into();
        bytes.shrink_to_fit();
        let (digest, size) = (sha256_hex(&bytes), bytes.len());
        self.0.insert(path.into(), File { digest, size, origin: Origin::Rendered(bytes) });
    }

    pub(super) fn take_over(&mut self, path: &str, bytes: Vec<u8>) {
        let file = File { digest: sha256_hex(&bytes), size: bytes.len(), origin: Origin::TakenOver(bytes) };
        self.0.insert(path.to_owned(), file);
    }

    pub(super) fn forget_folder(&mut self, folder: &str) {
        for name in self.names_in(folder) {
            self.0.remove(&format!("{folder}/{name}"));
        }
    }

    /// Keeps those of `paths` that are as an earlier run left them, and says whether that is all of them.
    pub(super) fn keep(
        &mut self,
        site: &Site<'_>,
        old: &Record,
        paths: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<bool> {
        let mut has_all = true;
        for path in paths.into_iter().map(Into::into) {
            let found = read(&site.folder.join(&path))?.map(|bytes| (sha256_hex(&bytes), bytes.len()));
            match found.filter(|(digest, _)| old.wrote(&path, digest)) {
                Some((digest, size)) => _ = self.0.insert(path, File { digest, size, origin: Origin::Kept }),
                None => has_all = false,
            }
        }
        Ok(has_all)
    }

    pub(super) fn list_in_bundle(&mut self, path: String, bytes: &[u8]) {
        self.0.insert(path, File { digest: sha256_hex(bytes), size: bytes.len(), origin: Origin::Bundle });
    }

    /// The bytes of a file that this run has made.
    pub(super) fn rendered(&self, path: &str) -> Option<&[u8]> {
        if let Origin::Rendered(bytes) = &self.0.get(path)?.origin { Some(bytes) } else { None }
    }

    pub(super) fn names_in(&self, folder: &str) -> Vec<String> {
        let start = format!("{folder}/");
        self.0.range(start.clone()..).map_while(|(path, _)| path.strip_prefix(&start)).map(str::to_owned).collect()
    }

    pub(super) fn size_of(&self, path: &str) -> usize {
        self.0.get(path).map_or(0, |file| file.size)
    }

    /// One digest for all paths and their bytes.
    pub(super) fn digest(&self) -> String {
        sha256_hex(self.sums(b"").as_bytes())
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Writes what has changed and removes what we no longer publish, in an order in which whatever lists a file comes
    /// after it and goes before it. Meanwhile the sums and the record list only what does not change.
    pub(super) fn write(self, site: &Site<'_>, transaction: Transaction, old: Record, record: Record) -> Result<()> {
        let mut changes = self.changes(site, &old)?;
        changes.sort_by_key(|change| layout::rank(change.path));
        let mut removals = self.removals(site, &transaction, &old)?;
        let record_bytes = record.to_bytes();
        let sums = self.sums(&record_bytes);
        check_sums_are_ours(site)?;
        let paths = old.paths().chain([layout::RECORD]);
        let one_in_each_folder = BTreeMap::from_iter(paths.map(|path| (path.rsplit_once('/').map(|it| it.0), path)));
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
        transaction.add_swaps_to(&mut journal)?;
        let advance = progress::start("Writing the site", progress::Total::Items(changes.len()));
        for FileChange { path, bytes, over } in changes {
            journal.put(path, bytes, over).map(|()| advance(1))?;
        }
        removals.sort_by_key(|(path, _)| Reverse(layout::rank(path)));
        removals.into_iter().for_each(|(path, digest)| journal.remove(&path, digest));
        record_file.put(record_bytes, &mut journal)?;
        sums_file.put(sums.into_bytes(), &mut journal)?;
        transaction.commit_with(journal)
    }

    /// What [`Self::write`] would do. It fails where that would.
    pub(super) fn preview(
        &self,
        site: &Site<'_>,
        transaction: &Transaction,
        old: &Record,
        record: &Record,
    ) -> Result<Preview> {
        self.changes(site, old)?;
        check_sums_are_ours(site)?;
        let record = record.to_bytes();
        let mut digests: Vec<(&str, String)> =
            self.0.iter().map(|(path, file)| (&**path, file.digest.clone())).collect();
        digests.push((layout::RECORD, sha256_hex(&record)));
        digests.push((layout::SUMS, sha256_hex(self.sums(&record).as_bytes())));
        let mut preview = Preview::default();
        for (path, digest) in digests {
            match digest_of(&site.folder.join(path))? {
                None => preview.added.push(path.to_owned()),
                Some(found) if found != digest => preview.changed.push(path.to_owned()),
                Some(_) => {}
            }
        }
        preview.removed = self.removals(site, transaction, old)?.into_iter().map(|(path, _)| path).collect();
        Ok(preview)
    }

    /// The digests that the record lists. A bundle lists its own files.
    pub(super) fn digests_outside_bundles(&self) -> BTreeMap<String, String> {
        let files = self.0.iter().filter(|(_, file)| !matches!(file.origin, Origin::Bundle));
        files.map(|(path, file)| (path.clone(), file.digest.clone())).collect()
    }

    pub(super) fn size(&self, record: &Record) -> Size {
        let record = record.to_bytes();
        let listings = [self.sums(&record).len(), record.len()];
        Size {
            files: self.0.len() + listings.len(),
            bytes: self.0.values().map(|file| file.size).chain(listings).sum(),
        }
    }

    /// Our files that the site no longer has, with their digests.
    fn removals(&self, site: &Site<'_>, transaction: &Transaction, old: &Record) -> Result<Vec<(String, String)>> {
        let mut removals = digests_of(site, old.paths().filter(|path| !self.has(path)))?;
        removals.retain(|(path, digest)| old.wrote(path, digest));
        let superseded = transaction.superseded();
        removals.extend(digests_of(site, superseded.iter().map(String::as_str).filter(|path| !self.has(path)))?);
        Ok(removals)
    }

    /// Fails if somebody else's file is in the way of one of them.
    fn changes(&self, site: &Site<'_>, old: &Record) -> Result<Vec<FileChange<'_>>> {
        let changes = self.0.par_iter().map(|(path, file)| {
            let (Origin::Rendered(bytes) | Origin::TakenOver(bytes)) = &file.origin else { return Ok(None) };
            let may_replace = site.overwrite || matches!(file.origin, Origin::TakenOver(_));
            let target = site.folder.join(path);
            match digest_of(&target)? {
                Some(found) if found == file.digest => Ok(None),
                Some(found) if !may_replace && !old.wrote(path, &found) => Err(not_ours(&target)),
                over => Ok(Some(FileChange { path, bytes, over })),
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

fn digest_of(path: &Path) -> Result<Option<String>> {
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
