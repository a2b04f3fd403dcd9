//! What a validation reports.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::snippet::Snippet;
use crate::server::Severity;
use crate::yaml::Position;

/// One fault, at one place. It never holds a Secret's values.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// The file as it was named, or `stdin`.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The line that the place ends in.
    pub end_line: usize,
    /// The column after the place's last character.
    pub end_column: usize,
    /// The field, from the root of its object: `spec.containers[0].image`. Empty for the whole object or the text.
    pub path: String,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// The id that `kubemend explain` and `--skip-rule` take.
    pub rule: &'static str,
    /// What is wrong and, where that is known, how to mend it.
    pub message: String,
    /// How to mend it: the end of `message`, on its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The object that holds the fault, if the text is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Object>,
    /// A second place in the same file that takes part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Related>,
    /// For a custom resource: the file that its CRD or schema came from, or `the cluster`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// For rendered text: the overlay, or the chart and its values, or the template that Helm names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rendered_from: Option<String>,
    /// The releases of Kubernetes that it holds for, if several were checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub releases: Vec<String>,
    #[serde(skip)]
    pub(crate) snippet: Option<Snippet>,
}

/// What identifies an object.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Object {
    /// As written, such as `apps/v1`.
    pub api_version: String,
    /// As written, such as `Deployment`.
    pub kind: String,
    /// `metadata.namespace`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// `metadata.name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A finding's second place.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Related {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The line that the place ends in.
    pub end_line: usize,
    /// The column after the place's last character.
    pub end_column: usize,
    /// What stands there.
    pub message: String,
    #[serde(skip)]
    pub(crate) snippet: Option<Snippet>,
}

impl Finding {
    pub(super) const BEFORE_HELP: &str = "; ";

    pub(crate) fn message_without_help(&self) -> &str {
        let help = self.help.as_ref().map_or(0, |help| Self::BEFORE_HELP.len() + help.len());
        &self.message[..self.message.len() - help]
    }
}

/// `Deployment shop/cart`.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.namespace, &self.name) {
            (Some(namespace), Some(name)) => write!(f, "{} {namespace}/{name}", self.kind),
            (None, Some(name)) => write!(f, "{} {name}", self.kind),
            (_, None) => f.write_str(&self.kind),
        }
    }
}

/// The verdict on one object, or on text that is none.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub is_object: bool,
    /// Only where it will be told.
    pub object: Option<Object>,
    pub skipped: Option<(Skipped, Position)>,
    pub findings: Vec<Finding>,
    /// It has an error that was told of another build, and is not among `findings`.
    pub repeats_an_error: bool,
}

/// Why an object was passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skipped {
    OnRequest,
    NoSchema,
    KindIsParameter,
    Stub,
    UntypedPatch,
    ToolConfig,
    /// Of a whole file in a folder.
    NoManifests,
    ChartTemplate,
}

impl Skipped {
    /// Its id in reports, and its words.
    pub(crate) fn reason(self) -> (&'static str, &'static str) {
        match self {
            Self::OnRequest => ("on-request", "a skip flag, a setting or an annotation covers it"),
            Self::NoSchema => ("missing-schema", "its kind has no schema"),
            Self::KindIsParameter => {
                ("unknown-parameter", "its kind is encrypted, or is a parameter that has no value")
            }
            Self::Stub => ("crd-patch", "it is a patch of a CRD"),
            Self::UntypedPatch => ("untyped-patch", "it is a patch, and its target decides its kind"),
            Self::ChartTemplate => ("chart-template", "it is a Helm chart's template, which only --render checks"),
            Self::ToolConfig => ("tool-config", "it configures a tool, and never reaches a server"),
            Self::NoManifests => ("no-manifests", "no document in it is a manifest for a server"),
        }
    }
}

/// A file that could not be read.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Unreadable {
    pub file: String,
    /// Why not.
    pub message: String,
}

impl Unreadable {
    pub(super) fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), message: cause.to_string() }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.message)
    }
}

/// The counts of a run.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    /// Files that were checked.
    pub files: usize,
    /// Files in folders that hold no manifest.
    pub skipped_files: usize,
    /// Those of them that are templates of Helm charts.
    pub chart_templates: usize,
    /// Files that could not be read. They make the exit status 2.
    pub unreadable_files: usize,
    /// The valid, invalid and skipped objects together. A Template and each of its objects count; a List does not.
    pub objects: usize,
    /// Objects without errors.
    pub valid: usize,
    pub invalid: usize,
    /// Objects that were passed over.
    pub skipped: usize,
    /// How many of them each kind has.
    pub skipped_kinds: BTreeMap<String, usize>,
    pub errors: usize,
    pub warnings: usize,
    /// Whether a schema location failed, which makes the exit status 2.
    #[serde(skip)]
    pub lacks_a_schema: bool,
}

impl Summary {
    pub(crate) fn add(&mut self, verdict: &Verdict) {
        let errors = verdict.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        self.errors += errors;
        self.lacks_a_schema |= verdict.findings.iter().any(|it| it.rule == super::rules::schema_unavailable::TOPIC.id);
        self.warnings += verdict.findings.len() - errors;
        if verdict.skipped.is_some() {
            let kind = verdict.object.as_ref().map_or("of no kind", |object| &object.kind);
            *self.skipped_kinds.entry(kind.to_owned()).or_default() += 1;
        }
        if verdict.is_object {
            self.objects += 1;
            match (verdict.skipped.is_some(), errors) {
                (true, _) => self.skipped += 1,
                (_, 0) if !verdict.repeats_an_error => self.valid += 1,
                _ => self.invalid += 1,
            }
        }
    }
}
