//! Builds a chart.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indexmap::IndexMap;

use super::trace::Hint;
use super::{Build, Failure, Tool, as_operand, label_of, run, spool, tool, values_schema};
use crate::base::{At, Result, wording};
use crate::catalog::Catalog;
use crate::workspace::{Files, Unreadable, Workspace, chart};
use crate::yaml;

/// Each chart among the files to check, once for each set of values files.
pub(super) fn find(workspace: &Workspace, to_check: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
    let files = &workspace.files;
    let mut given = Vec::new();
    for (folder, values) in &workspace.selection.charts {
        for path in values.iter().chain([&folder.join(chart::FILE)]) {
            files.open(path).at(format_args!("validate.charts: {}", path.display()))?;
        }
        given.push((files.real_path(folder), values));
    }
    let mut builds = Vec::new();
    for entry in to_check.iter().filter(|file| file.ends_with(chart::FILE)) {
        let folder = entry.parent().unwrap_or(Path::new(""));
        let real = files.real_path(folder);
        let before = builds.len();
        for (_, values) in given.iter().filter(|(listed, _)| *listed == real) {
            builds.push((folder.to_owned(), (*values).clone()));
        }
        if builds.len() == before && !chart::is_subchart(files, folder) && !is_library(files, entry) {
            builds.push((folder.to_owned(), Vec::new()));
        }
    }
    Ok(builds)
}

fn is_library(files: &Files, entry: &Path) -> bool {
    let text = files.text(entry).unwrap_or_default();
    yaml::documents(&text).flatten().any(|document| document.root.text("type") == "library")
}

/// The flags that tell a template which Kubernetes it is for.
pub(in crate::workspace) fn capabilities(catalog: &Catalog) -> Vec<String> {
    let served = catalog.kinds.iter().filter(|(_, kind)| kind.resource.is_some() && !kind.off_by_default);
    let names: BTreeSet<String> =
        served.flat_map(|(gvk, _)| [gvk.api_version(), format!("{}/{}", gvk.api_version(), gvk.kind)]).collect();
    let version = catalog.kubernetes.map(|version| format!("--kube-version={}", version.tag()));
    // Linux takes 128 KiB for one argument.
    let names = Vec::from_iter(names);
    version.into_iter().chain(names.chunks(200).map(|names| format!("--api-versions={}", names.join(",")))).collect()
}

/// `capabilities` are those of each release. Releases for which it prints the same share a build.
pub(super) fn build(
    workspace: &Workspace,
    folder: &Path,
    values: &[PathBuf],
    capabilities: &[Vec<String>],
    is_offline: bool,
) -> Result<Vec<Build>, Unreadable> {
    let entry = folder.join(chart::FILE);
    let skips_schema = is_offline && values_schema::needs_network(&workspace.files, folder);
    let mut outputs: IndexMap<Result<Vec<u8>, String>, Vec<usize>> = IndexMap::new();
    for (release, flags) in capabilities.iter().enumerate() {
        let mut command = tool("helm", is_offline);
        command.args(["template", "--include-crds"]).args(flags).arg(as_operand(folder));
        command.args(skips_schema.then_some("--skip-schema-validation"));
        command.args(values.iter().flat_map(|file| ["--values".into(), as_operand(file)])).env("HELM_NO_PLUGINS", "1");
        outputs.entry(run([command], &entry, "--render")?).or_default().push(release);
    }
    let with = wording::series(values.iter().map(|file| file.display()), "and");
    let label = if values.is_empty() { label_of(folder) } else { format!("{} with {with}", label_of(folder)) };
    let count = outputs.len();
    let mut builds = Vec::new();
    for (output, releases) in outputs {
        let outcome = match output {
            Ok(printed) => Ok(spool(&printed, &entry)?),
            Err(said) => Err(failure(&workspace.files, &said, folder, values, is_offline)),
        };
        builds.push(Build {
            label: label.clone(),
            entry: entry.clone(),
            releases,
            has_sequel: builds.len() + 1 < count,
            tool: Tool::Helm,
            files: [&[folder.join(chart::VALUES)], values].concat(),
            texts: OnceLock::new(),
            outcome,
            caveat: skips_schema
                .then_some("its values.schema.json refers to a URL, so it was left out under --offline"),
        });
    }
    Ok(builds)
}

fn failure(files: &Files, said: &str, folder: &Path, values: &[PathBuf], is_offline: bool) -> Failure {
    let demands_values = said.contains("execution error at") || said.contains("values don't meet");
    let lacks_dependencies = said.contains("missing in charts/");
    let advice = "give it values files under `validate.charts` in the settings";
    let help = help_for(said).or((demands_values && values.is_empty()).then_some(advice));
    let needs_network = is_offline && lacks_dependencies && has_remote_dependency(files, folder);
    Failure { help, needs_network, place: place_in(files, said, folder), ..Failure::as_said(said) }
}

pub(in crate::workspace) fn help_for(said: &str) -> Option<&'static str> {
    if said.contains("missing in charts/") {
        Some("run `helm dependency build` first")
    } else {
        said.contains("chart requires kubeVersion").then_some("choose another Kubernetes with `-k`")
    }
}

fn has_remote_dependency(files: &Files, folder: &Path) -> bool {
    let is_remote = |dependency: &yaml::Node| {
        dependency.is_set("repository") && !dependency.text("repository").starts_with("file:")
    };
    let mut texts = [chart::FILE, "requirements.yaml"].into_iter().filter_map(|name| files.text(&folder.join(name)));
    texts.any(|text| yaml::documents(&text).flatten().any(|it| it.root.list("dependencies").iter().any(is_remote)))
}

/// The last template that a message names, as `chart/templates/a.yaml:12:3`.
fn place_in(files: &Files, said: &str, folder: &Path) -> Option<(PathBuf, Hint)> {
    said.rsplit([' ', '(', ')', '"']).filter(|word| word.contains("/templates/")).find_map(|word| {
        let mut parts = word.split(':');
        let file = in_chart(files, folder, parts.next()?)?;
        Some((file, Hint::Line(parts.next().and_then(|line| line.parse().ok()).unwrap_or(1))))
    })
}

/// Helm starts a path with the chart's name, which need not be its folder's.
pub(super) fn in_chart(files: &Files, folder: &Path, source: &str) -> Option<PathBuf> {
    let within = source.split_once('/')?.1;
    Some(folder.join(within)).filter(|file| !within.contains("..") && !within.starts_with('/') && files.is_file(file))
}
