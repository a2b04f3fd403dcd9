//! `--format json`.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::base::wording::printable_json;
use crate::diff::change::{Aspect, Witness};
use crate::diff::{Effect, Report};

/// The output of `kubemend diff --format json`. Within a version, fields are only added.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "kubemend diff report")]
struct Document<'a> {
    #[schemars(extend("const" = 1))]
    version: u32,
    /// What the old side is called.
    old: &'a str,
    /// What the new side is called.
    new: &'a str,
    summary: Summary,
    /// The repairs that changed something, in order. Empty when two sources are compared.
    repairs: Vec<Repair>,
    changes: Vec<ReportedChange<'a>>,
}

/// How many changes there are, in all and of each effect.
#[derive(Serialize, JsonSchema)]
struct Summary {
    changes: usize,
    narrows: usize,
    both: usize,
    widens: usize,
    neutral: usize,
    /// How many kinds the changes reach, whatever their versions.
    kinds: usize,
    /// How many more changes `--effect`, `--kind`, `--group` and `--skip-field` leave out.
    hidden: usize,
}

#[derive(Serialize, JsonSchema)]
struct Repair {
    id: &'static str,
    reason: &'static str,
    changes: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Change")]
struct ReportedChange<'a> {
    /// The type that changed, such as `io.k8s.api.core.v1.PodSpec`.
    definition: &'a str,
    /// The place in the definition, such as `spec.ports[*].name` or `limits.*`; empty for the definition itself.
    path: &'a str,
    effect: Effect,
    /// What changed, such as `field-added`, `enum` or `cel`. More values may be added.
    #[schemars(with = "String")]
    aspect: Aspect,
    /// For people; the wording may change.
    message: String,
    /// The id of the repair that made the change.
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<&'a str>,
    /// The Kubernetes type in whose copy it lies, such as `PodSpec`.
    #[serde(skip_serializing_if = "Option::is_none", rename = "embeddedType")]
    embedded_type: Option<&'a str>,
    /// At most one that each side alone accepts.
    witnesses: &'a [Witness],
    /// The kinds that it reaches, such as `apps/v1 Deployment`.
    kinds: Vec<String>,
    /// Present if it fails `--fail-on`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fails: bool,
    /// Present if `--accept` has it: the reason given there.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'a str>,
}

/// The JSON Schema of the report.
pub(crate) fn report_schema() -> schemars::Schema {
    SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Document<'static>>()
}

pub(super) fn render(report: &Report) -> String {
    let all = report.changes();
    let changes = all.iter().map(|change| ReportedChange {
        definition: &change.definition,
        path: &change.path,
        effect: change.effect,
        aspect: change.aspect,
        message: change.message(),
        repair: change.repair,
        embedded_type: change.embedded_type,
        witnesses: &change.witnesses,
        kinds: change.kinds.iter().map(ToString::to_string).collect(),
        fails: change.fails(),
        accepted: change.accepted.as_deref(),
    });
    let repairs = report.sections().filter_map(|(repair, changes)| {
        repair.map(|topic| Repair { id: topic.id, reason: topic.summary, changes: changes.len() })
    });
    let [narrows, both, widens, neutral] = Effect::ALL.map(|effect| report.count(effect));
    let kinds = report.count_kinds();
    let [old, new] = &report.options.labels;
    let hidden = report.hidden.by_effect + report.hidden.by_kind + report.hidden.by_field;
    let summary = Summary { changes: all.len(), narrows, both, widens, neutral, kinds, hidden };
    let document = Document { version: 1, old, new, summary, repairs: repairs.collect(), changes: changes.collect() };
    printable_json(&serde_json::to_string_pretty(&document).expect("the report has only string keys")).into_owned()
        + "\n"
}
