//! Reads the base from files, from git or from a cluster.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Base, BaseFault, Stored, StoredText, checkout, live};
use crate::base::{Error, Result};
use crate::manifest::Reader;
use crate::rule::Rule;
use crate::source::Address;
use crate::source::git::Revision;
use crate::workspace::builds::Side;
use crate::workspace::{
    Arrival, Build, BuildOptions, Files, ListedChart, Obstacle, Root, Selection, Source, Workspace,
};
use crate::yaml::{self, Node};

/// What the input is read with, and so the base too.
pub(crate) struct BaseReading<'a> {
    pub reader: &'a Reader,
    pub is_offline: bool,
    /// Set under `--render`.
    pub builds: Option<&'a BuildOptions<'a>>,
    /// Under `--new-only`: the files outside the input that its verdicts turn on, such as the settings.
    pub new_only: Option<&'a [PathBuf]>,
    /// A cluster is not asked for these.
    pub is_skipped: &'a (dyn Fn(&Node) -> bool + Sync),
}

impl Base {
    /// `location` is a path, `git:REF` or `cluster:[CONTEXT]`. Under `--render`, this builds the input too.
    pub(crate) fn read(location: &str, input: &mut Workspace, reading: &BaseReading) -> Result<Self> {
        match Address::parse(location) {
            Address::Cluster(_) if reading.new_only.is_some() => {
                Err(Error::new("--new-only needs a base of files, such as `git:origin/main`"))
            }
            Address::Cluster(context) => {
                if let Some(options) = reading.builds {
                    input.build(options)?;
                }
                live::read(context, input, reading)
            }
            Address::Git(reference) => Self::read_git(Revision::find(reference, reading.is_offline)?, input, reading),
            Address::Stdin => Self::read_copy(Path::new(location), PathBuf::new(), input, reading),
            Address::Path(path) if let Some(top) = real_folder_of(&path) => Self::read_copy(&path, top, input, reading),
            Address::Path(_) | Address::Url(_) => Err(Error::at(
                location,
                "no such file or folder for --base; write a ref as `git:REF`, and a cluster as `cluster:`",
            )),
        }
    }

    fn read_copy(path: &Path, own_top: PathBuf, input: &mut Workspace, reading: &BaseReading) -> Result<Self> {
        let base = Self { own_top, tops: input.paths().filter_map(real_folder_of).collect(), ..Self::default() };
        let workspace = Workspace::of_paths(&[path.to_owned()], base.selection_like(input));
        base.fill(workspace, input, reading, None)
    }

    fn read_git(mut revision: Revision, input: &mut Workspace, reading: &BaseReading) -> Result<Self> {
        revision.keep_to_sparse_checkout()?;
        let name = revision.name.clone();
        input.selection.repositories.base_ref = name.split_once(':').map(|(_, reference)| reference.to_owned());
        let mut base = Self { own_top: revision.top.clone(), tops: vec![revision.top.clone()], ..Self::default() };
        // What is piped in may have come from any file.
        let mut paths = Vec::new();
        for path in input.paths().chain(input.has_stream().then_some(Path::new("."))) {
            let real = Files::Disk.real_path(path).ok_or_else(|| Error::at(path.display(), "is gone"))?;
            let outside = || Error::at(path.display(), format_args!("is outside the repository that {name} is of"));
            paths.push(real.starts_with(&revision.top).then_some(real).ok_or_else(outside)?);
        }
        // An object may have moved in from a file that is gone.
        let mut gone = revision.walk(&revision.top, &input.selection.excluded);
        gone.retain(|file| !paths.iter().any(|path| file.starts_with(path)) && Files::Disk.real_path(file).is_none());
        paths.splice(..0, gone);
        if reading.builds.is_none() && reading.new_only.is_none() && !revision.has_filters() {
            let workspace = of_found(Files::Git(Arc::new(revision)), &paths, input.selection.clone());
            return base.fill(workspace, input, reading, Some(&name));
        }
        let copy = match revision.check_out() {
            Ok(copy) => copy,
            Err(cause) if reading.is_offline && revision.is_partial() => {
                base.add_fault(name, Rule::UncheckedUpdate, format!("cannot be had under --offline: {cause}"), true);
                if let Some(options) = reading.builds {
                    input.build(options)?;
                }
                return Ok(base);
            }
            Err(cause) => return Err(cause),
        };
        base.own_top = Files::Disk.real_path(copy.path()).unwrap_or_default();
        base.checkout = Some(copy);
        let in_copy = |path: &PathBuf| Some(base.own_top.join(path.strip_prefix(&revision.top).ok()?));
        let paths: Vec<PathBuf> = paths.iter().filter_map(in_copy).collect();
        let open = || of_found(Files::Disk, &paths, base.selection_like(input));
        checkout::add_ignored_inputs(&open(), &base.own_top, &revision.top)?;
        let workspace = open();
        base.fill(workspace, input, reading, Some(&name))
    }

    /// With the charts and values files that its own settings list, or else with those that correspond to the input's.
    fn selection_like(&self, input: &Workspace) -> Selection {
        let moved = |path: &PathBuf| Files::Disk.real_path(&self.counterpart(path)?);
        let mut charts = Vec::new();
        for chart in &input.selection.charts {
            let paths = moved(&chart.folder).zip(chart.values.iter().map(moved).collect());
            charts.extend(paths.map(|(folder, values)| ListedChart { folder, values, ..chart.clone() }));
        }
        // A values file may have had another name.
        for own in input.selection.settings.iter().filter_map(moved).flat_map(|file| charts_listed_in(&file)) {
            if !charts.contains(&own) {
                charts.push(own);
            }
        }
        let mut selection = Selection { charts, ..input.selection.clone() };
        selection.repositories.stand_in = self.tops.first().map(|top| (self.own_top.clone(), top.clone()));
        selection
    }

    /// `revision` is the name of the git ref that the files are of.
    fn fill(
        mut self,
        mut workspace: Workspace,
        input: &mut Workspace,
        reading: &BaseReading,
        revision: Option<&str>,
    ) -> Result<Self> {
        let own_top = self.own_top.clone();
        self.has_other_settings = reading.new_only.into_iter().flatten().any(|path| self.differs_at(path));
        if let Some(options) = reading.builds {
            let own = Side { workspace: &mut workspace, tops: std::slice::from_ref(&own_top) };
            let skips_unchanged = reading.new_only.is_some() && !self.has_other_settings;
            Workspace::build_both([Side { workspace: input, tops: &self.tops }, own], options, skips_unchanged)?;
        }
        let name_of = |file: &Path| match (revision, file.strip_prefix(&own_top)) {
            (Some(revision), Ok(within)) => format!("{revision}:{}", within.display()),
            _ => file.display().to_string(),
        };
        let mut texts = Vec::new();
        for piece in workspace.pieces() {
            match (piece, &workspace.files) {
                (Ok(piece), _) => {
                    let site = Self::site_of(&workspace, &piece.source, std::slice::from_ref(&own_top));
                    let file = match (&piece.source.build, site.first().filter(|_| revision.is_some())) {
                        (Some(build), Some(_)) => name_of(&build.entry),
                        (None, Some(file)) => name_of(&own_top.join(file)),
                        (_, None) => piece.source.name.to_string(),
                    };
                    let name = match piece.source.build.as_ref().filter(|build| build.cluster().is_some()) {
                        Some(build) => format!("{} at {}", build.name(), revision.unwrap_or("the base")),
                        None => file.clone(),
                    };
                    self.has_builds |= piece.source.build.is_some();
                    texts.push(Arc::new(StoredText {
                        piece,
                        file,
                        name,
                        site,
                        is_applied: OnceLock::new(),
                        lines: OnceLock::new(),
                    }));
                }
                (Err(file), Files::Git(revision)) if reading.is_offline && revision.is_partial() => {
                    let message = format!("cannot be had under --offline: {}", file.message);
                    self.add_fault(name_of(Path::new(&file.file)), Rule::UncheckedUpdate, message, true);
                }
                // A link that leads nowhere has applied nothing.
                (Err(file), files) if revision.is_some() && files.real_path(Path::new(&file.file)).is_none() => {}
                (Err(file), _) => {
                    return Err(Error::at("--base", Error::at(name_of(Path::new(&file.file)), file.message)));
                }
            }
        }
        texts.sort_by(|one, other| one.site.cmp(&other.site));
        let read = |text: &Arc<StoredText>| {
            objects_in(&text.piece.text, workspace.reader_of(&text.piece.source, reading.reader))
        };
        let read: Vec<_> = texts.par_iter().map(read).collect();
        self.workspace = Some(workspace);
        let mut lost = Vec::new();
        for (text, (objects, is_broken)) in texts.iter().zip(read) {
            for object in objects {
                let namespace = self.namespace_of(&object, &text.piece.source).to_owned();
                self.add(namespace, Stored { object, text: Some(Arc::clone(text)) });
            }
            if is_broken || text.piece.source.build.as_ref().is_some_and(|build| build.failure().is_some()) {
                lost.push(&**text);
            }
        }
        if !lost.is_empty() {
            self.tell_of_lost(&lost, &texts, input, reading.new_only.is_some());
        }
        // The change that mends the base must pass.
        if reading.new_only.is_some() {
            for fault in &mut self.faults {
                fault.is_warning = true;
            }
        }
        Ok(self)
    }

    /// One that is gone from the input matters only if something has come that may be in its place.
    fn tell_of_lost(&mut self, lost: &[&StoredText], all: &[Arc<StoredText>], input: &Workspace, is_new_only: bool) {
        const THEN: &str = "so what replaces its objects is not checked as an update";
        let old_sites: FxHashSet<&Vec<PathBuf>> = all.iter().map(|text| &text.site).collect();
        let sources = input.roots.iter().flat_map(|root| input.sources_in(root)).flatten();
        let read = sources.filter(|source| !matches!(source.arrival, Arrival::Unread(_)));
        let new_sites: FxHashMap<Vec<PathBuf>, Arc<Source>> =
            read.map(|source| (Self::site_of(input, &source, &self.tops), source)).collect();
        let has_newcomer = new_sites.keys().any(|site| !old_sites.contains(site));
        for text in lost.iter().filter(|text| has_newcomer || new_sites.contains_key(&text.site)) {
            // Nothing replaces its objects then, and the input's own finding says why.
            let is_lost_again = new_sites.get(&text.site).is_some_and(|source| match &source.build {
                Some(build) => build.failure().is_some(),
                None => source.pieces().flatten().any(|piece| piece.text == text.piece.text),
            });
            let build = text.piece.source.build.as_deref();
            let needs_network = build.and_then(Build::failure).is_some_and(|it| it.obstacle == Obstacle::Network);
            if is_lost_again && (is_new_only || needs_network) {
                continue;
            }
            let (rule, message) = match build {
                Some(build) if build.cluster().is_some() => {
                    (Rule::RenderFailed, format!("the base does not build {}, {THEN}", build.name()))
                }
                Some(_) => (Rule::RenderFailed, format!("the base does not build, {THEN}")),
                None => (Rule::UncheckedUpdate, format!("the base is not valid YAML, {THEN}")),
            };
            self.add_fault(text.file.clone(), rule, message, needs_network);
        }
    }

    fn add_fault(&mut self, file: String, rule: Rule, message: String, is_warning: bool) {
        let fault = BaseFault { file, rule, message, is_warning };
        if self.faults.last() != Some(&fault) {
            self.faults.push(fault);
        }
    }
}

/// Of those absolute `paths` that are there.
fn of_found(files: Files, paths: &[PathBuf], selection: Selection) -> Workspace {
    let mut roots = Vec::new();
    for path in paths {
        if files.is_file(path) {
            roots.push(Root::One(Source::of_file(&files, path.clone(), Arrival::InFolder).into()));
        } else if let Some(folder) = files.real_path(path) {
            roots.push(Root::Folder(folder));
        }
    }
    // The expressions are for the input's paths, and these are absolute.
    Workspace::new(files, roots, Selection { excluded_by_regex: Default::default(), ..selection })
}

/// Those entries of `validate.charts` in a file of settings whose files are all there.
fn charts_listed_in(settings: &Path) -> Vec<ListedChart> {
    let text = Files::Disk.text(settings).unwrap_or_default();
    let locate = |path: &Node| Files::Disk.real_path(&settings.with_file_name(path.as_str()?));
    let mut charts = Vec::new();
    for document in yaml::documents(&text).flatten() {
        for entry in document.root.list("validate.charts") {
            let paths = entry.get("path").and_then(locate).zip(entry.list("values").iter().map(locate).collect());
            let text = |key| entry.find(key).and_then(Node::as_str).map(str::to_owned);
            charts.extend(paths.map(|(folder, values)| ListedChart {
                folder,
                values,
                name: text("name"),
                namespace: text("namespace"),
                api_versions: entry.list("api-versions").iter().map(|it| it.text("").to_owned()).collect(),
            }));
        }
    }
    charts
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
