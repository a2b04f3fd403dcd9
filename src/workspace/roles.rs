//! What each file is for, by the kustomizations, charts and Flux objects that refer to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use super::kustomize::{Candidate, Chain, Graph, Target};
use super::survey::is_kustomization;
use super::{Arrival, Source, Workspace, chart, deployer, input};
use crate::base::folders::{self, PathPatterns};
use crate::manifest::Reader;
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
        let Some(file) = self.may_be_referred_to(source).then(|| self.real_file_of(source)).flatten() else {
            return Role::Unlisted;
        };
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

    /// Among plain manifests, this spares finding the real path of each.
    fn may_be_referred_to(&self, source: &Source) -> bool {
        source.path().is_some_and(|file| {
            source.may_be_link
                || !self.graph().kustomizations.is_empty()
                || !self.selection.charts.is_empty()
                || self.folder_of(file).is_some_and(|folder| folder.chart.is_some())
        })
    }

    /// Its index in the graph, if it is the file that kustomize reads in its folder.
    pub(crate) fn kustomization_in(&self, source: &Source) -> Option<usize> {
        let file = source.path().filter(|_| source.is_kustomization)?;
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

    /// Whether the repository has any kustomization, of kustomize's or of Flux's.
    pub(crate) fn has_overlays(&self) -> bool {
        !self.graph_with_flux().kustomizations.is_empty()
    }

    /// The ways on which its objects reach a server. Empty if they go there as they are.
    pub(crate) fn chains_of(&self, source: &Source, role: &Role, minds_flux: bool) -> Vec<Chain<'_>> {
        let graph = || if minds_flux { self.graph_with_flux() } else { self.graph() };
        if graph().kustomizations.is_empty() {
            return Vec::new();
        }
        let file = self.real_file_of(source);
        let built = source.build.as_ref().and_then(|build| build.kustomization());
        let mut chains = match (built, file, role) {
            (Some(index), ..) => graph().chains_of_output(index),
            (_, Some(file), Role::Patch(_)) => graph().chains_of_patch(&file),
            (_, Some(file), Role::Resource | Role::Unlisted) => graph().chains_of_file(&file),
            (_, None, _) | (_, _, Role::ToolInput) => Vec::new(),
        };
        // What an excluded overlay leaves undone is not held against its base, while others use that.
        if !chains.iter().all(|chain| self.ends_in(chain, &self.selection.excluded)) {
            chains.retain(|chain| !self.ends_in(chain, &self.selection.excluded));
        }
        for chain in &mut chains {
            chain.is_declared_partial = self.ends_in(chain, &self.selection.partial);
        }
        chains
    }

    /// The objects that `patch`, a document of `source`, may be for.
    pub(crate) fn candidates_of_patch(&self, source: &Source, patch: &Node) -> Vec<Candidate<'_>> {
        let Some(file) = self.real_file_of(source) else { return Vec::new() };
        let mut candidates = self.graph_with_flux().candidates_of_patch(&file, patch);
        for Candidate { chain, .. } in &mut candidates {
            chain.is_declared_partial = self.ends_in(chain, &self.selection.partial);
        }
        candidates
    }

    /// Whether some kustomization of the repository may give an object a key that has `word` in it.
    pub(crate) fn overlays_may_write(&self, word: &str) -> bool {
        self.graph().kustomizations.iter().any(|own| own.may_write(word))
    }

    fn ends_in(&self, chain: &Chain, patterns: &PathPatterns) -> bool {
        chain.kustomizations().next_back().is_some_and(|top| self.matches(patterns, &top.file))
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
            let sightings = self.sightings.get();
            let has_none = |folder: &Path| sightings.is_some_and(|it| it.rule_out_all_in(folder));
            let may_have_one = |file: &PathBuf| !sightings.is_some_and(|it| it.rule_out(file));
            let files = self.survey_unless(folders::has_known_name, has_none).filter(may_have_one);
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
        let sources = files.map(|file| Ok(Arc::new(Source::of_file(&self.files, file, Arrival::InFolder))));
        let mut last: Option<Arc<Source>> = None;
        for piece in input::pieces(sources, input::Reading::NotLast).flatten().filter(|piece| may_hold_one(&piece.text))
        {
            let source = Arc::clone(&piece.source);
            if last.replace(Arc::clone(&source)).is_some_and(|last| Arc::ptr_eq(&last, &source)) {
                continue;
            }
            // A long file is held whole only if it has to be.
            let text = if piece.is_whole() { Some(piece.text) } else { self.files.text(source.place()) };
            if let Some(text) = text
                && let Some(file) = self.files.real_path(source.place())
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
}
