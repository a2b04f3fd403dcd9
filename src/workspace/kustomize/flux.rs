//! Flux's Kustomization objects, which build a folder of the repository and edit what comes out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chain::Delivery;
use super::edit::{Fields, KindFacts};
use super::fields::{FieldSpec, Purpose};
use super::graph::Graph;
use super::kustomization::{Flux, Kustomization, Reading};
use crate::workspace::Workspace;
use crate::workspace::deployer::Deployer;
use crate::workspace::repositories::{BOOTSTRAP, Whereabouts};
use crate::yaml::Node;

/// How many Flux objects may stand above one, each editing the next.
const MAX_NESTING: usize = 6;

impl Graph {
    /// With Flux's objects among its kustomizations, each as the overlays above it leave it.
    pub(in crate::workspace) fn with_flux(&self, workspace: &Workspace) -> Self {
        let mut written = Vec::new();
        for (file, object) in workspace.written() {
            if Deployer::of(object) == Some(Deployer::Kustomization)
                && self.targets_of_patch(file).is_empty()
                && may_be_of_this_repository(workspace, file, object)
            {
                written.push((file.clone(), object.clone()));
            }
        }
        let mut graph = self.clone();
        let mut found: Vec<Arc<Kustomization>> = Vec::new();
        for _ in 0..MAX_NESTING {
            let next = graph.read_flux_objects(workspace, &written);
            if next.iter().eq(found.iter().map(Arc::as_ref)) {
                break;
            }
            found = next.into_iter().map(Arc::new).collect();
            graph = self.clone();
            graph.extend(found.iter().cloned());
        }
        graph
    }

    fn read_flux_objects(&self, workspace: &Workspace, written: &[(PathBuf, Node<'static>)]) -> Vec<Kustomization> {
        let mut all = Vec::new();
        for (file, object) in written {
            let chains = self.chains_of_file(file);
            let mut forms = if chains.is_empty() { vec![object.clone()] } else { Vec::new() };
            for chain in &chains {
                if let Delivery::Applied(form) = chain.edit(object.clone(), KindFacts::OF_DEPLOYER)
                    && !forms.iter().any(|known| known.get("spec") == form.get("spec"))
                {
                    forms.push(form);
                }
            }
            all.extend(forms.iter().filter_map(|form| read(workspace, file, form)));
        }
        all
    }
}

/// Only a remote shows that a URL is another repository's.
fn may_be_of_this_repository(workspace: &Workspace, file: &Path, object: &Node) -> bool {
    let name = object.text("spec.sourceRef.name");
    let is_its_source = |other: &Node| other.text("kind") == "GitRepository" && other.text("metadata.name") == name;
    let mut sources = workspace.written().iter().filter(|(_, other)| is_its_source(other)).peekable();
    let may_be_here = |(_, source): &(PathBuf, Node)| {
        let url = source.text("spec.url");
        url.is_empty() || url.contains("${") || workspace.whereabouts(url, file) != Whereabouts::Elsewhere
    };
    name == BOOTSTRAP || sources.peek().is_none() || !workspace.has_remote(file) || sources.any(may_be_here)
}

/// `None` unless its path is in this repository.
fn read(workspace: &Workspace, file: &Path, object: &Node) -> Option<Kustomization> {
    let spec = object.get("spec")?;
    let files = &workspace.files;
    let path = spec.text("path");
    let top = workspace.nearest_top(file, path).or_else(|| workspace.top_of(&Whereabouts::Here, file, path))?;
    let folder = files.real_path(&top.join(path.trim_start_matches('/'))).filter(|it| files.is_folder(it))?;
    let flux = Flux { name: object.text("metadata.name").to_owned(), substitutes: spec.get("postBuild").is_some() };
    let own =
        Kustomization { file: file.to_owned(), flux: Some(flux), bases: vec![folder.clone()], ..Default::default() };
    let mut reading = Reading { files, folder: &folder, own };
    reading.add_components(spec);
    for patch in spec.list("patches") {
        reading.add_patch(patch, "patch");
    }
    reading.add_namespace(spec.text("targetNamespace"));
    reading.add_affixes(spec);
    for image in spec.list("images") {
        reading.add_image(image, Fields::usual(Purpose::Images));
    }
    for key in ["labels", "annotations"] {
        let fields = Fields { usual: None, own: vec![FieldSpec::created(&format!("metadata/{key}"))] };
        reading.add_pairs(spec.keyed("commonMetadata", key), fields);
    }
    Some(reading.own)
}
