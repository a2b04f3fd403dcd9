//! Which files of a folder are read.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};

use super::{At, Error, Result};

/// Patterns as in `.gitignore`. The default matches nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct PathPatterns(Option<Arc<Patterns>>);

#[derive(Debug)]
struct Patterns {
    all: Gitignore,
    /// Those that may be absolute paths. No other may see the folders above a checkout.
    from_root: Gitignore,
    /// Absolute, as is `working_folder`.
    base: PathBuf,
    working_folder: PathBuf,
}

impl PathPatterns {
    /// A pattern with a slash may start at `base`, or at the folder that is walked. `flag` is what gave them.
    pub(crate) fn new(patterns: &[String], base: &Path, flag: &str) -> Result<Self> {
        if patterns.is_empty() {
            return Ok(Self::default());
        }
        let mut all = GitignoreBuilder::new("");
        let mut from_root = GitignoreBuilder::new("");
        for pattern in patterns {
            let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
            all.add_line(None, anchored.as_ref().unwrap_or(pattern)).at(flag)?;
            if pattern.trim_start_matches('!').starts_with('/') {
                from_root.add_line(None, pattern).at(flag)?;
            }
        }
        let working_folder = std::env::current_dir().unwrap_or_default();
        let base = working_folder.join(base).canonicalize().unwrap_or_default();
        let patterns =
            Patterns { all: all.build().at(flag)?, from_root: from_root.build().at(flag)?, base, working_folder };
        Ok(Self(Some(Arc::new(patterns))))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Of one step in a walk of `root`.
    pub(crate) fn cover(&self, path: &Path, is_folder: bool, root: &Path) -> bool {
        let Some(Patterns { all, from_root, base, working_folder }) = self.0.as_deref() else { return false };
        let absolute = working_folder.join(path);
        let tries = [
            (all, absolute.strip_prefix(base)),
            (all, path.strip_prefix(root)),
            (from_root, absolute.strip_prefix("/")),
        ];
        tries.into_iter().any(|(patterns, path)| path.is_ok_and(|path| patterns.matched(path, is_folder).is_ignore()))
    }

    /// Whether they match a file, or a folder between it and where they start. All paths are real.
    pub(crate) fn match_file(&self, file: &Path, walked_folders: &[PathBuf]) -> bool {
        let Some(Patterns { all, from_root, base, .. }) = self.0.as_deref() else { return false };
        let matches = |patterns: &Gitignore, start: &Path| {
            file.strip_prefix(start).is_ok_and(|path| patterns.matched_path_or_any_parents(path, false).is_ignore())
        };
        let mut starts = walked_folders.iter().map(PathBuf::as_path).chain([base.as_path()]).chain(file.parent());
        starts.any(|start| matches(all, start)) || matches(from_root, Path::new("/"))
    }
}

/// The YAML and JSON files at any depth of a folder of specs or CRDs, by name, less the hidden ones.
///
/// Such files are often downloaded or generated, so `.gitignore` does not count.
pub(crate) fn walk(folder: &Path, exclusions: &PathPatterns) -> impl Iterator<Item = Result<PathBuf>> + Send + use<> {
    let exclusions = exclusions.clone();
    let root = folder.to_owned();
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true);
    let is_folder = |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    // Siblings sort as their names do, and finding the names takes longer.
    walk.sort_by_file_path(|one, other| one.as_os_str().cmp(other.as_os_str()));
    walk.filter_entry(move |it| !exclusions.cover(it.path(), is_folder(it), &root));
    walk.build().filter_map(|entry| match entry {
        Ok(entry) => is_candidate(&entry).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(Error::new(error))),
    })
}

/// Every file at any depth of `folder` that can be found.
pub(crate) fn all_below(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.map(DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// Whether a walk of `folder` would find `file`, hidden or not. Neither need exist.
pub(crate) fn would_walk(file: &Path, folder: &Path, exclusions: &PathPatterns) -> bool {
    let mut within = file.ancestors().take_while(|path| *path != folder);
    has_known_name(file) && within.all(|path| !exclusions.cover(path, path != file, folder))
}

/// How many names two paths start with alike.
pub(crate) fn shared_depth<'p>(one: &'p Path, other: &'p Path) -> usize {
    let parts = |path: &'p Path| path.components().filter(|part| *part != Component::CurDir);
    parts(one).zip(parts(other)).take_while(|(one, other)| one == other).count()
}

pub(crate) fn is_hidden(within: &Path) -> bool {
    within.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// kustomize's own file may have no extension.
pub(crate) fn has_known_name(path: &Path) -> bool {
    // This is asked of every file, and taking a path apart costs more than a look at its end.
    let bytes = path.as_os_str().as_encoded_bytes();
    let has_extension = |known: &str| {
        let (stem, extension) = bytes.split_at(bytes.len().saturating_sub(known.len()));
        extension.eq_ignore_ascii_case(known.as_bytes())
            && stem.last().is_some_and(|last| !std::path::is_separator(char::from(*last)))
    };
    [".yaml", ".yml", ".json"].into_iter().any(has_extension) || path.ends_with("Kustomization")
}

/// Opening a named pipe in a folder would wait for ever.
fn is_candidate(entry: &DirEntry) -> bool {
    let leads_to_file = || fs::metadata(entry.path()).map_or(true, |target| target.is_file());
    has_known_name(entry.path())
        && entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && leads_to_file()))
}

/// The top of the git repository or work tree around an absolute path.
pub(crate) fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
