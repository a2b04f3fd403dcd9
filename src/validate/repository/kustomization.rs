//! What a kustomization builds from, be it kustomize's file or Flux's object.

use std::path::{Path, PathBuf};

use super::edits::Edits;
use crate::base::Input;
use crate::yaml::{self, Node};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// All paths are canonical.
#[derive(Default)]
pub(in crate::validate) struct Kustomization {
    pub file: PathBuf,
    pub is_component: bool,
    /// It is Flux's object, so a cluster gets what it builds.
    pub is_applied: bool,
    pub substitutes: bool,
    /// It gives `postBuild` to other objects of Flux.
    pub adds_substitution: bool,
    /// The folders of its bases and components.
    pub includes: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    /// Each with the kind that it targets, if it has a target. That is empty if any kind will do.
    pub patches: Vec<(PathBuf, Option<String>)>,
    /// The files and folders that it reads, and that hold no object for a server.
    pub tool_inputs: Vec<PathBuf>,
    /// The entries that name nothing on disk.
    pub missing: Vec<String>,
    pub has_remote: bool,
    pub edits: Edits,
}

pub(in crate::validate) fn file_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn is_file_name(path: &Path) -> bool {
    FILE_NAMES.iter().any(|name| path.ends_with(name))
}

pub(in crate::validate) fn text_of(path: &Path) -> String {
    let input = path.is_file().then(|| Input::read(path).ok()).flatten();
    input.map(|input| yaml::decode(&input.bytes).text.into_owned()).unwrap_or_default()
}

impl Kustomization {
    /// One that cannot be read lists nothing; its own check, or its build, says why.
    pub(super) fn read(file: &Path) -> Self {
        let (text, folder) = (text_of(file), file.parent().unwrap_or(file));
        let mut own = Self { file: file.to_owned(), ..Self::default() };
        let Some(Ok(yaml::Document { root, .. })) = yaml::documents(&text).next() else { return own };
        own.is_component = root.text("kind") == "Component";
        ["resources", "bases", "components"]
            .iter()
            .flat_map(|key| root.list(key))
            .for_each(|it| own.add_source(folder, it.text("")));
        own.add_edits(folder, &root);
        let inputs = [
            "configMapGenerator[].envs[]",
            "secretGenerator[].envs[]",
            "transformers[]",
            "generators[]",
            "validators[]",
            "configurations[]",
            "crds[]",
            "openapi.path",
            "replacements[].path",
            "configMapGenerator[].files[]",
            "secretGenerator[].files[]",
            "helmCharts[].valuesFile",
            "helmCharts[].additionalValuesFiles[]",
        ];
        for list in inputs {
            root.each(list, &mut |entry| {
                own.has_remote |= is_remote(entry.text(""));
                let Some(path) = resolve(folder, entry.text("").rsplit('=').next().unwrap_or_default()) else { return };
                if list.starts_with("transformers") || list.starts_with("replacements") {
                    own.edits.add_configuration(&path);
                }
                own.tool_inputs.push(path);
            });
        }
        own
    }

    /// `None` unless `object` is one of Flux's whose path is in this repository.
    pub(super) fn of_flux(file: &Path, object: &Node) -> Option<Self> {
        if object.text("kind") != "Kustomization"
            || !object.text("apiVersion").starts_with("kustomize.toolkit.fluxcd.io/")
        {
            return None;
        }
        // Without a git repository to say so, the root is the nearest folder from which the path leads somewhere.
        let (path, root) =
            (object.text("spec.path").trim_start_matches('/'), crate::base::folders::repository_of(file));
        let mut roots =
            root.into_iter().chain(file.ancestors().skip(1).filter(|it| root.is_none_or(|root| it.starts_with(root))));
        let folder = roots.find_map(|root| resolve(root, &format!("./{path}")).filter(|it| it.is_dir()))?;
        let substitutes = object.get("spec")?.get("postBuild").is_some();
        let mut own = Self { file: file.to_owned(), is_applied: true, substitutes, ..Self::default() };
        object.list("spec.components").iter().for_each(|it| own.add_source(&folder, it.text("")));
        own.add_edits(&folder, object.get("spec")?);
        own.includes.push(folder);
        Some(own)
    }

    fn add_source(&mut self, folder: &Path, entry: &str) {
        match resolve(folder, entry) {
            Some(path) if path.is_dir() => self.includes.push(path),
            Some(path) => self.resources.push(path),
            None if is_remote(entry) => self.has_remote = true,
            None => self.missing.push(entry.to_owned()),
        }
    }

    fn add_edits(&mut self, folder: &Path, spec: &Node) {
        self.edits.add_fields_of(spec);
        for patch in ["patches", "patchesStrategicMerge", "patchesJson6902"].iter().flat_map(|key| spec.list(key)) {
            let target = patch.find("target").map(|target| target.text("kind").to_owned());
            let written = patch.as_str().unwrap_or(patch.text("path"));
            let file = resolve(folder, written).filter(|path| path.is_file());
            let text = file.as_deref().map_or_else(|| [written, patch.text("patch")].concat(), text_of);
            self.adds_substitution |= text.contains("postBuild");
            self.edits.add_patch(&text, target.as_deref());
            match file {
                Some(file) => self.patches.push((file, target)),
                None if is_remote(written) => self.has_remote = true,
                None if !written.is_empty() && !written.contains(':') => self.missing.push(written.to_owned()),
                None => {}
            }
        }
    }
}

/// Text of several lines is written in place.
fn is_remote(entry: &str) -> bool {
    let signs =
        ["://", "git@", "?ref=", "?version=", ".git/", "github.com/", "github.com:", "gitlab.com/", "bitbucket.org/"];
    !entry.contains('\n') && signs.iter().any(|sign| entry.contains(sign))
}

fn resolve(folder: &Path, entry: &str) -> Option<PathBuf> {
    (!entry.is_empty()).then(|| folder.join(entry).canonicalize().ok()).flatten()
}
