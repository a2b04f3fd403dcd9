//! What a validation reports.

use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::snippet::Snippet;
use crate::base::wording;
use crate::check::Skipped;
use crate::rule::Rule;
use crate::server::Severity;
use crate::workspace::Unreadable;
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
    /// `message` without its help.
    #[serde(skip)]
    pub(crate) statement: String,
    /// For rendered text: the statement without the name of its build.
    #[serde(skip)]
    pub(super) gist: String,
    #[serde(skip)]
    pub(super) typed_rule: Rule,
    /// What tells its build from every other: real files, and then names. Empty if it is in none.
    #[serde(skip)]
    pub(super) site: Vec<PathBuf>,
    /// Nothing applies its file.
    #[serde(skip)]
    pub(super) is_unapplied: bool,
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
    pub(super) fn new(
        file: &str,
        (start, end): (Position, Position),
        rule: Rule,
        severity: Severity,
        statement: String,
    ) -> Self {
        Self {
            file: file.to_owned(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            path: String::new(),
            severity,
            rule: rule.id(),
            message: String::new(),
            help: None,
            object: None,
            related: None,
            schema: None,
            rendered_from: None,
            releases: Vec::new(),
            snippet: None,
            statement,
            gist: String::new(),
            typed_rule: rule,
            site: Vec::new(),
            is_unapplied: false,
        }
    }

    /// For the library, which has no other way to tell it.
    pub(super) fn of_unreadable(file: &Unreadable) -> Self {
        let place = (Position::START, Position::START);
        let mut finding = Self::new(&file.file, place, Rule::YamlSyntax, Severity::Error, file.message.clone());
        finding.complete();
        finding
    }

    pub(crate) fn stops_a_build(&self) -> bool {
        self.typed_rule.properties().stops_a_build
    }

    pub(super) fn move_to(&mut self, file: &str, (start, end): (Position, Position)) {
        file.clone_into(&mut self.file);
        self.line = start.line;
        self.column = start.column;
        self.end_line = end.line;
        self.end_column = end.column;
    }

    /// Puts the message together, once all its parts are known.
    pub(super) fn complete(&mut self) {
        if let Some(related) = &self.related {
            self.statement += &format!(" (line {}: {})", related.line, related.message);
        }
        if !self.releases.is_empty() {
            self.statement += &format!(" (on Kubernetes {})", wording::series(&self.releases, "and"));
        }
        self.message = match &self.help {
            Some(help) => format!("{}; {help}", self.statement),
            None => self.statement.clone(),
        };
    }
}

impl Related {
    pub(super) fn new((start, end): (Position, Position), message: String) -> Self {
        Self {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            message,
            snippet: None,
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
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    pub is_object: bool,
    /// Only where it will be told.
    pub object: Option<Object>,
    pub skipped: Option<(Skipped, Position)>,
    /// Some of it is set elsewhere, and was not checked.
    pub is_partial: bool,
    /// The base has it.
    pub(super) is_update: bool,
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// It has an error that was told of another build, and is not among `findings`.
    pub repeats_an_error: bool,
    /// It has an error that the base has too.
    pub has_known_error: bool,
}

impl Verdict {
    pub(super) fn add(&mut self, finding: Finding) {
        let at = self.findings.iter().position(|known| (known.line, known.column) > (finding.line, finding.column));
        self.findings.insert(at.unwrap_or(self.findings.len()), finding);
    }

    /// `other` is on the same object, as a chart prints it for other releases.
    pub(super) fn merge(&mut self, other: Self) {
        for finding in other.findings {
            let is_same = |known: &&mut Finding| {
                (&known.file, known.line, known.column, &known.path)
                    == (&finding.file, finding.line, finding.column, &finding.path)
                    && (known.typed_rule, known.severity) == (finding.typed_rule, finding.severity)
                    && !finding.releases.iter().any(|release| known.releases.contains(release))
            };
            match self.findings.iter_mut().find(is_same) {
                Some(known) => {
                    known.releases.extend(finding.releases);
                    known.releases.sort_by_key(|name| (name.len(), name.clone()));
                }
                None => self.add(finding),
            }
        }
        self.skipped = self.skipped.or(other.skipped).filter(|_| self.findings.is_empty());
        self.is_partial |= other.is_partial;
        self.is_update |= other.is_update;
    }
}
