//! Replaces folders whole or not at all.
//!
//! New content is written into a hidden folder beside the old. Whatever else the old folder holds is linked into it, and
//! then the two trade places in one system call. A killed run leaves only hidden folders, which the next run removes.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::authorship::{self, Listing};
use super::journal::{self, Journal};
use super::swap::{self, carry_over, clear_leftovers, exchange};
use super::written::WrittenFolder;
use crate::base::{At, Error, Result, files, progress};

pub(crate) struct Transaction {
    output: PathBuf,
    overwrite: bool,
    /// It makes every check, and writes nothing.
    is_rehearsal: bool,
    /// By their targets.
    stages: IndexMap<PathBuf, Stage>,
    /// Keeps out a second run, which would take our staging folders for leftovers.
    _lock: Option<File>,
}

/// The next content of one folder.
#[derive(Clone)]
pub(crate) struct Stage {
    /// Its name in the output folder.
    folder: String,
    target: PathBuf,
    staging: PathBuf,
    existed: bool,
    overwrite: bool,
    is_rehearsal: bool,
    /// The bundle that is being replaced.
    old: Option<Arc<WrittenFolder>>,
    /// Its files that the new one lacks.
    superseded: FxHashSet<String>,
}

impl Transaction {
    /// With `overwrite`, a file that we did not write may be replaced by one of the same name.
    pub(crate) fn begin(output: &Path, overwrite: bool) -> Result<Self> {
        fs::create_dir_all(output).at(format_args!("cannot create {}", output.display()))?;
        // Not every file system can lock a folder; there, runs must take turns by themselves.
        let lock = File::open(output).ok();
        if let Some(folder) = lock.as_ref().filter(|it| matches!(it.try_lock(), Err(TryLockError::WouldBlock))) {
            progress::waiting_for(&format!("another run that writes to {}", output.display()));
            folder.lock().at(format_args!("cannot lock {}", output.display()))?;
        }
        journal::finish(output)?;
        for entry in fs::read_dir(output).at(output.display())?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(folder) = swap::owner_of(&name) {
                clear_leftovers(&output.join(folder)).at(entry.path().display())?;
            }
        }
        Ok(Self { output: output.to_owned(), overwrite, is_rehearsal: false, stages: IndexMap::new(), _lock: lock })
    }

    /// One that is never committed, and leaves no trace.
    pub(crate) fn rehearse(output: &Path, overwrite: bool) -> Result<Self> {
        if journal::is_unfinished(output) {
            return Err(Error::at(output.display(), "an earlier run is unfinished, and only a real run can finish it"));
        }
        Ok(Self { output: output.to_owned(), overwrite, is_rehearsal: true, stages: IndexMap::new(), _lock: None })
    }

    /// Stages a bundle's folder, which will hold the sorted `files`. The old bundle's other files do not carry over.
    pub(crate) fn replace(&mut self, folder: &str, files: &[&str]) -> Result<Stage> {
        let old = WrittenFolder::open(&self.output.join(folder)).ok();
        let mut superseded = FxHashSet::default();
        if let Some(old) = &old {
            for file in old.files().filter(|file| files.binary_search(file).is_err()) {
                if !self.overwrite
                    && let Ok(bytes) = old.read(file)
                {
                    old.check(file, &bytes)?;
                }
                superseded.insert(file.to_owned());
            }
        }
        self.stage(folder, old, superseded)
    }

    /// Stages a folder that keeps all its files, unless it is staged already.
    pub(crate) fn add_to(&mut self, folder: &str) -> Result<Stage> {
        match self.stages.get(&swap::target_of(&self.output, folder)).filter(|stage| stage.folder == folder) {
            Some(stage) => Ok(stage.clone()),
            None => self.stage(folder, None, FxHashSet::default()),
        }
    }

    fn stage(&mut self, folder: &str, old: Option<WrittenFolder>, superseded: FxHashSet<String>) -> Result<Stage> {
        let (named, target) = (self.output.join(folder), swap::target_of(&self.output, folder));
        let existed = target.symlink_metadata().is_ok();
        if existed && !target.is_dir() {
            return Err(Error::at(named.display(), "is in the way: it is not a folder"));
        }
        if self.stages.contains_key(&target) {
            return Err(Error::at(target.display(), "would be written twice in one run"));
        }
        let staging = swap::staging_of(&target);
        if !self.is_rehearsal {
            clear_leftovers(&target)
                .and_then(|()| fs::create_dir(&staging))
                .at(format_args!("cannot write {}", named.display()))?;
        }
        let stage = Stage {
            folder: folder.to_owned(),
            target,
            staging,
            existed,
            overwrite: self.overwrite,
            is_rehearsal: self.is_rehearsal,
            old: old.map(Arc::new),
            superseded,
        };
        self.stages.insert(stage.target.clone(), stage.clone());
        Ok(stage)
    }

    /// All that can fail for lack of space happens before the first folder is replaced.
    pub(crate) fn commit(self) -> Result<()> {
        for stage in self.stages.values().filter(|stage| stage.existed) {
            carry_over(&stage.target, &stage.staging, &stage.superseded)
                .at(format_args!("cannot keep the other files of {}", stage.target.display()))?;
        }
        for stage in self.stages.values() {
            exchange(&stage.staging, &stage.target).at(format_args!("cannot replace {}", stage.target.display()))?;
        }
        Ok(())
    }

    /// The paths of the files that the staged bundles no longer hold.
    pub(crate) fn superseded(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for stage in self.stages.values() {
            paths.extend(stage.superseded.iter().map(|name| format!("{}/{name}", stage.folder)));
        }
        paths.sort_unstable();
        paths
    }

    /// Makes the staged folders the next steps of `journal`. The superseded files stay until the caller removes them,
    /// since something may still list them.
    pub(crate) fn add_swaps_to(&self, journal: &mut Journal) -> Result<()> {
        for stage in self.stages.values() {
            journal.swap(&stage.folder)?;
        }
        Ok(())
    }

    /// From the moment that the journal is written, the staged folders are its own.
    pub(crate) fn commit_with(mut self, journal: Journal) -> Result<()> {
        journal.write()?;
        self.stages.clear();
        journal::finish(&self.output)
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        for stage in self.stages.values().filter(|stage| !stage.is_rehearsal) {
            // What cannot be removed now is hidden, and goes on the next run.
            let _ = clear_leftovers(&stage.target);
        }
    }
}

impl Stage {
    /// A file whose content is unchanged keeps its inode, and so its time.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let old = self.target.join(name);
        let new = self.staging.join(name);
        let mut can_link = false;
        if self.existed
            && let Ok(found) = old.symlink_metadata()
        {
            if found.is_dir() {
                return Err(Error::at(old.display(), "is in the way: it is a folder"));
            }
            let content = if old.is_file() { fs::read(&old).at(old.display())? } else { Vec::new() };
            if content != bytes && !self.overwrite {
                let listing = self.old.as_ref().map_or(Listing::Absent, |folder| folder.listing(name));
                authorship::check(&old, &content, listing)?;
            }
            can_link = found.is_file() && content == bytes;
        }
        if self.is_rehearsal || (can_link && fs::hard_link(&old, &new).is_ok()) {
            return Ok(());
        }
        files::before_change(&new)
            .and_then(|()| fs::write(&new, bytes))
            .at(format_args!("cannot write {}", old.display()))
    }
}

/// Writes a single file atomically, but not over one that somebody else wrote or edited.
pub(crate) fn write_own_file(path: &Path, bytes: Vec<u8>, overwrite: bool) -> Result<()> {
    if path.exists() && !overwrite {
        authorship::check_is_ours(path, &fs::read(path).at(path.display())?)?;
    }
    files::write_atomically(path, &authorship::stamped(bytes))
}
