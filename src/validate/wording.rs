//! The words that messages share.

use std::fmt::Display;

use crate::schema::Types;
use crate::yaml::{Node, Value};

const MAX_QUOTED_CHARS: usize = 60;

pub(super) fn is_scalar(node: &Node) -> bool {
    !matches!(node.value, Value::List(_) | Value::Map(_))
}

/// A scalar as JSON writes it, shortened; a collection by its type.
pub(super) fn value(node: &Node) -> String {
    match &node.value {
        Value::List(_) => "a list".to_owned(),
        Value::Map(_) => "a map".to_owned(),
        Value::String(text) => match text.char_indices().nth(MAX_QUOTED_CHARS) {
            Some((end, _)) => format!("{}...", serde_json::Value::from(&text[..end])),
            None => node.to_json().to_string(),
        },
        _ => node.to_json().to_string(),
    }
}

/// "an integer or a string". Null goes without saying.
pub(super) fn types(types: Types) -> String {
    let names = types.without(Types::NULL).names().map(|name| match name {
        "object" => "a map",
        "array" => "a list",
        "string" => "a string",
        "number" => "a number",
        "integer" => "an integer",
        _ => "a boolean",
    });
    Some(alternatives(names)).filter(|names| !names.is_empty()).unwrap_or_else(|| "null".to_owned())
}

/// "a, b or c".
pub(crate) fn alternatives(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}

/// "1 file", "2 files".
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// The candidate that `word` is a misspelling of, and how many edits away it is. Case does not count.
pub(crate) fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    let word = word.to_lowercase();
    let allowed = (word.len() / 4).clamp(1, 3);
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed);
    near.map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(edits, _)| *edits <= allowed && *edits < word.len())
        .min_by_key(|(edits, _)| *edits)
}
