//! Custom resources, CRDs and CEL, against real servers.

#[path = "../../../../tests/it/verdicts/custom/cases.rs"]
mod cases;
mod cluster;
pub mod corpus;
mod costs;
mod expressions;
mod limits;
#[path = "../../../../tests/it/verdicts/custom/probes.rs"]
mod probes;
mod tables;

use anyhow::{Context, Result, ensure};
pub use corpus::recorded_updates;
use serde_json::Value;

use super::Options;
use super::builtin::damage::{self, Damage};
use super::builtin::ours;
use super::builtin::tally::Tally;
use crate::server::{Judge, Verdict};

/// The release whose answers the tables and the corpus record.
const RECORDED: u32 = 34;
const LEAST_PERCENT_CAUGHT: f64 = 99.0;

pub fn run(options: &Options) -> Result<()> {
    let mut failures = Vec::new();
    let mut note =
        |part: &str, result: Result<()>| failures.extend(result.err().map(|error| format!("{part}: {error:#}")));
    note("recorded cases", corpus::recorded_cases());
    for version in &options.kubernetes {
        let mut judge = Judge::new(version)?;
        println!("-- kube-apiserver {}", judge.version());
        note("expressions", expressions::run(&mut judge));
        note("estimates", costs::estimates(&mut judge, options));
        note("costs at run time", costs::at_run_time(&mut judge, options));
        note("size limits", limits::run(&mut judge, options));
        note("table of CRDs", tables::definitions(&mut judge));
        note("damaged CRD", tables::damaged_definition(&mut judge, options));
        // Installing CRDs is what takes the time.
        if !options.quick || Some(version) == options.kubernetes.last() {
            note("table of resources", tables::resources(&mut judge));
            note("cluster", cluster::run(version));
            note("corpus", corpus::run(&mut judge, options));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

fn minor(judge: &Judge) -> Result<u32> {
    judge.version().split('.').nth(1).and_then(|minor| minor.parse().ok()).context("a server version such as 1.34.3")
}

/// Our first error on each object, with `crds` at hand.
fn our_objections(version: &str, crds: &[&Value], objects: &[&Value]) -> Result<Vec<Option<String>>> {
    let folder = tempfile::tempdir()?;
    let mut sources = vec!["-k".into(), version.into()];
    for (index, crd) in crds.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.json")), crd.to_string())?;
    }
    if !crds.is_empty() {
        sources.extend(["--crd".into(), folder.path().as_os_str().to_owned()]);
    }
    ours::validate(&sources, objects)
}

/// Our verdict must be the server's on every object.
fn agree(
    what: &str,
    judge: &mut Judge,
    crds: &[&Value],
    objects: &[&Value],
    show: fn(&Value) -> String,
) -> Result<Vec<Verdict>> {
    crds.iter().for_each(|crd| judge.use_crd(crd));
    let verdicts = judge.verdicts(objects.iter().copied())?;
    let objections = our_objections(judge.version(), crds, objects)?;
    let mut disagreements = 0;
    for ((object, verdict), objection) in objects.iter().zip(&verdicts).zip(objections) {
        if verdict.accepted != objection.is_none() {
            disagreements += 1;
            let ours = objection.as_deref().unwrap_or("accepted");
            println!("  {}\n    server: {:.400}\n    ours: {ours}", show(object), verdict.message);
        }
    }
    let refused = verdicts.iter().filter(|verdict| !verdict.accepted).count();
    println!("{what}: {} verdicts ({refused} refusals), {disagreements} disagreements", verdicts.len());
    ensure!(disagreements == 0 && !verdicts.is_empty(), "{disagreements} disagreements");
    Ok(verdicts)
}

/// Damages `objects`, and asks about one damage in `share`.
fn measure_damages(what: &str, judge: &mut Judge, crds: &[&Value], objects: &[&Value], share: u64) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    let mut damages: Vec<Damage> = Vec::new();
    for object in objects {
        let is_new =
            |damage: &Damage| damage.is_sampled(share) && seen.insert((object["kind"].clone(), damage.fingerprint));
        damages.extend(damage::all(object).into_iter().filter(is_new));
    }
    let damaged: Vec<&Value> = damages.iter().map(|damage| &damage.object).collect();
    let verdicts = judge.verdicts(damaged.iter().copied())?;
    let objections = our_objections(judge.version(), crds, &damaged)?;
    let mut tally = Tally::default();
    for ((damage, verdict), objection) in damages.iter().zip(&verdicts).zip(&objections) {
        tally.add(damage, verdict, objection.as_deref());
    }
    tally.print_disagreements("validate");
    println!("{what}: validate {}", tally.summary());
    ensure!(tally.false_errors == 0 && tally.percent_caught() >= LEAST_PERCENT_CAUGHT, "validate {}", tally.summary());
    Ok(())
}
