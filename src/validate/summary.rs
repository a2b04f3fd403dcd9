//! The counts of a run.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::Severity;
use super::finding::Verdict;
use crate::workspace::{Build, Obstacle};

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
    /// Those of them that git-crypt has encrypted.
    pub encrypted_files: usize,
    /// Files and whole folders that were not read: excluded, ignored by git, or links to folders.
    pub left_out: usize,
    /// Files that could not be read. They make the exit status 2.
    pub unreadable_files: usize,
    /// The valid, invalid and skipped objects together. A Template and each of its objects count; a List does not.
    pub objects: usize,
    /// Objects without errors.
    pub valid: usize,
    pub invalid: usize,
    /// Objects that were skipped.
    pub skipped: usize,
    /// How many of them each kind has.
    pub skipped_kinds: BTreeMap<String, usize>,
    pub errors: usize,
    pub warnings: usize,
    /// The releases that the objects were checked against, the oldest first. Empty if the spec does not name its own.
    pub kubernetes: Vec<String>,
    /// The valid and invalid objects that were checked only in part: patches, those that are completed elsewhere, and those with a value or a rule that is not known.
    pub partial: usize,
    /// Under `--new-only`: the findings that the base has too. They are not among the errors and the warnings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<usize>,
    pub builds: Builds,
    /// Whether a finding says that the run could not do its job, which makes the exit status 2.
    #[serde(skip)]
    pub has_failed: bool,
    /// The objects that the base has.
    #[serde(skip)]
    pub updates: usize,
    /// The user's parameters that some Template declares.
    #[serde(skip)]
    pub used_parameters: BTreeSet<String>,
}

/// Of `--render`.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Builds {
    pub built: usize,
    pub failed: usize,
    /// Those that need another repository, a cluster, or the network under `--offline`.
    pub not_followed: usize,
}

impl Summary {
    pub(super) fn add(&mut self, verdict: &Verdict) {
        let errors = verdict.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        self.errors += errors;
        self.warnings += verdict.findings.len() - errors;
        self.has_failed |= verdict
            .findings
            .iter()
            .any(|it| it.severity == Severity::Error && it.typed_rule.properties().fails_the_run);
        self.updates += usize::from(verdict.is_update);
        if !verdict.is_object {
            return;
        }
        self.objects += 1;
        if verdict.skipped.is_some() {
            let kind = verdict.object.as_ref().map_or("of no kind", |object| &object.kind);
            *self.skipped_kinds.entry(kind.to_owned()).or_default() += 1;
            self.skipped += 1;
            return;
        }
        self.partial += usize::from(verdict.is_partial);
        if errors == 0 && !verdict.repeats_an_error && !verdict.has_known_error {
            self.valid += 1;
        } else {
            self.invalid += 1;
        }
    }
}

impl Builds {
    pub(super) fn add(&mut self, build: &Build) {
        match build.failure() {
            None if !build.is_stopped => self.built += 1,
            Some(failure) if failure.obstacle != Obstacle::Fault => self.not_followed += 1,
            _ => self.failed += 1,
        }
    }
}
