//! Many changes to one folder, in an order, which the next run finishes if this one cannot.
//!
//! All content is written into a hidden folder first, and then the list of steps. Until that list is there, nothing has
//! changed. After it, a step needs next to no space and can be taken twice.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::swap;
use crate::base::files::{self, sha256_hex};
use crate::base::{At, Error, Result};

const FOLDER: &str = ".kubemend-journal";
const STEPS: &str = "steps.json";
/// Tells a staged folder from the old one, which takes its name when they trade places.
const MARK: &str = ".kubemend-new";

pub(crate) struct Journal {
    output: PathBuf,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
enum Step {
    /// The content is named by the step's number. A file that no longer has the digest `over` has been edited since.
    Put {
        path: String,
        over: Option<String>,
    },
    Swap {
        path: String,
    },
    Remove {
        path: String,
        digest: String,
    },
}

impl Journal {
    /// Only within a [`Transaction`](super::Transaction) on `output`.
    pub(crate) fn new(output: &Path) -> Result<Self> {
        fs::create_dir(output.join(FOLDER)).at(format_args!("cannot write in {}", output.display()))?;
        Ok(Self { output: output.to_owned(), steps: Vec::new() })
    }

    /// `over` is the digest that the file will have when the step's turn comes.
    pub(crate) fn put(&mut self, path: &str, bytes: &[u8], over: Option<String>) -> Result<()> {
        let (staged, target) = (staged(&self.output, self.steps.len()), self.output.join(path));
        self.steps.push(Step::Put { path: path.to_owned(), over });
        let write = || {
            files::before_change(&staged)?;
            let mut file = File::create_new(&staged)?;
            files::inherit_access(&file, &target)?;
            file.write_all(bytes)
        };
        write().at(format_args!("cannot write {}", target.display()))
    }

    pub(super) fn swap(&mut self, folder: &str) -> Result<()> {
        let target = swap::target_of(&self.output, folder);
        self.steps.push(Step::Swap { path: folder.to_owned() });
        fs::write(swap::staging_of(&target).join(MARK), "").at(format_args!("cannot write {}", target.display()))
    }

    /// Also removes the folders that this leaves empty.
    pub(crate) fn remove(&mut self, path: &str, digest: String) {
        self.steps.push(Step::Remove { path: path.to_owned(), digest });
    }

    pub(super) fn write(self) -> Result<()> {
        let path = self.output.join(FOLDER).join(STEPS);
        files::before_change(&path).at(path.display())?;
        files::write_atomically(&path, &serde_json::to_vec(&self.steps).at(path.display())?)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !is_unfinished(&self.output) {
            let _ = fs::remove_dir_all(self.output.join(FOLDER));
        }
    }
}

fn staged(output: &Path, step: usize) -> PathBuf {
    output.join(FOLDER).join(step.to_string())
}

pub(super) fn is_unfinished(output: &Path) -> bool {
    output.join(FOLDER).join(STEPS).exists()
}

/// Takes the steps of the journal in `output`, if it has one, and removes it.
pub(super) fn finish(output: &Path) -> Result<()> {
    let (folder, list) = (output.join(FOLDER), output.join(FOLDER).join(STEPS));
    if list.exists() {
        let damaged = format!("{}: damaged; remove {}, and publish again", list.display(), folder.display());
        let steps: Vec<Step> = serde_json::from_slice(&fs::read(&list).at(list.display())?).at(&damaged)?;
        for (number, step) in steps.iter().enumerate() {
            let (Step::Put { path, .. } | Step::Swap { path } | Step::Remove { path, .. }) = step;
            if path.is_empty() || !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(Error::at(damaged, format_args!("`{path}` is not a path in the folder")));
            }
            let target = output.join(path);
            let taken = files::before_change(&target).and_then(|()| match step {
                Step::Put { over, .. } => put(&staged(output, number), &target, over.as_deref()),
                Step::Swap { .. } => swap_in(&swap::target_of(output, path)),
                Step::Remove { digest, .. } => remove(output, &target, digest),
            });
            let failed = |cause| format!("{cause}; the next run will finish this one's work");
            taken.map_err(failed).at(format_args!("cannot change {}", target.display()))?;
        }
        fs::remove_file(&list).at(list.display())?;
    }
    if folder.exists() { fs::remove_dir_all(&folder).at(folder.display()) } else { Ok(()) }
}

fn put(staged: &Path, target: &Path, over: Option<&str>) -> io::Result<()> {
    if !staged.exists() || fs::read(target).is_ok_and(|found| Some(&*sha256_hex(&found)) != over) {
        return Ok(());
    }
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    // A link may lead to another file system.
    if target.is_symlink() || fs::rename(staged, target).is_err() {
        files::write_atomically(target, &fs::read(staged)?).map_err(io::Error::other)?;
        fs::remove_file(staged)?;
    }
    Ok(())
}

fn swap_in(target: &Path) -> io::Result<()> {
    let staging = swap::staging_of(target);
    if staging.join(MARK).exists() {
        swap::restore_retired(target)?;
        if target.exists() {
            swap::carry_over(target, &staging, &FxHashSet::from_iter([MARK.to_owned()]))?;
        }
        swap::exchange(&staging, target)?;
    }
    files::before_change(target)?;
    if target.join(MARK).exists() {
        fs::remove_file(target.join(MARK))?;
    }
    swap::clear_leftovers(target)
}

fn remove(output: &Path, file: &Path, digest: &str) -> io::Result<()> {
    if fs::read(file).is_ok_and(|found| sha256_hex(&found) == digest) {
        fs::remove_file(file)?;
    }
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != output);
    let _ = folders.try_for_each(fs::remove_dir);
    Ok(())
}
