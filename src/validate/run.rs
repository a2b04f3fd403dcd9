//! One run: workers check the pieces of the input, and the tally takes their results in order.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::document::{self, CheckedPiece};
use super::policies::{PolicyIndex, Scan};
use super::schemas::{InputIndex, Schemas};
use super::tally::Tally;
use super::{KnownFindings, Summary, Validator, Verdict};
use crate::admission;
use crate::base::parallel;
use crate::check::Skipped;
use crate::manifest::Reader;
use crate::workspace::{Base, Piece, Source, Unreadable, Workspace};

/// A job is about this much text: enough to make the locks around it free.
const JOB_BYTES: usize = 48 << 10;

type Job = Vec<Result<Piece, Unreadable>>;

/// What a run tells as it goes, in the order of the input.
pub(crate) enum Event<'a> {
    Checked {
        file: &'a str,
        verdict: &'a Verdict,
    },
    /// A file that is not checked.
    SkippedFile(&'a str, Skipped),
    Unreadable(&'a Unreadable),
    /// All is told of a batch of work, with these counts so far.
    Progress(&'a Summary),
}

/// How much of what it finds a run tells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Telling {
    /// Each finding once, and each kind without a schema once, at the end.
    #[default]
    Briefly,
    /// Each object without a schema has its own finding.
    ByObject,
    /// Repeats too, and without the ends of their messages.
    Raw,
}

#[derive(Default)]
pub(crate) struct Options<'a> {
    pub base: Option<&'a Base>,
    /// They are counted, and not told.
    pub known: Option<&'a KnownFindings<'a>>,
    pub telling: Telling,
    /// The report names the faultless objects too.
    pub names_all: bool,
    pub threads: usize,
    /// No later run will gain from what this one loads.
    pub is_only_run: bool,
}

/// What the workers share.
pub(super) struct Run<'a> {
    pub validator: &'a Validator,
    pub workspace: &'a Workspace,
    pub options: &'a Options<'a>,
    /// One for each release.
    pub schemas: Vec<Schemas<'a>>,
    pub policies: PolicyIndex,
}

impl Run<'_> {
    pub(super) fn reader_of(&self, source: &Source) -> &Reader {
        self.workspace.reader_of(source, &self.validator.reader)
    }
}

impl Validator {
    /// `tell` can stop the run; the summary is then that of the part told.
    pub(crate) fn run(
        &self,
        workspace: &Workspace,
        options: &Options,
        tell: impl FnMut(Event) -> ControlFlow<()> + Send,
    ) -> Summary {
        let mut jobs = jobs(workspace.last_pieces());
        let first: Vec<Job> = jobs.by_ref().take(2).collect();
        let at_hand = first.iter().flatten().flatten();
        let (scan, mut kinds) = if first.len() > 1 {
            Scan::of(workspace, options.threads)
        } else {
            let kinds = if options.is_only_run { kinds_in(at_hand.clone()) } else { FxHashSet::default() };
            (Scan::of_pieces(workspace, at_hand), kinds)
        };
        let policies = PolicyIndex::new(scan);
        if policies.may_have_any(&self.named_policies) {
            kinds.extend(admission::made_kinds().map(|gvk| gvk.kind.clone()));
        }
        let index = InputIndex::new(self, workspace);
        let kinds = options.is_only_run.then_some(&kinds);
        let schemas = self.releases.iter().map(|specs| Schemas::new(specs, &index, kinds)).collect();
        let run = Run { validator: self, workspace, options, schemas, policies };
        let mut tally = Tally::new(&run, tell);
        let work = |job: Job| job.into_iter().map(|piece| Ok(document::check(&run, piece?))).collect();
        let mut flow = tally.start();
        if flow.is_continue() {
            let take = |batch: Vec<Result<CheckedPiece, Unreadable>>| {
                flow = tally.take(batch);
                flow
            };
            parallel::map_in_order(first.into_iter().chain(jobs), options.threads.max(1), work, take);
        }
        if flow.is_continue() {
            // There is nothing left to stop.
            let _ = tally.end();
        }
        let summary = tally.into_summary();
        if options.is_only_run {
            // Freeing the catalog piece by piece would be a good part of a short run.
            std::mem::forget(run);
        }
        summary
    }
}

fn jobs(mut pieces: impl Iterator<Item = Result<Piece, Unreadable>>) -> impl Iterator<Item = Job> {
    std::iter::from_fn(move || {
        let mut job = Vec::with_capacity(64);
        let mut bytes = 0;
        while bytes < JOB_BYTES
            && let Some(piece) = pieces.next()
        {
            // An empty file is some work too.
            bytes += 2 * size_of::<Piece>() + piece.as_ref().map_or(0, |piece| piece.text.len());
            job.push(piece);
        }
        (!job.is_empty()).then_some(job)
    })
}

/// One that is missed costs only time.
fn kinds_in<'p>(pieces: impl Iterator<Item = &'p Piece>) -> FxHashSet<String> {
    let mut kinds = FxHashSet::default();
    for piece in pieces {
        for document in crate::yaml::documents(&piece.text).flatten() {
            kinds.insert(document.root.text("kind").to_owned());
            kinds.extend(crate::manifest::members(&document.root).iter().map(|member| member.kind.to_owned()));
        }
    }
    kinds
}
