//! The forms of a validation report. Each is written as the verdicts come in, so that none has to be kept.

mod github;
mod json;
mod junit;
mod line;
mod repository;
mod sarif;
mod tap;
mod text;

use crate::base::wording::{count, printable, series};
use crate::check::Skipped;
use crate::server::Severity;
use crate::validate::{Finding, Summary, Verdict};
use crate::workspace::Unreadable;
pub(crate) use json::schema as json_schema;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Source snippets
    #[default]
    Text,
    /// One line for each finding
    Line,
    /// Versioned JSON
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, a test case for each object
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// The Test Anything Protocol, a test for each object
    Tap,
}

/// Each method appends to `out`.
pub(crate) trait Report: Send {
    fn start(&mut self, _out: &mut String) {}

    fn verdict(&mut self, file: &str, verdict: &Verdict, out: &mut String);

    /// A file in a folder that is not checked.
    fn skipped_file(&mut self, _file: &str, _why: Skipped) {}

    /// It is told on standard error as well.
    fn unreadable(&mut self, _file: &Unreadable, _out: &mut String) {}

    /// What it leaves out of the findings.
    fn omission(&self, _summary: &Summary) -> Option<String> {
        None
    }

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        out.extend([&summary_line(summary), "\n"]);
    }
}

impl Format {
    /// Whether it has an entry for each object.
    pub(crate) fn lists_objects(self) -> bool {
        matches!(self, Self::Junit | Self::Tap)
    }

    pub(crate) fn report(self, has_colour: bool, deny_warnings: bool) -> Box<dyn Report> {
        match self {
            Self::Text => Box::new(text::Text::new(has_colour)),
            Self::Line => Box::new(line::Lines),
            Self::Json => Box::<json::Json>::default(),
            Self::Sarif => Box::<sarif::Sarif>::default(),
            Self::Junit => Box::new(junit::Junit::new(deny_warnings)),
            Self::Tap => Box::new(tap::Tap::new(deny_warnings)),
            Self::Github => Box::<github::Github>::default(),
        }
    }
}

/// "3 objects in 2 files: 2 valid, 1 invalid; 1 error, 0 warnings; for Kubernetes 1.34".
pub(crate) fn summary_line(summary: &Summary) -> String {
    let Summary { objects, files, valid, invalid, skipped, errors, warnings, builds, .. } = summary;
    let mut line =
        format!("{} in {}: {valid} valid, {invalid} invalid", count(objects, "object"), count(files, "file"));
    if *skipped > 0 {
        line += &format!(", {skipped} skipped ({})", skipped_kinds(summary));
    }
    line += &format!("; {}, {}", count(errors, "error"), count(warnings, "warning"));
    for (number, noun, state) in [
        (summary.skipped_files - summary.chart_templates - summary.encrypted_files, "file", "skipped (no manifests)"),
        (summary.chart_templates, "chart template", "skipped"),
        (summary.encrypted_files, "file", "skipped (git-crypt)"),
        (summary.left_out, "path", "left out"),
        (summary.unreadable_files, "file", "unreadable"),
        (summary.partial, "object", "checked in part"),
        (summary.known.unwrap_or(0), "finding", "known from the base"),
        (builds.built, "build", "made"),
        (builds.failed, "build", "failed"),
        (builds.not_followed, "build", "not followed"),
    ] {
        if number > 0 {
            line += &format!("; {} {state}", count(number, noun));
        }
    }
    if !summary.kubernetes.is_empty() {
        line += &format!("; for Kubernetes {}", series(&summary.kubernetes, "and"));
    }
    line
}

/// "3 Certificate, 1 Secret".
fn skipped_kinds(summary: &Summary) -> String {
    const MAX_NAMED: usize = 50;
    let mut kinds = Vec::from_iter(&summary.skipped_kinds);
    kinds.sort_by_key(|(_, number)| std::cmp::Reverse(**number));
    let named = kinds.iter().take(MAX_NAMED).map(|(kind, number)| format!("{number} {}", printable(kind)));
    let others = (kinds.len() > MAX_NAMED).then(|| format!("and {}", count(kinds.len() - MAX_NAMED, "other kind")));
    Vec::from_iter(named.chain(others)).join(", ")
}

/// "a.yaml: Deployment shop/cart is valid", for an object that has no finding.
pub(crate) fn outcome_line(file: &str, verdict: &Verdict) -> Option<String> {
    let outcome = verdict.skipped.map_or("is valid".to_owned(), |(why, _)| format!("is skipped: {}", why.reason().1));
    let object = verdict
        .object
        .as_ref()
        .filter(|_| verdict.findings.is_empty() && !verdict.repeats_an_error && !verdict.has_known_error)?;
    Some(format!("{file}: {object} {outcome}"))
}

/// The first finding that fails the run.
fn first_failure(verdict: &Verdict, deny_warnings: bool) -> Option<&Finding> {
    verdict.findings.iter().find(|finding| finding.severity == Severity::Error || deny_warnings)
}

/// "Deployment shop/cart: spec.replicas", as far as it is known.
fn subject(finding: &Finding) -> Option<String> {
    match (&finding.object, finding.path.as_str()) {
        (None, "") => None,
        (None, path) => Some(path.to_owned()),
        (Some(object), "") => Some(object.to_string()),
        (Some(object), path) => Some(format!("{object}: {path}")),
    }
}

fn provenance(finding: &Finding) -> Option<String> {
    let rendered = finding.rendered_from.iter().map(|source| format!("rendered from {source}"));
    let parts = Vec::from_iter(rendered.chain(finding.schema.iter().map(|schema| format!("schema from {schema}"))));
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// The subject, the message and the schema's provenance.
fn sentence(finding: &Finding) -> String {
    let subject = subject(finding).map(|subject| subject + ": ").unwrap_or_default();
    subject + &finding.message + &provenance(finding).map(|from| format!(" ({from})")).unwrap_or_default()
}
