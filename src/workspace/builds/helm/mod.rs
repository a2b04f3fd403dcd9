//! Builds a chart.

mod capabilities;
mod failure;
mod post_render;
mod size;
pub(in crate::workspace) mod tree;
mod unused;
mod values_schema;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::builder::{Builder, Inputs, Printout};
use super::recipe::{Chart, Job, Layer, Recipe, Release};
use super::tools::{self, Printed, Stop};
use super::{Build, Failure, Remark};
use crate::source::cleanup::PrivateFolder;
use crate::workspace::kustomize::documents_of;
use crate::workspace::{ListedChart, chart};
use crate::yaml;
pub(super) use capabilities::capabilities_of;
pub(in crate::workspace) use capabilities::{Capabilities, asked_for};
pub(in crate::workspace) use failure::help_for;
pub(super) use failure::in_chart;
pub(super) use tree::{Tree, files_of};

/// No name is shorter, so this one makes no name too long that another would not.
pub(super) const DEFAULT_NAME: &str = "r";
/// As long as the revision that Flux adds.
const REVISION: &str = "0123456789ab";

/// Of a chart that nothing else builds. The paths of `listed` are real.
pub(super) fn loose(builder: &Builder, listed: &ListedChart) -> Recipe {
    let name = listed.name.as_deref().unwrap_or(DEFAULT_NAME);
    let mut release =
        Release::new(Chart::Local(listed.folder.clone()), name, listed.namespace.as_deref().unwrap_or_default());
    release.layers.extend(listed.values.iter().cloned().map(Layer::File));
    release.flags.push("--include-crds".to_owned());
    release.is_of_helm_3 = builder.memo.is_helm_3.get((), || {
        let mut command = builder.tool("helm");
        command.args(["version", "--short"]);
        matches!(tools::render([command]), Ok(Ok(version)) if version.starts_with("v3."))
    });
    release.flags.extend(listed.api_versions.iter().map(|name| format!("--api-versions={name}")));
    let mut recipe = Recipe::loose(listed.folder.join(chart::FILE));
    assign(builder, &mut recipe, release);
    recipe
}

pub(super) fn assign(builder: &Builder, recipe: &mut Recipe, release: Release) {
    if let Chart::Local(folder) = &release.chart {
        recipe.files.extend(files_of(builder, folder));
        recipe.files.extend(release.own_values.iter().cloned());
    }
    recipe.files.extend(release.values_files().map(Path::to_owned));
    recipe.namespace.clone_from(&release.namespace);
    recipe.job = Job::Helm(Box::new(release));
}

fn tree_of(builder: &Builder, release: &Release) -> Result<Tree, Stop> {
    Tree::of(builder, &release.chart).map_err(|stop| match stop {
        Stop::Failed(_) if release.is_only_parsed => Failure::untold().into(),
        Stop::Failed(failure) if release.needs_login && is_refusal(&failure.said) => Failure::elsewhere(
            "its repository needs a login; give helm one with `helm repo add` or `helm registry login`",
        )
        .into(),
        stop => stop,
    })
}

fn is_refusal(said: &str) -> bool {
    const SIGNS: [&str; 6] = ["401", "403", "nauthorized", "denied", "credential", "x509"];
    // Helm repeats the chart's name and version, in quotes or in an address, and those may hold a sign.
    let mut own_words = said.split_whitespace().filter(|word| !word.contains(['"', '/']));
    own_words.any(|word| SIGNS.iter().any(|sign| word.contains(sign)))
}

pub(super) fn inputs(builder: &Builder, recipe: &Recipe, release: &Release) -> Result<Inputs, Stop> {
    let mut files = tree_of(builder, release)?.files();
    files.extend(recipe.files.iter().cloned());
    files.sort();
    files.dedup();
    Ok(builder.inputs(&format!("helm {release:?}"), files, true))
}

/// Releases of Kubernetes for which it prints the same share a printout.
pub(super) fn print(
    builder: &Builder,
    recipe: &Recipe,
    release: &Release,
    inputs: &Inputs,
) -> Result<Vec<Printout>, Stop> {
    let run = Run::new(builder, recipe, release, inputs)?;
    let mut outputs: IndexMap<Printed, Vec<usize>> = IndexMap::new();
    for (index, capabilities) in capabilities_of(builder)?.iter().enumerate() {
        let mut printed = run.print(capabilities, None)?;
        for renderer in &release.post_renderers {
            if let Ok(text) = &printed {
                printed = post_render::apply(builder, text, renderer)?;
            }
        }
        outputs.entry(printed).or_default().push(index);
    }
    let caveat =
        run.skips_schema.then_some("its values.schema.json refers to a URL, so it was left out under --offline");
    let printout = |(printed, releases): (Printed, _)| Printout {
        releases,
        outcome: match printed {
            Ok(text) if !release.is_only_parsed => Ok(text),
            Err(said) if !release.is_only_parsed || failure::is_of_syntax(&said) => Err(failure::of(&run, &said)),
            _ => Err(Failure::untold()),
        },
        caveat,
    };
    Ok(outputs.into_iter().map(printout).collect())
}

/// What is amiss with a release that builds.
pub(super) fn remarks(builder: &Builder, build: &Build, inputs: &Inputs) -> Vec<Remark> {
    let Job::Helm(release) = &build.recipe.job else { return Vec::new() };
    let Ok(run) = Run::new(builder, &build.recipe, release, inputs) else { return Vec::new() };
    size::check(&run, build).into_iter().chain(unused::values(&run, build)).collect()
}

/// One release, ready for `helm template`.
struct Run<'a> {
    builder: &'a Builder<'a>,
    recipe: &'a Recipe,
    release: &'a Release,
    inputs: &'a Inputs,
    tree: Tree,
    skips_schema: bool,
}

impl<'a> Run<'a> {
    fn new(builder: &'a Builder, recipe: &'a Recipe, release: &'a Release, inputs: &'a Inputs) -> Result<Self, Stop> {
        let skips_schema =
            builder.is_offline() && values_schema::needs_network(&builder.workspace.files, &inputs.files);
        Ok(Self { builder, recipe, release, inputs, tree: tree_of(builder, release)?, skips_schema })
    }

    fn texts(&self) -> impl Iterator<Item = Arc<str>> {
        self.inputs.files.iter().map(|file| self.builder.text(file))
    }

    /// The values of `files`, which start at the chart's folder. The last has the last word.
    fn merged<'f>(&self, files: impl IntoIterator<Item = &'f PathBuf>) -> Value {
        let mut values = Value::Object(serde_json::Map::new());
        for file in files {
            if let Some(root) = documents_of(&self.builder.workspace.files, &self.tree.folder.join(file)).first() {
                merge_values(&mut values, &root.to_json());
            }
        }
        values
    }

    /// `more` are values on top of all others.
    fn print(&self, capabilities: &Capabilities, more: Option<&Value>) -> Result<Printed, Stop> {
        let mut flags = capabilities.flags();
        let first = self.template(capabilities, &flags, more)?;
        // A controller asks its cluster, which may serve kinds whose CRDs are not at hand.
        let asked = if first.is_err() && self.recipe.deployer.is_some() {
            capabilities::asked_for(self.texts())
        } else {
            Vec::new()
        };
        if asked.is_empty() {
            return Ok(first);
        }
        flags.push(format!("--api-versions={}", asked.join(",")));
        self.template(capabilities, &flags, more)
    }

    fn template(&self, capabilities: &Capabilities, flags: &[String], more: Option<&Value>) -> Result<Printed, Stop> {
        let Self { builder, release, .. } = self;
        builder.once(format!("{} {flags:?} {more:?}", self.inputs.digest), || {
            let work = PrivateFolder::new()?;
            let folder = self.folder(capabilities, work.path())?;
            let mut command = builder.tool("helm");
            command.arg("template").args(flags).args(&release.flags);
            command.args(self.skips_schema.then_some("--skip-schema-validation"));
            command.args((!release.namespace.is_empty()).then(|| format!("--namespace={}", release.namespace)));
            let last = more.cloned().map(Layer::Inline);
            for (number, layer) in release.layers.iter().chain(&last).enumerate() {
                command.args(flag_for(layer, &folder, &work.path().join(format!("values-{number}.yaml")))?);
            }
            command.arg("--").arg(&release.name).arg(&folder);
            let printed = tools::render([command])?;
            let copy = work.path().join("chart");
            let as_the_users = |said: String| {
                let said = said.replace(&*copy.to_string_lossy(), &self.tree.folder.to_string_lossy());
                said.replace(&format!("{}/", work.path().display()), "")
            };
            Ok(printed.map_err(as_the_users))
        })
    }

    /// The chart's own, unless something in it has to differ.
    fn folder(&self, capabilities: &Capabilities, work: &Path) -> Result<PathBuf, Stop> {
        let asks_for_removed = self.texts().any(|text| capabilities.without_removed(&text).is_some());
        let Release { own_values, has_revision, .. } = self.release;
        if self.tree.is_whole() && own_values.is_empty() && !has_revision && !asks_for_removed {
            return Ok(self.tree.folder.clone());
        }
        let files = &self.builder.workspace.files;
        let copy = work.join("chart");
        self.tree.assemble(&copy)?;
        if asks_for_removed {
            tree::rewrite_templates(&copy, &|text| capabilities.without_removed(text))?;
        }
        if *has_revision
            && let Some(description) = documents_of(files, &copy.join(chart::FILE)).pop().filter(|it| it.is_map())
        {
            let version = description.text("version").split('+').next().unwrap_or_default();
            let mut revised = description.to_json();
            revised["version"] = format!("{version}+{REVISION}").into();
            fs::write(copy.join(chart::FILE), yaml::to_text(&revised))?;
        }
        if !own_values.is_empty() {
            fs::write(copy.join(chart::VALUES), yaml::to_text(&self.merged(own_values)))?;
        }
        Ok(copy)
    }
}

/// What is not in a file yet is written to `spare`, since every user can read a command line.
fn flag_for(layer: &Layer, chart: &Path, spare: &Path) -> Result<Option<String>, Stop> {
    // Helm cuts a list of files at its commas.
    let values = |file: &Path| match file.display().to_string() {
        name if name.contains([',', '"']) => format!("--values=\"{}\"", name.replace('"', "\"\"")),
        name => format!("--values={name}"),
    };
    Ok(Some(match layer {
        Layer::File(file) => values(file),
        Layer::OfChart { path, may_lack } => match chart.join(path.trim_start_matches('/')) {
            file if file.is_file() && !path.contains("..") => values(&file),
            _ if *may_lack => return Ok(None),
            _ => return Err(Failure::at_word(path, format!("its chart has no `{path}`")).into()),
        },
        Layer::Inline(inline) => fs::write(spare, yaml::to_text(inline)).map(|()| values(spare))?,
        Layer::Set(flag, assignment) => format!("{flag}={assignment}"),
        Layer::Text(path, text) => fs::write(spare, text).map(|()| format!("--set-file={path}={}", spare.display()))?,
        Layer::TextOf(path, file) => format!("--set-file={path}={}", file.display()),
    }))
}

/// Maps merge, and anything else replaces.
pub(super) fn merge_values(values: &mut Value, more: &Value) {
    match (values, more) {
        (Value::Object(own), Value::Object(more)) => {
            for (key, value) in more {
                merge_values(own.entry(key).or_insert(Value::Null), value);
            }
        }
        (values, more) => values.clone_from(more),
    }
}

#[test]
fn a_chart_that_is_not_found_needs_no_login() {
    assert!(is_refusal("failed to fetch https://example.com/index.yaml : 401 Unauthorized"));
    assert!(is_refusal(r#"GET "https://example.com/v2/shop/tags/list": basic credential not found"#));
    assert!(!is_refusal(r#"chart "credential-store" version "1.403.0" not found in https://example.com repository"#));
    assert!(!is_refusal("example.com/charts/shop:1.401.0: not found"));
}
