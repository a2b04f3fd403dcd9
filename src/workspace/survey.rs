//! The files around the input, which may refer to it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::kustomize::FILE_NAMES;
use super::listing::kept_if_few;
use super::{Arrival, Files, Workspace, without_dot};
use crate::base::folders;
use crate::check::Skipped;

/// What a walk comes by.
#[derive(Clone)]
pub(super) enum Sight {
    File(PathBuf),
    /// It may be a whole folder.
    LeftOut(PathBuf),
}

impl Workspace {
    /// Those that were named, and those of the files that were.
    pub(super) fn real_folders(&self) -> IndexSet<PathBuf> {
        let mut folders = IndexSet::new();
        for path in self.paths().filter_map(|path| self.files.real_path(path)) {
            let is_folder = self.files.is_folder(&path);
            folders.extend(if is_folder { Some(path) } else { path.parent().map(Path::to_owned) });
        }
        folders
    }

    /// The wanted files around the input, in any order. They do not turn on `--exclude`, or on whether a file or its
    /// folder was named.
    pub(super) fn survey(&self, is_wanted: fn(&Path) -> bool) -> impl Iterator<Item = PathBuf> {
        self.survey_unless(is_wanted, |_| false)
    }

    /// The same, less the whole of each topmost folder that `is_ruled_out`.
    pub(super) fn survey_unless(
        &self,
        is_wanted: fn(&Path) -> bool,
        is_ruled_out: impl Fn(&Path) -> bool,
    ) -> impl Iterator<Item = PathBuf> {
        let mut named = self.real_folders();
        named.sort();
        let tops: IndexSet<PathBuf> = named.iter().filter_map(|folder| project_around(&self.files, folder)).collect();
        let mut waiting: VecDeque<PathBuf> = tops.iter().cloned().collect();
        let mut walked: Vec<&PathBuf> = tops.iter().collect();
        for folder in named.iter().filter(|folder| is_project(folder)) {
            if !walked.iter().any(|above| folder.starts_with(above)) {
                walked.push(folder);
                waiting.push_back(folder.clone());
            }
        }
        waiting.retain(|folder| !is_ruled_out(folder));
        let mut walk: Box<dyn Iterator<Item = Sight>> = Box::new(std::iter::empty());
        std::iter::from_fn(move || {
            loop {
                match walk.next() {
                    Some(Sight::File(path)) => return Some(path),
                    // git may ignore a folder that was named.
                    Some(Sight::LeftOut(path)) => {
                        waiting.extend(named.iter().filter(|it| it.starts_with(&path)).cloned());
                    }
                    None => walk = self.sights_in(&waiting.pop_front()?, is_wanted),
                }
            }
        })
    }

    fn sights_in(&self, real_folder: &Path, is_wanted: fn(&Path) -> bool) -> Box<dyn Iterator<Item = Sight>> {
        if let Some(sights) = self.sights_in_input(real_folder, is_wanted) {
            return Box::new(sights.into_iter());
        }
        let search = |is_wanted| {
            self.files.search(real_folder, is_wanted).flatten().map(|found| match found.left_out {
                None => Sight::File(found.path),
                Some(_) => Sight::LeftOut(found.path),
            })
        };
        let Some(kept) = self.surveyed.get(real_folder.to_owned(), || kept_if_few(search(folders::has_known_name)))
        else {
            return Box::new(search(is_wanted));
        };
        let wanted = kept.iter().filter(|sight| !matches!(sight, Sight::File(file) if !is_wanted(file)));
        Box::new(Vec::from_iter(wanted.cloned()).into_iter())
    }

    /// `None` unless the walk of a folder that was named has seen just the same.
    fn sights_in_input(&self, real_folder: &Path, is_wanted: fn(&Path) -> bool) -> Option<Vec<Sight>> {
        if !self.selection.excluded.is_empty() || !self.selection.excluded_by_regex.is_empty() {
            return None;
        }
        let folder = self.folders().find(|folder| self.files.real_path(folder).as_deref() == Some(real_folder))?;
        let start = without_dot(folder.clone());
        let mut sights = Vec::new();
        for source in self.kept_walk(folder)?.iter().flatten() {
            let path = || source.place().strip_prefix(&start).ok().map(|within| real_folder.join(within));
            match source.arrival {
                Arrival::Unread(why) if why != Skipped::ChartTemplate => sights.push(Sight::LeftOut(path()?)),
                _ if is_wanted(source.place()) => sights.push(Sight::File(path()?)),
                _ => {}
            }
        }
        Some(sights)
    }
}

pub(super) fn is_kustomization(file: &Path) -> bool {
    // This is asked of every file, and taking a path apart costs more than a look at its end.
    let has_name = |name: &&str| file.as_os_str().as_encoded_bytes().ends_with(name.as_bytes()) && file.ends_with(name);
    FILE_NAMES.iter().any(has_name)
}

/// An overlay may lie anywhere in the git repository. Without one, the working folder stands for it.
fn project_around(files: &Files, folder: &Path) -> Option<PathBuf> {
    let repository = files.repository_of(folder).map(Path::to_owned);
    let here = files.real_path(Path::new(".")).filter(|here| folder.starts_with(here));
    [repository, here].into_iter().flatten().find(|top| is_project(top))
}

/// All else lies below the root and the home folder.
fn is_project(folder: &Path) -> bool {
    folder.parent().is_some() && std::env::home_dir().is_none_or(|home| home != folder)
}
