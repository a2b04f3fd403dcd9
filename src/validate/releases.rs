//! One report for several releases of Kubernetes: each finding once, with the releases that it holds for.

use super::Finding;
use super::finding::Verdict;
use crate::base::wording;

/// Each release's name, and its verdicts on one piece. The objects are the same for all.
pub(super) fn merge<'a>(by_release: impl Iterator<Item = (&'a str, Option<Vec<Verdict>>)>) -> Option<Vec<Verdict>> {
    let mut merged: Option<Vec<Verdict>> = None;
    for (release, verdicts) in by_release {
        let all = merged.get_or_insert_default();
        for (at, mut verdict) in verdicts?.into_iter().enumerate() {
            let findings = std::mem::take(&mut verdict.findings);
            match all.get_mut(at) {
                Some(known) => {
                    (known.object, known.skipped) =
                        (known.object.take().or(verdict.object), known.skipped.or(verdict.skipped))
                }
                None => all.push(verdict),
            }
            findings.into_iter().for_each(|finding| add(&mut all[at].findings, finding, release));
        }
    }
    for verdict in merged.iter_mut().flatten() {
        // What one release lacks the schema of, another may refuse.
        verdict.skipped = verdict.skipped.filter(|_| verdict.findings.is_empty());
        verdict.findings.sort_by_key(|finding| (finding.line, finding.column));
        for finding in &mut verdict.findings {
            let end = finding.message_without_help().len();
            finding.message.insert_str(end, &format!(" (on Kubernetes {})", wording::series(&finding.releases, "and")));
        }
    }
    merged
}

/// A message may name its release, so a finding is known by its place and its rule. The first one's words stay.
fn add(known: &mut Vec<Finding>, finding: Finding, release: &str) {
    let is_same = |it: &Finding| {
        (it.line, it.column, it.rule, it.severity, &it.path)
            == (finding.line, finding.column, finding.rule, finding.severity, &finding.path)
            && it.releases.last().is_none_or(|last| last != release)
    };
    match known.iter().position(is_same) {
        Some(at) => known[at].releases.push(release.to_owned()),
        None => known.push(Finding { releases: vec![release.to_owned()], ..finding }),
    }
}
