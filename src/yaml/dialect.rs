//! Where the syntax of kubectl's parser differs from YAML 1.2, which ours follows.

use granit_parser::{ErrorKind, ScanError};

use super::build::{self, Failure};
use super::{Document, Notice, Span, SyntaxError};

/// Each respelling costs another reading, so together they may read this much.
const MAX_REREAD_BYTES: usize = 64 << 20;

/// Reads the one YAML document that runs from `start` to the end of `text`.
pub(super) fn document(text: &str, start: usize) -> Result<Document<'_>, SyntaxError> {
    let start = start + if text[start..].starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    refuse_control_characters(text, start)?;
    match build::document(&text[start..], start) {
        Ok(document) => Ok(document),
        Err(Failure::Refused(error)) => Err(error),
        Err(Failure::Scan(error)) => respell_and_read(&text[start..], start, error),
    }
}

fn refuse_control_characters(text: &str, start: usize) -> Result<(), SyntaxError> {
    // Without an early exit, this loop is vectorised.
    let is_unusual = |byte: u8| (byte < b' ' && byte != b'\n' && byte != b'\r' && byte != b'\t') || byte >= 0x7f;
    if !text.as_bytes()[start..].iter().fold(false, |found, byte| found | is_unusual(*byte)) {
        return Ok(());
    }
    let is_refused = |c: char| (c.is_control() && !"\n\r\t\u{85}".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}');
    match text[start..].char_indices().find(|(_, c)| is_refused(*c)) {
        Some((at, c)) => Err(SyntaxError::new(
            Span::new(start + at, start + at + c.len_utf8()),
            format_args!("the control character U+{:04X} is not allowed", u32::from(c)),
        )),
        None => Ok(()),
    }
}

/// Replaces `removed` bytes at `at`.
struct Respelling {
    at: usize,
    removed: usize,
    inserted: &'static str,
}

/// YAML 1.2's spelling of what kubectl reads at the place of `error`, if it reads it.
fn respelling(text: &str, error: &ScanError) -> Option<Respelling> {
    let at = error.marker().byte_offset()?;
    let rest = text.get(at..)?;
    let (offset, removed, inserted) = match error.kind() {
        ErrorKind::UnknownQuotedScalarEscape => (escapes(rest).find(|(_, escape)| *escape == b'\'')?.0, 1, ""),
        ErrorKind::CommentNotSeparated
        | ErrorKind::InvalidTrailingSingleQuotedScalar
        | ErrorKind::InvalidTrailingDoubleQuotedScalar
        | ErrorKind::InvalidBlockScalarHeader => {
            let offset = rest.find(|c: char| !"|>+-".contains(c) && !c.is_ascii_digit())?;
            (Some(offset).filter(|offset| rest[*offset..].starts_with('#'))?, 0, " ")
        }
        ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => (0, 1, "'-'"),
        _ => return None,
    };
    Some(Respelling { at: at + offset, removed, inserted })
}

/// The offset and the letter of each escape in the double-quoted scalar that starts `text`.
pub(super) fn escapes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = text.bytes().enumerate().skip(usize::from(text.starts_with('"')));
    std::iter::from_fn(move || match bytes.find(|(_, byte)| matches!(byte, b'\\' | b'"'))? {
        (at, b'\\') => Some((at, bytes.next()?.1)),
        _ => None,
    })
}

/// Reads a copy of `original` with what `error` points at respelt, and gives the spans of the original.
fn respell_and_read(original: &str, start: usize, mut error: ScanError) -> Result<Document<'static>, SyntaxError> {
    let mut text = original.to_owned();
    let mut edits: Vec<Respelling> = Vec::new();
    loop {
        let edit = respelling(&text, &error).filter(|_| edits.len() * text.len() < MAX_REREAD_BYTES);
        let Some(edit) = edit else {
            let error = explain(&text, &error);
            return Err(SyntaxError { span: original_span(error.span, &edits, start), ..error });
        };
        text.replace_range(edit.at..edit.at + edit.removed, edit.inserted);
        edits.push(edit);
        let place = |span| original_span(span, &edits, start);
        match build::document(&text, 0) {
            Ok(Document { root, notices }) => {
                let notices = notices.into_iter().map(|notice| match notice {
                    Notice::DuplicateKey { key, lost, kept } => {
                        Notice::DuplicateKey { key, lost: place(lost), kept: place(kept) }
                    }
                    Notice::DroppedText { end, dropped } => {
                        Notice::DroppedText { end: place(end), dropped: place(dropped) }
                    }
                });
                return Ok(Document { root: root.to_owned_at(&place), notices: notices.collect() });
            }
            Err(Failure::Refused(error)) => return Err(SyntaxError { span: place(error.span), ..error }),
            Err(Failure::Scan(next)) => error = next,
        }
    }
}

fn original_span(span: Span, edits: &[Respelling], start: usize) -> Span {
    let undo = |at: usize, edit: &Respelling| match at.checked_sub(edit.at + edit.inserted.len()) {
        Some(beyond) if at > edit.at => edit.at + edit.removed + beyond,
        _ => at.min(edit.at),
    };
    let original = |at: u32| start + edits.iter().rev().fold(at as usize, undo);
    Span::new(original(span.start), original(span.end))
}

fn explain(text: &str, error: &ScanError) -> SyntaxError {
    let at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
    let span = Span::new(at, at);
    if let Some(directive) = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'))
        && directive.starts_with('%')
    {
        let at = text.find(directive).unwrap_or(0);
        let message = "kubectl cannot read a `%` directive, since it cuts the file at `---` first; remove this line";
        return SyntaxError::new(Span::new(at, at + directive.len()), message);
    }
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => SyntaxError::too_deep(span),
        ErrorKind::UnknownAnchor => {
            SyntaxError::new(span, "this alias has no anchor before it; anchors do not reach across `---`")
        }
        ErrorKind::UnexpectedCharacter { .. } => {
            SyntaxError::new(span, "invalid YAML: a value that starts with this character needs quotes")
        }
        _ => SyntaxError::new(span, format_args!("invalid YAML: {}", error.info())),
    }
}
