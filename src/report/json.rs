//! The versioned JSON report, a finding to a line.

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::Serialize;

use super::Report;
use crate::base::wording::printable_json;
use crate::check::Skipped;
use crate::validate::{Finding, Object, Summary, Verdict};
use crate::workspace::Unreadable;
use crate::yaml::Position;

const VERSION: u32 = 1;

#[derive(Default)]
pub(super) struct Json {
    findings: Array,
    /// Each with its text, which waits for the end of the findings.
    skipped: (Array, String),
    unreadable: (Array, String),
}

/// An object or a file that was not checked.
#[derive(Serialize, JsonSchema)]
struct Skip<'a> {
    file: &'a str,
    /// Absent for a whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<&'a Object>,
    /// `on-request`, `missing-schema`, `unknown-parameter`, `crd-patch`, `untyped-patch`, `tool-config`,
    /// `deleted`, `no-manifests`, `chart-template`, `encrypted`, `excluded`, `ignored` or `link`. More may come.
    reason: &'static str,
    message: &'static str,
}

impl Json {
    fn skip(&mut self, file: &str, position: Option<Position>, object: Option<&Object>, why: Skipped) {
        let (line, column) = position.map(|it| (it.line, it.column)).unzip();
        let (reason, message) = why.reason();
        self.skipped.0.push(&Skip { file, line, column, object, reason, message }, &mut self.skipped.1);
    }
}

impl Report for Json {
    fn start(&mut self, out: &mut String) {
        *out += &format!("{{\n  \"version\": {VERSION},\n  \"findings\": [");
    }

    fn verdict(&mut self, file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            self.findings.push(finding, out);
        }
        if let Some((why, position)) = verdict.skipped {
            self.skip(file, Some(position), verdict.object.as_ref(), why);
        }
    }

    fn skipped_file(&mut self, file: &str, why: Skipped) {
        self.skip(file, None, None, why);
    }

    fn unreadable(&mut self, file: &Unreadable, _out: &mut String) {
        self.unreadable.0.push(file, &mut self.unreadable.1);
    }

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        out.extend(["\n  ],\n  \"skipped\": [", &self.skipped.1, "\n  ],\n  \"unreadable\": [", &self.unreadable.1]);
        out.extend(["\n  ],\n  \"summary\": ", &text(summary), "\n}\n"]);
    }
}

pub(super) fn text(value: &impl Serialize) -> String {
    printable_json(&serde_json::to_string(value).unwrap_or_default()).into_owned()
}

/// The items of an array that is written bit by bit.
#[derive(Default)]
pub(super) struct Array {
    has_items: bool,
}

impl Array {
    pub(super) fn push(&mut self, item: &impl Serialize, out: &mut String) {
        self.push_text(&text(item), out);
    }

    pub(super) fn push_text(&mut self, item: &str, out: &mut String) {
        let before = if std::mem::replace(&mut self.has_items, true) { ",\n    " } else { "\n    " };
        out.extend([before, item]);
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
            "skipped": generator.subschema_for::<Vec<Skip>>(),
            "unreadable": generator.subschema_for::<Vec<Unreadable>>(),
            "summary": generator.subschema_for::<Summary>(),
        },
    })
}
