//! Writes new entries in the manner of the document that they go into.

use serde_json::Value as Json;

use super::{NewEntry, column, line_start};
use crate::yaml::{self, Entry, Node, Origin, Style};

pub(super) struct Layout {
    pub is_json: bool,
    /// One level of indentation.
    unit: String,
    /// From a key to the dashes of its list.
    list_indent: usize,
}

pub(super) struct FlowStyle {
    /// Keys and strings are in double quotes.
    pub quoted: bool,
    /// A space follows each colon and comma.
    pub spaced: bool,
    /// The line break and indentation before each entry, if each has its own line.
    pub margin: Option<String>,
}

impl FlowStyle {
    pub(super) fn separator(&self) -> String {
        format!(",{}", self.margin.as_deref().unwrap_or(if self.spaced { " " } else { "" }))
    }
}

impl Layout {
    pub(super) fn of(text: &str, root: &Node) -> Self {
        let indent_of = |is_list: bool| {
            let entry = first_block(root, is_list)?;
            column(text, entry.value.span.start).checked_sub(column(text, entry.key_span.start))
        };
        let first_key = root.entries().first().map_or(0, |entry| entry.key_span.start as usize);
        let is_json = root.style == Style::Flow && text[first_key..].starts_with('"');
        let opening = text.get(root.span.start as usize..first_key).unwrap_or_default();
        let unit = if is_json && opening.contains(['\n', '\r']) {
            text[line_start(text, first_key)..first_key].replace(|c: char| !c.is_whitespace(), "")
        } else {
            " ".repeat(indent_of(false).filter(|width| *width > 0).unwrap_or(2))
        };
        Self { is_json, unit, list_indent: indent_of(true).unwrap_or(0) }
    }

    /// In `wanted` quotes, where the value allows it.
    pub(super) fn scalar(&self, value: &Json, wanted: Style, in_flow: bool) -> String {
        let is_simple = |text: &&str| text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
        match value.as_str().filter(is_simple).filter(|_| !self.is_json && wanted != Style::DoubleQuoted) {
            Some(text) if wanted == Style::Plain && can_be_plain(text, in_flow) => text.to_owned(),
            Some(text) => format!("'{}'", text.replace('\'', "''")),
            None => value.to_string(),
        }
    }

    /// Without the indentation of the map that they go into.
    pub(super) fn block_lines(&self, entries: &[NewEntry]) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, value) in entries {
            let key = self.scalar(&Json::from(*key), Style::Plain, false);
            match self.block_value(value) {
                Some(nested) => {
                    let margin = if value.is_array() { self.list_indent } else { self.unit.len() };
                    lines.push(format!("{key}:"));
                    lines.extend(nested.iter().map(|line| format!("{:margin$}{line}", "")));
                }
                None => lines.push(format!("{key}: {}", self.scalar(value, Style::Plain, false))),
            }
        }
        lines
    }

    /// `None` for a value that stays on its key's line.
    fn block_value(&self, value: &Json) -> Option<Vec<String>> {
        let item_lines = |item: &Json| {
            let lines = self.block_value(item).unwrap_or_else(|| vec![self.scalar(item, Style::Plain, false)]);
            lines.into_iter().enumerate().map(|(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' }))
        };
        match value {
            Json::Object(entries) if !entries.is_empty() => Some(self.block_lines(&entries_of(entries))),
            Json::Array(items) if !items.is_empty() => Some(items.iter().flat_map(item_lines).collect()),
            _ => None,
        }
    }

    pub(super) fn flow_entries(&self, entries: &[NewEntry], style: &FlowStyle) -> String {
        let colon = if style.spaced { ": " } else { ":" };
        let entry = |(key, value): &NewEntry| {
            format!("{}{colon}{}", self.flow_value(&Json::from(*key), style), self.flow_value(value, style))
        };
        entries.iter().map(entry).collect::<Vec<_>>().join(&style.separator())
    }

    fn flow_value(&self, value: &Json, style: &FlowStyle) -> String {
        let inner =
            FlowStyle { margin: style.margin.as_ref().map(|margin| format!("{margin}{}", self.unit)), ..*style };
        let (opening, closing) = (inner.margin.as_deref().unwrap_or(""), style.margin.as_deref().unwrap_or(""));
        match value {
            Json::Object(entries) if !entries.is_empty() => {
                format!("{{{opening}{}{closing}}}", self.flow_entries(&entries_of(entries), &inner))
            }
            Json::Array(items) if !items.is_empty() => {
                let items: Vec<String> = items.iter().map(|item| self.flow_value(item, &inner)).collect();
                format!("[{opening}{}{closing}]", items.join(&inner.separator()))
            }
            _ => self.scalar(value, if style.quoted { Style::DoubleQuoted } else { Style::Plain }, true),
        }
    }
}

fn entries_of(map: &serde_json::Map<String, Json>) -> Vec<NewEntry<'_>> {
    map.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

/// The first entry that holds a list, or else a map, laid out by indentation.
fn first_block<'n, 'a>(node: &'n Node<'a>, is_list: bool) -> Option<&'n Entry<'a>> {
    let is_block = |node: &Node| node.style == Style::Block && node.origin == Origin::Written;
    let here = node.entries().iter().find(|entry| is_block(&entry.value) && entry.value.is_map() != is_list);
    here.or_else(|| node.children().filter(|child| is_block(child)).find_map(|child| first_block(child, is_list)))
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '^')
        && !text.contains([' ', ':'])
        && !(in_flow && text.contains([',', '[', ']', '{', '}', '?']))
        && yaml::reads_as_string(text)
}
