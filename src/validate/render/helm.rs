//! Builds a chart.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::trace::{self, Hint};
use super::{Build, Failure, Options, Tool, as_operand, label_of, run, shortened};
use crate::base::{At, Result, wording};
use crate::catalog::Catalog;
use crate::validate::Unreadable;
use crate::validate::input::Inputs;
use crate::validate::repository::chart;
use crate::yaml;

/// Each chart in the folders to check, once for each set of values files.
pub(super) fn find(inputs: &Inputs, options: &Options) -> Result<Vec<(PathBuf, Vec<PathBuf>)>> {
    let mut given = Vec::new();
    for (folder, values) in &options.charts {
        let mut paths = values.iter().cloned().chain([folder.join(chart::FILE)]);
        paths.try_for_each(|path| path.metadata().map(drop).at(format_args!("validate.charts: {}", path.display())))?;
        given.push((folder.canonicalize().ok(), values));
    }
    let mut builds = Vec::new();
    for entry in inputs.files_in_folders().filter(|file| file.ends_with(chart::FILE)) {
        let folder = entry.parent().unwrap_or(Path::new("")).to_owned();
        let canonical = as_operand(&folder).canonicalize().ok();
        let values: Vec<_> =
            given.iter().filter(|(it, _)| *it == canonical).map(|(_, values)| (*values).clone()).collect();
        if values.is_empty() && !chart::is_subchart(&folder) && !is_library(&entry) {
            builds.push((folder.clone(), Vec::new()));
        }
        builds.extend(values.into_iter().map(|values| (folder.clone(), values)));
    }
    Ok(builds)
}

fn is_library(entry: &Path) -> bool {
    trace::read(entry)
        .is_some_and(|file| yaml::documents(&file.text).flatten().any(|it| it.root.text("type") == "library"))
}

/// The flags that tell a template which Kubernetes it is for.
pub(super) fn capabilities(catalog: &Catalog) -> Vec<String> {
    let served = catalog.kinds.iter().filter(|(_, kind)| kind.resource.is_some() && !kind.off_by_default);
    let names: BTreeSet<String> =
        served.flat_map(|(gvk, _)| [gvk.api_version(), format!("{}/{}", gvk.api_version(), gvk.kind)]).collect();
    let version = catalog.kubernetes.map(|version| format!("--kube-version={}", version.tag()));
    version.into_iter().chain([format!("--api-versions={}", Vec::from_iter(names).join(","))]).collect()
}

pub(super) fn build(folder: PathBuf, values: Vec<PathBuf>, capabilities: &[String]) -> Result<Build, Unreadable> {
    let (entry, mut command) = (folder.join(chart::FILE), Command::new("helm"));
    command.args(["template", "--include-crds"]).args(capabilities).arg(as_operand(&folder));
    command.args(values.iter().flat_map(|file| ["--values".into(), as_operand(file)])).env("HELM_NO_PLUGINS", "1");
    let failure = |said: String| {
        let lack = if said.contains("missing in charts/") {
            Some("run `helm dependency build` first")
        } else if said.contains("chart requires kubeVersion") {
            Some("choose another Kubernetes with `-k`")
        } else {
            let demands_values = said.contains("execution error at") || said.contains("values don't meet");
            (demands_values && values.is_empty())
                .then_some("give it values files under `validate.charts` in the settings")
        };
        Failure { cause: shortened(&said), lack, place: place_in(&said, &folder) }
    };
    let outcome = run([command], &entry)?.map_err(failure);
    let with = wording::series(values.iter().map(|file| file.display()), "and");
    let label = if values.is_empty() { label_of(&folder) } else { format!("{} with {with}", label_of(&folder)) };
    let files = [folder.join("values.yaml")].into_iter().chain(values).collect();
    Ok(Build { label, entry, tool: Tool::Helm, files, texts: OnceLock::new(), outcome })
}

/// The last template that a message names, as `chart/templates/a.yaml:12:3`.
fn place_in(said: &str, folder: &Path) -> Option<(PathBuf, Hint)> {
    said.rsplit([' ', '(', ')', '"']).filter(|word| word.contains("/templates/")).find_map(|word| {
        let mut parts = word.split(':');
        let file = trace::in_chart(folder, parts.next()?)?;
        Some((file, Hint::Line(parts.next().and_then(|line| line.parse().ok()).unwrap_or(1))))
    })
}
