//! Which kustomization uses which file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::kustomization::{Kustomization, file_in};
use super::target::Target;
use crate::manifest::{ObjectKey, Reader};
use crate::workspace::Files;

/// Kustomizations are known by their index, and all paths are real.
#[derive(Clone)]
pub(in crate::workspace) struct Graph {
    pub(super) files: Files,
    pub kustomizations: Vec<Arc<Kustomization>>,
    by_folder: FxHashMap<PathBuf, usize>,
    /// Those that name a file or a folder.
    users: FxHashMap<PathBuf, IndexSet<usize>>,
    /// For each kustomization, the objects of the files that it lists.
    keys: Vec<OnceLock<Vec<ObjectKey>>>,
}

impl Graph {
    /// Reads the kustomizations in `folders`, and all that they include.
    pub(in crate::workspace) fn new(files: &Files, folders: &IndexSet<PathBuf>) -> Self {
        let mut graph = Self {
            files: files.clone(),
            kustomizations: Vec::new(),
            by_folder: FxHashMap::default(),
            users: FxHashMap::default(),
            keys: Vec::new(),
        };
        let own_files: Vec<PathBuf> = folders.iter().filter_map(|folder| file_in(files, folder)).collect();
        graph.extend(own_files.iter().map(|file| Arc::new(Kustomization::read(files, file))));
        graph
    }

    pub(super) fn extend(&mut self, kustomizations: impl Iterator<Item = Arc<Kustomization>>) {
        let mut next = self.kustomizations.len();
        for kustomization in kustomizations {
            self.add(kustomization);
        }
        while let Some(own) = self.kustomizations.get(next).cloned() {
            for folder in own.includes() {
                if !self.by_folder.contains_key(folder)
                    && let Some(file) = file_in(&self.files, folder)
                {
                    self.add(Arc::new(Kustomization::read(&self.files, &file)));
                }
            }
            next += 1;
        }
    }

    fn add(&mut self, own: Arc<Kustomization>) {
        let index = self.kustomizations.len();
        if let Some(folder) = own.file.parent().filter(|_| own.flux.is_none()) {
            self.by_folder.insert(folder.to_owned(), index);
        }
        for path in own.includes().chain(own.files()).chain(&own.plugin_folders) {
            self.users.entry(path.clone()).or_default().insert(index);
        }
        self.kustomizations.push(own);
        self.keys.push(OnceLock::new());
    }

    pub(in crate::workspace) fn in_folder(&self, folder: &Path) -> Option<usize> {
        self.by_folder.get(folder).copied()
    }

    pub(super) fn users_of(&self, path: &Path) -> impl Iterator<Item = (usize, &Kustomization)> {
        self.users.get(path).into_iter().flatten().map(|&index| (index, &*self.kustomizations[index]))
    }

    /// Flux's objects that take `path` in because their own folder has no kustomization. They then take each file below
    /// it, and each folder that has one.
    pub(super) fn gathering(&self, path: &Path) -> impl Iterator<Item = usize> {
        let folders = path.ancestors().skip(1).take_while(|folder| !self.by_folder.contains_key(*folder));
        folders.flat_map(|folder| self.users_of(folder)).filter(|(_, user)| user.flux.is_some()).map(|(index, _)| index)
    }

    /// Those that build on one directly.
    pub(super) fn parents(&self, index: usize) -> Vec<usize> {
        let own = &self.kustomizations[index];
        let Some(folder) = own.file.parent().filter(|_| own.flux.is_none()) else { return Vec::new() };
        let including = self.users_of(folder).filter(|(_, user)| user.includes().any(|it| it == folder));
        let mut parents: Vec<usize> = including.map(|(index, _)| index).collect();
        if !own.is_component {
            parents.extend(self.gathering(folder));
        }
        parents
    }

    /// It and all that it builds on, the one with the last word last.
    pub(super) fn indexes_below(&self, index: usize) -> Vec<usize> {
        let mut found = IndexSet::from([index]);
        let mut next = 0;
        while let Some(&index) = found.get_index(next) {
            found.extend(self.kustomizations[index].includes().rev().filter_map(|folder| self.in_folder(folder)));
            next += 1;
        }
        found.into_iter().rev().collect()
    }

    pub(in crate::workspace) fn includes_itself(&self, index: usize) -> bool {
        let mut included = self.kustomizations[index].includes().filter_map(|folder| self.in_folder(folder));
        included.any(|part| self.indexes_below(part).contains(&index))
    }

    /// `top`, which need not be in the graph, and all that it builds on, the one with the last word last.
    pub(in crate::workspace) fn below(&self, top: Arc<Kustomization>) -> Vec<Arc<Kustomization>> {
        let mut parts = vec![top];
        let mut seen = IndexSet::new();
        let mut next = 0;
        while let Some(own) = parts.get(next).cloned() {
            parts.extend(
                own.includes()
                    .rev()
                    .filter(|folder| seen.insert((*folder).clone()))
                    .filter_map(|it| self.of_folder(it)),
            );
            next += 1;
        }
        parts.reverse();
        parts
    }

    pub(in crate::workspace) fn of_folder(&self, folder: &Path) -> Option<Arc<Kustomization>> {
        match self.in_folder(folder) {
            Some(index) => Some(Arc::clone(&self.kustomizations[index])),
            None => Some(Arc::new(Kustomization::read(&self.files, &file_in(&self.files, folder)?))),
        }
    }

    /// Those of the wanted kustomizations that can be built alone, and that no other wanted one includes.
    pub(in crate::workspace) fn tops(&self, is_wanted: &dyn Fn(&Kustomization) -> bool) -> Vec<usize> {
        let own_files = (0..self.kustomizations.len()).filter(|&index| self.kustomizations[index].flux.is_none());
        let wanted: Vec<usize> = own_files.filter(|&index| is_wanted(&self.kustomizations[index])).collect();
        let mut included = IndexSet::new();
        for &index in &wanted {
            included.extend(self.indexes_below(index).into_iter().filter(|&part| part != index));
        }
        let is_top = |index: &usize| {
            let own = &self.kustomizations[*index];
            !own.is_component && !included.contains(index) && !self.builds_plugins(own)
        };
        wanted.into_iter().filter(is_top).collect()
    }

    /// Whether what it builds configures another kustomization's transformers.
    fn builds_plugins(&self, own: &Kustomization) -> bool {
        let Some(folder) = own.file.parent() else { return false };
        self.users_of(folder).any(|(_, user)| user.plugin_folders.iter().any(|it| it == folder))
    }

    /// Whether a kustomization lists it among the objects that it builds.
    pub(in crate::workspace) fn is_resource(&self, file: &Path) -> bool {
        self.users_of(file).any(|(_, user)| user.resources.iter().any(|it| it == file) && !self.builds_plugins(user))
    }

    pub(in crate::workspace) fn is_tool_input(&self, file: &Path) -> bool {
        self.users_of(file).any(|(_, user)| user.tool_inputs.iter().any(|it| it == file))
    }

    /// Whether what it holds is neither a patch nor a tool's input.
    pub(in crate::workspace) fn may_be_applied(&self, file: &Path) -> bool {
        self.targets_of_patch(file).is_empty() && !self.is_tool_input(file)
    }

    /// One for each use of `file` as a patch.
    pub(in crate::workspace) fn targets_of_patch(&self, file: &Path) -> Vec<Option<&Target>> {
        let patches = self.users_of(file).flat_map(|(_, user)| &user.patches);
        patches.filter(|(path, _)| path == file).map(|(_, target)| target.as_ref()).collect()
    }

    pub(super) fn keys_of(&self, index: usize) -> &[ObjectKey] {
        self.keys[index].get_or_init(|| {
            let mut keys = Vec::new();
            for text in self.kustomizations[index].resources.iter().filter_map(|file| self.files.text(file)) {
                let reader = Reader::default();
                keys.extend(reader.objects_in(&text).filter_map(|it| Some(ObjectKey::of(&it.node)?.owned())));
            }
            keys
        })
    }
}
