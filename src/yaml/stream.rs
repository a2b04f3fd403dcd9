//! Cuts a text into documents as kubectl does: by lines, before any YAML is parsed.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Document, Notice, Span, SyntaxError, causes, dialect, json};

static SEPARATOR: LazyLock<Finder> = LazyLock::new(|| Finder::new("\n---"));
static END_MARKER: LazyLock<Finder> = LazyLock::new(|| Finder::new("\n..."));

/// The documents of `text`, less those that are empty and hide nothing. Reading goes on after an error.
pub(crate) fn documents(text: &str) -> impl Iterator<Item = Result<Document<'_>, SyntaxError>> {
    parts(text).map(|(_, document)| document)
}

/// The same, each with the part of the text that it was read from.
pub(crate) fn parts(text: &str) -> impl Iterator<Item = (Span, Result<Document<'_>, SyntaxError>)> {
    let mut stream = Stream::new(text, 0);
    let is_empty = |document: &Document| document.root.is_null() && document.notices.is_empty();
    let parts = std::iter::from_fn(move || {
        let (start, read) = (stream.at, stream.next()?);
        let part = Span::new(start, stream.at);
        Some((part, causes::name(text, part, read)))
    });
    parts.filter(move |(_, document)| !document.as_ref().is_ok_and(is_empty))
}

/// Reads one of the [`parts`] again.
pub(crate) fn document_at(text: &str, part: Span) -> Option<Document<'_>> {
    Stream::new(text, part.start as usize).next()?.ok()
}

/// The one of the [`parts`] that holds `span`.
pub(crate) fn part_around(text: &str, span: Span) -> Option<Span> {
    parts(text).map(|(part, _)| part).find(|part| part.contains(span))
}

struct Stream<'a> {
    text: &'a str,
    at: usize,
    /// How many JSON values were read, while the text may still be JSON.
    json_values: Option<usize>,
}

impl<'a> Stream<'a> {
    fn new(text: &'a str, at: usize) -> Self {
        let may_be_json = text.trim_start().starts_with('{') && text[at..].trim_start().starts_with('{');
        Self { text, at, json_values: may_be_json.then_some(0) }
    }

    fn next(&mut self) -> Option<Result<Document<'a>, SyntaxError>> {
        let is_json = self.json_values.is_some_and(|count| count > 0);
        if self.text[self.at..].trim_start_matches(|c: char| c.is_whitespace() && (is_json || c != '\t')).is_empty() {
            return None;
        }
        let Some(count) = self.json_values else { return Some(self.next_yaml()) };
        Some(match json::document(self.text, self.at) {
            Ok(document) => {
                (self.at, self.json_values) = (document.root.span.end as usize, Some(count + 1));
                Ok(document)
            }
            // After two JSON values, kubectl no longer considers YAML.
            Err(error) if count > 1 => {
                self.at = self.text.len();
                Err(error)
            }
            Err(json_error) => {
                self.json_values = None;
                let meant_json = self.text[self.at..].trim_start().strip_prefix('{');
                let meant_json = meant_json.is_some_and(|rest| rest.trim_start().starts_with('"'));
                self.next_yaml().map_err(|yaml_error| if meant_json { json_error } else { yaml_error })
            }
        })
    }

    fn next_yaml(&mut self) -> Result<Document<'a>, SyntaxError> {
        let (before, has_separator) = (&self.text[..self.at], self.text[self.at..].starts_with("---"));
        // kubectl hands a separator to its parser only if there is nothing for it to end.
        let is_opened = || has_separator && before.lines().next_back().is_none_or(|line| line.starts_with("---"));
        if has_separator {
            self.skip_separator()?;
        }
        let (start, rest) = (self.at, &self.text[self.at..]);
        let length = if rest.starts_with("---") { Some(0) } else { SEPARATOR.find(rest.as_bytes()).map(|at| at + 1) };
        self.at += length.unwrap_or(rest.len());

        if let Some(document) = dialect::common_document(&self.text[..self.at], start) {
            return Ok(document);
        }
        let marker = end_marker(&self.text[start..self.at]).map(|at| Span::new(start + at, start + at + 3));
        let end = marker.map_or(self.at, |marker| marker.start as usize);
        let before_marker = marker.and_then(|_| dialect::common_document(&self.text[..end], start));
        let mut document = before_marker.map_or_else(|| dialect::document(&self.text[..end], start), Ok)?;
        if let Some(marker) = marker {
            if !is_opened()
                && self.text[start..end].lines().all(|line| matches!(line.trim().bytes().next(), None | Some(b'#')))
            {
                return Err(SyntaxError::new(marker, "this `...` ends no document, which kubectl refuses; remove it"));
            }
            document.notices.extend(dropped_text(&self.text[..self.at], marker));
        }
        Ok(document)
    }

    fn skip_separator(&mut self) -> Result<(), SyntaxError> {
        let start = self.at;
        let line = self.text[start..].split_inclusive('\n').next().unwrap_or_default();
        self.at += line.len();
        match line[3..].trim().chars().next() {
            None | Some('#') => Ok(()),
            Some('-') => Err(SyntaxError::new(
                Span::new(start, start + 3),
                "kubectl cuts a file at each line that starts with `---`; if this one is part of a value, indent it",
            )),
            Some(_) => Err(SyntaxError::new(
                Span::new(start, start + 3),
                "kubectl takes nothing but a comment after `---`; start the document on the next line",
            )),
        }
    }
}

/// Where the first line that is YAML's `...` starts.
fn end_marker(text: &str) -> Option<usize> {
    let mut starts = std::iter::once(0).chain(END_MARKER.find_iter(text.as_bytes()).map(|at| at + 1));
    starts.find(|&at| text[at..].strip_prefix("...").is_some_and(|rest| rest.bytes().next().is_none_or(|c| c <= b' ')))
}

/// The first line with content between a document's `end` and that of `text`.
pub(super) fn dropped_text(text: &str, end: Span) -> Option<Notice> {
    let mut at = end.end as usize;
    for line in text[at..].split_inclusive(['\n', '\r']) {
        let content = line.trim();
        let is_no_content = ["#", "%YAML ", "%TAG "].iter().any(|start| content.starts_with(start));
        if !content.is_empty() && !is_no_content && content != "..." {
            let start = at + line.len() - line.trim_start().len();
            return Some(Notice::DroppedText { end, dropped: Span::new(start, start + content.len()) });
        }
        at += line.len();
    }
    None
}

/// Each document of a fixture, as JSON.
#[cfg(test)]
pub(crate) fn read_json(input: &crate::base::Input) -> crate::base::Result<Vec<serde_json::Value>> {
    let text = super::decode(&input.bytes).text;
    let roots = documents(&text).map(|document| document.map(|document| document.root.to_json()));
    roots.map(|root| root.map_err(|error| error.locate(&input.name, &text))).collect()
}
