//! A lean catalog: its size, what one more CRD costs, and how long an editor takes to start on it.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::many_crds::{self, MEAN_OF_2000};
use super::{Bench, measure};
use crate::conformance::consumers::{lsp, web};

const VERSIONS: [&str; 6] = ["1.29", "1.30", "1.31", "1.32", "1.33", "1.34"];
const MEAN_OF_730: usize = 100_000;
const RUNS: usize = 5;

pub fn run(bench: &mut Bench) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = |name: &str| scratch.path().join(name);
    let server = web::Server::start(scratch.path())?;
    let publish = |site: &str, crds: Option<&str>, versions: &[&str]| {
        let mut command = bench.kubemend();
        command
            .args(["publish", "--layout", "lean", "--base-url", &format!("{}/{site}", server.url), "-o"])
            .arg(path(site));
        command.args(crds.map(|crds| format!("--crd={}", path(crds).display())));
        measure::once(command.args(versions.iter().map(|version| format!("-k={version}"))))
    };

    write_crds(&path("730"), "a", 730, MEAN_OF_730)?;
    println!("six versions and 730 CRDs: {}", publish("six", Some("730"), &VERSIONS)?);
    let megabytes = size_of(&path("six"))? as f64 / 1e6;

    write_crds(&path("2000"), "b", 2000, MEAN_OF_2000)?;
    let (first, mut added) = (publish("large", Some("2000"), &[])?, 0);
    let one_more = measure::median(RUNS, || {
        added += 1;
        write_crds(&path("one"), &format!("c{added}"), 1, 0)?;
        publish("large", Some("one"), &[])
    })?;
    println!("2,000 CRDs: {first}\none more: {one_more}");

    publish("empty", None, &[])?;
    let front_page = |site: &str| first_finding(&server.url, &editor_settings(&path(site))?);
    let (empty, large) = (front_page("empty")?, front_page("large")?);
    let everything =
        first_finding(&server.url, &format!(r#"{{"yaml.schemas": {{"{}/large/all.json": "*.yaml"}}}}"#, server.url));
    println!("yaml-language-server's first finding: {empty:.2} s with no CRDs, {large:.2} s with 2,000");
    println!("the same when it is given the top all.json, and so loads all 2,000: {:.2} s", everything?);

    bench.at_most("MB of six versions and 730 CRDs", megabytes, 200.0);
    bench.at_most_towards("CPU of one more CRD against the first run", one_more.cpu / first.cpu, 0.14, 0.1);
    bench.at_most("peak MiB", first.peak_mib.max(one_more.peak_mib), 400.0);
    bench.at_most("the editor's time against a site with no CRDs", large / empty, 2.0);
    Ok(())
}

fn write_crds(folder: &Path, tag: &str, count: usize, mean: usize) -> Result<()> {
    many_crds::write_each(folder, &many_crds::texts(tag, count, mean)?)
}

fn size_of(site: &Path) -> Result<u64> {
    let sums = fs::read_to_string(site.join("SHA256SUMS"))?;
    let paths = sums.lines().filter_map(|line| Some(line.split_once("  ")?.1)).chain(["SHA256SUMS"]);
    paths.map(|path| Ok(site.join(path).metadata()?.len())).sum()
}

fn editor_settings(site: &Path) -> Result<String> {
    let page = fs::read_to_string(site.join("index.html"))?;
    let recipe = page.split_once(r#"data-recipe="editor"><pre>"#).and_then(|(_, rest)| rest.split_once("</pre>"));
    Ok(recipe.context("the front page has no set-up for editors")?.0.replace("&quot;", "\""))
}

/// The median seconds from the server's start.
fn first_finding(url: &str, settings: &str) -> Result<f64> {
    let once = || {
        let started = Instant::now();
        let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndat: {}\n";
        let found = lsp::Client::start(url, settings)?.open("manifests/a.yaml", text)?;
        ensure!(matches!(&found[..], [(3, _)]), "yaml-language-server finds {found:?}");
        Ok(started.elapsed().as_secs_f64())
    };
    let mut times = (0..3).map(|_| once()).collect::<Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[1])
}
