//! Replaces `${NAME}` and `${{NAME}}`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Problem;
use crate::yaml::{Entry, Node, Span, Style, Value, unknown};

/// How many bytes the parameters and labels of one Template may add.
pub(crate) const MAX_ADDED_BYTES: usize = 64 << 20;

/// By name. `None` is unknown.
pub(crate) type Values = FxHashMap<String, Option<String>>;

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The place and the name of each reference between `open` and `close`.
fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    text.match_indices('$').filter_map(move |(start, _)| {
        let rest = text[start..].strip_prefix(open)?;
        let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
        (is_name(name) && after.starts_with(close)).then(|| (start..text.len() - after.len() + close.len(), name))
    })
}

/// Each `${NAME}`.
pub(crate) fn references(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    between(text, "${", "}")
}

/// The name, if all of `text` is `${{NAME}}`.
pub(crate) fn whole_reference(text: &str) -> Option<&str> {
    text.strip_prefix("${{")?.strip_suffix("}}").filter(|name| is_name(name))
}

pub(super) struct Substitution {
    values: Values,
    added: usize,
    pub problems: Vec<Problem>,
}

impl Substitution {
    pub(super) fn new(values: Values) -> Self {
        Self { values, added: 0, problems: Vec::new() }
    }

    pub(super) fn apply(&mut self, node: &mut Node) {
        match &mut node.value {
            Value::String(text) if text.contains("${") => match self.typed(text, node.span) {
                Some(typed) => *node = typed,
                None => (node.value, node.style) = (Value::String(self.fill(text, node.span).into()), Style::Plain),
            },
            Value::List(items) => items.iter_mut().for_each(|item| self.apply(item)),
            Value::Map(entries) => {
                for entry in entries {
                    if entry.key.contains("${") {
                        entry.key = self.fill(&entry.key, entry.key_span).into();
                    }
                    self.apply(&mut entry.value);
                }
            }
            _ => {}
        }
    }

    /// A Template's own labels, which stay strings. Its own check reports any that is none.
    pub(super) fn labels<'a>(&mut self, labels: &Node<'a>) -> Vec<Entry<'a>> {
        let fill = |Entry { key, key_span, value }: &Entry<'a>| {
            let text = value.as_str()?;
            let plain = whole_reference(text).filter(|name| self.values.contains_key(*name));
            let text = self.fill(&plain.map_or_else(|| text.to_owned(), |name| format!("${{{name}}}")), value.span);
            let value = Node::new(Value::String(text.into()), value.span);
            Some(Entry { key: self.fill(key, *key_span).into(), key_span: *key_span, value })
        };
        labels.entries().iter().filter_map(fill).collect()
    }

    /// The value of a whole `${{NAME}}`: JSON if it reads as such, else a string.
    fn typed(&mut self, text: &str, span: Span) -> Option<Node<'static>> {
        let value = self.values.get(whole_reference(text)?)?.clone();
        let string = |text: String| Node::new(Value::String(text.into()), span);
        Some(match value.filter(|value| self.afford(span, value.len() * 16)) {
            None => string(format!("{}{text}", unknown::ANYTHING)),
            Some(value) => match serde_json::from_str(&value) {
                Ok(json) => Node::from_json(&json, span).to_owned_at(&|span| span),
                Err(_) => string(value),
            },
        })
    }

    fn fill(&mut self, text: &str, span: Span) -> String {
        if let Some((_, name)) = between(text, "${{", "}}").find(|(_, name)| self.values.contains_key(*name)) {
            self.problems.push(Problem::NotReplaced(span, name.to_owned()));
        }
        let mut filled = text.to_owned();
        // `oc` replaces the first occurrence each time, which may be one that an earlier value brought in.
        let (mut from, mut brought_references) = (0, false);
        for (place, name) in references(text) {
            let (reference, Some(value)) = (&text[place], self.values.get(name).cloned()) else { continue };
            let cost = value.as_ref().map_or(0, String::len) + filled.len() / 64;
            if !self.afford(span, cost) {
                return format!("{}{text}", unknown::TEXT);
            }
            let Some(at) = filled[from..].find(reference).map(|at| from + at) else { continue };
            brought_references |= value.as_ref().is_some_and(|value| value.contains("${"));
            let value = value.unwrap_or_else(|| format!("{}{reference}", unknown::TEXT));
            filled.replace_range(at..at + reference.len(), &value);
            from = if brought_references { from.min(at) } else { at + value.len() };
        }
        filled
    }

    /// Counts `bytes` against the limit, and reports the first time that it is passed.
    pub(super) fn afford(&mut self, span: Span, bytes: usize) -> bool {
        if self.added <= MAX_ADDED_BYTES && self.added + bytes > MAX_ADDED_BYTES {
            self.problems.push(Problem::TooLarge(span));
        }
        self.added += bytes;
        self.added <= MAX_ADDED_BYTES
    }
}
