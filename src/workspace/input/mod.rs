//! The files of a run, as pieces of text that can be checked apart. Where a file is cut changes no result.

mod json_scan;
mod kept;
mod long_list;
mod pieces;
mod skim;
mod spool;
mod text;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Applying, Build, Files, Unreadable, chart, survey};
use crate::check::Skipped;
use crate::yaml::{Entry, Node, Origin, Value};
pub(super) use kept::Keeper;
use kept::KeptText;
pub(crate) use pieces::Piece;
use pieces::Splitter;
pub(super) use skim::{Skimmed, skim};
pub(super) use spool::Spool;
pub(super) use text::Backing;

/// How a text came into the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrival {
    InFolder,
    Named,
    /// Standard input, or another pipe.
    Stream,
    /// It is not read, and may be a whole folder.
    Unread(Skipped),
    Built,
}

/// A file, a pipe's content or a build's output.
pub(crate) struct Source {
    /// What reports call it.
    pub name: Arc<str>,
    pub arrival: Arrival,
    /// What printed it, under `--render`.
    pub build: Option<Arc<Build>>,
    /// It holds for all its pieces, and so is kept here once a report has had to work it out.
    pub may_hold_secret: OnceLock<bool>,
    /// False where a walk has seen that it is none.
    pub(super) may_be_link: bool,
    /// By its name, which is seldom in the processor's cache when this is asked.
    pub(super) is_kustomization: bool,
    backing: Backing,
}

impl Source {
    pub(super) fn new(name: &str, arrival: Arrival, backing: Backing) -> Self {
        Self {
            name: name.into(),
            arrival,
            build: None,
            may_hold_secret: OnceLock::new(),
            may_be_link: true,
            is_kustomization: survey::is_kustomization(Path::new(name)),
            backing,
        }
    }

    pub(super) fn of_file(files: &Files, path: PathBuf, arrival: Arrival) -> Self {
        if chart::is_template(files, &path) {
            return Self::unread(&path, Skipped::ChartTemplate);
        }
        let backing = |odd_path| Backing::File { files: files.clone(), odd_path, kept: KeptText::default() };
        match path.to_str() {
            Some(name) => Self::new(name, arrival, backing(None)),
            None => Self::new(&path.to_string_lossy(), arrival, backing(Some(path.as_path().into()))),
        }
    }

    pub(super) fn unread(path: &Path, why: Skipped) -> Self {
        Self::new(&path.to_string_lossy(), Arrival::Unread(why), Backing::Nothing)
    }

    pub(super) fn of_build(build: Build) -> Self {
        let backing = build.output().map_or(Backing::Nothing, |text| Backing::Memory(Arc::clone(text).into()));
        let source = Self::new(&build.entry.to_string_lossy(), Arrival::Built, backing);
        Self { build: Some(Arc::new(build)), ..source }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        matches!(self.backing, Backing::File { .. }).then(|| self.place())
    }

    /// Its path, also if it is not read.
    pub(super) fn place(&self) -> &Path {
        match &self.backing {
            Backing::File { odd_path: Some(path), .. } => path,
            _ => Path::new(&*self.name),
        }
    }

    /// How one of its objects is sent to the server.
    pub(crate) fn applying(&self, object: &Node) -> Applying {
        self.build.as_ref().map(|build| build.applying(object)).unwrap_or_default()
    }

    /// That which one of its objects names, or else that which its build applies it to. It may be empty.
    pub(super) fn namespace_of<'a>(&'a self, object: &'a Node) -> &'a str {
        match (object.text("metadata.namespace"), &self.build) {
            ("", Some(build)) => build.namespace(),
            (own, _) => own,
        }
    }

    /// Gives a namespaced object that names none the namespace that its build applies it to.
    pub(crate) fn add_namespace(&self, object: &mut Node) {
        let namespace = self.build.as_ref().map_or("", |build| build.namespace());
        if let Some(metadata) = object.get_mut("metadata").filter(|it| !namespace.is_empty() && !it.is_set("namespace"))
        {
            let mut entry = Entry::new("namespace", Value::String(namespace.to_owned().into()), metadata.span);
            entry.value.origin = Origin::Overlay;
            metadata.insert(entry);
        }
    }

    /// Whether it is checked against the release of this index.
    pub(crate) fn is_for_release(&self, release: usize) -> bool {
        self.build.as_ref().is_none_or(|build| build.releases.contains(&release))
    }

    /// Reads it again.
    pub(crate) fn pieces(self: &Arc<Self>) -> impl Iterator<Item = Result<Piece, Unreadable>> {
        pieces(std::iter::once(Ok(Arc::clone(self))), Reading::NotLast)
    }
}

/// The last uses up the texts that were kept. One that follows it all the same goes to the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    NotLast,
    Last,
}

pub(super) fn pieces(
    mut sources: impl Iterator<Item = Result<Arc<Source>, Unreadable>>,
    reading: Reading,
) -> impl Iterator<Item = Result<Piece, Unreadable>> {
    let mut splitter = Splitter::default();
    std::iter::from_fn(move || {
        loop {
            if let Some(piece) = splitter.next() {
                return Some(piece);
            }
            let source = match sources.next()? {
                Ok(source) => source,
                Err(error) => return Some(Err(error)),
            };
            if let Backing::File { kept, .. } = &source.backing
                && let Some(text) = kept.hand_out(reading)
            {
                return Some(Ok(Piece::all_of(source, text)));
            }
            if let Err(error) = splitter.start(source) {
                return Some(Err(error));
            }
        }
    })
}
