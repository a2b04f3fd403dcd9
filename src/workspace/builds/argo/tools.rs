//! The `helm` and `kustomize` blocks of an Application's source.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::{Value, json};

use super::application::Source;
use crate::workspace::builds::recipe::{Chart, Layer, Recipe, Release};
use crate::workspace::builds::{Failure, Obstacle, helm, kustomize};
use crate::yaml::{self, Node};

/// `folders` are the repository's top and the chart's own, unless the chart is pulled.
pub(super) fn helm(
    source: &Source,
    recipe: &mut Recipe,
    chart: Chart,
    folders: Option<(&Path, &Path)>,
) -> Result<(), Failure> {
    let Source { application, spec, .. } = source;
    let or = |path, usual| Some(spec.text(path)).filter(|text| !text.is_empty()).unwrap_or(usual);
    let namespace = or("helm.namespace", application.object.text("spec.destination.namespace"));
    let mut release = Release::new(chart, or("helm.releaseName", application.name()), namespace);
    // Its logins are in Secrets of the cluster.
    release.needs_login = true;
    // Argo CD leaves out Helm's tests, whatever it is told.
    release.flags.push("--skip-tests".to_owned());
    if spec.flag("helm.skipCrds") != Some(true) {
        release.flags.push("--include-crds".to_owned());
    }
    if spec.flag("helm.skipSchemaValidation") == Some(true) {
        release.flags.push("--skip-schema-validation".to_owned());
    }
    if let Some(version) = spec.non_zero("helm.kubeVersion") {
        release.flags.push(format!("--kube-version={}", version.text("")));
    }
    release.flags.extend(spec.list("helm.apiVersions").iter().map(|name| format!("--api-versions={}", name.text(""))));
    let outcome = add_layers(source, folders, &mut release.layers);
    helm::assign(source.builder, recipe, release);
    outcome
}

fn add_layers(source: &Source, folders: Option<(&Path, &Path)>, layers: &mut Vec<Layer>) -> Result<(), Failure> {
    let spec = source.spec;
    let may_lack = spec.flag("helm.ignoreMissingValueFiles") == Some(true);
    let entries = Vec::from_iter(spec.list("helm.valueFiles").iter().map(|entry| entry.text("")));
    let is_glob = |entry: &str| entry.contains(['*', '?', '[']);
    let named = Vec::from_iter(
        entries.iter().filter(|entry| !is_glob(entry)).filter_map(|it| files_at(source, folders, it).ok()).flatten(),
    );
    for entry in entries {
        match files_at(source, folders, entry) {
            Ok(files) if files.is_empty() && !is_glob(entry) => {
                layers.push(Layer::OfChart { path: source.expanded(entry), may_lack })
            }
            Ok(files) => layers
                .extend(files.into_iter().filter(|file| !is_glob(entry) || !named.contains(file)).map(Layer::File)),
            Err(failure) if may_lack && failure.obstacle == Obstacle::Fault => {}
            Err(failure) => return Err(failure),
        }
    }
    if let Some(values) = spec.non_zero("helm.valuesObject") {
        layers.push(Layer::Inline(values.to_json()));
    } else if let Some(document) = yaml::documents(spec.text("helm.values")).next() {
        let document = document
            .map_err(|error| Failure::at_word("values", format!("`helm.values` is no YAML: {}", error.message)))?;
        layers.extend((!document.root.is_null()).then(|| Layer::Inline(document.root.to_json())));
    }
    for parameter in spec.list("helm.parameters") {
        let value = source.expanded(&parameter.find("value").and_then(Node::quantity_text).unwrap_or_default());
        let is_list = value.starts_with('{') && value.ends_with('}');
        let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
        let flag = if parameter.flag("forceString") == Some(true) { "--set-string" } else { "--set" };
        layers.push(Layer::Set(flag, format!("{}={value}", parameter.text("name"))));
    }
    for parameter in spec.list("helm.fileParameters") {
        let file = files_at(source, folders, parameter.text("path"))?.pop();
        layers.push(Layer::TextOf(
            parameter.text("name").to_owned(),
            file.ok_or_else(|| Failure::elsewhere("it reads a file of its chart"))?,
        ));
    }
    Ok(())
}

/// None for a file within a chart that is yet to be pulled.
fn files_at(source: &Source, folders: Option<(&Path, &Path)>, entry: &str) -> Result<Vec<PathBuf>, Failure> {
    let Source { builder, application, spec } = source;
    let mut lenders = application.object.list("spec.sources").iter();
    let (first, rest) = entry.split_once('/').unwrap_or((entry, ""));
    let lender = lenders.find(|other| other.is_set("ref") && first.strip_prefix('$') == Some(other.text("ref")));
    let (spec, top, start, path) = match (lender, folders) {
        _ if entry.contains("://") => return Err(Failure::elsewhere("it reads values from a URL")),
        (Some(lender), _) => {
            let top = builder.top_at(lender.text("repoURL"), application, rest)?;
            (lender, top.clone(), top, source.expanded(rest))
        }
        _ if first.starts_with('$') && !first.contains("ARGOCD_") && !application.is_open(first) => {
            return Err(Failure::at_word(entry, format!("no source has `ref: {}`", &first[1..])));
        }
        (None, Some((top, folder))) => (*spec, top.to_owned(), folder.to_owned(), source.expanded(entry)),
        (None, None) => return Ok(Vec::new()),
    };
    let Some(wild) = path.find(['*', '?', '[']) else { return Ok(vec![source.path(spec, &top, &start, &path)?]) };
    let (folder, pattern) = path.split_at(path[..wild].rfind('/').map_or(0, |slash| slash + 1));
    let folder = source.path(spec, &top, &start, folder)?;
    let glob = GlobBuilder::new(pattern)
        .literal_separator(true)
        .build()
        .map_err(|error| Failure::at_word(entry, error.to_string()))?;
    let matcher = glob.compile_matcher();
    let mut files = builder.workspace.files.all_below(&folder);
    files.retain(|file| file.strip_prefix(&folder).is_ok_and(|within| matcher.is_match(within)));
    files.sort();
    if files.is_empty() { Err(Failure::at_word(entry, format!("no file matches `{entry}`"))) } else { Ok(files) }
}

/// Argo CD edits the folder's kustomization.
pub(super) fn kustomize(source: &Source, recipe: &mut Recipe, folder: &Path) -> Result<(), Failure> {
    let path = source.spec.text("path");
    let own = kustomize::content_in(source.builder, folder)
        .ok_or_else(|| Failure::at_word(path, format!("`{path}` has no kustomization.yaml")))?;
    let mut content = own.clone();
    if let Some(block) = source.spec.find("kustomize").filter(|_| content.is_object()) {
        edit(source, block, folder, &mut content);
    }
    kustomize::assign(source.builder, recipe, folder, Some(content).filter(|content| *content != own));
    Ok(())
}

fn edit(source: &Source, block: &Node, folder: &Path, content: &mut Value) {
    for key in ["namePrefix", "nameSuffix", "namespace"] {
        if let Some(value) = block.non_zero(key) {
            content[key] = value.to_json();
        }
    }
    for image in block.list("images") {
        kustomize::set_image(content, image_of(&source.expanded(image.text(""))));
    }
    for entry in block.list("replicas") {
        let count = entry.find("count").and_then(|count| count.quantity_text()?.parse::<i64>().ok());
        if let Some(Value::Array(own)) = content.get_mut("replicas") {
            own.retain(|own| own["name"] != entry.text("name"));
        }
        kustomize::append(
            content,
            "replicas",
            count.map(|count| json!({"name": entry.text("name"), "count": count})).into_iter(),
        );
    }
    if block.is_set("commonLabels") {
        let pairs: Value =
            block.map("commonLabels").iter().map(|it| (&*it.key, source.expanded(it.value.text("")))).collect();
        let is_on = |key| block.flag(key) == Some(true);
        let labels = json!({"pairs": pairs, "includeSelectors": !is_on("labelWithoutSelector"), "includeTemplates": is_on("labelIncludeTemplates")});
        kustomize::append(content, "labels", [labels].into_iter());
    }
    if let Some(annotations) = block.non_zero("commonAnnotations") {
        helm::merge_values(&mut content["commonAnnotations"], &annotations.to_json());
    }
    kustomize::append(content, "patches", block.list("patches").iter().map(Node::to_json));
    kustomize::add_components(source.builder, block, folder, content);
}

/// Of `[OLD=]NEW[:TAG][@DIGEST]`.
fn image_of(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (rest, digest) = new.split_once('@').unwrap_or((new, ""));
    let (name, tag) = rest.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((rest, ""));
    let fields =
        [("name", old.unwrap_or(name)), ("newName", old.map_or("", |_| name)), ("newTag", tag), ("digest", digest)];
    fields.into_iter().filter(|(_, value)| !value.is_empty() && *value != "*").collect()
}
