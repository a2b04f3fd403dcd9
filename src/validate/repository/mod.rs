//! What each file is in its repository, by the kustomizations, charts and Flux objects around it.

pub(super) mod chart;
mod edits;
pub(super) mod kustomization;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::base::folders::{self, Exclusions, IgnoreFiles};
use crate::yaml;
pub(super) use edits::Edits;
use kustomization::{Kustomization, text_of};

#[derive(Default)]
pub(super) struct Role {
    pub used_as: Use,
    /// Flux will fill in its `${NAME}`s.
    pub is_substituted: bool,
}

#[derive(Default)]
pub(super) enum Use {
    #[default]
    Unknown,
    /// See [`Kustomization::patches`].
    Patch {
        target: Option<String>,
    },
    /// `is_final`: no overlay will come but those that `edits` has.
    Resource {
        edits: Edits,
        is_final: bool,
    },
    /// Nothing lists it at present. Once something does, Flux may make these edits.
    Unlisted {
        edits: Edits,
    },
    ToolInput,
}

/// Kustomizations are known by their index, and all paths are canonical.
#[derive(Default)]
pub(super) struct Repository {
    pub kustomizations: Vec<Kustomization>,
    by_folder: FxHashMap<PathBuf, usize>,
    /// Those that name a file or a folder.
    users: FxHashMap<PathBuf, Vec<usize>>,
    /// Some patch gives `postBuild` to Flux's objects.
    substitutes_all: bool,
}

impl Repository {
    /// Reads all below `folders`, and the kustomizations in `beside`.
    pub(super) fn survey(folders: &[PathBuf], beside: &[PathBuf]) -> Self {
        let mut repository = Self::default();
        let walk = |folder: &PathBuf| folders::walk(folder, &Exclusions::default(), IgnoreFiles::Honoured).flatten();
        let files: IndexSet<PathBuf> = folders.iter().flat_map(walk).collect();
        let holders: IndexSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        holders.into_iter().chain(beside.iter().map(PathBuf::as_path)).for_each(|folder| repository.add_folder(folder));
        for file in files.iter().filter(|file| !kustomization::is_file_name(file)) {
            // Flux's objects are small, unlike the CRDs that name their group too.
            let text = if file.metadata().is_ok_and(|it| it.len() < 1 << 20) { text_of(file) } else { String::new() };
            if text.contains("kustomize.toolkit.fluxcd.io/") {
                let objects = yaml::documents(&text).flatten();
                repository.kustomizations.extend(objects.filter_map(|it| Kustomization::of_flux(file, &it.root)));
            }
        }
        let mut at = 0;
        while let Some(next) = repository.kustomizations.get(at) {
            next.includes.clone().iter().for_each(|folder| repository.add_folder(folder));
            at += 1;
        }
        for (index, own) in repository.kustomizations.iter().enumerate() {
            let paths = own
                .includes
                .iter()
                .chain(&own.resources)
                .chain(&own.tool_inputs)
                .chain(own.patches.iter().map(|it| &it.0));
            paths.for_each(|path| repository.users.entry(path.clone()).or_default().push(index));
            repository.substitutes_all |= own.adds_substitution;
        }
        repository
    }

    fn add_folder(&mut self, folder: &Path) {
        if let Some(file) = (!self.by_folder.contains_key(folder)).then(|| kustomization::file_in(folder)).flatten() {
            self.by_folder.insert(folder.to_owned(), self.kustomizations.len());
            self.kustomizations.push(Kustomization::read(&file));
        }
    }

    fn users_of(&self, path: &Path) -> impl Iterator<Item = usize> {
        self.users.get(path).into_iter().flatten().copied()
    }

    /// Where Flux's path has no kustomization, it takes each file, and each folder that has one.
    fn generating(&self, path: &Path) -> impl Iterator<Item = usize> {
        let folders = path.ancestors().skip(1).take_while(|folder| !self.by_folder.contains_key(*folder));
        folders.flat_map(|folder| self.users_of(folder)).filter(|&user| self.kustomizations[user].is_applied)
    }

    /// `start`, and all that build on them.
    fn above(&self, start: impl Iterator<Item = usize>) -> IndexSet<usize> {
        let (mut found, mut at): (IndexSet<usize>, _) = (start.collect(), 0);
        while let Some(own) = found.get_index(at).map(|&index| &self.kustomizations[index]) {
            if let Some(folder) = own.file.parent().filter(|_| !own.is_applied) {
                found.extend(self.users_of(folder).chain(self.generating(folder)));
            }
            at += 1;
        }
        found
    }

    /// It and all that it builds on, in the order in which they are applied.
    pub(super) fn below(&self, index: usize) -> Vec<&Kustomization> {
        let (mut found, mut at) = (IndexSet::from([index]), 0);
        while let Some(own) = found.get_index(at).map(|&index| &self.kustomizations[index]) {
            found.extend(own.includes.iter().rev().filter_map(|folder| self.by_folder.get(folder)));
            at += 1;
        }
        found.into_iter().rev().map(|index| &self.kustomizations[index]).collect()
    }

    /// Those of the wanted kustomizations that can be built alone, and that no other wanted one includes.
    pub(super) fn tops(&self, is_wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let is_candidate = |&index: &usize| !self.kustomizations[index].is_applied && is_wanted(index);
        let is_top = |&index: &usize| self.above([index].into_iter()).iter().filter(|it| is_candidate(it)).count() == 1;
        let whole = (0..self.kustomizations.len()).filter(|&index| !self.kustomizations[index].is_component);
        whole.filter(is_candidate).filter(is_top).collect()
    }

    pub(super) fn has_flux(&self) -> bool {
        self.kustomizations.iter().any(|it| it.is_applied)
    }

    /// A file that `is_named` by the user is never passed over on a guess.
    pub(super) fn role_of(&self, file: &Path, is_named: bool) -> Role {
        let users = || self.users_of(file).map(|user| &self.kustomizations[user]);
        let above = self.above(self.users_of(file).chain(self.generating(file)));
        let patch = users().flat_map(|user| &user.patches).find(|(path, _)| path == file);
        let is_input = |user: &Kustomization| user.tool_inputs.iter().any(|input| file.starts_with(input));
        let is_listed = users().any(|user| user.resources.iter().any(|path| path == file));
        let used_as = match patch {
            Some((_, target)) => Use::Patch { target: target.clone() },
            None if above.iter().any(|&user| is_input(&self.kustomizations[user])) => Use::ToolInput,
            None if is_listed || !above.is_empty() => {
                self.resource(&above, above.iter().any(|&it| self.kustomizations[it].is_applied))
            }
            None if is_named => Use::Unknown,
            None if chart::is_input(file) => Use::ToolInput,
            None if is_named_as_patch(file) => Use::Patch { target: None },
            None if self.has_flux() => Use::Unlisted { edits: self.edits_of_flux() },
            None => Use::Unknown,
        };
        Role { used_as, is_substituted: self.substitutes(&above) }
    }

    /// That of what a top kustomization builds.
    pub(super) fn role_of_output(&self, index: usize) -> Role {
        let mut above = self.above([index].into_iter());
        let is_substituted = self.substitutes(&above);
        above.shift_remove(&index);
        let is_applied = above.iter().any(|&it| self.kustomizations[it].is_applied);
        let is_base = self.kustomizations[index].file.iter().any(|name| name == "base" || name == "bases");
        Role { used_as: self.resource(&above, is_applied || (above.is_empty() && !is_base)), is_substituted }
    }

    fn resource(&self, above: &IndexSet<usize>, is_final: bool) -> Use {
        let mut edits = Edits::default();
        for &index in above {
            edits.extend(&self.kustomizations[index].edits);
            let components = self.kustomizations[index].includes.iter().filter_map(|folder| self.by_folder.get(folder));
            let components =
                components.filter(|&&it| self.kustomizations[it].is_component).flat_map(|&it| self.below(it));
            components.for_each(|component| edits.extend(&component.edits));
        }
        Use::Resource { edits, is_final }
    }

    fn edits_of_flux(&self) -> Edits {
        let mut edits = Edits::default();
        self.kustomizations.iter().filter(|it| it.is_applied).for_each(|it| edits.extend(&it.edits));
        edits
    }

    fn substitutes(&self, above: &IndexSet<usize>) -> bool {
        let all = || above.iter().map(|&index| &self.kustomizations[index]);
        // A component that nothing uses yet is written for the Flux objects that will.
        let is_spare = !above.is_empty() && all().all(|it| it.is_component);
        all().any(|it| it.substitutes || (it.is_applied && self.substitutes_all))
            || (is_spare && self.kustomizations.iter().any(|it| it.substitutes))
    }
}

/// For one that no kustomization lists: kubeadm's, `kubectl patch`'s, or one that is commented out.
fn is_named_as_patch(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem.split(['-', '_', '.']).any(|word| word == "patch") || file.parent().is_some_and(|it| it.ends_with("patches"))
}
