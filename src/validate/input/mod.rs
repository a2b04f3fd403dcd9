//! The files of a run, as pieces of text that can be checked apart.

mod pieces;
mod spool;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::error::{At, Error, Result};
use crate::files;
pub(super) use pieces::Piece;
use pieces::Splitter;
use spool::Spool;

/// Like `.gitignore`, for this tool alone.
const IGNORE_FILE: &str = ".kubemendignore";

/// What the user named. It can be read more than once.
pub(crate) struct Inputs {
    roots: Vec<Root>,
    excluded: Arc<Exclusions>,
}

enum Root {
    File(PathBuf),
    Folder(PathBuf),
    Stream(Arc<str>, Spool),
    Unreadable(Error),
}

/// Patterns as in `.gitignore`, from `base`.
struct Exclusions {
    patterns: Gitignore,
    /// Absolute, as is `working_folder`.
    base: PathBuf,
    working_folder: PathBuf,
}

/// A file that is about to be read.
struct Source {
    name: Arc<str>,
    is_named: bool,
    reader: Box<dyn Read + Send>,
}

impl Inputs {
    /// The patterns of `exclude` start at the folder `base`.
    pub fn new(paths: &[PathBuf], exclude: &[String], base: &Path) -> Result<Self> {
        let mut patterns = GitignoreBuilder::new("");
        for pattern in exclude {
            patterns
                .add_line(None, pattern.strip_prefix("./").map_or(pattern.clone(), |it| format!("/{it}")).as_str())
                .at("--exclude")?;
        }
        let working_folder = std::env::current_dir().unwrap_or_default();
        let base = working_folder.join(base).canonicalize().unwrap_or_default();
        let excluded = Arc::new(Exclusions { patterns: patterns.build().at("--exclude")?, base, working_folder });
        let mut seen = rustc_hash::FxHashSet::default();
        let roots =
            paths.iter().filter(|path| seen.insert(*path)).map(|path| root(path).unwrap_or_else(Root::Unreadable));
        Ok(Self { roots: roots.collect(), excluded })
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
            Root::File(path) => only(open(path, true)),
            Root::Stream(name, spool) => {
                only(Ok(Source { name: Arc::clone(name), is_named: true, reader: Box::new(spool.reader()) }))
            }
            Root::Unreadable(error) => only(Err(error.clone())),
            Root::Folder(folder) => {
                let (excluded, root) = (Arc::clone(&self.excluded), folder.clone());
                let mut walk = WalkBuilder::new(folder);
                // A user's global ignore file would make runs differ between machines.
                walk.require_git(false).git_global(false).add_custom_ignore_filename(IGNORE_FILE);
                walk.sort_by_file_name(Ord::cmp).filter_entry(move |entry| !excluded.covers(entry, &root));
                Box::new(walk.build().filter_map(|entry| match entry {
                    Ok(entry) => is_candidate(&entry).then(|| open(entry.path(), false)),
                    Err(error) => Some(Err(Error::new(error))),
                }))
            }
        }
    }
}

impl Exclusions {
    /// A pattern with a slash may start at the base, or at the folder that the user named.
    fn covers(&self, entry: &ignore::DirEntry, root: &Path) -> bool {
        if self.patterns.is_empty() {
            return false;
        }
        let absolute = self.working_folder.join(entry.path());
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let paths = [absolute.strip_prefix(&self.base), entry.path().strip_prefix(root), absolute.strip_prefix("/")];
        paths.into_iter().flatten().any(|path| self.patterns.matched(path, is_folder).is_ignore())
    }
}

fn root(path: &Path) -> Result<Root> {
    if files::is_stdin(path) {
        return Ok(Root::Stream("stdin".into(), Spool::fill(io::stdin().lock()).at("stdin")?));
    }
    let name = path.display();
    Ok(match fs::metadata(path).at(&name)?.file_type() {
        kind if kind.is_dir() => Root::Folder(path.to_owned()),
        kind if kind.is_file() => Root::File(path.to_owned()),
        _ => Root::Stream(name.to_string().into(), File::open(path).and_then(Spool::fill).at(&name)?),
    })
}

/// Opening a named pipe in a folder would wait for ever.
fn is_candidate(entry: &ignore::DirEntry) -> bool {
    let leads_to_file = || fs::metadata(entry.path()).map_or(true, |target| target.is_file());
    files::has_yaml_or_json_extension(entry.path())
        && entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && leads_to_file()))
}

fn open(path: &Path, is_named: bool) -> Result<Source> {
    let shown = if is_named { path } else { path.strip_prefix(".").unwrap_or(path) };
    let name: Arc<str> = shown.to_string_lossy().into();
    Ok(Source { reader: Box::new(File::open(path).at(&name)?), name, is_named })
}
