//! What it means when `helm template` fails.

use std::path::{Path, PathBuf};

use super::Run;
use crate::workspace::Files;
use crate::workspace::builds::Failure;
use crate::workspace::builds::recipe::Chart;
use crate::workspace::builds::words::Hint;
use crate::yaml;

pub(super) fn of(run: &Run, said: &str) -> Failure {
    let Run { builder, recipe, release, .. } = run;
    let is_named = |file: &&PathBuf| said.contains(&*file.file_name().unwrap_or_default().to_string_lossy());
    for file in recipe.sources().iter().filter(is_named) {
        let text = builder.text(file);
        if let Some(Err(error)) = yaml::documents(&text).next() {
            return Failure::at_span(file, &text, error.span, error.message);
        }
    }
    let templates =
        Vec::from_iter(templates_in(said).filter_map(|(name, line)| Some((run.tree.file_named(builder, name)?, line))));
    let looks_up = |(file, _): &(PathBuf, usize)| {
        builder.text(file).split(|c: char| !c.is_alphanumeric()).any(|word| word == "lookup")
    };
    if templates.iter().any(looks_up) && !is_of_syntax(said) && is_for_want_of_a_value(said) {
        return Failure::elsewhere("a template needs the answer of `lookup`, which only a cluster has");
    }
    let is_open = recipe.caveats.has_open_variables && format!("{:?}", release.layers).contains("${");
    if (recipe.caveats.lacks_values || is_open) && !is_of_syntax(said) {
        return Failure::elsewhere("it does not build without the values that only the cluster has");
    }
    let demands_values = said.contains("execution error at") || said.contains("values don't meet");
    let advice = "give it values files under `validate.charts` in the settings";
    let help =
        help_for(said).or((demands_values && release.layers.is_empty() && recipe.deployer.is_none()).then_some(advice));
    let is_the_charts = matches!(release.chart, Chart::Local(_)) && !(demands_values && recipe.deployer.is_some());
    let innermost = templates.into_iter().rfind(|(file, _)| is_the_charts && recipe.files.contains(file));
    // A schema's refusal names the value, as `at '/image/tag'`.
    let word =
        said.split_once("at '/").and_then(|(_, rest)| rest.split('\'').next()?.rsplit('/').next()).map(str::to_owned);
    Failure {
        help,
        place: innermost.map(|(file, line)| Box::new((file, Hint::Line(line)))),
        word,
        ..Failure::as_said(said)
    }
}

/// Of a template's own text, which no value changes.
pub(super) fn is_of_syntax(said: &str) -> bool {
    said.contains("parse error") && !said.contains("calling tpl")
}

/// An empty answer shows as a missing value, or as the chart's own complaint.
fn is_for_want_of_a_value(said: &str) -> bool {
    ["execution error", "nil", "invalid value", "wrong type"].iter().any(|words| said.contains(words))
}

pub(in crate::workspace) fn help_for(said: &str) -> Option<&'static str> {
    if said.contains("missing in charts/") {
        Some("run `helm dependency build` first")
    } else {
        said.contains("chart requires kubeVersion").then_some("choose another Kubernetes with `-k`")
    }
}

/// Each template that a message names, as `chart/templates/a.yaml:12:3`, with its line.
fn templates_in(said: &str) -> impl Iterator<Item = (&str, usize)> {
    said.split([' ', '(', ')', '"']).filter(|word| word.contains("/templates/")).filter_map(|word| {
        let mut parts = word.split(':');
        Some((parts.next()?, parts.next().and_then(|line| line.parse().ok()).unwrap_or(1)))
    })
}

/// Helm starts a path with the chart's name, which need not be its folder's.
pub(in crate::workspace::builds) fn in_chart(files: &Files, folder: &Path, source: &str) -> Option<PathBuf> {
    let within = source.split_once('/')?.1;
    Some(folder.join(within)).filter(|file| !within.contains("..") && !within.starts_with('/') && files.is_file(file))
}
