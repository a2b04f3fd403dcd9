//! From faults at byte offsets to findings with lines, columns and snippets.

use std::cell::OnceCell;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::document::Checked;
use super::finding::Verdict;
use super::input::Piece;
use super::secrets::Mask;
use super::{Finding, Object, Related, snippet};
use crate::server::Fault;
use crate::yaml::{Lines, Node, Position, Span};

pub(super) struct Locator<'a> {
    piece: &'a Piece,
    lines: OnceCell<Lines<'a>>,
}

/// How much of a document's text may be shown.
enum Source {
    All(Span),
    Masked(Span, Mask),
    Unread,
}

impl<'a> Locator<'a> {
    pub(super) fn new(piece: &'a Piece) -> Self {
        Self { piece, lines: OnceCell::new() }
    }

    /// `root` is `None` for a document that could not be read.
    pub(super) fn locate(&mut self, root: Option<&Node>, checked: Vec<Checked>, verdicts: &mut Vec<Verdict>) {
        let source = OnceCell::new();
        // Aliases and a Template's labels bring one piece of text into several places.
        let mut seen = FxHashSet::default();
        for Checked { object, span, faults, schema } in checked {
            let skipped = faults.as_ref().err().map(|why| (*why, self.position(span)));
            let mut faults = faults.unwrap_or_default();
            faults.sort_by_key(|fault| fault.span.start);
            let mut findings = Vec::new();
            for fault in faults {
                if seen.insert((fault.span, fault.rule, fault.message.clone())) {
                    let source = source.get_or_init(|| self.source(root));
                    let schema = schema.as_deref().map(str::to_owned);
                    findings.push(Finding { schema, ..self.finding(fault, object.as_ref(), source) });
                }
            }
            verdicts.push(Verdict { object, skipped, findings });
        }
    }

    fn lines(&self) -> &Lines<'a> {
        self.lines.get_or_init(|| Lines::new(&self.piece.text))
    }

    fn position(&self, span: Span) -> Position {
        let (Position { line, column }, start) = (self.lines().position(span.start), self.piece.start);
        Position { line: start.line + line - 1, column: if line == 1 { start.column + column - 1 } else { column } }
    }

    fn source(&self, root: Option<&Node>) -> Source {
        let read = |root: &Node| Mask::of(root).map_or(Source::All(root.span), |mask| Source::Masked(root.span, mask));
        root.map_or(Source::Unread, read)
    }

    /// Whether the text between the `---` lines around `span` so much as mentions a Secret.
    fn may_be_secret(&self, span: Span) -> bool {
        let (text, at) = (self.piece.text.as_bytes(), span.start as usize);
        let start = memmem::rfind(&text[..at], b"\n---").unwrap_or(0);
        let text = &text[start..memmem::find(&text[at..], b"\n---").map_or(text.len(), |end| at + end)];
        let is_word = |at: usize| !text.get(at + "Secret".len()).is_some_and(u8::is_ascii_lowercase);
        memmem::find_iter(text, "Secret").any(is_word) || memmem::find(text, b"stringData").is_some()
    }

    fn finding(&self, fault: Fault, object: Option<&Object>, source: &Source) -> Finding {
        let lines = self.lines();
        let place = |span: Span| {
            let Position { line, column } = self.position(span);
            let cut = |document: &Span, mask| Some(snippet::cut(&self.piece.text, lines, *document, span, mask));
            let snippet = match source {
                Source::All(document) if span.start <= document.end => cut(document, None),
                Source::Masked(document, mask) => cut(document, Some(mask)),
                // What follows a document's end was never parsed either.
                Source::All(_) | Source::Unread if self.may_be_secret(span) => None,
                Source::All(_) | Source::Unread => cut(&Span::new(0, self.piece.text.len()), None),
            };
            (line, column, snippet)
        };
        let related = fault.related.map(|(span, message)| {
            let (line, column, snippet) = place(span);
            Related { line, column, message, snippet }
        });
        let mut message = fault.message;
        if let Some(related) = &related {
            message += &format!(" (line {}: {})", related.line, related.message);
        }
        let help_at = fault.help.map(|help| {
            message.extend([Finding::BEFORE_HELP, &help]);
            message.len() - help.len()
        });
        let (line, column, snippet) = place(fault.span);
        let (path, severity, rule) = (fault.route.to_string(), fault.severity, fault.rule);
        let (file, object) = (self.piece.file.to_string(), object.cloned());
        Finding { file, line, column, path, severity, rule, message, object, related, schema: None, help_at, snippet }
    }
}
