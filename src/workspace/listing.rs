//! The files and builds that a run reads, in its order.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::input::{self, Reading};
use super::{Arrival, Piece, Root, Source, Unreadable, Workspace, kustomize, survey, without_dot};
use crate::check::Skipped;
use crate::source::walk::{Found, LeftOut};

/// `None` if it is too long to keep.
pub(super) type KeptWalk<T> = Option<Arc<Vec<T>>>;

/// One file of a walk. The rare error is boxed, since thousands of these are kept.
pub(super) type Listed = Result<Arc<Source>, Box<Unreadable>>;

impl Workspace {
    /// In the order of the arguments, and by name within a folder.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Result<Piece, Unreadable>> + Send {
        input::pieces(self.sources(), Reading::NotLast)
    }

    /// The same, for the reading that no other is expected to follow.
    pub(crate) fn last_pieces(&self) -> impl Iterator<Item = Result<Piece, Unreadable>> + Send {
        input::pieces(self.sources(), Reading::Last)
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Result<Arc<Source>, Unreadable>> + Send {
        self.roots.iter().flat_map(|root| self.sources_in(root))
    }

    pub(super) fn sources_in<'a>(
        &'a self,
        root: &'a Root,
    ) -> Box<dyn Iterator<Item = Result<Arc<Source>, Unreadable>> + Send + 'a> {
        let folder = match root {
            Root::One(source) => return Box::new(std::iter::once(Ok(Arc::clone(source)))),
            Root::Unreadable(error) => return Box::new(std::iter::once(Err(error.clone()))),
            Root::Folder(folder) => folder,
        };
        let all: Box<dyn Iterator<Item = Listed> + Send> = match self.kept_walk(folder) {
            Some(kept) => Box::new((0..kept.len()).map(move |index| kept[index].clone())),
            None => Box::new(self.walk(folder)),
        };
        let uncovered = all.filter(|source| !source.as_ref().is_ok_and(|source| self.is_covered(source)));
        Box::new(uncovered.map(|source| source.map_err(|error| *error)))
    }

    pub(super) fn kept_walk(&self, folder: &Path) -> KeptWalk<Listed> {
        self.walked.get(folder.to_owned(), || kept_if_few(self.walk(folder)))
    }

    fn walk(&self, folder: &Path) -> impl Iterator<Item = Listed> + Send {
        let mut seen = FxHashSet::default();
        let with_listed = move |found: crate::base::Result<Found>| {
            let mut listed = found.as_ref().map(|found| self.listed_by(found)).unwrap_or_default();
            listed.retain(|other| seen.insert(other.path.clone()));
            std::iter::once(found).chain(listed.into_iter().map(Ok))
        };
        self.files.walk(folder, &self.selection.excluded).flat_map(with_listed).map(move |found| match found {
            Ok(found) => Ok(Arc::new(self.source_of(found))),
            Err(cause) => Err(Unreadable::new(folder.display(), cause).into()),
        })
    }

    /// Of a kustomization: those of its files that the walk does not find by their names.
    fn listed_by(&self, found: &Found) -> Vec<Found> {
        if found.left_out.is_some() || !survey::is_kustomization(&found.path) {
            return Vec::new();
        }
        let mut listed = Vec::new();
        for path in kustomize::listed_under_odd_names(&self.files, &found.path) {
            let left_out = self.matches(&self.selection.excluded, &path).then_some(LeftOut::Excluded);
            listed.push(Found { path, left_out, may_be_link: true });
        }
        listed
    }

    fn source_of(&self, Found { path, left_out, may_be_link }: Found) -> Source {
        let path = without_dot(path);
        let by_regex = &self.selection.excluded_by_regex;
        let why = match left_out {
            Some(LeftOut::Excluded) => Skipped::Excluded,
            Some(LeftOut::Ignored) => Skipped::Ignored,
            Some(LeftOut::LinkToFolder) => Skipped::LinkToFolder,
            None if !by_regex.is_empty() && by_regex.is_match(&path.to_string_lossy()) => Skipped::Excluded,
            None => {
                let mut source = Source::of_file(&self.files, path, Arrival::InFolder);
                source.may_be_link = may_be_link;
                return source;
            }
        };
        Source::unread(&path, why)
    }

    /// Whether a build stands for it.
    fn is_covered(&self, source: &Source) -> bool {
        if self.covered.is_empty() {
            return false;
        }
        let real = self.real_file_of(source).or_else(|| self.files.real_path(source.place()));
        real.is_some_and(|real| real.ancestors().any(|it| self.covered.contains(it)))
    }
}

/// A run walks its folders several times, and a longer list would not keep its memory flat.
pub(super) fn kept_if_few<T>(walk: impl Iterator<Item = T>) -> KeptWalk<T> {
    const MOST_FILES: usize = 16 << 10;
    let found = Vec::from_iter(walk.take(MOST_FILES + 1));
    (found.len() <= MOST_FILES).then(|| found.into())
}
