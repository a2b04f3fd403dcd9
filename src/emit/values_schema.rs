//! Merges definitions into a chart's `values.schema.json`, which can refer to no other file.
//!
//! The edits are spliced into the text, so all else in the file stays byte for byte.

use std::ops::Range;

use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Value, json};

use super::Excerpt;
use super::render::{DEFINITIONS, DRAFT_07};
use crate::error::{At, Error, Result};
use crate::files::Input;
use crate::schema::Style;
use crate::yaml::{self, Node};

/// A `$ref` into a published bundle's `_definitions.json`, or to a Kubernetes type that the file may lack.
fn definition_in(reference: &str) -> Option<&str> {
    let (file, pointer) = reference.split_once(Style::INTERNAL_PREFIX)?;
    let name = pointer.split('/').next()?;
    (file.ends_with(DEFINITIONS) || (file.is_empty() && name.starts_with("io.k8s."))).then_some(name)
}

pub(crate) struct ValuesSchema {
    input: Input,
    json: Value,
}

impl ValuesSchema {
    pub fn empty(name: String) -> Self {
        let json = json!({"$schema": DRAFT_07, "type": "object"});
        Self { input: Input { name, bytes: format!("{json:#}\n").into_bytes() }, json }
    }

    pub fn read(input: Input) -> Result<Self> {
        let decoded = yaml::decode(&input.bytes);
        let json: Value = serde_json::from_str(&decoded.text).at(&input.name)?;
        if decoded.lossy
            || !json.is_object()
            || json.get("definitions").is_some_and(|definitions| !definitions.is_object())
        {
            return Err(Error::at(
                &input.name,
                "not a JSON Schema: it must be text, and it and its `definitions` must be objects",
            ));
        }
        Ok(Self { input, json })
    }

    /// The Kubernetes types that the chart's own part of the file refers to.
    pub fn referenced_types(&self) -> Vec<String> {
        let mut own = self.json.clone();
        if let Some(Value::Object(definitions)) = own.get_mut("definitions") {
            definitions.retain(|name, _| !name.starts_with("io.k8s."));
        }
        let mut names = Vec::new();
        visit_references(&mut own, &mut |reference| names.extend(definition_in(reference).map(str::to_owned)));
        names
    }

    /// The file with the excerpt's definitions in it, and with remote `$ref`s to them made internal.
    pub fn merged_with(&self, excerpt: &Excerpt<'_>) -> Result<Vec<u8>> {
        let definitions: Map<String, Value> =
            excerpt.definitions().map(|(name, schema)| (name.to_owned(), schema)).collect();
        let localized = |reference: &str| {
            definition_in(reference).filter(|name| definitions.contains_key(*name))?;
            reference.find('#').filter(|&hash| hash > 0).map(|hash| reference[hash..].to_owned())
        };
        let mut intended = self.json.clone();
        visit_references(&mut intended, &mut |reference| {
            *reference = localized(reference).unwrap_or_else(|| reference.clone())
        });
        definitions.iter().for_each(|(name, schema)| intended["definitions"][name] = schema.clone());

        let decoded = yaml::decode(&self.input.bytes);
        let mut text = decoded.text.to_string();
        // Two passes, as a reference may stand inside a definition that is replaced.
        self.splice(&mut text, |root, _, edits| reference_edits(root, &localized, edits))?;
        self.splice(&mut text, |root, text, edits| definition_edits(root, text, &definitions, edits))?;
        if serde_json::from_str::<Value>(&text).ok() != Some(intended) {
            return Err(Error::at(
                &self.input.name,
                "cannot be edited without changing something else; it was left as it is",
            ));
        }
        Ok(decoded.encoding.encode(&text))
    }

    fn splice(&self, text: &mut String, plan: impl Fn(&Node<'_>, &str, &mut Edits)) -> Result<()> {
        let mut edits = Edits::new();
        for document in yaml::documents(text) {
            plan(&document.map_err(|error| error.locate(&self.input.name, text))?.root, text, &mut edits);
        }
        edits.sort_by_key(|(range, _)| range.start);
        edits.into_iter().rev().for_each(|(range, replacement)| text.replace_range(range, &replacement));
        Ok(())
    }
}

type Edits = Vec<(Range<usize>, String)>;

fn visit_references(json: &mut Value, visitor: &mut impl FnMut(&mut String)) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_references(item, visitor)),
        Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| match value {
            Value::String(reference) if key == "$ref" => visitor(reference),
            _ => visit_references(value, visitor),
        }),
        _ => {}
    }
}

fn reference_edits(node: &Node<'_>, localized: &impl Fn(&str) -> Option<String>, edits: &mut Edits) {
    if let Some(reference) = node.get("$ref") {
        edits.extend(
            reference.as_str().and_then(localized).map(|local| (reference.span.range(), json!(local).to_string())),
        );
    }
    node.children().for_each(|child| reference_edits(child, localized, edits));
}

fn definition_edits(root: &Node<'_>, text: &str, definitions: &Map<String, Value>, edits: &mut Edits) {
    let layout = Layout::of(root, text);
    let Some(existing) = root.get("definitions") else {
        return edits.push(layout.append(root, 1, [("definitions", &json!(definitions))].into_iter()));
    };
    for entry in existing.entries() {
        if let Some(schema) = definitions.get(&*entry.key).filter(|schema| **schema != entry.value.to_json()) {
            edits.push((entry.value.span.range(), layout.pretty(schema, 2)));
        }
    }
    let mut new = definitions
        .iter()
        .filter(|(name, _)| existing.get(name).is_none())
        .map(|(name, schema)| (name.as_str(), schema))
        .peekable();
    if new.peek().is_some() {
        edits.push(layout.append(existing, 2, new));
    }
}

/// The file's own indentation and line ends.
struct Layout<'a> {
    indent: &'a str,
    line_end: &'a str,
}

impl<'a> Layout<'a> {
    fn of(root: &Node<'_>, text: &'a str) -> Self {
        let before_first_key =
            root.entries().first().and_then(|entry| text[..entry.key_span.range().start].rsplit_once('\n'));
        let indent =
            before_first_key.map(|(_, indent)| indent).filter(|indent| !indent.is_empty() && indent.trim().is_empty());
        Self { indent: indent.unwrap_or("  "), line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } }
    }

    fn new_line(&self, depth: usize) -> String {
        format!("{}{}", self.line_end, self.indent.repeat(depth))
    }

    fn pretty(&self, value: &Value, depth: usize) -> String {
        let mut serializer =
            serde_json::Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(self.indent.as_bytes()));
        value.serialize(&mut serializer).expect("a Vec takes any write");
        String::from_utf8_lossy(&serializer.into_inner()).replace('\n', &self.new_line(depth))
    }

    /// Adds entries at the end of an object whose keys stand at `depth`.
    fn append<'e>(
        &self,
        object: &Node<'_>,
        depth: usize,
        entries: impl Iterator<Item = (&'e str, &'e Value)>,
    ) -> (Range<usize>, String) {
        let lines: Vec<String> = entries
            .map(|(key, value)| format!("{}{}: {}", self.new_line(depth), json!(key), self.pretty(value, depth)))
            .collect();
        match object.entries().iter().map(|entry| entry.value.span.range().end).max() {
            Some(end) => (end..end, format!(",{}", lines.join(","))),
            None => (object.span.range(), format!("{{{}{}}}", lines.join(","), self.new_line(depth - 1))),
        }
    }
}
