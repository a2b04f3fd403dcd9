//! The only way to the user's files: on the disk, or at a git ref.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::folders::{self, PathPatterns};
use crate::base::{Input, Result};
use crate::source::git::Revision;
use crate::source::walk::{self, Found};
use crate::yaml;

#[derive(Clone)]
pub(crate) enum Files {
    Disk,
    /// All its paths are absolute.
    Git(Arc<Revision>),
}

impl Files {
    /// The absolute path without links and `..`, if something is there.
    pub(super) fn real_path(&self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::Disk => Path::new(".").join(path).canonicalize().ok(),
            Self::Git(revision) => revision.real_path(path),
        }
    }

    pub(super) fn may_be_link(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_symlink(),
            Self::Git(_) => true,
        }
    }

    pub(super) fn is_file(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Git(revision) => revision.real_path(path).is_some_and(|real| !revision.has_folder(&real)),
        }
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Git(revision) => revision.real_path(path).is_some_and(|real| revision.has_folder(&real)),
        }
    }

    pub(super) fn open(&self, file: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::Disk => Box::new(File::open(file)?),
            Self::Git(revision) => Box::new(Cursor::new(revision.read(file)?)),
        })
    }

    /// `None` if there is no such file, or it cannot be read. Whoever checks or builds it says why.
    pub(super) fn text(&self, file: &Path) -> Option<String> {
        // Opening a named pipe would wait for ever.
        if !self.is_file(file) {
            return None;
        }
        let input = Input::from_reader(String::new(), self.open(file).ok()?).ok()?;
        Some(yaml::decode(&input.bytes).text.into_owned())
    }

    /// The YAML and JSON files at any depth of `folder`, by name.
    pub(super) fn walk(
        &self,
        folder: &Path,
        exclusions: &PathPatterns,
    ) -> Box<dyn Iterator<Item = Result<Found>> + Send> {
        match self {
            Self::Disk => Box::new(walk::walk(folder, exclusions)),
            Self::Git(revision) => Box::new(
                revision
                    .walk(folder, exclusions)
                    .into_iter()
                    .map(|path| Ok(Found { path, left_out: None, may_be_link: true })),
            ),
        }
    }

    /// Those of a walk's files that are wanted, in any order.
    pub(super) fn search(
        &self,
        folder: &Path,
        is_wanted: fn(&Path) -> bool,
    ) -> Box<dyn Iterator<Item = Result<Found>>> {
        match self {
            Self::Disk => Box::new(walk::search(folder, is_wanted)),
            Self::Git(_) => {
                let all = self.walk(folder, &PathPatterns::default());
                Box::new(all.filter(move |found| found.as_ref().is_ok_and(|found| is_wanted(&found.path))))
            }
        }
    }

    /// Every file at any depth of `folder`, whatever its name.
    pub(super) fn all_below(&self, folder: &Path) -> Vec<PathBuf> {
        match self {
            Self::Disk => folders::all_below(folder),
            Self::Git(revision) => revision.below(folder).cloned().collect(),
        }
    }

    /// The top of the git repository around a real path.
    pub(super) fn repository_of<'p>(&'p self, path: &'p Path) -> Option<&'p Path> {
        match self {
            Self::Disk => folders::repository_of(path),
            Self::Git(revision) => Some(&revision.top),
        }
    }
}
