//! `kubemend diff` on real specs and CRDs.

mod count;
mod operands;
mod releases;
mod witnesses;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::project;
pub(super) use witnesses::pointer;

#[derive(Debug, Deserialize)]
struct Change {
    definition: String,
    path: String,
    aspect: String,
    message: String,
    witnesses: Vec<Witness>,
    kinds: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct Witness {
    path: String,
    value: Value,
    accepted: String,
}

pub fn run(options: &super::Options) -> Result<()> {
    let corpus = project::corpus()?;
    let [old, new] =
        ["v1.33.0", "v1.36.0"].map(|version| corpus.join(format!("specs/kubernetes/{version}-swagger.json")));
    let changes = diff([&old, &new])?;
    let specs = [read_json(&old)?, read_json(&new)?];
    count::check(&specs, &changes)?;
    witnesses::check(&specs, &changes)?;
    patched_quota(&corpus)?;
    releases::check()?;
    operands::git()?;
    operands::cluster(options.kubernetes.last().context("no server version")?)
}

fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_slice(&fs::read(path).with_context(|| path.display().to_string())?)
        .with_context(|| path.display().to_string())
}

fn diff(sides: [impl AsRef<OsStr>; 2]) -> Result<Vec<Change>> {
    let report =
        project::succeed(project::kubemend()?.args(["diff", "--as-published", "--format", "json"]).args(sides))?;
    Ok(serde_json::from_value(serde_json::from_str::<Value>(&report)?["changes"].take())?)
}

fn patched_quota(corpus: &Path) -> Result<()> {
    let stock = corpus.join("crds/hierarchical-namespaces/hnc.x-k8s.io_hierarchicalresourcequotas.yaml");
    let patched = tempfile::NamedTempFile::new()?;
    fs::write(&patched, project::succeed(project::kubemend()?.arg("patch").arg(&stock))?)?;
    let changes = diff([&stock, patched.path()])?;
    let paths: Vec<&str> = changes.iter().map(|change| change.path.as_str()).collect();
    let takes_decimals = |change: &Change| {
        change.message.starts_with("Quantity now takes decimals")
            && change.witnesses.iter().any(|witness| witness.value == 1.5 && witness.accepted == "new")
    };
    ensure!(
        paths == ["spec.hard.*", "status.hard.*", "status.used.*"] && changes.iter().all(takes_decimals),
        "{changes:#?}"
    );
    println!("the patched HierarchicalResourceQuota: {} Quantity fields now take decimals", changes.len());
    Ok(())
}
