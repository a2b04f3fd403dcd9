//! Replaces folders whole or not at all.
//!
//! New content is written into a hidden folder beside the old. Whatever else the old folder holds is linked into it, and
//! then the two trade places in one system call. A killed run leaves only hidden folders, which the next run removes.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::is_safe_name;
use super::journal::{self, Journal};
use super::render::{ALL, INVENTORY, Inventory, SIGNATURE};
use super::swap::{self, carry_over, clear_leftovers, exchange};
use crate::base::{At, Error, Result, files, progress};

pub(crate) struct Transaction {
    output: PathBuf,
    overwrite: bool,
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
    /// The files of the bundle that is being replaced. They go unless they are written again.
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
        Ok(Self { output: output.to_owned(), overwrite, stages: IndexMap::new(), _lock: lock })
    }

    /// Stages a bundle's folder: the files that the old bundle lists do not carry over.
    pub(crate) fn replace(&mut self, folder: &str) -> Result<Stage> {
        let superseded = listed_files(&self.output.join(folder)).into_iter().flatten().collect();
        self.stage(folder, superseded)
    }

    /// Stages a folder that keeps all its files, unless it is staged already.
    pub(crate) fn add_to(&mut self, folder: &str) -> Result<Stage> {
        match self.stages.get(&swap::target_of(&self.output, folder)).filter(|stage| stage.folder == folder) {
            Some(stage) => Ok(stage.clone()),
            None => self.stage(folder, FxHashSet::default()),
        }
    }

    fn stage(&mut self, folder: &str, superseded: FxHashSet<String>) -> Result<Stage> {
        let (named, target) = (self.output.join(folder), swap::target_of(&self.output, folder));
        let existed = target.symlink_metadata().is_ok();
        if existed && !target.is_dir() {
            return Err(Error::at(named.display(), "is in the way: it is not a folder"));
        }
        if self.stages.contains_key(&target) {
            return Err(Error::at(target.display(), "would be written twice in one run"));
        }
        let staging = swap::staging_of(&target);
        clear_leftovers(&target)
            .and_then(|()| fs::create_dir(&staging))
            .at(format_args!("cannot write {}", named.display()))?;
        let stage =
            Stage { folder: folder.to_owned(), target, staging, existed, overwrite: self.overwrite, superseded };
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

    /// Makes the staged folders the next steps of `journal`. Returns the files that they no longer hold, which stay
    /// until the caller removes them, since something may still list them.
    pub(crate) fn add_swaps_to(&self, journal: &mut Journal) -> Result<Vec<String>> {
        let mut superseded = Vec::new();
        for stage in self.stages.values() {
            let gone = stage.superseded.iter().filter(|name| !stage.staging.join(name).exists());
            superseded.extend(gone.map(|name| format!("{}/{name}", stage.folder)));
            journal.swap(&stage.folder)?;
        }
        Ok(superseded)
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
        for stage in self.stages.values() {
            // What cannot be removed now is hidden, and goes on the next run.
            let _ = clear_leftovers(&stage.target);
        }
    }
}

impl Stage {
    /// A file whose content is unchanged keeps its inode, and so its time.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (old, new) = (self.target.join(name), self.staging.join(name));
        if let Some(found) = self.existed.then(|| old.symlink_metadata().ok()).flatten() {
            let is_unchanged = found.is_file()
                && found.len() == bytes.len() as u64
                && fs::read(&old).is_ok_and(|content| content == bytes);
            if is_unchanged && fs::hard_link(&old, &new).is_ok() {
                return Ok(());
            }
            if found.is_dir() {
                return Err(Error::at(old.display(), "is in the way: it is a folder"));
            }
            if !(is_unchanged || self.overwrite || self.superseded.contains(name) || is_ours(&old)) {
                return Err(not_ours(&old));
            }
        }
        files::before_change(&new)
            .and_then(|()| fs::write(&new, bytes))
            .at(format_args!("cannot write {}", old.display()))
    }
}

/// Writes a single file atomically, but not over one that somebody else wrote.
pub(crate) fn write_own_file(path: &Path, bytes: &[u8], overwrite: bool) -> Result<()> {
    if path.exists() && !overwrite && !is_ours(path) {
        return Err(not_ours(path));
    }
    files::write_atomically(path, bytes)
}

fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok()
        && memchr::memmem::find(&start, SIGNATURE.as_bytes()).is_some()
}

fn not_ours(path: &Path) -> Error {
    Error::at(path.display(), "was not written by kubemend; move it away, or pass --overwrite")
}

/// The files of a bundle's folder, as its `all.json` lists them.
pub(crate) fn listed_files(folder: &Path) -> Result<Vec<String>> {
    let path = folder.join(ALL);
    let bytes = fs::read(&path).at(path.display())?;
    let keys: crate::schema::Map<&serde_json::value::RawValue> = serde_json::from_slice(&bytes).at(path.display())?;
    let inventory = keys.get(INVENTORY).ok_or_else(|| Error::at(path.display(), "it lists no files"))?;
    let Inventory { files, .. } = serde_json::from_str(inventory.get()).at(path.display())?;
    Ok(files.into_iter().filter(|file| is_safe_name(file)).collect())
}
