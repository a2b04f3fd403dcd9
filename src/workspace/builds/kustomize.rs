//! Builds a kustomization.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::builder::{Builder, Inputs};
use super::recipe::{Chart, Job, Overlay, Recipe};
use super::shadow::Shadow;
use super::tools::{self, Printed, Stop};
use super::words::{Hint, occurrence};
use super::{Failure, Obstacle, helm};
use crate::source::charts::ChartAddress;
use crate::workspace::deployer::Deployer;
use crate::workspace::kustomize::{FILE_NAMES, HelmChart, Kustomization, file_in};
use crate::workspace::{Piece, Workspace};
use crate::yaml::{self, Node, Span};

const PIPE_IT: &str = "plugins are off; pipe your own `kustomize build` into kubemend";
/// Words of kustomize's, and what to do then.
const HELPS: [(&str, &str); 4] = [
    ("must specify --enable-helm", "Flux builds no `helmCharts`; use a HelmRelease"),
    ("plugins disabled", PIPE_IT),
    ("unable to find plugin root", PIPE_IT),
    ("is not in or below", "it reads files outside its folder; pipe your own `kustomize build` into kubemend"),
];
/// Where a shadow has the charts of `helmCharts`.
const CHART_HOME: &str = ".kubemend-charts";

impl Workspace {
    /// If `piece` is a kustomization, what shows without building it that it does not build, each with its place.
    pub(crate) fn flaws_of_kustomization(&self, piece: &Piece) -> Vec<(Failure, Span)> {
        let Some(index) = self.kustomization_in(&piece.source).filter(|_| piece.is_last) else { return Vec::new() };
        let graph = self.graph();
        let own = &graph.kustomizations[index];
        if self.rendering().is_some_and(|rendering| rendering.is_for_plugin(&own.file)) {
            return Vec::new();
        }
        let mut flaws = flaws_of(own);
        if graph.includes_itself(index) {
            flaws.push(Failure::new("it includes itself, by way of what it builds on"));
        }
        let place = |flaw: &Failure| flaw.place.as_deref().and_then(|(_, hint)| hint.span_in(&piece.text));
        flaws.into_iter().map(|flaw| (flaw.clone(), place(&flaw).unwrap_or_default())).collect()
    }
}

fn flaws_of(own: &Kustomization) -> Vec<Failure> {
    let missing = own.missing.iter().map(|entry| (entry, format!("there is no `{entry}`")));
    let bare = own.bare_folders.iter().map(|entry| (entry, format!("`{entry}` has no kustomization.yaml")));
    let flaw = |(entry, cause): (&String, String)| {
        Failure::at_word(entry, cause).in_file(&own.file, Hint::Text(entry.clone()))
    };
    missing.chain(bare).map(flaw).collect()
}

/// The content of the kustomization in a real folder. One that is no map is for kustomize to refuse, and so is one that
/// is no YAML, which gives null.
pub(super) fn content_in(builder: &Builder, folder: &Path) -> Option<Value> {
    let text = builder.text(&file_in(&builder.workspace.files, folder)?);
    Some(match yaml::documents(&text).find(|document| !document.as_ref().is_ok_and(|it| it.root.is_null())) {
        Some(document) => document.map_or(Value::Null, |document| document.root.to_json()),
        None => json!({}),
    })
}

/// Gives `recipe` the job of building `folder`, with `content` in the place of its kustomization.
pub(super) fn assign(builder: &Builder, recipe: &mut Recipe, folder: &Path, content: Option<Value>) {
    let files = &builder.workspace.files;
    let graph = builder.workspace.graph();
    let file = file_in(files, folder).unwrap_or_else(|| folder.join(FILE_NAMES[0]));
    let top = match &content {
        Some(content) => {
            Arc::new(Kustomization::of_content(files, &file, Some(&Node::from_json(content, Span::default()))))
        }
        None => graph.of_folder(folder).unwrap_or_default(),
    };
    let parts = graph.below(top);
    for part in &parts {
        for chart in part.charts.iter().filter_map(|chart| chart.folder.as_ref()) {
            recipe.files.extend(helm::files_of(builder, chart));
        }
        recipe.files.extend(part.plugin_folders.iter().filter_map(|folder| file_in(files, folder)));
        recipe.files.extend(part.files().chain([&part.file]).cloned());
    }
    recipe.job =
        Job::Kustomize(Overlay { folder: folder.to_owned(), content, parts, index: None, reads_anywhere: true });
}

/// Of the kustomization at `index` in the graph, which nothing else builds.
pub(super) fn loose(builder: &Builder, index: usize) -> Recipe {
    let entry = &builder.workspace.graph().kustomizations[index].file;
    let mut recipe = Recipe::loose(entry.clone());
    assign(builder, &mut recipe, entry.parent().unwrap_or(entry), None);
    if let Job::Kustomize(overlay) = &mut recipe.job {
        overlay.index = Some(index);
        // Flux builds so, and Argo CD is mostly set up to.
        overlay.reads_anywhere = !builder.workspace.written().is_empty();
    }
    recipe
}

fn chart_of(chart: &HelmChart) -> Result<Chart, Failure> {
    let text = |key| chart.entry.text(key);
    match &chart.folder {
        Some(folder) => Ok(Chart::Local(folder.clone())),
        None if text("repo").is_empty() => Err(Failure::new(format!("there is no chart `{}`", text("name")))),
        None => {
            let version = chart.entry.find("version").and_then(Node::quantity_text).unwrap_or_default();
            Ok(Chart::Remote(ChartAddress::new(text("repo"), text("name"), &version)))
        }
    }
}

fn builds_charts(recipe: &Recipe, overlay: &Overlay) -> bool {
    recipe.deployed_by() != Some(Deployer::Kustomization) && overlay.parts.iter().any(|part| !part.charts.is_empty())
}

pub(super) fn inputs(builder: &Builder, recipe: &Recipe, overlay: &Overlay) -> Result<Inputs, Stop> {
    let Overlay { folder, content, parts, reads_anywhere, .. } = overlay;
    if let Some(flaw) = parts.iter().flat_map(|part| flaws_of(part)).next() {
        return Err(flaw.into());
    }
    let has_remote = parts.iter().any(|part| part.has_remote);
    if has_remote && builder.is_offline() {
        return Err(Failure::offline("it reads from a URL, which needs the network").into());
    }
    let mut files = recipe.files.clone();
    let with_charts = builds_charts(recipe, overlay);
    for part in parts.iter().filter(|_| with_charts) {
        // It would write through a shadow's links, and ask the network even under `--offline`.
        if part.pulls_chart {
            let failure = Failure::new("a HelmChartInflationGenerator would pull a chart into the work tree");
            let failure = failure.in_file(&part.file, Hint::Text("generators".to_owned()));
            return Err(Failure { help: Some("list that chart under `helmCharts`"), ..failure }.into());
        }
        for chart in &part.charts {
            let tree = chart_of(chart).map_err(Stop::from).and_then(|it| helm::Tree::of(builder, &it));
            files.extend(tree.map_err(|stop| placed(stop, part, chart.entry.text("name")))?.files());
        }
    }
    let are_complete = !has_remote && parts.iter().all(|part| part.plugin_folders.is_empty());
    Ok(builder.inputs(&format!("kustomize {folder:?} {content:?} {reads_anywhere} {with_charts}"), files, are_complete))
}

fn placed(mut stop: Stop, part: &Kustomization, word: &str) -> Stop {
    if let Stop::Failed(failure) = &mut stop {
        failure.place.get_or_insert_with(|| Box::new((part.file.clone(), Hint::Text(word.to_owned()))));
    }
    stop
}

pub(super) fn print(builder: &Builder, recipe: &Recipe, overlay: &Overlay, inputs: &Inputs) -> Result<Arc<str>, Stop> {
    let with_charts = builds_charts(recipe, overlay);
    let printed = builder.once(inputs.digest.clone(), || {
        if overlay.content.is_none() && !with_charts {
            return run(builder, &overlay.folder, overlay.reads_anywhere, false);
        }
        let mut shadow = Shadow::new()?;
        let altered = if with_charts { &overlay.parts[..] } else { &overlay.parts[overlay.parts.len() - 1..] };
        for (folder, part) in altered.iter().filter_map(|part| Some((part.file.parent()?, part))) {
            let given = overlay.content.clone().filter(|_| folder == overlay.folder);
            let mut content = given.or_else(|| content_in(builder, folder)).unwrap_or_default();
            if with_charts && !part.charts.is_empty() {
                house_charts(builder, part, &mut content, &shadow.of(folder).join(CHART_HOME))?;
            }
            let text = if content.is_object() { yaml::to_text(&content) } else { builder.text(&part.file).to_string() };
            shadow.replace(folder, text);
        }
        shadow.lay_out(&inputs.files)?;
        let printed = run(builder, &shadow.of(&overlay.folder), true, with_charts)?;
        Ok(printed.map_err(|said| shadow.hidden_in(&said)))
    })?;
    match printed {
        Ok(text) => Ok(text),
        // Flux takes it.
        Err(said) if said.ends_with("is empty") && recipe.deployed_by() == Some(Deployer::Kustomization) => {
            Ok("".into())
        }
        Err(said) => Err(failure(builder, recipe, overlay, &said).into()),
    }
}

/// kustomize would pull a chart into the work tree, and leave out its dependencies.
fn house_charts(builder: &Builder, part: &Kustomization, content: &mut Value, home: &Path) -> Result<(), Stop> {
    let kubernetes = helm::capabilities_of(builder)?.last().and_then(|newest| newest.version.clone());
    content["helmGlobals"] = json!({"chartHome": CHART_HOME});
    let mut entries = Vec::new();
    for chart in &part.charts {
        let mut entry = chart.entry.to_json();
        let Some(fields) = entry.as_object_mut() else { continue };
        let mut name = chart.entry.text("name").replace(['/', '.'], "-");
        if home.join(&name).exists() {
            name += &entries.len().to_string();
        }
        helm::Tree::of(builder, &chart_of(chart)?)?.assemble(&home.join(&name))?;
        fields.retain(|key, _| key != "repo" && key != "version");
        fields.insert("name".to_owned(), name.into());
        if let Some(version) = &kubernetes {
            fields.entry("kubeVersion").or_insert_with(|| version.as_str().into());
        }
        entries.push(entry);
    }
    content["helmCharts"] = entries.into();
    Ok(())
}

pub(super) fn run(builder: &Builder, folder: &Path, reads_anywhere: bool, with_charts: bool) -> Result<Printed, Stop> {
    let command = |program: &str, verb: &str| {
        let mut command = builder.tool(program);
        command.arg(verb).args(reads_anywhere.then_some("--load-restrictor=LoadRestrictionsNone"));
        command.args(with_charts.then_some("--enable-helm")).arg(folder);
        command
    };
    tools::render([command("kustomize", "build"), command("kubectl", "kustomize")])
}

fn failure(builder: &Builder, recipe: &Recipe, overlay: &Overlay, said: &str) -> Failure {
    // kustomize names each folder on the way to the fault, which would make it differ for each overlay.
    let within = |part: &Arc<Kustomization>| {
        let mark = format!("accumulation of path '{}': ", part.file.parent()?.display());
        Some((said.rsplit_once(&mark)?.1.trim_end_matches('"'), part.file.clone()))
    };
    let (cause, part) = overlay.parts.iter().filter_map(within).min_by_key(|(cause, _)| cause.len()).unzip();
    let cause = cause.unwrap_or(said);
    let help = HELPS.iter().find(|(words, _)| said.contains(words)).map(|(_, help)| *help);
    if help == Some(PIPE_IT) && recipe.deployed_by() == Some(Deployer::Application) {
        return Failure { obstacle: Obstacle::Elsewhere, ..Failure::new("it needs a plugin of kustomize") };
    }
    let cause = if help.is_some() { cause.rsplit(": ").next().unwrap_or(cause) } else { cause };
    if let Some(pointer) = pointer_in(cause) {
        let file = recipe.files.iter().rfind(|file| occurrence(&builder.text(file), pointer).is_some());
        let place = file.map(|file| Box::new((file.clone(), Hint::Text(pointer.to_owned()))));
        return Failure { place, word: Some(pointer.to_owned()), ..Failure::as_said(cause) };
    }
    // Without a deployer's edits, the folder's own kustomization is all that can be at fault.
    let own: Option<PathBuf> = overlay.parts.last().filter(|_| overlay.content.is_none()).map(|top| top.file.clone());
    Failure { help, place: part.or(own).map(|file| Box::new((file, Hint::Line(1)))), ..Failure::as_said(cause) }
}

/// That of a JSON Patch's operation which does not apply.
fn pointer_in(said: &str) -> Option<&str> {
    let (_, rest) = said.split_once("doc is missing ")?;
    rest.split([' ', '"']).find(|word| word.starts_with('/')).map(|word| word.trim_end_matches(':'))
}

/// To a list of a kustomization's `content`.
pub(super) fn append(content: &mut Value, key: &str, more: impl Iterator<Item = Value>) {
    for item in more {
        match &mut content[key] {
            Value::Array(items) => items.push(item),
            other => *other = json!([item]),
        }
    }
}

/// Those of `spec`, which is Flux's or Argo CD's.
pub(super) fn add_components(builder: &Builder, spec: &Node, folder: &Path, content: &mut Value) {
    let is_there = |entry: &&Node| builder.workspace.files.is_folder(&folder.join(entry.text("")));
    let may_lack = spec.flag("ignoreMissingComponents") == Some(true);
    append(
        content,
        "components",
        spec.list("components").iter().filter(|entry| !may_lack || is_there(entry)).map(Node::to_json),
    );
}

/// It merges with the entry of the same name. A tag and a digest are replaced together.
pub(super) fn set_image(content: &mut Value, image: Value) {
    let mut entries = content.get_mut("images").and_then(Value::as_array_mut).into_iter().flatten();
    let Some(Value::Object(own)) = entries.find(|entry| entry["name"] == image["name"]) else {
        return append(content, "images", [image].into_iter());
    };
    if image.get("newTag").or(image.get("digest")).is_some() {
        own.retain(|key, _| key != "newTag" && key != "digest");
    }
    own.extend(image.as_object().cloned().unwrap_or_default());
}
