//! The files of a run, as pieces of text that can be checked apart.

mod json_scan;
mod long_list;
mod pieces;
mod spool;
mod text;

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use regex::RegexSet;
use rustc_hash::FxHashSet;

use super::Unreadable;
use super::render::Build;
use super::repository::{Repository, Role, chart, kustomization};
use crate::base::files;
use crate::base::folders::{self, Exclusions, IgnoreFiles};
pub(super) use pieces::Piece;
use pieces::Splitter;
pub(super) use spool::Spool;
use text::Content;

pub(super) type Result<T> = std::result::Result<T, Unreadable>;

/// What the user named. It can be read more than once.
pub(crate) struct Inputs {
    roots: Vec<Root>,
    excluded: Exclusions,
    excluded_by_regex: RegexSet,
    /// The canonical paths of what a build has read.
    covered: FxHashSet<PathBuf>,
    repository: OnceLock<Repository>,
    walked: OnceLock<FxHashSet<PathBuf>>,
}

enum Root {
    File(PathBuf),
    Folder(PathBuf),
    Stream(Arc<str>, Spool),
    Built(Arc<Build>),
    Unreadable(Unreadable),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    InFolder,
    Named,
    /// Standard input, or another pipe.
    Stream,
    /// In a folder. It is not read.
    ChartTemplate,
    Built,
}

/// A file that is about to be read.
struct Source {
    name: Arc<str>,
    origin: Origin,
    content: Content,
    build: Option<Arc<Build>>,
}

impl Inputs {
    pub(crate) fn new(paths: &[PathBuf], excluded: Exclusions, excluded_by_regex: RegexSet) -> Self {
        let mut seen = FxHashSet::default();
        let paths =
            paths.iter().filter(|path| seen.insert(*path) && !excluded_by_regex.is_match(&path.to_string_lossy()));
        let roots = paths.map(|path| root(path).unwrap_or_else(Root::Unreadable)).collect();
        let (covered, repository, walked) = Default::default();
        Self { roots, excluded, excluded_by_regex, covered, repository, walked }
    }

    /// Other paths, with the same files left out.
    pub(super) fn alike(&self, paths: &[PathBuf]) -> Self {
        Self::new(paths, self.excluded.clone(), self.excluded_by_regex.clone())
    }

    pub(super) fn exclusions(&self) -> &Exclusions {
        &self.excluded
    }

    /// The files and folders that were named.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.roots
            .iter()
            .filter_map(|root| if let Root::File(it) | Root::Folder(it) = root { Some(&**it) } else { None })
    }

    pub(super) fn has_stream(&self) -> bool {
        self.roots.iter().any(|root| matches!(root, Root::Stream(..)))
    }

    /// Where a finding on the whole run stands.
    pub(super) fn first_name(&self) -> String {
        match self.roots.first() {
            Some(Root::File(path) | Root::Folder(path)) => path.display().to_string(),
            Some(Root::Stream(name, _)) => name.to_string(),
            Some(Root::Built(_) | Root::Unreadable(_)) | None => String::new(),
        }
    }

    pub(super) fn add_build(&mut self, build: Result<Build>) {
        self.covered.extend(build.iter().flat_map(Build::covers).filter_map(|path| path.canonicalize().ok()));
        self.roots.push(build.map_or_else(Root::Unreadable, |build| Root::Built(Arc::new(build))));
    }

    fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.iter().filter_map(|root| if let Root::Folder(folder) = root { Some(folder) } else { None })
    }

    fn walk(&self, folder: &Path) -> impl Iterator<Item = crate::base::Result<PathBuf>> + Send {
        let is_excluded = |path: &PathBuf| {
            !self.excluded_by_regex.is_empty() && self.excluded_by_regex.is_match(&path.to_string_lossy())
        };
        let paths = folders::walk(folder, &self.excluded, IgnoreFiles::Honoured);
        let paths =
            paths.map(|path| path.map(|path| path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_owned)));
        paths.filter(move |path| !path.as_ref().is_ok_and(is_excluded))
    }

    pub(super) fn files_in_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.folders().flat_map(|folder| self.walk(folder).flatten())
    }

    /// Whether the folders to check have the file at this canonical path, or other files beside it if it is no YAML.
    pub(super) fn walks(&self, file: &Path) -> bool {
        let walked =
            self.walked.get_or_init(|| self.files_in_folders().filter_map(|it| it.canonicalize().ok()).collect());
        walked.contains(file) || (file.extension().is_none() && walked.iter().any(|it| it.parent() == file.parent()))
    }

    /// How reports name a canonical path: by way of a folder that was named, else of the working folder.
    pub(super) fn shown(&self, path: &Path) -> PathBuf {
        let bases = self.folders().map(PathBuf::as_path).chain([".", "..", "../..", "../../.."].map(Path::new));
        let mut within = bases.filter_map(|base| Some(base.join(path.strip_prefix(base.canonicalize().ok()?).ok()?)));
        within.next().map_or_else(|| path.to_owned(), |it| it.strip_prefix(".").unwrap_or(&it).to_owned())
    }

    /// An overlay may lie anywhere in a git repository, so all of that is read once a kustomization or a folder is met.
    pub(super) fn repository(&self) -> &Repository {
        self.repository.get_or_init(|| {
            let (mut whole, mut beside) = (indexmap::IndexSet::new(), Vec::new());
            for root in &self.roots {
                let (Root::File(path) | Root::Folder(path)) = root else { continue };
                let Ok(path) = path.canonicalize() else { continue };
                let top = folders::repository_of(&path);
                let above = path.ancestors().take_while(|it| top.is_none_or(|top| it.starts_with(top)));
                let above: Vec<_> =
                    above.filter(|it| kustomization::file_in(it).is_some()).map(Path::to_owned).collect();
                let may_be_flux = || kustomization::text_of(&path).contains("${");
                match (root, top) {
                    (Root::Folder(_), _) => whole.extend([top.unwrap_or(&path).to_owned(), path.clone()]),
                    (_, Some(top)) if !above.is_empty() || may_be_flux() => whole.extend([top.to_owned()]),
                    _ => {}
                }
                beside.extend(above);
            }
            Repository::survey(&Vec::from_iter(whole), &beside)
        })
    }

    pub(super) fn role_of(&self, piece: &Piece) -> Role {
        let file = || Path::new(&*piece.file).canonicalize().ok().filter(|_| piece.origin != Origin::Stream);
        match &piece.build {
            Some(build) => build.role(self),
            None => file().map(|file| self.repository().role_of(&file, piece.is_named())).unwrap_or_default(),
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
                if let Err(error) = sources.next()?.and_then(|source| splitter.start(source)) {
                    return Some(Err(error));
                }
            }
        })
    }

    fn sources<'a>(&'a self, root: &'a Root) -> Box<dyn Iterator<Item = Result<Source>> + Send + 'a> {
        let only = |source| Box::new(std::iter::once(source));
        match root {
            Root::File(path) => only(Ok(Source::of_file(path.clone(), Origin::Named))),
            Root::Stream(name, spool) => only(Ok(Source::new(name, Origin::Stream, Content::Spooled(spool.clone())))),
            Root::Built(build) => {
                let content = build.outcome.as_ref().cloned().map_or(Content::Nothing, Content::Spooled);
                let source = Source::new(&build.entry.to_string_lossy(), Origin::Built, content);
                only(Ok(Source { build: Some(Arc::clone(build)), ..source }))
            }
            Root::Unreadable(error) => only(Err(error.clone())),
            Root::Folder(folder) => {
                let is_covered = |path: &PathBuf| {
                    !self.covered.is_empty()
                        && path.canonicalize().is_ok_and(|it| it.ancestors().any(|it| self.covered.contains(it)))
                };
                Box::new(self.walk(folder).filter(move |path| !path.as_ref().is_ok_and(is_covered)).map(|path| {
                    match path.map_err(unreadable(folder.display()))? {
                        path if chart::is_template(&path) => {
                            Ok(Source::new(&path.to_string_lossy(), Origin::ChartTemplate, Content::Nothing))
                        }
                        path => Ok(Source::of_file(path, Origin::InFolder)),
                    }
                }))
            }
        }
    }
}

impl Source {
    fn new(name: &str, origin: Origin, content: Content) -> Self {
        Self { name: name.into(), origin, content, build: None }
    }

    fn of_file(path: PathBuf, origin: Origin) -> Self {
        Self { name: path.to_string_lossy().into(), origin, content: Content::File(path), build: None }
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
