//! Messages that quote a spec. Each form of the report sets the quoted parts in its own way, so that they stay text.

use std::fmt::Display;

use serde_json::Value;
use similar::{Algorithm, DiffOp};

use crate::base::wording::printable;

/// Opens and closes a quoted part. No spec can forge it, since [`printable`] escapes it.
const MARK: char = '\u{1}';
const LONGEST_QUOTE: usize = 200;
const LONGEST_LIST: usize = 12;
const CONTEXT_TOKENS: usize = 10;

pub(super) fn quote_whole(text: &str) -> String {
    format!("{MARK}{}{MARK}", printable(text))
}

/// Cut short if it is long.
pub(super) fn quote(text: impl Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => quote_whole(&format!("{}…", &text[..end])),
        None => quote_whole(&text),
    }
}

/// `minimum 1 added`, `minimum was 1, is now 2`.
pub(super) fn from_to(keyword: &str, old: Option<String>, new: Option<String>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => format!("{keyword} was {old}, is now {new}"),
        (Some(old), None) => format!("{keyword} {old} removed"),
        (None, new) => format!("{keyword} {} added", new.unwrap_or_default()),
    }
}

/// Quotes a text of each side without cutting off what matters: of two long ones, the parts that differ.
pub(super) fn differing(texts: [Option<String>; 2]) -> [Option<String>; 2] {
    let (old, new) = match &texts {
        [Some(old), Some(new)] if old != new && old.len().max(new.len()) > LONGEST_QUOTE => (tokens(old), tokens(new)),
        _ => return texts.map(|text| text.as_deref().map(quote_whole)),
    };
    let hunks = similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_TOKENS);
    [(old, DiffOp::old_range as fn(&DiffOp) -> _), (new, DiffOp::new_range)].map(|(tokens, range_of)| {
        let (mut text, mut shown) = (String::new(), 0);
        for range in hunks.iter().flatten().map(range_of).filter(|range| !range.is_empty()) {
            text += if range.start > shown { "…" } else { "" };
            shown = range.end;
            text += &tokens[range].concat();
        }
        Some(quote_whole(&(text + if shown < tokens.len() { "…" } else { "" })))
    })
}

/// Its words, and each other character.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let pieces =
        text.split_inclusive(|c| !is_word(c)).map(|piece| piece.split_at(piece.find(|c| !is_word(c)).unwrap_or(0)));
    pieces.flat_map(<[_; 2]>::from).filter(|token| !token.is_empty()).collect()
}

/// A string bare, unless it could be taken for something else.
pub(super) fn quote_value(value: &Value) -> String {
    match value {
        Value::String(text) if text.trim() == text && !text.is_empty() && text.parse::<Value>().is_err() => quote(text),
        _ => quote(value),
    }
}

/// Prose in which backticks quote, as a repair's reason is.
pub(super) fn prose(text: &str) -> String {
    let text = printable(text);
    if text.matches('`').count().is_multiple_of(2) {
        text.replace('`', MARK.encode_utf8(&mut [0; 4]))
    } else {
        text.into()
    }
}

/// `a, b and 3 more`.
pub(super) fn list_up_to(limit: usize, items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(limit).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    list_up_to(LONGEST_LIST, items)
}

/// The parts of a message, each with whether it is quoted.
pub(super) fn parts(message: &str) -> impl Iterator<Item = (&str, bool)> {
    message.split(MARK).enumerate().map(|(index, part)| (part, index % 2 == 1))
}

pub(super) fn with_backticks(message: &str) -> String {
    message.replace(MARK, "`")
}

pub(super) fn bare(message: &str) -> String {
    message.replace(MARK, "")
}
