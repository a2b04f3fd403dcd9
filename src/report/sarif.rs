//! SARIF 2.1.0. The results come first, so that the list of rules can hold just those that fired.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::Array;
use super::{Report, sentence};
use crate::validate::{self, Summary, Verdict};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Default)]
pub(super) struct Sarif {
    results: Array,
    rules: BTreeSet<&'static str>,
}

impl Report for Sarif {
    fn start(&mut self, out: &mut String) {
        *out += "{\n  \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n  \"version\": \"2.1.0\",\n";
        *out += "  \"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [";
    }

    fn verdict(&mut self, file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            self.rules.insert(finding.rule);
            let mut result = json!({
                "ruleId": finding.rule,
                "level": finding.severity,
                "message": {"text": sentence(finding)},
                "locations": [location(file, finding.line, finding.column)],
            });
            if let Some(related) = &finding.related {
                let mut place = location(file, related.line, related.column);
                place["message"] = json!({"text": related.message});
                result["relatedLocations"] = json!([place]);
            }
            self.results.push(&result, out);
        }
    }

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        let rule = |id: &&str| match validate::all_topics().find(|topic| topic.id == *id) {
            Some(topic) => json!({
                "id": id,
                "shortDescription": {"text": topic.summary},
                "help": {"text": topic.details, "markdown": topic.details},
            }),
            None => json!({"id": id}),
        };
        let rules: Vec<Value> = self.rules.iter().map(rule).collect();
        let tool = json!({"driver": {"name": "kubemend", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
        let invocations = json!([{"executionSuccessful": summary.unreadable_files == 0}]);
        *out += &format!("\n  ],\n  \"tool\": {tool},\n  \"invocations\": {invocations}}}]\n}}\n");
    }
}

fn location(file: &str, line: usize, column: usize) -> Value {
    let path = utf8_percent_encode(&file.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED_IN_URI).to_string();
    let uri = if path.starts_with('/') { format!("file://{path}") } else { path.trim_start_matches("./").to_owned() };
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line, "startColumn": column}}})
}
