//! `generate --chart`: overrides that a real server labels, against what Helm refuses under the schema.

mod editor;
mod overrides;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;

use super::Options;
use crate::server::Server;
use crate::{project, tools};
use overrides::Override;

const SCHEMA: &str = "values.schema.json";

#[derive(Default, Clone, Copy)]
struct Counts {
    all: usize,
    refused_by_ours: usize,
    refused_by_own: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let server = Server::start("1.34")?;
    let fixture = project::root().join("tests/fixtures/charts/orchard");
    let charts = if options.chart.is_empty() { std::slice::from_ref(&fixture) } else { &options.chart };
    let mut totals = [Counts::default(); 2];
    for chart in charts {
        let counts = measure(chart, &server).with_context(|| chart.display().to_string())?;
        for (total, own) in totals.iter_mut().zip(counts) {
            total.all += own.all;
            total.refused_by_ours += own.refused_by_ours;
            total.refused_by_own += own.refused_by_own;
        }
    }
    let [bad, good] = totals;
    println!("all: {}", told(totals));
    ensure!(bad.all > 0 && bad.refused_by_ours * 10 >= bad.all * 9, "fewer than 90% of the bad overrides are refused");
    ensure!(good.all > 0 && good.refused_by_ours == 0, "a valid override is refused");
    editor::check(&fixture)
}

fn told([bad, good]: [Counts; 2]) -> String {
    format!(
        "of {} bad overrides ours refuses {} and the own schema {}; of {} valid ones, {} and {}",
        bad.all, bad.refused_by_ours, bad.refused_by_own, good.all, good.refused_by_ours, good.refused_by_own
    )
}

/// `PATH` with the folder of the pinned helm, or of the one that `KUBEMEND_HELM` names, in front.
fn path_with_helm() -> Result<OsString> {
    let folder = helm()?.parent().context("helm is in no folder")?.to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([folder].into_iter().chain(env::split_paths(&inherited)))?)
}

fn helm() -> Result<PathBuf> {
    env::var_os("KUBEMEND_HELM").map_or_else(|| tools::find("helm"), |named| Ok(named.into()))
}

fn copy(chart: &Path, to: PathBuf) -> Result<PathBuf> {
    project::succeed(Command::new("cp").arg("-RL").arg(chart).arg(&to))?;
    Ok(to)
}

fn generate(chart: &Path, flags: &[&str]) -> Result<String> {
    project::succeed(
        project::kubemend()?.args(["generate", "--chart"]).arg(chart).args(flags).env("PATH", path_with_helm()?),
    )
}

/// The inner error is what Helm said.
fn render(chart: &Path, values: &Value) -> Result<Result<String, String>> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(values.to_string().as_bytes())?;
    let mut command = Command::new(helm()?);
    // A test pod often has a random name, and would seem to change with any value.
    command.args(["template", "--kube-version=1.34.0", "--skip-tests", "--values"]).arg(file.path()).arg(chart);
    let output = project::output(command.env("KUBECONFIG", chart.join("no-cluster")))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) })
}

/// Of the bad overrides, and of the valid ones.
fn measure(chart: &Path, server: &Server) -> Result<[Counts; 2]> {
    let scratch = tempfile::tempdir()?;
    let own = copy(chart, scratch.path().join("own"))?;
    let has_schema = own.join(SCHEMA).exists();
    let bare = copy(chart, scratch.path().join("bare"))?;
    if has_schema {
        fs::remove_file(bare.join(SCHEMA))?;
    }
    let ours = copy(&bare, scratch.path().join("ours"))?;
    let report = generate(&ours, &[])?;
    for with_schema in [&ours, &own] {
        fs::remove_dir_all(with_schema.join("templates"))?;
    }

    let judge = |one: &Override| -> Result<Option<(bool, bool, bool)>> {
        let Some(is_valid) = label(&bare, one, server)? else { return Ok(None) };
        let refuses = |chart: &Path| anyhow::Ok(render(chart, &one.values)?.is_err_and(|said| said.contains("schema")));
        let by_ours = refuses(&ours)?;
        if by_ours == is_valid {
            println!("  {}: {}", if is_valid { "WRONGLY REFUSED" } else { "missed" }, one.values);
        }
        Ok(Some((is_valid, by_ours, has_schema && refuses(&own)?)))
    };
    let outcomes: Vec<_> = overrides::of(&bare)?.par_iter().map(judge).collect::<Result<_>>()?;
    let mut counts = [Counts::default(); 2];
    for (is_valid, by_ours, by_own) in outcomes.into_iter().flatten() {
        let counts = &mut counts[usize::from(is_valid)];
        counts.all += 1;
        counts.refused_by_ours += usize::from(by_ours);
        counts.refused_by_own += usize::from(by_own);
    }
    let typed = report.trim().rsplit(": ").next().unwrap_or_default();
    println!("{}: {typed}; {}", chart.file_name().unwrap_or_default().display(), told(counts));
    Ok(counts)
}

/// Whether the server accepts what the override changes. `None` if it changes nothing that the server can judge.
fn label(chart: &Path, one: &Override, server: &Server) -> Result<Option<bool>> {
    let Ok(after) = render(chart, &one.values)? else { return Ok(None) };
    let Some(before) = one.rendered_without.get_or_init(|| render(chart, &one.switches).ok()?.ok()) else {
        return Ok(None);
    };
    let objects = |text: &str| -> Result<Vec<Value>> {
        let options =
            serde_saphyr::options! { budget: None, duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
        Ok(serde_saphyr::from_multiple_with_options(text, options)?)
    };
    let before = objects(before)?;
    let Ok(after) = objects(&after) else { return Ok(None) };
    let mut label = None;
    // A Secret may differ in each render.
    for object in after.iter().filter(|object| !before.contains(object) && object["kind"] != "Secret") {
        if server.collection_path(object)?.is_none() {
            continue;
        }
        let is_same =
            |other: &&Value| other["kind"] == object["kind"] && other["metadata"]["name"] == object["metadata"]["name"];
        if let Some(earlier) = before.iter().find(is_same)
            && !server.verdict(earlier)?.accepted
        {
            continue;
        }
        label = Some(label.unwrap_or(true) && server.verdict(object)?.accepted);
    }
    Ok(label)
}
