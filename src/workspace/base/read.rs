//! Reads the base from files, from git or from a cluster.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Base, Stored, StoredText, live};
use crate::base::{At, Error, Result};
use crate::manifest::Reader;
use crate::source::Address;
use crate::source::git::Revision;
use crate::workspace::{Arrival, BuildOptions, Files, Root, Selection, Source, Workspace};
use crate::yaml::{self, Node};

/// What the input is read with, and so the base too.
pub(crate) struct BaseReading<'a> {
    pub reader: &'a Reader,
    /// Set under `--render`.
    pub builds: Option<&'a BuildOptions<'a>>,
    /// A cluster is not asked for these.
    pub is_skipped: &'a (dyn Fn(&Node) -> bool + Sync),
}

impl Base {
    /// `location` is a path, `git:REF` or `cluster:[CONTEXT]`.
    pub(crate) fn read(location: &str, input: &Workspace, reading: &BaseReading) -> Result<Self> {
        match Address::parse(location) {
            Address::Cluster(context) => live::read(context, input, reading),
            Address::Git(reference) => Self::read_git(Revision::find(reference)?, input, reading),
            Address::Stdin => Self::read_copy(Path::new(location), PathBuf::new(), input, reading),
            Address::Path(path) if let Some(top) = real_folder_of(&path) => Self::read_copy(&path, top, input, reading),
            Address::Path(_) | Address::Url(_) => Err(Error::at(
                location,
                "no such file or folder for --base; write a ref as `git:REF`, and a cluster as `cluster:`",
            )),
        }
    }

    fn read_copy(path: &Path, own_top: PathBuf, input: &Workspace, reading: &BaseReading) -> Result<Self> {
        let base = Self { own_top, tops: input.paths().filter_map(real_folder_of).collect(), ..Self::default() };
        let workspace = Workspace::of_paths(&[path.to_owned()], base.selection_like(input));
        base.fill(workspace, reading, None)
    }

    fn read_git(revision: Revision, input: &Workspace, reading: &BaseReading) -> Result<Self> {
        let name = revision.name.clone();
        let mut base = Self { own_top: revision.top.clone(), tops: vec![revision.top.clone()], ..Self::default() };
        // What is piped in may have come from any file.
        let mut paths = Vec::new();
        for path in input.paths().chain(input.has_stream().then_some(Path::new("."))) {
            let real = Files::Disk.real_path(path).ok_or_else(|| Error::at(path.display(), "is gone"))?;
            let outside = || Error::at(path.display(), format_args!("is outside the repository that {name} is of"));
            paths.push(real.strip_prefix(&revision.top).map_err(|_| outside())?.to_owned());
        }
        if reading.builds.is_none() {
            let workspace = at_revision(revision, &paths, input.selection.clone());
            return base.fill(workspace, reading, Some(&name));
        }
        let checkout = revision.check_out()?;
        base.own_top = Files::Disk.real_path(checkout.path()).unwrap_or_default();
        base.checkout = Some(checkout);
        let roots: Vec<PathBuf> =
            paths.iter().filter_map(|path| Files::Disk.real_path(&base.own_top.join(path))).collect();
        let workspace = Workspace::of_paths(&roots, base.selection_like(input));
        base.fill(workspace, reading, Some(&name))
    }

    /// With the charts and values files that correspond to the input's.
    fn selection_like(&self, input: &Workspace) -> Selection {
        let moved = |path: &PathBuf| {
            let real = Files::Disk.real_path(path)?;
            let within = self.tops.iter().find_map(|top| real.strip_prefix(top).ok())?;
            Files::Disk.real_path(&self.own_top.join(within))
        };
        let mut charts = Vec::new();
        for (folder, values) in &input.selection.charts {
            charts.extend(moved(folder).zip(values.iter().map(moved).collect()));
        }
        Selection { charts, ..input.selection.clone() }
    }

    /// `revision` is the name of the git ref that the files are of.
    fn fill(mut self, mut workspace: Workspace, reading: &BaseReading, revision: Option<&str>) -> Result<Self> {
        if let Some(options) = reading.builds {
            workspace.build(options)?;
        }
        let mut texts = Vec::new();
        for piece in workspace.pieces() {
            let piece = piece.map_err(|unreadable| Error::at("--base", unreadable))?;
            let site = self.site_of(&workspace, &piece.source, std::slice::from_ref(&self.own_top));
            let name = match (revision, site.first()) {
                (Some(revision), Some(file)) => format!("{revision}:{}", file.display()),
                _ => piece.source.name.to_string(),
            };
            if let Some(build) = &piece.source.build {
                self.has_builds = true;
                if build.failure().is_some() {
                    self.warnings.push(format!("--base: {name} does not build, so its objects are judged as new"));
                }
            }
            texts.push(Arc::new(StoredText { piece, name, site, is_applied: OnceLock::new() }));
        }
        // The input's folders have the same paths as a git ref's, and may lead elsewhere.
        self.real_folders = Default::default();
        self.workspace = Some(workspace);
        texts.sort_by(|one, other| one.site.cmp(&other.site));
        let read: Vec<_> = texts.par_iter().map(|text| objects_in(&text.piece.text, reading.reader)).collect();
        for (text, (objects, is_broken)) in texts.iter().zip(read) {
            for object in objects {
                self.add(self.namespace_of(&object).to_owned(), Stored { object, text: Some(Arc::clone(text)) });
            }
            if is_broken {
                self.warnings
                    .push(format!("--base: {} is not valid YAML, so what it holds is judged as new", text.name));
            }
        }
        self.warnings.dedup();
        Ok(self)
    }
}

/// `paths` start at the repository's top.
fn at_revision(revision: Revision, paths: &[PathBuf], selection: Selection) -> Workspace {
    let paths: Vec<PathBuf> = paths.iter().map(|path| revision.top.join(path)).collect();
    // An object may have moved in from a file that is gone.
    let mut gone = revision.walk(&revision.top, &selection.excluded);
    gone.retain(|file| !paths.iter().any(|path| file.starts_with(path)) && Files::Disk.real_path(file).is_none());
    let files = Files::Git(Arc::new(revision));
    let mut roots = Vec::new();
    for path in gone.into_iter().chain(paths) {
        if files.is_file(&path) {
            roots.push(Root::One(Source::of_file(&files, path, Arrival::InFolder)));
        } else if let Some(folder) = files.real_path(&path) {
            roots.push(Root::Folder(folder));
        }
    }
    // The expressions are for the input's paths, and these are absolute.
    Workspace::new(files, roots, Selection { excluded_by_regex: Default::default(), ..selection })
}

/// As they would be sent, and whether a manifest among them cannot be read.
fn objects_in(text: &str, reader: &Reader) -> (Vec<Node<'static>>, bool) {
    let mut objects = Vec::new();
    let mut is_broken = false;
    for (part, document) in yaml::parts(text) {
        let own_text = &text[part.range()];
        match document {
            Ok(document) => {
                let sent = reader.read(document.root, own_text).objects.into_iter().filter(|it| !it.is_template());
                objects.extend(sent.map(|object| object.node.into_owned()));
            }
            Err(_) => is_broken |= own_text.contains("apiVersion") && !own_text.contains("{{"),
        }
    }
    (objects, is_broken)
}

fn real_folder_of(path: &Path) -> Option<PathBuf> {
    Files::Disk.real_path(if Files::Disk.is_file(path) { path.parent().unwrap_or(path) } else { path })
}
