//! The forms of a validation report. Each is written as the verdicts come in, so that none has to be kept.

mod github;
mod json;
mod junit;
mod line;
mod sarif;
mod text;

use crate::base::wording::{count, printable};
use crate::validate::{Finding, Summary, Verdict};
pub(crate) use json::schema as json_schema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Source snippets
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
}

/// Each method appends to `out`.
pub(crate) trait Report: Send {
    fn start(&mut self, _out: &mut String) {}

    fn verdict(&mut self, file: &str, verdict: &Verdict, out: &mut String);

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        out.extend([&summary_line(summary), "\n"]);
    }
}

impl Format {
    pub(crate) fn report(self, has_colour: bool, deny_warnings: bool) -> Box<dyn Report> {
        match self {
            Self::Text => Box::new(text::Text::new(has_colour)),
            Self::Line => Box::new(line::Lines),
            Self::Json => Box::<json::Json>::default(),
            Self::Sarif => Box::<sarif::Sarif>::default(),
            Self::Junit => Box::new(junit::Junit::new(deny_warnings)),
            Self::Github => Box::new(github::Github),
        }
    }
}

/// "3 objects in 2 files: 2 valid, 1 invalid; 1 error, 0 warnings".
pub(crate) fn summary_line(summary: &Summary) -> String {
    let Summary { files, skipped_files, unreadable_files, objects, valid, invalid, skipped, errors, warnings } =
        summary;
    let unless_zero = |number: &usize, words: String| if *number == 0 { String::new() } else { words };
    format!(
        "{} in {}: {valid} valid, {invalid} invalid{}; {}, {}{}{}",
        count(objects, "object"),
        count(files, "file"),
        unless_zero(skipped, format!(", {skipped} skipped")),
        count(errors, "error"),
        count(warnings, "warning"),
        unless_zero(skipped_files, format!("; {} skipped (no manifests)", count(skipped_files, "file"))),
        unless_zero(unreadable_files, format!("; {} unreadable", count(unreadable_files, "file"))),
    )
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
    finding.schema.as_ref().map(|schema| format!("schema from {schema}"))
}

/// The subject, the message and the schema's provenance.
fn sentence(finding: &Finding) -> String {
    let subject = subject(finding).map(|subject| subject + ": ").unwrap_or_default();
    subject + &finding.message + &provenance(finding).map(|from| format!(" ({from})")).unwrap_or_default()
}
