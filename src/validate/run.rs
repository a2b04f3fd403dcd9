//! Checks all the files of a run.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::crds::Crds;
use super::finding::{Summary, Verdict};
use super::input::{Inputs, Piece};
use super::rules::conflicting_crds;
use super::session::Session;
use super::{Finding, Validator, document, parallel};
use crate::base::{Error, Result};

/// A job is about this much text: enough to make the locks around it free.
const JOB_BYTES: usize = 48 << 10;

/// What a run tells as it goes, in the order of the input.
pub(crate) enum Event<'a> {
    Checked {
        file: &'a str,
        verdict: &'a Verdict,
    },
    Unreadable(&'a Error),
    /// All is told of a batch of work, with these counts so far.
    Progress(&'a Summary),
}

struct Done {
    file: Arc<str>,
    verdicts: Option<Vec<Verdict>>,
    is_last: bool,
}

impl Validator {
    /// `tell` can stop the run; the summary is then that of the part told.
    pub(crate) fn run(&self, inputs: &Inputs, mut tell: impl FnMut(Event) -> ControlFlow<()> + Send) -> Summary {
        let gather = |crds: &mut Crds| {
            inputs.pieces().flatten().for_each(|piece| piece.add_crds_to(crds));
        };
        let mut session = Session::new(self, &gather);
        let mut jobs = jobs(inputs.pieces());
        let first: Vec<_> = jobs.by_ref().take(2).collect();
        if let [only] = &first[..] {
            session.excerpt = self.schemas.excerpt(only.iter().flatten().map(|piece| piece.text.as_str()));
        }
        let check = |piece: Piece| Done {
            verdicts: document::check(&session, &piece),
            is_last: piece.is_last,
            file: piece.file,
        };
        let mut summary = Summary::default();
        let (mut holds_manifests, mut conflicts) = (false, rustc_hash::FxHashSet::default());
        let work = |job: Vec<Result<Piece>>| job.into_iter().map(|piece| piece.map(check)).collect();
        parallel::map_in_order(first.into_iter().chain(jobs), work, |batch: Vec<Result<Done>>| {
            for mut done in batch {
                let Ok(Done { file, verdicts, is_last }) = &mut done else {
                    (summary.unreadable_files, holds_manifests) = (summary.unreadable_files + 1, false);
                    done.err().iter().try_for_each(|error| tell(Event::Unreadable(error)))?;
                    continue;
                };
                holds_manifests |= verdicts.is_some();
                for verdict in verdicts.iter_mut().flatten() {
                    // Once is enough for all the objects of a kind.
                    let is_conflict =
                        |finding: &Finding| finding.rule == conflicting_crds::TOPIC.id && finding.schema.is_some();
                    verdict
                        .findings
                        .retain(|finding| !is_conflict(finding) || conflicts.insert(finding.message.clone()));
                    summary.add(verdict);
                    tell(Event::Checked { file, verdict })?;
                }
                match (*is_last, holds_manifests) {
                    (true, true) => (summary.files, holds_manifests) = (summary.files + 1, false),
                    (true, false) => summary.skipped_files += 1,
                    (false, _) => {}
                }
            }
            tell(Event::Progress(&summary))
        });
        summary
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
