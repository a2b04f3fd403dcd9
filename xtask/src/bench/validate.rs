//! `validate` beside kubeconform with upstream-style strict schemas.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Bench, measure, peers};
use crate::{project, tools};

const FILES: usize = 10_000;

/// It has kinds of both Kubernetes and OpenShift.
const TEMPLATE: &str = "templates/sclorg-django-ex/openshift/templates/django-postgresql.json";

pub fn run(bench: &mut Bench) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let manifests = manifests()?;
    let [folder, tenfold, stream, long_stream] =
        ["1x", "10x", "stream/all.yaml", "long-stream/all.yaml"].map(|name| scratch.path().join(name));
    // Each in a project of its own, or the other would be surveyed too.
    for file in [&stream, &long_stream] {
        fs::create_dir(file.with_file_name(""))?;
    }
    let copies = FILES.div_ceil(manifests.len());
    for (place, copies) in [(&folder, copies), (&tenfold, 10 * copies)] {
        for copy in (0..copies).map(|copy| place.join(copy.to_string())) {
            fs::create_dir_all(&copy)?;
            for (index, manifest) in manifests.iter().enumerate() {
                fs::copy(
                    manifest,
                    copy.join(format!("{index}-{}", manifest.file_name().unwrap_or_default().display())),
                )?;
            }
        }
    }
    let texts = manifests.iter().map(|file| Ok(fs::read_to_string(file)? + "\n---\n")).collect::<Result<String>>()?;
    fs::write(&stream, format!("---\n{texts}").repeat(copies))?;
    fs::write(&long_stream, format!("---\n{texts}").repeat(10 * copies))?;
    // Writing the copies out would slow the first runs.
    project::succeed(&mut Command::new("sync"))?;
    let deployment = super::deployment();

    let ours = |path: &Path| {
        let mut command = bench.kubemend();
        command.arg("validate").arg(path);
        command
    };
    let (kubeconform, bundle) = (tools::find("kubeconform")?, peers::upstream_bundle()?);
    let theirs = |path: &Path| {
        let mut command = Command::new(&kubeconform);
        command.args(["-strict", "-kubernetes-version", peers::VERSION, "-schema-location"]).arg(&bundle).arg(path);
        command
    };
    // Neither may look fast by failing early.
    project::succeed(&mut theirs(&deployment))?;
    let report: Value = serde_json::from_str(&project::succeed(ours(&folder).args(["--format", "json"]))?)?;
    let (files, objects) = (&report["summary"]["files"], &report["summary"]["objects"]);
    ensure!(files.as_u64() >= Some(FILES as u64), "only {files} files were checked");
    println!("{objects} objects in {files} files");

    let mut with_base = ours(&folder);
    with_base.arg("--base").arg(&folder);
    let [many, updates, many_theirs] = measure::medians(7, [&ours(&folder), &with_base, &theirs(&folder)])?;
    let template = ours(&project::corpus()?.join(TEMPLATE));
    let [one, template, one_theirs] = measure::medians(41, [&ours(&deployment), &template, &theirs(&deployment)])?;
    let [stream, long_stream] = [stream, long_stream].map(|path| {
        let mut command = ours(&path);
        // Each copy in it repeats the objects of the first.
        command.arg("--skip-rule=duplicate-object");
        command
    });
    let [many_more, streamed, streamed_more] = measure::medians(3, [&ours(&tenfold), &stream, &long_stream])?;
    println!("the folder: {many}\n  with itself as --base: {updates}\n  kubeconform: {many_theirs}");
    println!("one Deployment: {one}\n  kubeconform: {one_theirs}\none Template: {template}");
    println!("ten times the folder: {many_more}\none stream: {streamed}\nten times the stream: {streamed_more}");

    bench.at_least_towards("times less CPU than kubeconform on the folder", many_theirs.cpu / many.cpu, 19.0, 20.0);
    bench.at_least("times less CPU than kubeconform on one Deployment", one_theirs.cpu / one.cpu, 10.0);
    bench.at_most("memory on one Deployment, as a share of kubeconform's", one.peak_mib / one_theirs.peak_mib, 1.0);
    bench.at_most("CPU on one Template, against one Deployment", template.cpu / one.cpu, 2.0);
    bench.at_most("memory on one Template, against one Deployment", template.peak_mib / one.peak_mib, 1.5);
    bench.at_most("CPU with --base, against without", updates.cpu / many.cpu, 2.5);
    bench.at_most("memory, as a share of kubeconform's", many.peak_mib / many_theirs.peak_mib, 1.0);
    bench.at_most_towards("memory at ten times the folder", many_more.peak_mib / many.peak_mib, 1.35, 1.25);
    bench.at_most_towards("memory at ten times the stream", streamed_more.peak_mib / streamed.peak_mib, 1.65, 1.25);
    bench.keeps_cores_busy("the folder", many_more)?;
    bench.keeps_cores_busy("one stream", streamed_more)
}

/// The corpus' manifests that the server accepts.
fn manifests() -> Result<Vec<PathBuf>> {
    let folder = project::corpus()?.join("manifests");
    let table = fs::read_to_string(folder.join("verdicts.tsv"))?;
    let rows = table.lines().skip(1).filter_map(|row| row.split_once('\t'));
    let accepted: Vec<PathBuf> =
        rows.filter(|row| !row.1.starts_with("reject")).map(|row| folder.join(row.0)).collect();
    ensure!(!accepted.is_empty(), "verdicts.tsv has no rows");
    Ok(accepted)
}
