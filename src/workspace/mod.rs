//! The input of a run, and what refers to what in the repository around it.
//!
//! A file's role comes from here, and never from its name. Nothing is surveyed until a role is asked for.

mod base;
mod builds;
mod chart;
mod deployer;
mod files;
mod folders;
mod input;
mod kustomize;
mod listing;
pub(crate) mod probe;
mod read_ahead;
mod repositories;
mod roles;
mod survey;
mod together;

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use regex::RegexSet;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::folders::PathPatterns;
use crate::check::Skipped;
use crate::yaml::Node;
pub(crate) use base::{Base, BaseFault, BaseReading, Pairing, Query, Stored};
use builds::Once;
pub(crate) use builds::Rendering;
pub(crate) use builds::{Applying, Build, BuildOptions, Catalogs, Failure, Obstacle, Spot, helm_source};
pub(crate) use chart::{FILE as CHART_FILE, VALUES as VALUES_FILE, VALUES_SCHEMA as VALUES_SCHEMA_FILE};
use files::Files;
use folders::Folders;
pub(crate) use input::{Arrival, Piece, Source};
use input::{Backing, Spool};
use kustomize::Graph;
pub(crate) use kustomize::{Candidate, Chain, Delivery, KindFacts, Target};
use listing::{KeptWalk, Listed};
use read_ahead::DeployerSightings;
pub(crate) use repositories::Repositories;
pub(crate) use roles::Role;
pub(crate) use together::Batch;

/// What the user named. It can be read more than once.
pub(crate) struct Workspace {
    files: Files,
    roots: Vec<Root>,
    selection: Selection,
    /// The real paths of what a build has read.
    covered: FxHashSet<PathBuf>,
    /// Of kustomize's files alone. To find Flux's objects, every file has to be read.
    graph: OnceLock<Graph>,
    graph_with_flux: OnceLock<Graph>,
    written: OnceLock<Vec<(PathBuf, Node<'static>)>>,
    known_folders: Folders,
    sightings: OnceLock<DeployerSightings>,
    /// What is in each folder that was named, and around them all.
    walked: Once<PathBuf, KeptWalk<Listed>>,
    surveyed: Once<PathBuf, KeptWalk<survey::Sight>>,
    /// Those that findings in builds may point to.
    whole_files: Once<PathBuf, Option<Arc<Piece>>>,
    /// `None` without `--render`.
    rendering: Option<Rendering>,
}

/// What the user says of the files.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub excluded: PathPatterns,
    pub excluded_by_regex: RegexSet,
    /// They are completed elsewhere.
    pub partial: PathPatterns,
    pub charts: Vec<ListedChart>,
    pub repositories: Repositories,
    /// The file of settings that lists them.
    pub settings: Option<PathBuf>,
    /// How the objects are applied, where nothing else tells.
    pub way: Option<crate::server::Way>,
}

/// An entry of `validate.charts`.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct ListedChart {
    pub folder: PathBuf,
    pub values: Vec<PathBuf>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub api_versions: Vec<String>,
}

enum Root {
    Folder(PathBuf),
    One(Arc<Source>),
    Unreadable(Unreadable),
}

/// A file that could not be read.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Unreadable {
    pub file: String,
    /// Why not.
    pub message: String,
}

impl Workspace {
    /// `-` is standard input.
    pub(crate) fn of_paths(paths: &[PathBuf], selection: Selection) -> Self {
        let mut seen = FxHashSet::default();
        let mut roots = Vec::new();
        for path in paths.iter().filter(|path| seen.insert(*path)) {
            if selection.excluded_by_regex.is_match(&path.to_string_lossy()) {
                roots.push(Root::One(Source::unread(path, Skipped::Excluded).into()));
            } else {
                roots.push(root_on_disk(path).unwrap_or_else(Root::Unreadable));
            }
        }
        Self::new(Files::Disk, roots, selection)
    }

    /// One file's content, with nothing around it.
    pub(crate) fn of_content(name: &str, content: &[u8]) -> Self {
        let source = Source::new(name, Arrival::Named, Backing::Memory(content.into()));
        Self::new(Files::Disk, vec![Root::One(Arc::new(source))], Selection::default())
    }

    fn new(files: Files, roots: Vec<Root>, selection: Selection) -> Self {
        Self {
            files,
            roots,
            selection,
            covered: FxHashSet::default(),
            graph: OnceLock::new(),
            graph_with_flux: OnceLock::new(),
            written: OnceLock::new(),
            sightings: OnceLock::new(),
            walked: Once::default(),
            surveyed: Once::default(),
            known_folders: Folders::default(),
            whole_files: Once::default(),
            rendering: None,
        }
    }

    /// The files and folders that were named.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().filter_map(|root| match root {
            Root::Folder(folder) => Some(folder.as_path()),
            Root::One(source) => source.path(),
            Root::Unreadable(_) => None,
        })
    }

    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.iter().filter_map(|root| if let Root::Folder(folder) = root { Some(folder) } else { None })
    }

    pub(crate) fn was_named(&self, source: &Source) -> bool {
        self.roots.iter().any(|root| matches!(root, Root::One(own) if std::ptr::eq(&**own, source)))
    }

    /// One may be a link to the other.
    pub(crate) fn is_same_file(&self, one: &Source, other: &Source) -> bool {
        self.real_file_of(one) == self.real_file_of(other)
    }

    fn has_stream(&self) -> bool {
        self.roots.iter().any(|root| matches!(root, Root::One(source) if source.arrival == Arrival::Stream))
    }

    /// Where a finding on the whole run stands.
    pub(crate) fn first_name(&self) -> String {
        match self.roots.first() {
            Some(Root::Folder(path)) => path.display().to_string(),
            Some(Root::One(source)) => source.name.to_string(),
            Some(Root::Unreadable(_)) | None => String::new(),
        }
    }

    /// The folders that were named and must hold an object, as their files' names start. A build that has read one
    /// of its files stands for it.
    pub(crate) fn folders_to_fill(&self) -> Vec<PathBuf> {
        let is_built = |folder: &PathBuf| {
            self.files
                .real_path(folder)
                .is_some_and(|real| self.covered.iter().any(|file| file.starts_with(&real) || real.starts_with(file)))
        };
        self.folders().filter(|folder| !is_built(folder)).cloned().map(without_dot).collect()
    }

    /// The real paths of those that were named, and of those in the folders that were.
    fn files_to_check(&self) -> impl Iterator<Item = PathBuf> {
        self.sources().filter_map(|source| self.real_file_of(&*source.ok()?))
    }

    /// How reports name a real path: by way of a folder that was named, else of the working folder.
    fn shown(&self, path: &Path) -> PathBuf {
        for folder in self.folders().map(PathBuf::as_path).chain([".", "..", "../..", "../../.."].map(Path::new)) {
            if let Some(within) = self.files.real_path(folder).and_then(|real| path.strip_prefix(real).ok()) {
                return without_dot(folder.join(within));
            }
        }
        path.to_owned()
    }
}

fn without_dot(path: PathBuf) -> PathBuf {
    if path.as_os_str().as_encoded_bytes().starts_with(b".")
        && let Ok(rest) = path.strip_prefix(".")
    {
        return rest.to_owned();
    }
    path
}

fn root_on_disk(path: &Path) -> Result<Root, Unreadable> {
    let stream = |name: &str, spool: io::Result<Spool>| match spool {
        Ok(spool) => Ok(Root::One(Arc::new(Source::new(name, Arrival::Stream, Backing::Spooled(spool))))),
        Err(cause) => Err(Unreadable::new(name, cause)),
    };
    if crate::base::files::is_stdin(path) {
        return stream("stdin", Spool::fill(io::stdin().lock()));
    }
    let missing = |cause| Unreadable::new(crate::base::files::name_of_missing(path), cause);
    match fs::metadata(path).map_err(missing)?.file_type() {
        kind if kind.is_dir() => Ok(Root::Folder(path.to_owned())),
        kind if kind.is_file() => Ok(Root::One(Source::of_file(&Files::Disk, path.to_owned(), Arrival::Named).into())),
        _ => stream(&path.to_string_lossy(), File::open(path).and_then(Spool::fill)),
    }
}

impl Unreadable {
    fn new(file: impl Display, cause: impl Display) -> Self {
        Self { file: file.to_string(), message: cause.to_string() }
    }
}

impl Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.message)
    }
}
