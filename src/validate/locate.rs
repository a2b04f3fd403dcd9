//! From faults at byte offsets to findings with lines, columns and snippets. It is the only way into a report, and
//! takes all text through [`Secrets`].

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::document::Checked;
use super::finding::Verdict;
use super::input::Piece;
use super::render::{self, Spot};
use super::rules::render_failed;
use super::secrets::{Secrets, Surroundings};
use super::{Finding, Object, Parameters, Related, snippet};
use crate::base::Step;
use crate::server::Fault;
use crate::yaml::{self, Lines, Node, Position};

pub(super) struct Locator<'a> {
    piece: &'a Piece,
    parameters: &'a Parameters,
    names_all: bool,
    lines: OnceCell<Lines<'a>>,
}

impl<'a> Locator<'a> {
    /// A name can be secret, and to know that costs a second reading. So only `names_all` names the faultless objects.
    pub(super) fn new(piece: &'a Piece, parameters: &'a Parameters, names_all: bool) -> Self {
        Self { piece, parameters, names_all, lines: OnceCell::new() }
    }

    /// `root` is the document that was checked.
    pub(super) fn locate(&self, secrets: &Secrets, root: &Node, checked: Vec<Checked>, verdicts: &mut Vec<Verdict>) {
        // Aliases and a Template's labels bring one piece of text into several places.
        let mut seen = FxHashSet::default();
        for Checked { object, span, faults, schema, .. } in checked {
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
            let finding = |fault: Fault| {
                let spot = render::trace(self.piece, secrets.part(), root, &fault);
                let fault = if spot.is_some() { fault.without_related() } else { fault };
                let mut finding = self.finding(fault, object.clone(), schema.as_deref(), secrets);
                spot.into_iter().for_each(|spot| self.move_to(spot, &mut finding, secrets));
                finding
            };
            let findings = faults.into_iter().map(finding).collect();
            verdicts.push(Verdict { is_object, object, skipped, findings, repeats_an_error: false });
        }
    }

    /// From rendered text to its source. A Secret may have been made of anything there, so it gets no snippet.
    fn move_to(&self, Spot { file, span }: Spot, finding: &mut Finding, rendered: &Secrets) {
        let (source, surroundings) =
            (Locator::new(&file, self.parameters, false), Surroundings::new(&file, self.parameters));
        let place = span.unwrap_or_default();
        let (start, end) = (source.position(place.start), source.position(place.end));
        (finding.line, finding.column, finding.end_line, finding.end_column) =
            (start.line, start.column, end.line, end.column);
        let part = span.and_then(|span| yaml::parts(&file.text).map(|(part, _)| part).find(|part| part.contains(span)));
        let part = part.filter(|_| !rendered.are_there());
        finding.snippet =
            part.and_then(|part| snippet::cut(&file.text, source.lines(), place, &surroundings.secrets_in(part)));
        finding.file = file.file.to_string();
    }

    /// The overlay or the values that produced it, or else the template that Helm names.
    fn rendered_from(&self, fault: &Fault, secrets: &Secrets) -> Option<String> {
        match &self.piece.build {
            Some(build) => (fault.rule != render_failed::TOPIC.id).then(|| build.label.clone()),
            None => {
                render::helm_source(&self.piece.text, secrets.part()).filter(|_| !secrets.hide_all()).map(str::to_owned)
            }
        }
    }

    fn lines(&self) -> &Lines<'a> {
        self.lines.get_or_init(|| Lines::new(&self.piece.text))
    }

    fn position(&self, offset: u32) -> Position {
        self.piece.position(self.lines(), offset)
    }

    fn finding(&self, mut fault: Fault, object: Option<Object>, schema: Option<&str>, secrets: &Secrets) -> Finding {
        let snippet = |span| snippet::cut(&self.piece.text, self.lines(), span, secrets);
        let rendered_from = self.rendered_from(&fault, secrets);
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
            rendered_from,
            releases: Vec::new(),
            snippet: snippet(fault.span),
        }
    }
}
