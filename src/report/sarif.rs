//! SARIF 2.1.0. The results come first, so that the list of rules can hold just those that fired.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::json::{Array, text};
use super::repository::Paths;
use super::{Report, sentence};
use crate::base::Topic;
use crate::base::files::sha256_hex;
use crate::rule::Rule;
use crate::validate::{Finding, Severity, Summary, Verdict};
use crate::workspace::Unreadable;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub refuses a run that has more.
const MAX_RESULTS: usize = 25_000;

#[derive(Default)]
pub(super) struct Sarif {
    results: Array,
    written: usize,
    /// They take the room that the errors leave.
    warnings: Vec<String>,
    rules: BTreeSet<&'static str>,
    paths: Paths,
    /// How often each digest has occurred.
    fingerprints: FxHashMap<String, usize>,
    notifications: Vec<Value>,
}

impl Sarif {
    fn write(&mut self, result: &str, out: &mut String) {
        self.results.push_text(result, out);
        self.written += 1;
    }

    /// It holds no line and no wording, so an alert lasts through edits around it and through our releases.
    fn fingerprint(&mut self, uri: &str, finding: &Finding) -> String {
        let object = finding.object.as_ref().map(ToString::to_string);
        let digest = sha256_hex(text(&(uri, finding.rule, object, &finding.path)).as_bytes());
        let count = self.fingerprints.entry(digest.clone()).or_default();
        *count += 1;
        format!("{}:{count}", &digest[..32])
    }
}

impl Report for Sarif {
    fn start(&mut self, out: &mut String) {
        *out += "{\n  \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n  \"version\": \"2.1.0\",\n";
        *out += "  \"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [";
    }

    fn verdict(&mut self, _file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            let waiting = if finding.severity == Severity::Warning { self.warnings.len() } else { 0 };
            if self.written + waiting >= MAX_RESULTS {
                continue;
            }
            self.rules.insert(finding.rule);
            let uri = uri(self.paths.of(&finding.file));
            let mut result = json!({
                "ruleId": finding.rule,
                "level": finding.severity,
                "message": {"text": sentence(finding)},
                "locations": [location(&uri, [finding.line, finding.column, finding.end_line, finding.end_column])],
                "partialFingerprints": {"kubemend/v1": self.fingerprint(&uri, finding)},
            });
            if let Some(related) = &finding.related {
                let mut place = location(&uri, [related.line, related.column, related.end_line, related.end_column]);
                place["message"] = json!({"text": related.message});
                result["relatedLocations"] = json!([place]);
            }
            if finding.severity == Severity::Warning {
                self.warnings.push(text(&result));
            } else {
                self.write(&text(&result), out);
            }
        }
    }

    fn unreadable(&mut self, file: &Unreadable, _out: &mut String) {
        self.notifications.push(json!({"level": "error", "message": {"text": file.to_string()}}));
    }

    fn omission(&self, summary: &Summary) -> Option<String> {
        let cut = (summary.errors + summary.warnings).checked_sub(MAX_RESULTS).filter(|cut| *cut > 0)?;
        Some(format!("the report keeps to GitHub's limit of 25,000 results, errors first, and leaves out {cut} more"))
    }

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        for warning in std::mem::take(&mut self.warnings).iter().take(MAX_RESULTS - self.written) {
            self.write(warning, out);
        }
        if let Some(cut) = self.omission(summary) {
            self.notifications.push(json!({"level": "warning", "message": {"text": cut}}));
        }
        let rule = |id: &&str| match topic_of(id) {
            Some(topic) => json!({
                "id": id,
                "shortDescription": {"text": topic.summary},
                "fullDescription": {"text": topic.details.split("\n\n").next()},
                "help": {"text": topic.details, "markdown": topic.details},
            }),
            None => json!({"id": id}),
        };
        let rules: Vec<Value> = self.rules.iter().map(rule).collect();
        let tool = json!({"driver": {"name": "kubemend", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
        let invocations = text(&json!([{
            "executionSuccessful": summary.unreadable_files == 0,
            "toolExecutionNotifications": self.notifications,
        }]));
        *out += &format!("\n  ],\n  \"tool\": {tool},\n  \"invocations\": {invocations}}}]\n}}\n");
    }
}

/// A repair describes the rule that has its id.
fn topic_of(id: &str) -> Option<Topic> {
    let of_repair = || crate::repair::all().map(|repair| repair.topic).find(|topic| topic.id == id);
    Rule::with_id(id)?.topic().or_else(of_repair)
}

fn uri(path: &str) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path, ESCAPED_IN_URI))
}

fn location(uri: &str, [line, column, end_line, end_column]: [usize; 4]) -> Value {
    let region = json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column});
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
}
