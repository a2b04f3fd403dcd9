//! From faults at byte offsets to findings with lines, columns and snippets. It is the only way into a report, and
//! takes all text through [`Secrets`].

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::document::Checked;
use super::finding::Verdict;
use super::input::Piece;
use super::secrets::Secrets;
use super::{Finding, Object, Related, snippet};
use crate::base::Step;
use crate::server::Fault;
use crate::yaml::{Lines, Position};

pub(super) struct Locator<'a> {
    piece: &'a Piece,
    names_all: bool,
    lines: OnceCell<Lines<'a>>,
}

impl<'a> Locator<'a> {
    /// A name can be secret, and to know that costs a second reading. So only `names_all` names the faultless objects.
    pub(super) fn new(piece: &'a Piece, names_all: bool) -> Self {
        Self { piece, names_all, lines: OnceCell::new() }
    }

    pub(super) fn locate(&self, secrets: &Secrets, checked: Vec<Checked>, verdicts: &mut Vec<Verdict>) {
        // Aliases and a Template's labels bring one piece of text into several places.
        let mut seen = FxHashSet::default();
        for Checked { object, span, faults, schema } in checked {
            let skipped = faults.as_ref().err().map(|why| (*why, self.position(span.start)));
            let mut faults = faults.unwrap_or_default();
            faults.retain(|fault| seen.insert((fault.span, fault.rule, fault.message.clone())));
            faults.sort_by_key(|fault| fault.span.start);
            let (is_object, is_told) = (object.is_some() || skipped.is_some(), skipped.is_some() || !faults.is_empty());
            let object = object.filter(|_| is_told || self.names_all).map(|object| Object {
                api_version: secrets.name(&object.api_version),
                kind: secrets.name(&object.kind),
                namespace: object.namespace.map(|namespace| secrets.name(&namespace)),
                name: object.name.map(|name| secrets.name(&name)),
            });
            let finding = |fault| self.finding(fault, object.clone(), schema.as_deref(), secrets);
            let findings = faults.into_iter().map(finding).collect();
            verdicts.push(Verdict { is_object, object, skipped, findings });
        }
    }

    fn lines(&self) -> &Lines<'a> {
        self.lines.get_or_init(|| Lines::new(&self.piece.text))
    }

    fn position(&self, offset: u32) -> Position {
        let (Position { line, column }, start) = (self.lines().position(offset), self.piece.start);
        Position { line: start.line + line - 1, column: if line == 1 { start.column + column - 1 } else { column } }
    }

    fn finding(&self, mut fault: Fault, object: Option<Object>, schema: Option<&str>, secrets: &Secrets) -> Finding {
        let snippet = |span| snippet::cut(&self.piece.text, self.lines(), span, secrets);
        let related = fault.related.map(|(span, message)| {
            let (Position { line, column }, end) = (self.position(span.start), self.position(span.end));
            let (message, snippet) = (secrets.message(&message), snippet(span));
            Related { line, column, end_line: end.line, end_column: end.column, message, snippet }
        });
        let (mut message, help) = (secrets.message(&fault.message), fault.help.map(|help| secrets.message(&help)));
        message.extend(related.iter().map(|related| format!(" (line {}: {})", related.line, related.message)));
        message.extend(help.iter().flat_map(|help| [Finding::BEFORE_HELP, help]));
        for step in &mut fault.route.0 {
            if let Step::Field(key) = step {
                *key = secrets.name(key);
            }
        }
        let (Position { line, column }, end) = (self.position(fault.span.start), self.position(fault.span.end));
        Finding {
            file: self.piece.file.to_string(),
            line,
            column,
            end_line: end.line,
            end_column: end.column,
            path: fault.route.to_string(),
            severity: fault.severity,
            rule: fault.rule,
            message,
            help,
            object,
            related,
            schema: schema.map(str::to_owned),
            snippet: snippet(fault.span),
        }
    }
}
