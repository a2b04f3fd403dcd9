//! Where the syntax of kubectl's parser differs from YAML 1.2, which ours follows.

use granit_parser::{ErrorKind, ScanError};

use super::build::{self, Failure};
use super::{Document, MAX_VALUES, Notice, Span, SyntaxError, common};

/// Each respelling costs another reading, so together they may read this much.
const MAX_REREAD_BYTES: usize = 64 << 20;

pub(super) const UNRENDERED: &str = "`{{ }}` is not YAML: render the template first, or put the value in quotes";

/// The one YAML document from `start` to the end of `text`, if it keeps to what is common. It then has no `...`.
pub(super) fn common_document(text: &str, start: usize) -> Option<Document<'_>> {
    let start = after_byte_order_mark(text, start);
    let bytes = &text.as_bytes()[start..];
    // Without an early exit, this loop is vectorised.
    let is_printable = bytes.iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
    let is_common = is_printable
        || (refuse_control_characters(text, start).is_ok()
            && memchr::memchr2_iter(b'\t', b'\r', bytes).all(|at| bytes[at..].starts_with(b"\r\n")));
    if is_common && !has_too_many_values(bytes) { common::document(text, start) } else { None }
}

/// Reads any one YAML document that runs from `start` to the end of `text`.
pub(super) fn document(text: &str, start: usize) -> Result<Document<'_>, SyntaxError> {
    let start = after_byte_order_mark(text, start);
    if has_too_many_values(&text.as_bytes()[start..]) {
        return Err(SyntaxError::too_large(start));
    }
    refuse_control_characters(text, start)?;
    match build::document(&text[start..], start) {
        Ok(document) => Ok(document),
        Err(Failure::Refused(error)) => Err(error),
        Err(failure) => respell_and_read(&text[start..], start, failure),
    }
}

fn after_byte_order_mark(text: &str, start: usize) -> usize {
    start + if text[start..].starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}

fn has_too_many_values(text: &[u8]) -> bool {
    let separates = |byte: &&u8| matches!(byte, b'\n' | b',' | b'-' | b'[' | b'{');
    text.len() > MAX_VALUES && text.iter().filter(separates).count() > MAX_VALUES
}

fn refuse_control_characters(text: &str, start: usize) -> Result<(), SyntaxError> {
    let is_unusual = |byte: u8| matches!(byte, 0..=8 | 11 | 12 | 14..=31 | 0x7f | 0xc2 | 0xef);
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

/// kubectl ends the name of the anchor or alias at `at` at its first odd character.
pub(super) fn check_anchor(text: &str, at: usize, base: usize) -> Result<(), Failure> {
    let rest = text[at + 1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let end = text.len() - rest.len();
    if end == at + 1 || rest.starts_with(|c: char| !" \t\r\n?:,]}%@`".contains(c)) {
        let message = "kubectl takes only letters, digits, `-` and `_` in an anchor's name";
        return Err(Failure::Refused(SyntaxError::new(Span::new(base + at, base + end), message)));
    }
    if rest.starts_with(['?', ':', '%', '@', '`']) { Err(Failure::Misread(Respelling::space_at(end))) } else { Ok(()) }
}

/// After a document, kubectl still reads a directive, and refuses one that it does not know.
pub(super) fn is_sound_directive(line: &str) -> bool {
    let is_number = |digits: &str| (1..=2).contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_digit());
    match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["%YAML", version, ..] => version
            .split_once('.')
            .is_some_and(|(major, minor)| is_number(major) && is_number(minor.split('#').next().unwrap_or(minor))),
        ["%TAG", _, _, ..] => true,
        _ => false,
    }
}

/// Replaces `removed` bytes at `at`.
#[derive(Clone)]
pub(super) struct Respelling {
    pub at: usize,
    pub removed: usize,
    pub inserted: String,
}

impl Respelling {
    pub(super) fn space_at(at: usize) -> Self {
        Self { at, removed: 0, inserted: " ".to_owned() }
    }
}

/// YAML 1.2's spelling of what kubectl reads at the place of `failure`, if it reads it.
fn respelling(text: &str, failure: &Failure) -> Option<Respelling> {
    let error = match failure {
        Failure::Scan(error) => error,
        Failure::Misread(respelling) => return Some(respelling.clone()),
        Failure::Refused(_) => return None,
    };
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
        ErrorKind::TabInBlockIndentation => return tabs_in_brackets(text, text[..at].rfind(['\n', '\r'])? + 1),
        ErrorKind::UnknownAnchor | ErrorKind::SimpleKeyExpected if rest.starts_with('*') => {
            return alias_as_key(text, at);
        }
        // A comma or a bracket is a part of a tag, which is then an unknown one.
        ErrorKind::InvalidTagTerminator => (rest.split_ascii_whitespace().next()?.find([',', '[', ']'])?, 1, "_"),
        // Blank lines that are longer than it have set the indentation, so a comment ends the block of text.
        ErrorKind::InvalidBlockScalarIndent => {
            let start = text[..at].rfind(['\n', '\r'])? + 1;
            let removed =
                text[start..].find(|c| c != ' ').filter(|it| *it > 0 && text[start + it..].starts_with('#'))?;
            return Some(Respelling { at: start, removed, inserted: String::new() });
        }
        _ => return header_below_its_key(text, at),
    };
    Some(Respelling { at: at + offset, removed, inserted: inserted.to_owned() })
}

/// YAML 1.2 takes the colon of `*name:` for a part of the name.
fn alias_as_key(text: &str, at: usize) -> Option<Respelling> {
    match check_anchor(text, at, 0) {
        Err(Failure::Misread(respelling)) => Some(respelling),
        _ => None,
    }
}

/// kubectl lets the `|` or `>` of a block of text stand right below its key or its dash. This finds one up to `at`'s line.
fn header_below_its_key(text: &str, at: usize) -> Option<Respelling> {
    let mut start = 0;
    let mut column_above = None;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches(' ');
        let comment = content.match_indices('#').find(|(at, _)| content[..*at].ends_with([' ', '\t']));
        let content = content[..comment.map_or(content.len(), |(at, _)| at)].trim_end();
        let indent = line.len() - line.trim_start_matches(' ').len();
        let is_header =
            content.strip_prefix(['|', '>']).is_some_and(|rest| rest.chars().all(|c| "+-123456789".contains(c)));
        if start > at {
            break;
        } else if is_header && column_above == Some(indent) {
            return Some(Respelling::space_at(start));
        } else if !content.is_empty() && !content.starts_with('#') {
            let dashes = content.len() - content.trim_start_matches("- ").len();
            column_above = (content.ends_with(':') || &content[dashes..] == "-").then_some(indent + dashes);
        }
        start += line.len();
    }
    None
}

/// Within brackets kubectl lets tabs indent, except after a bare scalar. This takes all such lines from `at` on.
fn tabs_in_brackets(text: &str, at: usize) -> Option<Respelling> {
    let Err(Failure::Scan(so_far)) = build::document(&text[..at], 0) else { return None };
    let mut inserted = String::new();
    for line in text[at..].split_inclusive('\n') {
        let (indent, content) = line.split_at(line.len() - line.trim_start_matches([' ', '\t']).len());
        if !indent.contains('\t') {
            break;
        }
        inserted.extend([&indent.replace('\t', " "), content]);
        if !content.trim_end().ends_with([',', '[', ']', '{', '}', '"', '\'']) {
            break;
        }
    }
    let is_in_brackets = matches!(so_far.kind(), ErrorKind::UnclosedFlowCollection { .. });
    (is_in_brackets && !inserted.is_empty()).then_some(Respelling { at, removed: inserted.len(), inserted })
}

/// The offset and the letter of each escape in the double-quoted scalar that starts `text`.
pub(super) fn escapes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut bytes = text.bytes().enumerate().skip(usize::from(text.starts_with('"')));
    std::iter::from_fn(move || match bytes.find(|(_, byte)| matches!(byte, b'\\' | b'"'))? {
        (at, b'\\') => Some((at, bytes.next()?.1)),
        _ => None,
    })
}

/// Reads a copy of `original` with what `failure` points at respelt, and gives the spans of the original.
fn respell_and_read(original: &str, start: usize, mut failure: Failure) -> Result<Document<'static>, SyntaxError> {
    let mut text = original.to_owned();
    let mut edits: Vec<Respelling> = Vec::new();
    loop {
        let Some(edit) = respelling(&text, &failure) else {
            let error = match failure {
                Failure::Scan(error) => explain(&text, &error),
                Failure::Misread(place) => SyntaxError::new(Span::new(place.at, place.at), "put this in quotes"),
                Failure::Refused(error) => error,
            };
            return Err(SyntaxError { span: original_span(error.span, &edits, start), ..error });
        };
        if edits.len() * text.len() >= MAX_REREAD_BYTES {
            let limit = format!("the limit of {} such places in a document of this length", edits.len());
            let message = format!("kubectl reads this though YAML 1.2 does not, but it is past {limit}");
            return Err(SyntaxError::new(original_span(Span::new(edit.at, edit.at), &edits, start), message));
        }
        text.replace_range(edit.at..edit.at + edit.removed, &edit.inserted);
        edits.push(edit);
        let place = |span| original_span(span, &edits, start);
        match build::document(&text, 0) {
            Ok(Document { root, notices }) => {
                let notices = notices.into_iter().map(|notice| match notice {
                    Notice::DuplicateKey { key, lost, kept } => {
                        Notice::DuplicateKey { key, lost: place(lost), kept: place(kept) }
                    }
                    Notice::DroppedTag(span) => Notice::DroppedTag(place(span)),
                    Notice::DroppedText { end, dropped } => {
                        Notice::DroppedText { end: place(end), dropped: place(dropped) }
                    }
                });
                return Ok(Document { root: root.to_owned_at(&place), notices: notices.collect() });
            }
            Err(next) => failure = next,
        }
    }
}

fn original_span(span: Span, edits: &[Respelling], start: usize) -> Span {
    let undo = |at: usize, edit: &Respelling| match at.checked_sub(edit.at + edit.inserted.len()) {
        _ if edit.removed == edit.inserted.len() => at,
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
    let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let has_directive = line.split_once("{{").is_some_and(|(before, _)| !before.contains(['"', '\'', '$']));
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => SyntaxError::too_deep(span),
        _ if has_directive => SyntaxError::new(span, UNRENDERED),
        ErrorKind::UnknownAnchor => {
            SyntaxError::new(span, "this alias has no anchor before it; anchors do not reach across `---`")
        }
        ErrorKind::UnexpectedCharacter { .. } => {
            SyntaxError::new(span, "invalid YAML: a value that starts with this character needs quotes")
        }
        _ => SyntaxError::new(span, format_args!("invalid YAML: {}", error.info())),
    }
}
