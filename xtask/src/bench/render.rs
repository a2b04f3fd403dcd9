//! `validate --render` beside the builds alone.

use std::ffi::OsStr;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::{Bench, measure};
use crate::{project, tools};

const EACH: usize = 30;
const OVERLAYS: usize = 300;
const RUNS: usize = 5;

pub fn run(bench: &mut Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let pod = fs::read_to_string(project::root().join("xtask/src/conformance/consumers/samples/deployment.yaml"))?;
    let copies = (0..10).map(|copy| pod.replacen("\n  name: ", &format!("\n  name: copy{copy}-"), 1));
    fs::create_dir(folder.path().join("base"))?;
    fs::write(folder.path().join("base/web.yaml"), Vec::from_iter(copies).join("---\n"))?;
    fs::write(folder.path().join("base/kustomization.yaml"), "resources: [web.yaml]")?;
    for number in 0..EACH {
        let (overlay, chart) =
            (folder.path().join(format!("overlay-{number}")), folder.path().join(format!("chart-{number}")));
        fs::create_dir(&overlay)?;
        fs::write(overlay.join("kustomization.yaml"), format!("resources: [../base]\nnamespace: space-{number}"))?;
        project::succeed(Command::new(tools::find("helm")?).arg("create").arg(chart))?;
    }
    let tools = tools::find("helm")?.parent().context("helm is in no folder")?.to_owned();
    let path = env::join_paths([tools].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?;
    let script = "for it in overlay-*; do kustomize build $it; done; for it in chart-*; do helm template ./$it; done";
    let (mut alone, mut ours) = (Command::new("sh"), bench.kubemend());
    for command in [alone.args(["-ec", script]), ours.args(["validate", "--render", "."])] {
        command.current_dir(folder.path()).env("PATH", &path);
    }
    let [alone, ours] = measure::medians(RUNS, [&alone, &ours])?;
    println!("{EACH} overlays and {EACH} charts, built: {alone}\nwith validate --render: {ours}");
    bench.at_most("CPU against the builds alone", ours.cpu / alone.cpu, 1.2);
    one_change(bench, &pod, &path)
}

fn one_change(bench: &mut Bench, pod: &str, path: &OsStr) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| {
        fs::create_dir_all(folder.path().join(name))
            .and_then(|()| fs::write(folder.path().join(name).join("kustomization.yaml"), text))
    };
    write("base", "resources: [web.yaml]")?;
    fs::write(folder.path().join("base/web.yaml"), pod)?;
    for number in 0..OVERLAYS {
        write(&format!("overlay-{number}"), &format!("resources: [../base]\nnamespace: space-{number}"))?;
    }
    project::commit_all(folder.path())?;
    write("overlay-7", "resources: [../base]\nnamespace: space-7\nnamePrefix: new-")?;
    let cache = tempfile::tempdir()?;
    let (mut all, mut changed) = (bench.kubemend(), bench.kubemend());
    changed.args(["validate", "--render", "--base", "git:HEAD", "--new-only", "."]);
    for command in [all.args(["validate", "--render", "."]), &mut changed] {
        command.current_dir(folder.path()).env("PATH", path).env("KUBEMEND_CACHE", cache.path());
    }
    let [all, changed] = measure::medians(3, [&all, &changed])?;
    println!("{OVERLAYS} overlays, all built: {all}\nwith one changed, under --new-only: {changed}");
    bench.at_least_towards("CPU of building all against that of one change", all.cpu / changed.cpu, 16.0, 20.0);
    Ok(())
}
