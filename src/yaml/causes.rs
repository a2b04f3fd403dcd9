//! Names the mistake behind a broken document, where a parser has only its symptom or takes it for a short document.

use super::{Document, Node, Notice, Span, SyntaxError};

const PARSERS_WORDS: &str = "invalid YAML";

/// Whether both marks of an object occur in `text`, however it is broken.
pub(crate) fn mentions_a_manifest(text: &str) -> bool {
    text.contains("apiVersion") && text.contains("kind")
}

/// `read` is what came of `part`. A document becomes an error only if kubectl refuses it too.
pub(super) fn name<'a>(
    text: &str,
    part: Span,
    read: Result<Document<'a>, SyntaxError>,
) -> Result<Document<'a>, SyntaxError> {
    let lines = || lines_of(text, part);
    let document = match read {
        Ok(document) => document,
        Err(error) if error.is_too_large => return Err(error),
        Err(error) if !error.message.starts_with(PARSERS_WORDS) => return Err(conflict(lines()).unwrap_or(error)),
        Err(error) => return Err(conflict(lines()).or_else(|| slip_near(lines(), error.span)).unwrap_or(error)),
    };
    let root = &document.root;
    let dropped = document.notices.iter().find_map(|notice| match notice {
        Notice::DroppedText { dropped, .. } => Some(*dropped),
        Notice::DuplicateKey { .. } | Notice::DroppedTag(_) => None,
    });
    let is_object = || root.is_null() || (root.get("apiVersion").is_some() && root.get("kind").is_some());
    if !(dropped.is_some() || root.is_scalar()) || is_object() {
        return Ok(document);
    }
    let runs_into_a_key = root.is_scalar() && dropped.is_some_and(|it| text[it.range()].starts_with(':'));
    if !runs_into_a_key && !mentions_a_manifest(&text[part.range()]) {
        return Ok(document);
    }
    Err(conflict(lines()).unwrap_or_else(|| false_start(root, dropped, lines())))
}

#[derive(Clone, Copy)]
struct Line<'a> {
    /// Without its indentation.
    text: &'a str,
    span: Span,
    indent: usize,
}

/// Those with content.
fn lines_of(text: &str, part: Span) -> impl Iterator<Item = Line<'_>> {
    let mut end = part.start as usize;
    let lines = text[part.range()].split_inclusive(['\n', '\r']).map(move |line| {
        let (rest, text) = (line.trim_start_matches(' '), line.trim_start_matches(' ').trim_end());
        end += line.len();
        Line { text, span: Span::new(end - rest.len(), end - rest.len() + text.len()), indent: line.len() - rest.len() }
    });
    lines.filter(|line| !line.text.is_empty() && !line.text.starts_with('#') && !line.text.starts_with("---"))
}

fn conflict<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<SyntaxError> {
    let is_marker = |word: &str| ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].contains(&word);
    let line = lines.find(|line| line.indent == 0 && line.text.split(' ').next().is_some_and(is_marker))?;
    Some(SyntaxError::new(line.span, "this is the marker of a merge conflict; resolve the conflict"))
}

/// A line that was meant as a key and its value.
fn slip(line: Line) -> Option<SyntaxError> {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    let (key, value) = line.text.split_once([':', '\u{ff1a}'])?;
    let cause = if line.text.starts_with(is_odd_space) || (is_key(key) && value.starts_with(is_odd_space)) {
        "this line has a no-break space, as text from a web page often does; type a plain space"
    } else if !is_key(key) {
        return None;
    } else if !line.text[key.len()..].starts_with(':') {
        "this line has a full-width colon; type `:` and a space"
    } else if !value.is_empty() && !value.starts_with([' ', '\t']) && !value.starts_with("//") {
        "a space is missing after the `:` in this line"
    } else {
        return None;
    };
    Some(SyntaxError::new(line.span, cause))
}

/// A parser stops at such a line, or at the next one.
fn slip_near<'a>(lines: impl Iterator<Item = Line<'a>>, place: Span) -> Option<SyntaxError> {
    let so_far = lines.take_while(|line| line.span.start <= place.start);
    let (before, line) = so_far.fold((None, None), |(_, last), line| (last, Some(line)));
    let line = line?;
    slip(line).or_else(|| slip(before.filter(|before| before.indent == line.indent)?))
}

/// The document that the text starts with is not the one that was meant.
fn false_start<'a>(root: &Node, dropped: Option<Span>, lines: impl Iterator<Item = Line<'a>>) -> SyntaxError {
    let end = dropped.map_or(root.span.end, |dropped| dropped.start);
    let lines: Vec<Line> = lines.take_while(|line| line.span.start <= end).collect();
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
        return SyntaxError::new(root.span, "expected an object");
    };
    let cause = if root.is_scalar() {
        if let Some(slip) = slip(*first) {
            return slip;
        }
        "this line is not `key: value`, so all that follows is read as one text; mend it, or remove it"
    } else if first.indent > last.indent {
        "this line is indented further than those after it, so kubectl stops reading before them; line them up"
    } else {
        "kubectl takes this for the whole document and never reads the object after it; remove it"
    };
    SyntaxError::new(first.span, cause)
}
