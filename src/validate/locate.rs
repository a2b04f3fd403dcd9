//! From faults at byte offsets to findings with lines, columns and snippets. It is the only way into a report: all
//! faults pass the filter here, and all text passes through [`Secrets`].

use std::cell::OnceCell;

use super::document::{AsWritten, Checked};
use super::duplicates::Identity;
use super::finding::Verdict;
use super::object::Ruling;
use super::run::Run;
use super::secrets::{self, Secrets, Surroundings};
use super::{Finding, Object, Related, Severity, snippet};
use crate::base::Step;
use crate::base::credentials::HIDDEN;
use crate::check::{Repeats, Sameness, Sharing, Skipped};
use crate::manifest::Parameters;
use crate::rule::Rule;
use crate::server::{Disclosure, Fault, Message, message};
use crate::source::CLUSTER;
use crate::workspace::{Failure, Obstacle, Piece, Spot, Stored, helm_source};
use crate::yaml::{self, Lines, Node, Position, Span, Value};

pub(super) struct Locator<'a> {
    run: &'a Run<'a>,
    piece: &'a Piece,
    surroundings: Surroundings<'a>,
    lines: OnceCell<Lines<'a>>,
}

/// A fault, with the releases that have it and what the first of them knows around it.
struct Told<'o> {
    fault: Fault,
    releases: Vec<usize>,
    outcome: &'o Ruling<'o>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(run: &'a Run<'a>, piece: &'a Piece) -> Self {
        let surroundings = Surroundings::new(piece, &run.validator.reader.parameters);
        Self { run, piece, surroundings, lines: OnceCell::new() }
    }

    /// Of the document at `part`.
    pub(super) fn locate(
        &self,
        part: Span,
        all: Vec<Checked>,
        as_written: AsWritten,
        verdicts: &mut Vec<(Verdict, Option<Identity>)>,
    ) {
        let secrets = self.surroundings.secrets_in(part);
        // Aliases and a Template's labels bring one piece of text into several objects.
        let mut repeats = Repeats::default();
        for mut checked in all {
            let (told, mut skipped) = self.filter(&mut checked.outcomes, &checked.own_skips);
            if checked.position.is_none() && told.is_empty() && skipped.is_none() {
                continue;
            }
            // A name can be secret, and to know that costs a second reading.
            let has_variants = self.piece.source.build.is_some() && self.run.schemas.len() > 1;
            let is_named = self.run.options.names_all || has_variants || skipped.is_some() || !told.is_empty();
            let object = checked.object.as_ref().filter(|_| is_named).map(|object| object.masked(&secrets));
            // A warning that there is no schema must not count the object as valid.
            if told.iter().all(|it| it.fault.severity == Severity::Warning)
                && let Some(unchecked) = told.iter().find(|it| it.fault.rule.properties().leaves_unchecked)
            {
                skipped = Some(Skipped::NoSchema);
                checked.span = unchecked.fault.span;
            }
            let mut findings = Vec::new();
            for told in told {
                let place = Some((String::new(), self.position(told.fault.span.start)));
                let Fault { rule, severity, .. } = told.fault;
                let same = Sameness { place, rule, severity, words: told.fault.message.to_string() };
                if !repeats.is_repeat(same, Sharing::Anywhere) {
                    findings.push(self.finding(told, object.clone(), &secrets, &|| as_written(checked.position?)));
                }
            }
            let outcomes = || checked.outcomes.iter().map(|(_, outcome)| outcome);
            let verdict = Verdict {
                is_object: checked.object.is_some() || skipped.is_some(),
                object,
                skipped: skipped.map(|why| (why, self.position(checked.span.start))),
                is_partial: outcomes().any(|outcome| outcome.is_partial),
                is_update: outcomes().any(|outcome| outcome.stored().is_some()),
                findings,
                ..Verdict::default()
            };
            let identity = checked.name.zip(checked.position).filter(|_| skipped.is_none() && checked.object.is_some());
            verdicts.push((verdict, identity.map(|((hash, name), position)| Identity { hash, name, part, position })));
        }
    }

    /// Each fault once, in the order of the text. If there is none, also why the object was skipped.
    fn filter<'o>(
        &self,
        outcomes: &'o mut [(usize, Ruling<'_>)],
        own_skips: &[Rule],
    ) -> (Vec<Told<'o>>, Option<Skipped>) {
        let mut all: Vec<Told> = Vec::new();
        let mut skipped = None;
        for (release, outcome) in outcomes {
            let faults = match &mut outcome.faults {
                Ok(faults) if !faults.is_empty() => {
                    self.run.validator.checker.filter.apply(std::mem::take(faults), own_skips)
                }
                Ok(_) => continue,
                Err(why) => {
                    skipped = skipped.or(Some(*why));
                    continue;
                }
            };
            let of_earlier = all.len();
            for fault in faults {
                // A message may name its release, so a fault is known by its place and its rule.
                let is_same = |known: &&mut Told| {
                    let Told { fault: own, releases, .. } = known;
                    (own.span, own.rule, own.severity) == (fault.span, fault.rule, fault.severity)
                        && own.route == fault.route
                        && !releases.contains(release)
                };
                match all[..of_earlier].iter_mut().find(is_same) {
                    Some(known) => known.releases.push(*release),
                    None => all.push(Told { fault, releases: vec![*release], outcome }),
                }
            }
        }
        all.sort_by_key(|told| told.fault.span.start);
        // What one release lacks the schema of, another may refuse.
        let skipped = skipped.filter(|_| all.is_empty());
        (all, skipped)
    }

    fn finding<'n, 't: 'n>(
        &self,
        told: Told,
        object: Option<Object>,
        secrets: &Secrets,
        as_written: &dyn Fn() -> Option<&'n Node<'t>>,
    ) -> Finding {
        let Told { mut fault, releases, outcome } = told;
        let is_rendered = self.piece.source.build.is_some() || helm_source(&self.piece.text, secrets.part()).is_some();
        let nothing = Node::new(Value::Null, fault.span);
        let spot = is_rendered.then(|| {
            let object = (as_written().unwrap_or(&nothing), outcome.kind.shape);
            self.run.workspace.trace(self.piece, secrets.part(), object, (fault.span, &fault.route))
        });
        let spot = spot.flatten();
        let lacks_values = self.piece.source.build.as_ref().is_some_and(|build| build.lacks_values());
        if lacks_values
            && fault.rule != Rule::RenderFailed
            && !fault.rule.properties().leaves_unchecked
            && fault.severity == Severity::Error
            && !spot.as_ref().is_some_and(|it| it.is_certain)
        {
            fault.severity = Severity::Warning;
            fault.help("values that only the cluster has may mend this");
        }
        let disclosure =
            Disclosed { secrets, stored: outcome.stored(), parameters: &self.run.validator.reader.parameters };
        let fields = fault.route.steps().filter_map(|step| if let Step::Field(key) = step { Some(key) } else { None });
        let false_keys: Vec<String> = fields.filter(|key| secrets.is_false_key(key)).map(str::to_owned).collect();
        let say = |message: &Message| secrets.message(&without_keys(message.render(&disclosure), &false_keys));
        let related =
            fault.related.take().filter(|_| spot.is_none()).map(|(span, words)| self.related(span, &words, secrets));
        for step in &mut fault.route.0 {
            if let Step::Field(key) = step {
                *key = if false_keys.contains(key) { HIDDEN.to_owned() } else { secrets.message(key) };
            }
        }
        let start = self.position(fault.span.start);
        let end = self.position(fault.span.end);
        let mut finding = Finding {
            path: fault.route.to_string(),
            help: fault.help.as_ref().map(say),
            object,
            related,
            schema: outcome.schema_file.as_deref().map(str::to_owned),
            rendered_from: self.rendered_from(&fault, secrets),
            site: self.piece.source.build.as_ref().map(|build| build.whole_site()).unwrap_or_default(),
            is_unapplied: self.run.workspace.is_surely_unapplied(&self.piece.source),
            releases: self.names_of(&releases),
            snippet: snippet::cut(&self.piece.text, self.lines(), fault.span, secrets),
            gist: if is_rendered || fault.rule == Rule::RenderFailed {
                say(&fault.message.in_any_build())
            } else {
                String::new()
            },
            ..Finding::new(&self.piece.source.name, (start, end), fault.rule, fault.severity, say(&fault.message))
        };
        if let Some(spot) = spot {
            self.move_to(&spot, &mut finding, secrets.are_near_secret() || secrets.conceal(fault.span));
        }
        finding
    }

    /// None if the run has only one.
    fn names_of(&self, releases: &[usize]) -> Vec<String> {
        let names = releases.iter().filter_map(|release| self.run.schemas[*release].specs.name());
        if self.run.schemas.len() > 1 { names.collect() } else { Vec::new() }
    }

    fn related(&self, span: Span, words: &str, secrets: &Secrets) -> Related {
        let snippet = snippet::cut(&self.piece.text, self.lines(), span, secrets);
        Related { snippet, ..Related::new(self.positions(span), secrets.message(words)) }
    }

    /// From rendered text to its source. A secret may have been made of anything there, so it gets no snippet.
    fn move_to(&self, Spot { file, span, .. }: &Spot, finding: &mut Finding, is_secret: bool) {
        let source = Locator::new(self.run, file);
        let place = span.unwrap_or_default();
        finding.move_to(&file.source.name, source.positions(place));
        let part = span.and_then(|span| yaml::part_around(&file.text, span)).filter(|_| !is_secret);
        finding.snippet = part
            .and_then(|part| snippet::cut(&file.text, source.lines(), place, &source.surroundings.secrets_in(part)));
    }

    /// The overlay or the values that produced it, or else the template that Helm names.
    fn rendered_from(&self, fault: &Fault, secrets: &Secrets) -> Option<String> {
        match &self.piece.source.build {
            Some(build) => (fault.rule != Rule::RenderFailed).then(|| build.label.clone()),
            None => helm_source(&self.piece.text, secrets.part()).filter(|_| !secrets.hide_all()).map(str::to_owned),
        }
    }

    fn lines(&self) -> &Lines<'a> {
        self.lines.get_or_init(|| Lines::new(&self.piece.text))
    }

    fn position(&self, offset: u32) -> Position {
        self.piece.position(self.lines(), offset)
    }

    /// Of its start and its end.
    pub(super) fn positions(&self, span: Span) -> (Position, Position) {
        (self.position(span.start), self.position(span.end))
    }
}

/// That of a build that printed nothing, or that left a check out.
pub(super) fn fault_of_build(run: &Run, piece: &Piece) -> Option<Fault> {
    let build = piece.source.build.as_ref().filter(|_| piece.is_last)?;
    let Some(failure) = build.failure() else {
        let message = message!["cannot check the values of ", Message::build_name(&build.label), ": ", build.caveat?];
        return Some(Fault::at(Severity::Warning, Rule::RenderFailed, Span::default(), message));
    };
    let inputs = if failure.said.is_empty() { Vec::new() } else { run.workspace.inputs_of(build) };
    let sources = inputs.iter().map(|piece| &**piece);
    let said = secrets::without_secrets(sources, &run.validator.reader.parameters, &failure.said);
    Some(cannot_build(&build.label, &said, failure, Span::default()))
}

pub(super) fn faults_of_kustomization(run: &Run, piece: &Piece) -> Vec<Fault> {
    let fault = |(flaw, span): (Failure, Span)| {
        let folder = piece.source.name.rsplit_once('/').map_or(".", |(folder, _)| folder);
        cannot_build(folder, "", &flaw, span)
    };
    run.workspace.flaws_of_kustomization(piece).into_iter().map(fault).collect()
}

/// `said` is what the tool said, less its secrets.
fn cannot_build(label: &str, said: &str, failure: &Failure, span: Span) -> Fault {
    let severity = if failure.obstacle != Obstacle::Fault { Severity::Warning } else { Severity::Error };
    let message = message!["cannot build ", Message::build_name(label), ": ", failure.cause.as_str(), shortened(said)];
    let mut fault = Fault::at(severity, Rule::RenderFailed, span, message);
    fault.maybe_help(failure.help);
    fault
}

/// A tool's message has its cause at the end.
fn shortened(said: &str) -> String {
    const LONGEST: usize = 400;
    match said.ceil_char_boundary(said.len().saturating_sub(LONGEST)) {
        0 => said.to_owned(),
        start => format!("...{}", &said[start..]),
    }
}

/// A message spells a key as it is, or as a path does.
fn without_keys(mut message: String, keys: &[String]) -> String {
    for key in keys.iter().filter(|key| !key.is_empty()) {
        let escaped = serde_json::Value::from(key.as_str()).to_string();
        message = message
            .replace(&escaped, HIDDEN)
            .replace(&format!("`{key}"), &format!("`{HIDDEN}"))
            .replace(&format!(".{key}"), &format!(".{HIDDEN}"));
    }
    message
}

struct Disclosed<'a> {
    secrets: &'a Secrets<'a>,
    stored: Option<&'a Stored>,
    parameters: &'a Parameters,
}

impl Disclosure for Disclosed<'_> {
    fn is_secret(&self, span: Span) -> bool {
        self.secrets.conceal(span)
    }

    fn is_secret_in_base(&self, span: Span) -> bool {
        let Some(stored) = self.stored else { return true };
        // A Template's parameter or an alias may have brought it from another object.
        let may_be_carried = |piece: &Piece| {
            let has_carriers = piece.text.contains("parameters") || piece.text.contains(" *");
            has_carriers && Surroundings::new(piece, self.parameters).may_hold_secret()
        };
        secrets::conceal_in(&stored.object, span)
            || stored
                .text
                .as_ref()
                .is_some_and(|it| secrets::is_filled_in(&it.piece, span) || may_be_carried(&it.piece))
    }

    fn place_in_base(&self, span: Span) -> String {
        match self.stored.and_then(|stored| stored.text.as_ref()) {
            None => CLUSTER.to_owned(),
            Some(text) if text.piece.source.build.is_some() => text.name.clone(),
            Some(text) => {
                format!("{}:{}", text.name, text.line_of(span))
            }
        }
    }
}
