//! The files of a run, as pieces of text that can be checked apart.

mod pieces;
mod spool;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Unreadable;
use crate::base::files;
use crate::base::folders::{self, Exclusions, IgnoreFiles};
pub(super) use pieces::Piece;
use pieces::Splitter;
use spool::Spool;

pub(super) type Result<T> = std::result::Result<T, Unreadable>;

/// What the user named. It can be read more than once.
pub(crate) struct Inputs {
    roots: Vec<Root>,
    excluded: Exclusions,
}

enum Root {
    File(PathBuf),
    Folder(PathBuf),
    Stream(Arc<str>, Spool),
    Unreadable(Unreadable),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    InFolder,
    Named,
    /// Standard input, or another pipe.
    Stream,
}

/// A file that is about to be read.
struct Source {
    name: Arc<str>,
    origin: Origin,
    reader: Box<dyn Read + Send>,
}

impl Inputs {
    pub(crate) fn new(paths: &[PathBuf], excluded: Exclusions) -> Self {
        let mut seen = rustc_hash::FxHashSet::default();
        let roots =
            paths.iter().filter(|path| seen.insert(*path)).map(|path| root(path).unwrap_or_else(Root::Unreadable));
        Self { roots: roots.collect(), excluded }
    }

    /// Where a finding on the whole run stands.
    pub(super) fn first_name(&self) -> String {
        match self.roots.first() {
            Some(Root::File(path) | Root::Folder(path)) => path.display().to_string(),
            Some(Root::Stream(name, _)) => name.to_string(),
            Some(Root::Unreadable(_)) | None => String::new(),
        }
    }

    /// In the order of the arguments, and by name within a folder.
    pub(super) fn pieces(&self) -> impl Iterator<Item = Result<Piece>> + Send {
        let mut sources = self.roots.iter().flat_map(|root| self.sources(root));
        let mut splitter = Splitter::default();
        std::iter::from_fn(move || {
            loop {
                if let Some(piece) = splitter.next() {
                    return Some(piece);
                }
                match sources.next()? {
                    Ok(source) => splitter.start(source),
                    Err(error) => return Some(Err(error)),
                }
            }
        })
    }

    fn sources(&self, root: &Root) -> Box<dyn Iterator<Item = Result<Source>> + Send> {
        let only = |source| Box::new(std::iter::once(source));
        match root {
            Root::File(path) => only(open(path, Origin::Named)),
            Root::Stream(name, spool) => {
                only(Ok(Source { name: Arc::clone(name), origin: Origin::Stream, reader: Box::new(spool.reader()) }))
            }
            Root::Unreadable(error) => only(Err(error.clone())),
            Root::Folder(folder) => {
                let (paths, name) = (folders::walk(folder, &self.excluded, IgnoreFiles::Honoured), folder.clone());
                Box::new(paths.map(move |path| open(&path.map_err(unreadable(name.display()))?, Origin::InFolder)))
            }
        }
    }
}

fn unreadable<E: Display>(file: impl Display) -> impl FnOnce(E) -> Unreadable {
    move |cause| Unreadable::new(file, cause)
}

fn root(path: &Path) -> Result<Root> {
    if files::is_stdin(path) {
        return Ok(Root::Stream("stdin".into(), Spool::fill(io::stdin().lock()).map_err(unreadable("stdin"))?));
    }
    let name = path.display();
    Ok(match fs::metadata(path).map_err(|cause| Unreadable::new(files::name_of_missing(path), cause))?.file_type() {
        kind if kind.is_dir() => Root::Folder(path.to_owned()),
        kind if kind.is_file() => Root::File(path.to_owned()),
        _ => Root::Stream(name.to_string().into(), File::open(path).and_then(Spool::fill).map_err(unreadable(&name))?),
    })
}

fn open(path: &Path, origin: Origin) -> Result<Source> {
    let shown = if origin == Origin::Named { path } else { path.strip_prefix(".").unwrap_or(path) };
    let name: Arc<str> = shown.to_string_lossy().into();
    Ok(Source { reader: Box::new(File::open(path).map_err(unreadable(&name))?), name, origin })
}
