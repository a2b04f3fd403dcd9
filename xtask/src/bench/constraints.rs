//! What the server's constraints cost those who read our bundles.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Bench, measure, peers};
use crate::{project, tools};

pub fn run(bench: &mut Bench) -> Result<()> {
    let (ours, upstream) = (tempfile::tempdir()?, peers::upstream_bundle()?);
    let mut generate = bench.kubemend();
    generate.args(["generate", "--flavor", "standalone-strict", "--name", &format!("v{}", peers::VERSION), "--spec"]);
    project::succeed(generate.arg(peers::spec()?).arg("-o").arg(ours.path()))?;

    // With one file, compiling the schema is all; with many, validating counts too.
    let one = project::root().join("tests/fixtures/cases/selector-mismatch.yaml");
    let (corpus, kubeconform) = (project::corpus()?.join("manifests"), tools::find("kubeconform")?);
    for (what, inputs) in
        [("one Deployment", vec![&one]), ("the corpus", vec![&corpus]), ("the corpus ten times", vec![&corpus; 10])]
    {
        let with = |bundle: &Path| {
            let mut command = Command::new(&kubeconform);
            command.args(["-strict", "-ignore-missing-schemas", "-kubernetes-version", peers::VERSION]);
            command.arg("-schema-location").arg(bundle).args(&inputs);
            command
        };
        let [with_ours, with_upstream] = measure::medians(7, [&with(ours.path()), &with(&upstream)])?;
        println!("kubeconform on {what}: {with_ours} with our bundle, {with_upstream} with upstream's");
        bench.at_most(
            &format!("kubeconform on {what}, our bundle over upstream's"),
            with_ours.cpu / with_upstream.cpu,
            1.5,
        );
    }
    Ok(())
}
