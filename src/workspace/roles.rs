//! What each file is for, by the kustomizations, charts and Flux objects that refer to it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::kustomize::{Chain, FILE_NAMES, Graph, Target};
use super::{Arrival, Files, Source, Workspace, chart, deployer, kept_if_few};
use crate::base::Result;
use crate::base::folders::{self, PathPatterns};
use crate::manifest::Reader;
use crate::source::walk::Found;
use crate::yaml::Node;

pub(crate) enum Role<'w> {
    /// No kustomization names it. Flux may still take it with its folder.
    Unlisted,
    /// A kustomization lists it among its objects, or has built it.
    Resource,
    /// With the target of each use that has one.
    Patch(Vec<Option<&'w Target>>),
    /// A generator's input, a transformer's configuration or a chart's values.
    ToolInput,
}

impl Workspace {
    pub(crate) fn role_of(&self, source: &Source) -> Role<'_> {
        if source.build.as_ref().is_some_and(|build| build.kustomization().is_some()) {
            return Role::Resource;
        }
        let Some(file) = source.path().and_then(|path| self.real_file(path)) else { return Role::Unlisted };
        let graph = self.graph();
        let targets = graph.targets_of_patch(&file);
        if graph.is_resource(&file) {
            Role::Resource
        } else if !targets.is_empty() {
            Role::Patch(targets)
        } else if graph.is_tool_input(&file) || self.is_values_file(&file) || self.is_chart_input(&file) {
            Role::ToolInput
        } else {
            Role::Unlisted
        }
    }

    /// Its index in the graph, if it is the file that kustomize reads in its folder.
    pub(crate) fn kustomization_in(&self, source: &Source) -> Option<usize> {
        let file = source.path().filter(|path| is_kustomization(path))?;
        let graph = self.graph();
        let index = graph.in_folder(&self.files.real_path(file.parent()?)?)?;
        (graph.kustomizations[index].file.file_name() == file.file_name()).then_some(index)
    }

    fn is_chart_input(&self, file: &Path) -> bool {
        let Some(folder) = self.folder_of(file) else { return false };
        folder.chart.as_ref().is_some_and(|chart| chart::is_input(&self.files, chart, file))
    }

    fn is_values_file(&self, file: &Path) -> bool {
        let mut listed = self.selection.charts.iter().flat_map(|chart| &chart.values);
        listed.any(|values| self.files.real_path(values).as_deref() == Some(file))
    }

    /// The ways on which its objects reach a server. Empty if they go there as they are.
    pub(crate) fn chains_of(&self, source: &Source, role: &Role, minds_flux: bool) -> Vec<Chain<'_>> {
        let graph = || if minds_flux { self.graph_with_flux() } else { self.graph() };
        if graph().kustomizations.is_empty() {
            return Vec::new();
        }
        let file = source.path().and_then(|path| self.real_file(path));
        let built = source.build.as_ref().and_then(|build| build.kustomization());
        let mut chains = match (built, file, role) {
            (Some(index), ..) => graph().chains_of_output(index),
            (_, Some(file), Role::Patch(_)) => graph().chains_of_patch(&file),
            (_, Some(file), Role::Resource | Role::Unlisted) => graph().chains_of_file(&file),
            (_, None, _) | (_, _, Role::ToolInput) => Vec::new(),
        };
        let top_matches = |chain: &Chain, patterns| {
            chain.kustomizations().next_back().is_some_and(|top| self.matches(patterns, &top.file))
        };
        // What an excluded overlay leaves undone is not held against its base, while others use that.
        if !chains.iter().all(|chain| top_matches(chain, &self.selection.excluded)) {
            chains.retain(|chain| !top_matches(chain, &self.selection.excluded));
        }
        for chain in &mut chains {
            chain.is_declared_partial = top_matches(chain, &self.selection.partial);
        }
        chains
    }

    /// Whether the user says that the file, or the kustomization or chart that built it, is completed elsewhere.
    pub(crate) fn is_declared_partial(&self, source: &Source) -> bool {
        if source.arrival == Arrival::Stream {
            return self.selection.partial.match_file(Path::new("stdin"), &[]);
        }
        let file = source.build.as_ref().map(|build| build.entry.as_path()).or(source.path());
        file.is_some_and(|file| self.matches(&self.selection.partial, file))
    }

    pub(super) fn matches(&self, patterns: &PathPatterns, file: &Path) -> bool {
        if patterns.is_empty() {
            return false;
        }
        let Some(real) = self.files.real_path(file) else { return false };
        let folders: Vec<PathBuf> = self.folders().filter_map(|folder| self.files.real_path(folder)).collect();
        patterns.match_file(&real, &folders)
    }

    /// What messages call it: its last kustomization.
    pub(crate) fn name_of(&self, chain: &Chain) -> Option<String> {
        let last = chain.kustomizations().next_back()?;
        let file = self.shown(&last.file).display().to_string();
        Some(match &last.flux {
            Some(flux) => format!("`{}` in {file}", flux.name),
            None => file,
        })
    }

    /// What tells one chain from another in two copies of a repository whose tops are among `tops`.
    pub(super) fn destination_of(chain: &Chain, tops: &[PathBuf]) -> Option<(PathBuf, String)> {
        let last = chain.kustomizations().next_back()?;
        let file = tops.iter().find_map(|top| last.file.strip_prefix(top).ok())?;
        Some((file.to_owned(), last.flux.as_ref().map(|flux| flux.name.clone()).unwrap_or_default()))
    }

    pub(super) fn graph_with_flux(&self) -> &Graph {
        self.graph_with_flux.get_or_init(|| self.graph().with_flux(self))
    }

    /// Flux's and Argo CD's objects anywhere in the repository, as they are written, each with its real file.
    pub(super) fn written(&self) -> &[(PathBuf, Node<'static>)] {
        self.written.get_or_init(|| {
            let may_have_one = |file: &PathBuf| !self.kept.get().is_some_and(|it| it.is_without_deployers(file));
            let files = self.survey(folders::has_known_name).filter(may_have_one);
            self.written_in(files, &deployer::may_be_in, &deployer::is_of_deployers)
        })
    }

    /// In the order of their files. `may_hold_one` spares the parsing of most texts.
    pub(super) fn written_if(
        &self,
        may_hold_one: &dyn Fn(&str) -> bool,
        is_wanted: &dyn Fn(&Node) -> bool,
    ) -> Vec<(PathBuf, Node<'static>)> {
        self.written_in(self.survey(folders::has_known_name), may_hold_one, is_wanted)
    }

    fn written_in(
        &self,
        files: impl Iterator<Item = PathBuf>,
        may_hold_one: &dyn Fn(&str) -> bool,
        is_wanted: &dyn Fn(&Node) -> bool,
    ) -> Vec<(PathBuf, Node<'static>)> {
        let mut written = Vec::new();
        for file in files {
            let source = match self.kept_text(&file) {
                Some(text) => Source::of_kept(file.clone(), text),
                None => Source::of_file(&self.files, file.clone(), Arrival::InFolder),
            };
            // A long file is held whole only if it has to be.
            let Some(piece) = source.pieces().flatten().find(|piece| may_hold_one(&piece.text)) else { continue };
            let text = if piece.is_whole() { Some(piece.text) } else { self.files.text(&file) };
            if let Some(text) = text
                && let Some(file) = self.files.real_path(&file)
            {
                for object in Reader::default().objects_in(&text).filter(|object| is_wanted(&object.node)) {
                    written.push((file.clone(), object.node.into_owned()));
                }
            }
        }
        written.sort_by(|one, other| one.0.cmp(&other.0));
        written
    }

    pub(super) fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let mut folders: IndexSet<PathBuf> =
                self.survey(is_kustomization).filter_map(|file| Some(file.parent()?.to_owned())).collect();
            folders.sort();
            for folder in self.real_folders() {
                folders.extend(folder.ancestors().map(Path::to_owned));
            }
            Graph::new(&self.files, &folders)
        })
    }

    /// Those that were named, and those of the files that were.
    fn real_folders(&self) -> IndexSet<PathBuf> {
        let mut folders = IndexSet::new();
        for path in self.paths().filter_map(|path| self.files.real_path(path)) {
            let is_folder = self.files.is_folder(&path);
            folders.extend(if is_folder { Some(path) } else { path.parent().map(Path::to_owned) });
        }
        folders
    }

    /// The wanted files around the input, in any order. They do not turn on `--exclude`, or on whether a file or its
    /// folder was named.
    fn survey(&self, is_wanted: fn(&Path) -> bool) -> Box<dyn Iterator<Item = PathBuf> + '_> {
        let may_be_wanted = |file: &Path| folders::has_known_name(file) || is_kustomization(file);
        match self.surveyed.get_or_init(|| kept_if_few(self.files_around(may_be_wanted))) {
            Some(files) => Box::new(files.iter().filter(move |file| is_wanted(file)).cloned()),
            None => Box::new(self.files_around(is_wanted)),
        }
    }

    fn files_around(&self, is_wanted: fn(&Path) -> bool) -> impl Iterator<Item = PathBuf> {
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
        let mut walk: Box<dyn Iterator<Item = Result<Found>>> = Box::new(std::iter::empty());
        std::iter::from_fn(move || {
            loop {
                match walk.next() {
                    Some(Ok(Found { path, left_out: None })) => return Some(path),
                    // git may ignore a folder that was named.
                    Some(Ok(Found { path, .. })) => {
                        waiting.extend(named.iter().filter(|it| it.starts_with(&path)).cloned())
                    }
                    Some(Err(_)) => {}
                    None => walk = self.files.search(&waiting.pop_front()?, is_wanted),
                }
            }
        })
    }
}

fn is_kustomization(file: &Path) -> bool {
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
