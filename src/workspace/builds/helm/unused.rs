//! Values that a chart never reads. Its text picks the suspects, and a render with markers in their place decides.

use std::path::PathBuf;

use serde_json::Value;

use super::{Run, capabilities_of};
use crate::base::{Route, Step, wording};
use crate::rule::Rule;
use crate::workspace::builds::recipe::Layer;
use crate::workspace::builds::{Build, Remark};
use crate::workspace::chart;
use crate::workspace::kustomize::documents_of;
use crate::workspace::probe::{self, Templates};
use crate::yaml::{Node, Span};

/// Each that is tried alone costs a render.
const MAX_TRIED_ALONE: usize = 6;

pub(super) fn values(run: &Run, build: &Build) -> Vec<Remark> {
    let files = &run.builder.workspace.files;
    let mut layers: Vec<Node> = Vec::new();
    for layer in &run.release.layers {
        match layer {
            Layer::File(file) => layers.extend(documents_of(files, file).into_iter().take(1)),
            Layer::Inline(values) => layers.push(Node::from_json(values, Span::default())),
            Layer::OfChart { .. } | Layer::Set(..) | Layer::Text(..) | Layer::TextOf(..) => {}
        }
    }
    if layers.is_empty() || build.output().is_none() || build.lacks_values() {
        return Vec::new();
    }
    let defaults = run.merged(run.release.own_values.iter().chain([&PathBuf::from(chart::VALUES)]));
    let mut suspects = Vec::new();
    for layer in &layers {
        add_undeclared(layer, &defaults, &mut Route::default(), &mut suspects);
    }
    if !suspects.is_empty() {
        let reader = reading_of(run, &layers);
        suspects.retain(|route| !reader(route));
    }
    let mut remarks = Vec::new();
    for route in unread(run, build, suspects) {
        let Some(Step::Field(key)) = route.0.last() else { continue };
        let siblings = probe::value_at(&defaults, &Route(route.holder().to_vec())).and_then(Value::as_object);
        let help = wording::did_you_mean(key, siblings.into_iter().flat_map(|it| it.keys()).map(String::as_str));
        if let Some(spot) = run.builder.workspace.spot_of_value(build, &route) {
            remarks.push(
                Remark::warning(Rule::UnusedValue, spot, format!("the chart never reads `{route}`")).with_help(help),
            );
        }
    }
    remarks
}

/// An empty default stands for a map whose keys the user chooses.
fn add_undeclared(given: &Node, defaults: &Value, route: &mut Route, found: &mut Vec<Route>) {
    // What has an anchor is there to be copied, and `global` is for any chart that cares.
    for entry in given.entries().iter().filter(|entry| !holds_anchor(&entry.value) && entry.key != "global") {
        route.push(&entry.key);
        match defaults.get(&*entry.key) {
            Some(Value::Object(known)) if !known.is_empty() => {
                add_undeclared(&entry.value, &defaults[&*entry.key], route, found)
            }
            None if !entry.value.is_null() && !found.contains(route) => found.push(route.clone()),
            _ => {}
        }
        route.0.pop();
    }
}

fn holds_anchor(node: &Node) -> bool {
    node.anchored || node.children().any(holds_anchor)
}

/// Whether the chart's text leaves room for a value to be read, if only under other values.
fn reading_of(run: &Run, layers: &[Node]) -> impl Fn(&Route) -> bool + use<> {
    let mut templates = Templates::default();
    let mut subcharts = String::new();
    for file in &run.inputs.files {
        let text = run.builder.text(file);
        templates.add("", &text, false);
        if file.ends_with(chart::FILE) || file.ends_with("requirements.yaml") {
            subcharts += &text;
        }
    }
    // A value may be a template itself.
    for layer in layers {
        templates.add("", &layer.to_json().to_string().replace("\\\"", "\""), false);
    }
    move |route| {
        let is_of_subchart =
            |key: &String| subcharts.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).any(|word| word == key);
        templates.may_read(route) || matches!(route.0.first(), Some(Step::Field(key)) if is_of_subchart(key))
    }
}

/// Those of `suspects` that change nothing.
fn unread(run: &Run, build: &Build, suspects: Vec<Route>) -> Vec<Route> {
    let all = capabilities_of(run.builder).unwrap_or_default();
    let Some(capabilities) =
        build.releases.last().and_then(|release| all.get(*release)).filter(|_| !suspects.is_empty())
    else {
        return Vec::new();
    };
    let Ok(Ok(usual)) = run.print(capabilities, None) else { return Vec::new() };
    let change_nothing = |routes: &[Route]| {
        let printed = run.print(capabilities, Some(&probe::marked(routes)));
        matches!(printed, Ok(Ok(printed)) if printed == usual)
    };
    if change_nothing(&suspects) {
        return suspects;
    }
    let few = suspects.iter().filter(|_| (2..=MAX_TRIED_ALONE).contains(&suspects.len()));
    few.filter(|route| change_nothing(std::slice::from_ref(route))).cloned().collect()
}
