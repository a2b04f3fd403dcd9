//! `kubemend diff` on two full specs, and on two standalone bundles.

use std::process::Command;

use anyhow::{Result, ensure};

use super::{Bench, measure, peers};
use crate::project;

const RUNS: usize = 15;

pub fn run(bench: &mut Bench) -> Result<()> {
    specs(bench)?;
    bundles(bench)
}

fn specs(bench: &mut Bench) -> Result<()> {
    let corpus = project::corpus()?;
    let specs = ["v1.33.0", "v1.36.0"].map(|version| corpus.join(format!("specs/kubernetes/{version}-swagger.json")));
    let mut diff = bench.kubemend();
    diff.args(["diff", "--as-published"]).args(&specs);

    // A filter that fits nothing ends the command once both sides are loaded, with a status that the shell turns to 0.
    let mut load = Command::new("sh");
    load.args(["-c", r#""$@" --kind NoSuchKind; test $? = 2"#, "sh"]).arg(diff.get_program()).args(diff.get_args());
    let refusal = project::output(&mut load)?.stderr;
    ensure!(String::from_utf8_lossy(&refusal).contains("neither side has a kind"), "the specs did not load");
    let [whole, loading] = measure::medians(RUNS, [&diff, &load])?;
    println!("1.33 against 1.36: {whole}; loading alone: {loading}");
    bench.at_most("two full specs, CPU as a multiple of loading them", whole.cpu / loading.cpu, 3.0);
    Ok(())
}

fn bundles(bench: &mut Bench) -> Result<()> {
    let (ours, name) = (tempfile::tempdir()?, format!("v{}", peers::VERSION));
    let mut generate = bench.kubemend();
    generate.args(["generate", "--descriptions", "--flavor", "standalone-strict", "--name", &name, "--spec"]);
    project::succeed(generate.arg(peers::spec()?).arg("-o").arg(ours.path()))?;
    let folders =
        [&peers::upstream_bundle()?, ours.path()].map(|folder| folder.join(format!("{name}-standalone-strict")));
    let usage = measure::once(bench.kubemend().arg("diff").args(folders))?;
    println!("openapi2jsonschema's standalone-strict bundle against ours: {usage}");
    bench.at_most("two standalone bundles, peak MiB", usage.peak_mib, 500.0);
    Ok(())
}
