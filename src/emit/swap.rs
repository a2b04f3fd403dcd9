//! How a folder and its hidden successor trade places.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;

const STAGING_PREFIX: &str = ".kubemend-staging-";
/// Where a system that cannot exchange two folders keeps the old one for an instant.
const RETIRED_PREFIX: &str = ".kubemend-retired-";

/// A link to a folder stays, and what it leads to is replaced.
pub(super) fn target_of(output: &Path, folder: &str) -> PathBuf {
    fs::canonicalize(output.join(folder)).unwrap_or_else(|_| output.join(folder))
}

/// Where the next content of `target` is written.
pub(super) fn staging_of(target: &Path) -> PathBuf {
    sibling(target, STAGING_PREFIX)
}

/// The name of the folder that a hidden one belongs to.
pub(super) fn owner_of(name: &str) -> Option<&str> {
    name.strip_prefix(STAGING_PREFIX).or_else(|| name.strip_prefix(RETIRED_PREFIX))
}

/// Links into `new` whatever `old` has and `new` lacks, except for the superseded files.
pub(super) fn carry_over(old: &Path, new: &Path, superseded: &FxHashSet<String>) -> io::Result<()> {
    for entry in fs::read_dir(old)? {
        let entry = entry?;
        let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
        let kept = new.join(&name);
        if is_folder {
            fs::create_dir_all(&kept)?;
            carry_over(&entry.path(), &kept, &FxHashSet::default())?;
        } else if !name.to_str().is_some_and(|name| superseded.contains(name)) && kept.symlink_metadata().is_err() {
            fs::hard_link(entry.path(), &kept).or_else(|_| fs::copy(entry.path(), &kept).map(drop))?;
        }
    }
    fs::set_permissions(new, fs::metadata(old)?.permissions())
}

pub(super) fn exchange(staging: &Path, target: &Path) -> io::Result<()> {
    if !target.exists() {
        return fs::rename(staging, target);
    }
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, staging, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    fs::rename(target, sibling(target, RETIRED_PREFIX))?;
    fs::rename(staging, target)
}

/// Puts back an old folder that was left without a successor.
pub(super) fn restore_retired(target: &Path) -> io::Result<()> {
    let retired = sibling(target, RETIRED_PREFIX);
    if retired.exists() && !target.exists() { fs::rename(&retired, target) } else { Ok(()) }
}

/// Removes `target`'s hidden folders.
pub(super) fn clear_leftovers(target: &Path) -> io::Result<()> {
    restore_retired(target)?;
    let hidden = [sibling(target, RETIRED_PREFIX), staging_of(target)];
    hidden.iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)
}

fn sibling(target: &Path, prefix: &str) -> PathBuf {
    target.with_file_name(format!("{prefix}{}", target.file_name().unwrap_or_default().display()))
}
