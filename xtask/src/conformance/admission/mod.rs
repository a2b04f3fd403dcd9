//! The `admission` suite: policies are installed on a real server, and `validate` gets the same objects.

mod cluster;
mod public;
#[path = "../../../../tests/it/verdicts/admission/scenes.rs"]
#[expect(clippy::unwrap_used, reason = "it is shared with the tests")]
mod scenes;
mod ways;

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::builtin::cases;
use super::builtin::tally::gist;
use super::{Options, Part};
use crate::project;
use crate::server::Server;
use scenes::Scene;

/// The first release with ValidatingAdmissionPolicy in `v1`, and the first with MutatingAdmissionPolicy.
const VALIDATING_SINCE: &str = "1.30";
const MUTATING_SINCE: &str = "1.34";

/// Each case's verdicts, as `1.34 refused`.
type Record = BTreeMap<String, Vec<String>>;

pub fn run(options: &Options) -> Result<()> {
    let fixtures = project::root().join("tests/fixtures/admission");
    let (mut of_scenes, mut of_ways) = (Record::new(), Record::new());
    let mut failures = Vec::new();
    for version in &options.kubernetes {
        let start =
            || if **version >= *MUTATING_SINCE { Server::start_with_policies(version) } else { Server::start(version) };
        let own = scenes::read(&fixtures.join("scenes"), version);
        failures.extend(compare("our scenes", &start()?, version, &own, &mut of_scenes)?);
        failures.extend(ways::compare(&start()?, version, &fixtures.join("ways"), &mut of_ways)?);
        if options.includes(Part::PublicPolicies) {
            let files = public::files(&options.mirror)?;
            let pods = public::pod_security(&files, version)?;
            failures.extend(compare("Pod Security's test pods", &start()?, version, &pods, &mut Record::new())?);
            if **version >= *VALIDATING_SINCE {
                let library = public::library(&files, version)?;
                failures.extend(compare("Kubescape's policies", &start()?, version, &library, &mut Record::new())?);
            }
        }
    }
    for (file, record) in [("scenes.tsv", of_scenes), ("ways.tsv", of_ways)].into_iter().filter(|_| options.record) {
        let lines = record.iter().map(|(name, verdicts)| format!("{}\t{name}\n", verdicts.join(",")));
        fs::write(fixtures.join(file), lines.collect::<String>())?;
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}

fn our_report(scenes: &[Scene], version: &str) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    for (name, text) in scenes::files(scenes) {
        fs::write(folder.path().join(name), text)?;
    }
    let mut command = project::kubemend()?;
    command.current_dir(folder.path()).args(scenes::ARGUMENTS).args(["-k", version]);
    if scenes.iter().any(|scene| scene.old.is_some()) {
        command.arg("--base=old.json");
    }
    project::report(&mut command)
}

/// Returns the goal that is missed.
fn compare(
    what: &str,
    server: &Server,
    version: &str,
    scenes: &[Scene],
    record: &mut Record,
) -> Result<Option<String>> {
    cluster::install(server, scenes)?;
    let answers = cluster::answers(server, scenes)?;
    let report = our_report(scenes, version)?;
    let findings = scenes::findings(&report, answers.len());
    // For each verdict: how many we agree with, and how many there are.
    let mut counts = BTreeMap::<&str, (usize, usize)>::new();
    let mut false_errors = 0;
    let objects = scenes.iter().flat_map(|scene| &scene.objects);
    for (((name, _), answer), findings) in objects.zip(&answers).zip(&findings) {
        let agrees = scenes::agree(findings, answer.verdict);
        let count = counts.entry(answer.verdict).or_default();
        *count = (count.0 + usize::from(agrees), count.1 + 1);
        false_errors += usize::from(answer.verdict != "refused" && !scenes::agree(findings, "accepted"));
        if !agrees {
            let ours = Vec::from_iter(findings.iter().filter_map(|finding| finding["message"].as_str()));
            println!("  {name}\n    the server: {} {}\n    validate: {ours:?}", answer.verdict, gist(&answer.message));
        }
        let verdict = if agrees { answer.verdict } else { "missed" };
        record.entry(name.clone()).or_default().push(format!("{version} {verdict}"));
    }
    let shares = Vec::from_iter(counts.iter().map(|(verdict, (agreed, all))| format!("{agreed} of {all} {verdict}")));
    println!("{version}: {what}: validate agrees on {}; {false_errors} false errors", shares.join(", "));
    let reaches = |verdict, percent| counts.get(verdict).is_none_or(|(agreed, all)| agreed * 100 >= all * percent);
    let is_met =
        counts.contains_key("refused") && reaches("refused", 97) && reaches("pods-refused", 90) && false_errors == 0;
    Ok((!is_met).then(|| {
        format!(
            "on {version}, {what}: validate must catch 97% of refusals and 90% of refused pods, and wrongly refuse none"
        )
    }))
}
