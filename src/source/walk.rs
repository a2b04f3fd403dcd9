//! The files of a folder that the user has named for checking or patching.
//!
//! Nothing is left out that git tracks or that kubectl would apply, unless the user excludes it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::{cache, git};
use crate::base::folders::{self, PathPatterns};
use crate::base::{Error, Result};

/// Like `.gitignore`, for this tool alone.
const IGNORE_FILE: &str = ".kubemendignore";

pub(crate) struct Found {
    pub path: PathBuf,
    /// It may then be a whole folder.
    pub left_out: Option<LeftOut>,
    pub may_be_link: bool,
}

impl Found {
    fn at(entry: DirEntry, left_out: Option<LeftOut>) -> Self {
        Self { may_be_link: entry.path_is_symlink(), path: entry.into_path(), left_out }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeftOut {
    Excluded,
    /// git ignores it, and does not track it.
    Ignored,
    LinkToFolder,
}

struct Walk {
    entries: walkdir::IntoIter,
    is_wanted: fn(&Path) -> bool,
    root: PathBuf,
    real_root: PathBuf,
    exclusions: PathPatterns,
    /// From the root.
    ignored: FxHashSet<PathBuf>,
    /// Those of the folders that are open, each with its depth.
    ignore_files: Vec<(usize, Gitignore)>,
    cache: Option<PathBuf>,
}

/// The YAML and JSON files at any depth of `folder`, by name.
pub(crate) fn walk(folder: &Path, exclusions: &PathPatterns) -> impl Iterator<Item = Result<Found>> + Send + use<> {
    // Siblings sort as their names do, and finding the names takes longer.
    let entries = WalkDir::new(folder).sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
    start(folder, entries, exclusions, folders::has_known_name)
}

/// Those of them that are wanted, in any order. Where they are few, this is much the quicker way.
pub(crate) fn search(
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
) -> impl Iterator<Item = Result<Found>> + Send + use<> {
    start(folder, WalkDir::new(folder), &PathPatterns::default(), is_wanted)
}

fn start(folder: &Path, entries: WalkDir, exclusions: &PathPatterns, is_wanted: fn(&Path) -> bool) -> Walk {
    let real_root = folder.canonicalize().unwrap_or_default();
    let repository = folders::repository_of(&real_root);
    let working_folder = Path::new(".").canonicalize().ok();
    let top = repository.or(working_folder.as_deref());
    let above = real_root.ancestors().skip(1).take_while(|above| top.is_some_and(|top| above.starts_with(top)));
    let mut ignore_files: Vec<_> = above.filter_map(ignore_file_in).map(|file| (0, file)).collect();
    ignore_files.reverse();
    Walk {
        is_wanted,
        entries: entries.into_iter(),
        root: folder.to_owned(),
        ignored: repository.map(|top| git::ignored_in(&real_root, top)).unwrap_or_default(),
        real_root,
        exclusions: exclusions.clone(),
        ignore_files,
        cache: cache::usual_folder().and_then(|folder| folder.canonicalize().ok()),
    }
}

fn ignore_file_in(folder: &Path) -> Option<Gitignore> {
    let file = folder.join(IGNORE_FILE);
    file.is_file().then(|| Gitignore::new(file).0)
}

impl Iterator for Walk {
    type Item = Result<Found>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let found = match self.entries.next()? {
                Ok(entry) if entry.depth() == 0 || entry.file_type().is_dir() => self.enter(entry),
                Ok(entry) => self.file(entry),
                Err(error) => return Some(Err(Error::new(error))),
            };
            if let Some(found) = found {
                return Some(Ok(found));
            }
        }
    }
}

impl Walk {
    fn enter(&mut self, folder: DirEntry) -> Option<Found> {
        let real = self.real_root.join(self.within(&folder));
        if folder.depth() > 0 {
            let is_nobodys_input = folder.file_name() == ".git" || self.cache.as_ref() == Some(&real);
            let left_out = self.why_left_out(&folder);
            if is_nobodys_input || left_out.is_some() {
                self.entries.skip_current_dir();
                return (!is_nobodys_input).then(|| Found::at(folder, left_out));
            }
        }
        self.ignore_files.extend(ignore_file_in(&real).map(|file| (folder.depth(), file)));
        None
    }

    fn file(&mut self, entry: DirEntry) -> Option<Found> {
        let target = entry.path_is_symlink().then(|| entry.path().metadata().ok()).flatten();
        if target.as_ref().is_some_and(Metadata::is_dir) {
            let left_out = self.why_left_out(&entry).or(Some(LeftOut::LinkToFolder));
            return Some(Found::at(entry, left_out));
        }
        // Opening a named pipe would wait for ever. A link that leads nowhere is told of when it is read.
        let is_file = target.map_or(entry.file_type().is_file() || entry.path_is_symlink(), |target| target.is_file());
        let is_candidate = is_file && (self.is_wanted)(entry.path());
        let left_out = is_candidate.then(|| self.why_left_out(&entry))?;
        Some(Found::at(entry, left_out))
    }

    fn why_left_out(&mut self, entry: &DirEntry) -> Option<LeftOut> {
        let is_folder = entry.file_type().is_dir();
        self.ignore_files.retain(|(depth, _)| *depth < entry.depth());
        let mut verdicts = self.ignore_files.iter().rev().map(|(_, file)| {
            let verdict = file.matched(self.real_root.join(self.within(entry)), is_folder);
            (!verdict.is_none()).then(|| verdict.is_ignore())
        });
        if verdicts.find_map(|verdict| verdict) == Some(true)
            || self.exclusions.cover(entry.path(), is_folder, &self.root)
        {
            Some(LeftOut::Excluded)
        } else if !self.ignored.is_empty() && self.ignored.contains(self.within(entry)) {
            Some(LeftOut::Ignored)
        } else {
            None
        }
    }

    fn within<'e>(&self, entry: &'e DirEntry) -> &'e Path {
        entry.path().strip_prefix(&self.root).unwrap_or(entry.path())
    }
}
