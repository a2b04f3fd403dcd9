//! The source line that a report shows for a finding.

use std::ops::Range;

use super::secrets::Secrets;
use crate::yaml::{Lines, Span};

/// How many bytes of a long line are shown before, within and after the place.
const REACH: usize = 80;

#[derive(Debug, Clone)]
pub(crate) struct Snippet {
    pub text: String,
    /// The place within `text`.
    pub marked: Range<usize>,
}

/// The part of `span`'s first line that lies in its document. No other line is shown.
pub(super) fn cut(text: &str, lines: &Lines, span: Span, secrets: &Secrets) -> Option<Snippet> {
    if text.is_empty() || secrets.hide_all() {
        return None;
    }
    // Concatenated JSON can put other documents on the same line.
    let (line, document) = (lines.around(span.start).range(), secrets.part().range());
    let start = text.floor_char_boundary(span.start as usize).min(line.end);
    let end = text.floor_char_boundary((span.end as usize).clamp(start, line.end).min(start + REACH));
    let from = text.floor_char_boundary(start.saturating_sub(REACH)).max(line.start).max(document.start.min(start));
    let to = text.floor_char_boundary(end + REACH).min(line.end).min(document.end.max(end));
    let part = |range: Range<usize>| secrets.text(&line, range);
    let before = if text[line.start..from].trim().is_empty() { "" } else { "..." }.to_owned() + &part(from..start);
    let marked = part(start..end);
    let after = part(end..to) + if text[to..line.end].trim().is_empty() { "" } else { "..." };
    Some(Snippet { marked: before.len()..before.len() + marked.len(), text: before + &marked + &after })
}
