//! Finds a line or a word in a text that need not be YAML.

use crate::yaml::Span;

#[derive(Clone)]
pub(super) enum Hint {
    Line(usize),
    Text(String),
}

impl Hint {
    pub(super) fn span_in(&self, text: &str) -> Option<Span> {
        match self {
            Self::Line(number) => lines(text).nth(number.saturating_sub(1)).map(|(span, _)| span),
            Self::Text(word) => occurrence(text, word),
        }
    }
}

/// Each without its indentation, and without a list's dash.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        let rest = line.trim_start_matches([' ', '\t']).trim_start_matches("- ");
        let start = *end - rest.len();
        Some((Span::new(start, start + rest.trim_end().len()), rest.trim_end()))
    })
}

/// Whether `name` stands anywhere in `text` as a whole name, be it in a comment.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    occurrence(&text.replace('#', " "), name).is_some()
}

/// The last place outside a comment where `word` stands by itself.
pub(super) fn occurrence(text: &str, word: &str) -> Option<Span> {
    let is_part = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let is_alone = |&(at, _): &(usize, &str)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        !before.ends_with(is_part)
            && !after.starts_with(is_part)
            && !before.rsplit('\n').next().is_some_and(|it| it.contains('#'))
    };
    text.rmatch_indices(word).find(is_alone).filter(|_| !word.is_empty()).map(|(at, _)| Span::new(at, at + word.len()))
}
