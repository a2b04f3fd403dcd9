//! A Flux Kustomization. Its spec is written into the kustomization of its path, and is no overlay on top of that.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::generated::{self, Ignored};
use super::references;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::known::Known;
use crate::workspace::builds::recipe::{Recipe, Seen};
use crate::workspace::builds::{Failure, kustomize};
use crate::yaml::Node;

/// Each a field of the spec, and the kustomization's field that it replaces.
const REPLACING: [(&str, &str); 4] = [
    ("targetNamespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("buildMetadata", "buildMetadata"),
];

pub(in crate::workspace::builds) fn kustomization(builder: &Builder, known: &Known, deployer: &Arc<Seen>) -> Recipe {
    Recipe::of(deployer, |recipe| {
        let object = &deployer.object;
        let (spec, source) = object
            .find("spec")
            .zip(object.find("spec.sourceRef"))
            .ok_or_else(|| Failure::elsewhere("it names no source"))?;
        recipe.namespace = spec.text("targetNamespace").to_owned();
        if let Some(cluster) = spec.find("kubeConfig") {
            recipe.destination = cluster.to_json().to_string();
        }
        let path = spec.text("path");
        let checkout = references::checkout(builder, known, deployer, source, path)?;
        let folder = checkout.own_path(builder, path, deployer)?;
        if !builder.workspace.files.is_folder(&folder) {
            return Err(Failure::at_word(path, format!("`{path}` is no folder")));
        }
        let mut ignored = Ignored::of(builder, &checkout);
        let own = kustomize::content_in(builder, &folder);
        let listed = if own.is_some() { Vec::new() } else { generated::resources(builder, &folder, &mut ignored) };
        let entries = Vec::from_iter(
            listed.iter().filter_map(|path| Some(format!("./{}", path.strip_prefix(&folder).ok()?.display()))),
        );
        let mut content = own.clone().unwrap_or_else(|| json!({"resources": entries}));
        if content.is_object() {
            add_spec(builder, spec, &folder, &mut content);
        }
        let is_as_written = own.as_ref() == Some(&content);
        kustomize::assign(builder, recipe, &folder, Some(content).filter(|_| !is_as_written));

        if spec.list("components").iter().any(|component| deployer.is_open(component.text(""))) {
            return Err(Failure::elsewhere("a component has a variable that only the cluster knows"));
        }
        for file in listed.iter().filter(|path| builder.workspace.files.is_file(path)) {
            generated::check_file(builder, file)?;
        }
        let mut read = recipe.files.iter().filter(|file| checkout.is_of_git && builder.workspace.files.is_file(file));
        match read.find(|file| ignored.covers(file)) {
            Some(file) => {
                let name = builder.workspace.shown(file);
                Err(Failure::at_word(
                    path,
                    format!("it reads {}, which Flux leaves out of its copy of the repository", name.display()),
                ))
            }
            None => Ok(()),
        }
    })
}

fn add_spec(builder: &Builder, spec: &Node, folder: &Path, content: &mut Value) {
    for (key, field) in REPLACING {
        if let Some(value) = spec.non_zero(key) {
            content[field] = value.to_json();
        }
    }
    kustomize::append(content, "patches", spec.list("patches").iter().map(Node::to_json));
    kustomize::add_components(builder, spec, folder, content);
    for image in spec.list("images") {
        kustomize::set_image(content, image.to_json());
    }
}
