//! What a validation reports.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::snippet::Snippet;
use crate::server::Severity;
use crate::yaml::Position;

/// One fault, at one place. It never holds a Secret's values.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The file as it was named, or `stdin`.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The field, from the root of its object: `spec.containers[0].image`. Empty for the whole object or the text.
    pub path: String,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// The id that `kubemend explain` and `--skip-rule` take.
    pub rule: &'static str,
    /// What is wrong and, where that is known, how to mend it.
    pub message: String,
    /// The object that holds the fault, if the text is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Object>,
    /// A second place in the same file that takes part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Related>,
    /// For a custom resource: the file that its CRD came from, or `the cluster`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// Where the advice starts in `message`.
    #[serde(skip)]
    pub(crate) help_at: Option<usize>,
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
#[non_exhaustive]
pub struct Related {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What stands there.
    pub message: String,
    #[serde(skip)]
    pub(crate) snippet: Option<Snippet>,
}

impl Finding {
    pub(super) const BEFORE_HELP: &str = "; ";

    /// The message without its advice, and the advice.
    pub(crate) fn parts(&self) -> (&str, Option<&str>) {
        match self.help_at {
            Some(at) => (&self.message[..at - Self::BEFORE_HELP.len()], Some(&self.message[at..])),
            None => (&self.message, None),
        }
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
    pub object: Option<Object>,
    pub skipped: Option<(Skipped, Position)>,
    pub findings: Vec<Finding>,
}

/// Why an object was passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skipped {
    OnRequest,
    NoSchema,
    KindIsParameter,
    Stub,
}

/// The counts of a run.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    /// Files that were checked.
    pub files: usize,
    /// Files in folders that hold no manifest.
    pub skipped_files: usize,
    /// Files that could not be read. They make the exit status 2.
    pub unreadable_files: usize,
    /// The valid, invalid and skipped objects together. A Template and each of its objects count; a List does not.
    pub objects: usize,
    /// Objects without errors.
    pub valid: usize,
    pub invalid: usize,
    /// Objects that a setting or an annotation passed over.
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
}

impl Summary {
    pub(crate) fn add(&mut self, verdict: &Verdict) {
        let errors = verdict.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        self.errors += errors;
        self.warnings += verdict.findings.len() - errors;
        if verdict.object.is_some() {
            self.objects += 1;
            match (verdict.skipped.is_some(), errors) {
                (true, _) => self.skipped += 1,
                (_, 0) => self.valid += 1,
                _ => self.invalid += 1,
            }
        }
    }
}
