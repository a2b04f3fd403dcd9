//! The source line that a report shows for a finding.

use std::ops::Range;

use super::secrets::Mask;
use crate::yaml::{Lines, Span};

/// How many bytes of a long line are shown before, within and after the place.
const REACH: usize = 80;

#[derive(Debug, Clone)]
pub(crate) struct Snippet {
    pub text: String,
    /// The place within `text`.
    pub marked: Range<usize>,
}

/// The part of `span`'s first line that lies in `document`. No other line is shown, so that none can leak.
pub(super) fn cut(text: &str, lines: &Lines, document: Span, span: Span, mask: Option<&Mask>) -> Snippet {
    let line = lines.around(span.start).range();
    let start = text.floor_char_boundary(span.start as usize).min(line.end);
    let end = text.floor_char_boundary((span.end as usize).clamp(start, line.end).min(start + REACH));
    let mut from = text.floor_char_boundary(start.saturating_sub(REACH)).max(line.start);
    let mut to = text.floor_char_boundary(end + REACH).min(line.end);
    // Concatenated JSON can put other documents on the same line.
    let document = document.range();
    if (from..=start).contains(&document.start) && !text[from..document.start].trim().is_empty() {
        from = document.start;
    }
    if (end..to).contains(&document.end) && !text[document.end..to].trim_start().starts_with('#') {
        to = document.end;
    }
    let part = |range: Range<usize>| mask.map_or_else(|| text[range.clone()].to_owned(), |it| it.apply(text, &range));
    let before = if text[line.start..from].trim().is_empty() { "" } else { "..." }.to_owned() + &part(from..start);
    let marked = part(start..end);
    let after = part(end..to) + if text[to..line.end].trim().is_empty() { "" } else { "..." };
    Snippet { marked: before.len()..before.len() + marked.len(), text: before + &marked + &after }
}
