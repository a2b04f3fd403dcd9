//! From faults at byte offsets to findings with lines, columns and snippets.

use std::cell::OnceCell;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::document::Checked;
use super::finding::Verdict;
use super::input::Piece;
use super::secrets::Mask;
use super::{Fault, Finding, Object, Related, snippet};
use crate::yaml::{Lines, Node, Position, Span};

pub(super) struct Locator<'a> {
    piece: &'a Piece,
    lines: OnceCell<Lines<'a>>,
    /// Whether the text so much as mentions a Secret.
    may_hold_secret: OnceCell<bool>,
}

/// How much of a document's text may be shown.
enum Source {
    All(Span),
    Masked(Span, Mask),
    Nothing,
}

impl<'a> Locator<'a> {
    pub fn new(piece: &'a Piece) -> Self {
        Self { piece, lines: OnceCell::new(), may_hold_secret: OnceCell::new() }
    }

    /// `root` is `None` for a document that could not be read.
    pub fn locate(&mut self, root: Option<&Node>, checked: Vec<Checked>, verdicts: &mut Vec<Verdict>) {
        let source = OnceCell::new();
        // Aliases and a Template's labels bring one piece of text into several places.
        let mut seen = FxHashSet::default();
        for Checked { object, faults, .. } in checked {
            let is_skipped = faults.is_none();
            let mut faults = faults.unwrap_or_default();
            faults.sort_by_key(|fault| fault.span.start);
            let mut findings = Vec::new();
            for fault in faults {
                if seen.insert((fault.span, fault.rule, fault.message.clone())) {
                    let source = source.get_or_init(|| self.source(root));
                    findings.push(self.finding(fault, object.as_ref(), source));
                }
            }
            verdicts.push(Verdict { object, is_skipped, findings });
        }
    }

    fn source(&self, root: Option<&Node>) -> Source {
        match root {
            Some(root) => Mask::of(root).map_or(Source::All(root.span), |mask| Source::Masked(root.span, mask)),
            None if self.may_hold_secret() => Source::Nothing,
            None => Source::All(Span::new(0, self.piece.text.len())),
        }
    }

    fn may_hold_secret(&self) -> bool {
        let mentions = |word: &&str| memmem::find(self.piece.text.as_bytes(), word.as_bytes()).is_some();
        *self.may_hold_secret.get_or_init(|| ["Secret", "stringData"].iter().any(mentions))
    }

    fn finding(&self, fault: Fault, object: Option<&Object>, source: &Source) -> Finding {
        let lines = self.lines.get_or_init(|| Lines::new(&self.piece.text));
        let place = |span: Span| {
            let (Position { line, column }, start) = (lines.position(span.start), self.piece.start);
            let cut = |document: &Span, mask| Some(snippet::cut(&self.piece.text, lines, *document, span, mask));
            let snippet = match source {
                Source::All(document) if span.start <= document.end => cut(document, None),
                Source::Masked(document, mask) => cut(document, Some(mask)),
                // What follows a document's end was never parsed.
                Source::All(document) if !self.may_hold_secret() => cut(document, None),
                Source::All(_) | Source::Nothing => None,
            };
            (start.line + line - 1, if line == 1 { start.column + column - 1 } else { column }, snippet)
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
        let Fault { path, severity, rule, .. } = fault;
        let (file, object) = (self.piece.file.to_string(), object.cloned());
        Finding { file, line, column, path, severity, rule, message, object, related, help_at, snippet }
    }
}
