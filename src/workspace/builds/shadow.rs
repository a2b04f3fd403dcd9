//! A private likeness of the user's folders, in which some kustomizations differ. All else in it is a link.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::source::cleanup::PrivateFolder;
use crate::workspace::kustomize::FILE_NAMES;

pub(super) struct Shadow {
    _folder: PrivateFolder,
    /// Real. Below it, each path is as it is from the root.
    top: PathBuf,
    /// By their real folders.
    kustomizations: BTreeMap<PathBuf, String>,
}

impl Shadow {
    pub(super) fn new() -> io::Result<Self> {
        let folder = PrivateFolder::new()?;
        Ok(Self { top: folder.path().canonicalize()?, _folder: folder, kustomizations: BTreeMap::new() })
    }

    pub(super) fn of(&self, real: &Path) -> PathBuf {
        self.top.join(real.strip_prefix("/").unwrap_or(real))
    }

    /// With the user's own paths.
    pub(super) fn hidden_in(&self, said: &str) -> String {
        said.replace(&*self.top.to_string_lossy(), "")
    }

    pub(super) fn replace(&mut self, folder: &Path, text: String) {
        self.kustomizations.insert(folder.to_owned(), text);
    }

    /// A folder may have hundreds of siblings, so only those are linked that lead to `inputs` or that a text names.
    pub(super) fn lay_out(&self, inputs: &[PathBuf]) -> io::Result<()> {
        let own_folders: BTreeSet<&Path> = self.kustomizations.keys().flat_map(|folder| folder.ancestors()).collect();
        let on_the_way: BTreeSet<&Path> = inputs.iter().flat_map(|file| file.ancestors()).collect();
        let is_named = |name: &OsStr| self.kustomizations.values().any(|text| text.contains(&*name.to_string_lossy()));
        for folder in &own_folders {
            fs::create_dir_all(self.of(folder))?;
            let text = self.kustomizations.get(*folder);
            if let Some(text) = text {
                fs::write(self.of(folder).join(FILE_NAMES[0]), text)?;
            }
            // A folder above the repository may be closed to listing.
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                let name = entry.file_name();
                let is_wanted = match text {
                    Some(_) => !FILE_NAMES.iter().any(|own| name == *own),
                    None => on_the_way.contains(path.as_path()) || is_named(&name),
                };
                if is_wanted && !own_folders.contains(path.as_path()) && !self.of(&path).exists() {
                    link(&path, &self.of(&path))?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn link(target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

#[cfg(windows)]
fn link(target: &Path, place: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.is_dir() { symlink_dir(target, place) } else { symlink_file(target, place) }
}
