//! Checks all the files of a run.

use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Summary, Verdict};
use super::input::{Inputs, Origin, Piece, Result};
use super::rules::{conflicting_crds, missing_schema, render_failed};
use super::session::{Session, Whole};
use super::{Finding, Severity, Skipped, Unreadable, Validator, document, parallel, releases};
use crate::yaml::Position;

/// A job is about this much text: enough to make the locks around it free.
const JOB_BYTES: usize = 48 << 10;

/// What a run tells as it goes, in the order of the input.
pub(crate) enum Event<'a> {
    Checked {
        file: &'a str,
        verdict: &'a Verdict,
    },
    /// A file in a folder that is not checked.
    SkippedFile(&'a str, Skipped),
    Unreadable(&'a Unreadable),
    /// All is told of a batch of work, with these counts so far.
    Progress(&'a Summary),
}

pub(crate) struct Options<'a> {
    /// The rules whose warnings are errors.
    pub denied: &'a [String],
    /// The report names the faultless objects too.
    pub names_all: bool,
    pub threads: usize,
}

struct Done {
    file: Arc<str>,
    verdicts: Option<Vec<Verdict>>,
    origin: Origin,
    is_last: bool,
}

impl Validator {
    /// `tell` can stop the run; the summary is then that of the part told.
    pub(crate) fn run(
        &self,
        inputs: &Inputs,
        options: &Options,
        tell: impl FnMut(Event) -> ControlFlow<()> + Send,
    ) -> Summary {
        let mut session = Session::new(self, Whole::Files(inputs));
        let mut jobs = jobs(inputs.pieces());
        let first: Vec<_> = jobs.by_ref().take(2).collect();
        if let [only] = &first[..] {
            let texts = Vec::from_iter(only.iter().flatten().map(|piece| piece.text.as_str()));
            session.excerpt = self.schemas.excerpt(&texts, self.base.is_some());
        }
        let others = Vec::from_iter(self.others.iter().map(|other| Session::new(other, Whole::Files(inputs))));
        let sessions = || [&session].into_iter().chain(&others);
        let name = |it: &Session| it.validator.schemas.catalog().map(|it| it.gates().to_string()).unwrap_or_default();
        let names = Vec::from_iter(sessions().filter(|_| !others.is_empty()).map(name));
        let in_each = |piece: &Piece| {
            let verdicts = sessions().map(|session| document::check(session, piece, options.names_all));
            releases::merge(names.iter().map(String::as_str).zip(verdicts))
        };
        let check = |piece: Piece| Done {
            verdicts: if others.is_empty() {
                document::check(&session, &piece, options.names_all)
            } else {
                in_each(&piece)
            },
            origin: piece.origin,
            is_last: piece.is_last,
            file: piece.file,
        };
        let mut tally =
            Tally { session: &session, options, tell, summary: Summary::default(), state: State::default() };
        let work = |job: Vec<Result<Piece>>| job.into_iter().map(|piece| piece.map(check)).collect();
        parallel::map_in_order(first.into_iter().chain(jobs), options.threads, work, |batch: Vec<Result<Done>>| {
            batch.into_iter().try_for_each(|done| tally.piece(done))?;
            (tally.tell)(Event::Progress(&tally.summary))
        });
        let Summary { objects, errors, unreadable_files, .. } = tally.summary;
        if objects + errors + unreadable_files == 0 && !tally.state.has_empty_stream {
            let _ = tally.no_objects(&inputs.first_name(), false);
        }
        tally.summary
    }
}

/// Counts and tells the results, in the order of the input.
struct Tally<'a, F> {
    session: &'a Session<'a>,
    options: &'a Options<'a>,
    tell: F,
    summary: Summary,
    state: State,
}

#[derive(Default)]
struct State {
    /// Of the file so far: `None` while it has no manifest, else whether it gave an object or an error.
    has_content: Option<bool>,
    has_empty_stream: bool,
    conflicts: FxHashSet<String>,
    /// The findings of builds, each with the first build that had it.
    rendered: FxHashMap<(String, usize, usize, &'static str, String), Option<String>>,
}

impl State {
    fn is_repeat(&mut self, finding: &Finding) -> bool {
        if finding.rendered_from.is_none() && finding.rule != render_failed::TOPIC.id {
            return false;
        }
        // A failure's message starts with the name of its build.
        let message = finding
            .message
            .split_once(": ")
            .filter(|_| finding.rendered_from.is_none())
            .map_or(&*finding.message, |it| it.1);
        let key = (
            finding.file.clone(),
            finding.line,
            finding.column,
            finding.rule,
            format!("{} {message}", finding.severity),
        );
        match self.rendered.entry(key) {
            Entry::Occupied(first) => first.get().is_none() || *first.get() != finding.rendered_from,
            Entry::Vacant(place) => {
                place.insert(finding.rendered_from.clone());
                false
            }
        }
    }
}

impl<F: FnMut(Event) -> ControlFlow<()>> Tally<'_, F> {
    fn piece(&mut self, done: Result<Done>) -> ControlFlow<()> {
        let Done { file, verdicts, origin, is_last } = match done {
            Ok(done) => done,
            Err(unreadable) => {
                (self.summary.unreadable_files, self.state.has_content) = (self.summary.unreadable_files + 1, None);
                return (self.tell)(Event::Unreadable(&unreadable));
            }
        };
        if let Some(verdicts) = verdicts {
            let before = self.summary.objects + self.summary.errors;
            verdicts.into_iter().try_for_each(|verdict| self.verdict(&file, verdict))?;
            *self.state.has_content.get_or_insert(false) |= self.summary.objects + self.summary.errors > before;
        }
        if !is_last {
            return ControlFlow::Continue(());
        }
        let Some(has_content) = self.state.has_content.take() else {
            self.summary.skipped_files += 1;
            let why = if origin == Origin::ChartTemplate { Skipped::ChartTemplate } else { Skipped::NoManifests };
            self.summary.chart_templates += usize::from(why == Skipped::ChartTemplate);
            return (self.tell)(Event::SkippedFile(&file, why));
        };
        self.summary.files += 1;
        if origin == Origin::Stream && !has_content {
            self.state.has_empty_stream = true;
            self.no_objects(&file, true)?;
        }
        ControlFlow::Continue(())
    }

    fn no_objects(&mut self, file: &str, is_stream: bool) -> ControlFlow<()> {
        document::no_objects(self.session, file, is_stream).into_iter().try_for_each(|it| self.verdict(file, it))
    }

    fn verdict(&mut self, file: &str, mut verdict: Verdict) -> ControlFlow<()> {
        // Once is enough for all the objects of a kind.
        let is_conflict = |finding: &Finding| finding.rule == conflicting_crds::TOPIC.id && finding.schema.is_some();
        verdict.findings.retain(|it| !is_conflict(it) || self.state.conflicts.insert(it.message.clone()));
        for finding in verdict.findings.iter_mut().filter(|it| self.options.denied.iter().any(|id| id == it.rule)) {
            finding.severity = Severity::Error;
        }
        // A warning that there is no schema must not count the object as valid.
        let is_unchecked = |it: &&Finding| it.rule == missing_schema::TOPIC.id && it.severity == Severity::Warning;
        if verdict.findings.iter().all(|it| it.severity == Severity::Warning)
            && let Some(&Finding { line, column, .. }) = verdict.findings.iter().find(is_unchecked)
        {
            verdict.skipped = Some((Skipped::NoSchema, Position { line, column }));
        }
        // One fault in a base is told once, whatever is built on it.
        for repeat in verdict.findings.extract_if(.., |finding| self.state.is_repeat(finding)) {
            verdict.repeats_an_error |= repeat.severity == Severity::Error;
        }
        self.summary.add(&verdict);
        (self.tell)(Event::Checked { file, verdict: &verdict })
    }
}

fn jobs(mut pieces: impl Iterator<Item = Result<Piece>>) -> impl Iterator<Item = Vec<Result<Piece>>> {
    std::iter::from_fn(move || {
        let (mut job, mut bytes) = (Vec::new(), 0);
        while let Some(piece) = (bytes < JOB_BYTES).then(|| pieces.next()).flatten() {
            bytes += size_of::<Piece>() + piece.as_ref().map_or(0, |piece| piece.text.len());
            job.push(piece);
        }
        (!job.is_empty()).then_some(job)
    })
}
