//! The versioned JSON report, a finding to a line.

use schemars::{Schema, generate::SchemaSettings};
use serde::Serialize;

use super::Report;
use crate::validate::{Finding, Summary, Verdict};

const VERSION: u32 = 1;

#[derive(Default)]
pub(super) struct Json {
    findings: Array,
}

impl Report for Json {
    fn start(&mut self, out: &mut String) {
        *out += &format!("{{\n  \"version\": {VERSION},\n  \"findings\": [");
    }

    fn verdict(&mut self, _file: &str, verdict: &Verdict, out: &mut String) {
        verdict.findings.iter().for_each(|finding| self.findings.push(finding, out));
    }

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        *out += &format!("\n  ],\n  \"summary\": {}\n}}\n", serde_json::json!(summary));
    }
}

/// The items of an array that is written bit by bit.
#[derive(Default)]
pub(super) struct Array {
    has_items: bool,
}

impl Array {
    pub(super) fn push(&mut self, item: &impl Serialize, out: &mut String) {
        let before = if std::mem::replace(&mut self.has_items, true) { ",\n    " } else { "\n    " };
        out.extend([before, &serde_json::to_string(item).unwrap_or_default()]);
    }
}

/// The JSON Schema of `validate --format json`.
pub(crate) fn schema() -> Schema {
    let mut generator =
        SchemaSettings::draft07().for_serialize().with(|it| it.inline_subschemas = true).into_generator();
    schemars::json_schema!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The report of kubemend validate",
        "type": "object",
        "required": ["version", "findings", "summary"],
        "properties": {
            "version": {"const": VERSION},
            "findings": generator.subschema_for::<Vec<Finding>>(),
            "summary": generator.subschema_for::<Summary>(),
        },
    })
}
