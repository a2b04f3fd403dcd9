//! `kubemend validate` on custom resources and on CRDs.

mod cases;
mod costs;
mod findings;
mod one_verdict;
mod probes;
mod tables;

use crate::support::Sandbox;
use serde_json::Value;

/// The findings on `objects`, each of which stands on a line of its own, with `crds` given.
fn findings(crds: &[&Value], objects: &[&Value], flags: &[&str]) -> Vec<Vec<Value>> {
    let lines = |values: &[&Value]| values.iter().map(|value| format!("{value}\n")).collect::<String>();
    let sandbox = Sandbox::new();
    sandbox.write("crds.json", lines(crds)).write("objects.json", lines(objects));
    let crd_flags: &[&str] = if crds.is_empty() { &[] } else { &["--crd", "crds.json"] };
    let run = sandbox.run(&[&["validate", "--format", "json", "objects.json"], crd_flags, flags].concat());
    assert!(run.code < 2, "{}", run.stderr);
    let mut by_line = vec![Vec::new(); objects.len()];
    for finding in run.json()["findings"].as_array().unwrap() {
        by_line[finding["line"].as_u64().unwrap() as usize - 1].push(finding.clone());
    }
    by_line
}
