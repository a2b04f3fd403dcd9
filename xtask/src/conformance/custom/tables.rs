//! Asks the server about the cases that `cargo test` replays.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Options, RECORDED, agree, cases, measure_damages, minor};
use crate::server::Judge;

pub fn resources(judge: &mut Judge) -> Result<()> {
    let minor = minor(judge)?;
    let cases: Vec<_> = cases::resources().into_iter().filter(|case| case.since <= minor).collect();
    let crds: Vec<&Value> = cases.iter().map(|case| &case.crd).collect();
    let objects = cases.iter().flat_map(|case| &case.objects).map(|(object, accepted)| (object, *accepted));
    compare("table of resources", judge, &crds, objects, Value::to_string)
}

pub fn definitions(judge: &mut Judge) -> Result<()> {
    let cases = cases::definitions();
    let crds = cases.iter().map(|(crd, outcome)| (crd, outcome == "accepted"));
    compare("table of CRDs", judge, &[], crds, |crd| crd["spec"]["versions"].to_string())
}

fn compare<'a>(
    what: &str,
    judge: &mut Judge,
    crds: &[&Value],
    cases: impl Iterator<Item = (&'a Value, bool)>,
    show: fn(&Value) -> String,
) -> Result<()> {
    let (objects, recorded): (Vec<&Value>, Vec<bool>) = cases.unzip();
    let verdicts = agree(what, judge, crds, &objects, show)?;
    if minor(judge)? == RECORDED {
        for ((object, accepted), verdict) in objects.iter().zip(recorded).zip(verdicts) {
            ensure!(verdict.accepted == accepted, "the table is wrong about {}: {}", show(object), verdict.message);
        }
    }
    Ok(())
}

pub fn damaged_definition(judge: &mut Judge, options: &Options) -> Result<()> {
    let crd: Value = serde_saphyr::from_str(include_str!("../../../../tests/fixtures/custom/gizmos.crd.yaml"))?;
    let undamaged = judge.verdicts([&crd])?.remove(0);
    ensure!(undamaged.accepted, "the server refuses the CRD as it is: {}", undamaged.message);
    measure_damages("damaged CRD", judge, &[], &[&crd], if options.quick { 6 } else { 1 })
}
