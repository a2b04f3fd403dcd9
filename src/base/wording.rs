//! The words that messages share.

use std::borrow::Cow;
use std::fmt::Display;

/// "a, b and c", given the conjunction "and".
pub(crate) fn series(words: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}

/// "a, b or c".
pub(crate) fn alternatives(words: impl IntoIterator<Item = impl Display>) -> String {
    series(words, "or")
}

/// "1 file", "2 files".
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// As one word for a POSIX shell.
pub(crate) fn for_shell(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=+@".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// With single spaces for all white space.
pub(crate) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The candidate that `word` is a misspelling of, and how many edits away it is. Case does not count.
pub(crate) fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    // Most words are near none, and need no copy.
    let word = if word.is_ascii() { Cow::Borrowed(word) } else { word.to_lowercase().into() };
    let allowed = (word.len() / 4).clamp(1, 3);
    // An edit adds at most one letter that was not there, and takes away at most one.
    let letters = |text: &str| text.bytes().filter(u8::is_ascii_alphabetic).fold(0u32, |set, it| set | 1 << (it % 32));
    let has_like_letters = |other: &str| (letters(&word) ^ letters(other)).count_ones() as usize <= 2 * allowed;
    let near = candidates.into_iter().filter(|it| it.len().abs_diff(word.len()) <= allowed && has_like_letters(it));
    near.map(|candidate| (strsim::osa_distance(&word.to_lowercase(), &candidate.to_lowercase()), candidate))
        .filter(|(edits, _)| *edits <= allowed && *edits < word.len())
        .min_by_key(|(edits, _)| *edits)
}

/// "did you mean `x`?", if `word` is a misspelling of one of the candidates.
pub(crate) fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, candidates).filter(|(_, meant)| *meant != word).map(|(_, meant)| format!("did you mean `{meant}`?"))
}

pub(crate) fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out each active character that is not `kept`, and the bracket by which CI runners know a command in mid-line.
fn escape<'a>(text: &'a str, kept: &[char], spell: fn(char) -> String) -> Cow<'a, str> {
    let is_escaped = |c: char| is_active(c) && !kept.contains(&c);
    // Without an early exit, this loop is vectorised.
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'"' | b'$'..=b'~'));
    if is_plain || (!text.contains(is_escaped) && !text.contains("##")) {
        return text.into();
    }
    let opens_command = |at: usize| ["##", "##vso"].iter().any(|start| text[..at].ends_with(start));
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match is_escaped(c) || (c == '[' && opens_command(at)) {
            true => escaped += &spell(c),
            false => escaped.push(c),
        }
    }
    escaped.into()
}

fn spell(c: char) -> String {
    if c == '[' { r"\[".to_owned() } else { c.escape_default().collect() }
}

/// Escapes what could drive a terminal or a CI runner, start a line or reverse the text around it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, &[], spell)
}

/// The same for a page, which keeps its lines.
pub(crate) fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, &['\n', '\r', '\t'], spell)
}

/// The same for JSON text, which keeps its meaning.
pub(crate) fn printable_json(json: &str) -> Cow<'_, str> {
    escape(json, &['\n'], |c| format!("\\u{:04x}", u32::from(c)))
}

/// Keeps a line from being taken for a command of GitHub's runner, which may be indented.
pub(crate) fn inert_line(line: &str) -> Cow<'_, str> {
    if line.trim_start().starts_with("::") { line.replacen("::", r"\::", 1).into() } else { line.into() }
}
