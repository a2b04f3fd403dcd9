//! `generate` on a published spec, beside openapi2jsonschema and beside merely copying the result.

use std::process::Command;

use anyhow::Result;

use super::{Bench, measure, peers};

const RUNS: usize = 7;

pub fn run(bench: &mut Bench) -> Result<()> {
    let generate = |output: &std::path::Path| -> Result<measure::Usage> {
        measure::once(bench.kubemend().arg("generate").arg("--spec").arg(peers::spec()?).arg("-o").arg(output))
    };
    let folder = tempfile::tempdir()?;
    let mut runs = 0;
    let mut fresh_folder = || {
        runs += 1;
        folder.path().join(runs.to_string())
    };
    let first = fresh_folder();
    generate(&first)?;
    let ours = measure::median(RUNS, || generate(&fresh_folder()))?;
    let copy = measure::median(RUNS, || measure::once(Command::new("cp").arg("-r").arg(&first).arg(fresh_folder())))?;
    println!("kubemend generate: {ours}\ncp -r of its output: {copy}");
    bench.at_most("CPU against cp -r", ours.cpu / copy.cpu, 3.0);
    bench.at_most("peak MiB", ours.peak_mib, 200.0);

    // Upstream runs each flavour twice, for the full names and for the bare ones.
    let mut theirs = 0.0;
    for flavor in [
        &["--prefix", "https://example.com/_definitions.json"][..],
        &[],
        &["--stand-alone"],
        &["--stand-alone", "--strict"],
    ] {
        let output = fresh_folder();
        for names in [&["--expanded"][..], &[]] {
            theirs += measure::once(&peers::openapi2jsonschema(&output, &[flavor, names].concat())?)?.cpu;
        }
    }
    println!("openapi2jsonschema: {theirs:.1} s CPU");
    bench.at_least("times less CPU than openapi2jsonschema", theirs / ours.cpu, 100.0);
    Ok(())
}
