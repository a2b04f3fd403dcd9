//! One List of a whole cluster, as `kubectl get -o json` and `-o yaml` print it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Bench, measure};
use crate::project;

/// Ten times as many are more than one document may have.
const SMALL_BYTES: usize = 16 << 20;

/// What stands before, between and after the items.
const JSON: [&str; 3] = ["{\n\"apiVersion\": \"v1\",\n\"items\": [\n", ",\n", "\n],\n\"kind\": \"List\"\n}\n"];
const YAML: [&str; 3] = ["apiVersion: v1\nitems:\n", "", "kind: List\n"];

pub fn run(bench: &mut Bench) -> Result<()> {
    let yaml = fs::read_to_string(super::deployment())?;
    let object: Value = serde_saphyr::from_str(&yaml)?;
    let name = format!("name: {}\n", object["metadata"]["name"].as_str().unwrap_or_default());
    ensure!(yaml.contains(&name), "the Deployment has no name");
    let as_json = |n: usize| {
        let mut object = object.clone();
        object["metadata"]["name"] = format!("n{n}").into();
        format!("{object:#}")
    };
    let as_yaml =
        |n: usize| format!("- {}\n", yaml.replacen(&name, &format!("name: n{n}\n"), 1).trim().replace('\n', "\n  "));
    let work = tempfile::tempdir()?;
    compare(bench, &work.path().join("list.json"), JSON, as_json, 1.35)?;
    compare(bench, &work.path().join("list.yaml"), YAML, as_yaml, 1.6)
}

fn compare(
    bench: &mut Bench,
    path: &Path,
    [head, comma, tail]: [&str; 3],
    item: impl Fn(usize) -> String,
    most_growth: f64,
) -> Result<()> {
    let name = path.file_name().unwrap_or_default().display();
    let usage = |bytes: usize| {
        let (mut file, count) = (BufWriter::new(File::create(path)?), bytes / item(0).len());
        (0..count).try_for_each(|n| write!(file, "{}{}", if n == 0 { head } else { comma }, item(n)))?;
        file.write_all(tail.as_bytes()).and_then(|()| file.flush())?;
        let mut command = bench.kubemend();
        command.args(["validate", "--format", "json"]).arg(path);
        let report: Value = serde_json::from_str(&project::succeed(&mut command)?)?;
        ensure!(report["summary"]["valid"] == count, "not all of {count} items were checked: {}", report["summary"]);
        measure::once(&command).inspect(|usage| println!("{name} of {} MiB: {usage}", bytes >> 20))
    };
    let (small, large) = (usage(SMALL_BYTES)?, usage(10 * SMALL_BYTES)?);
    bench.at_most_towards(&format!("memory at ten times {name}"), large.peak_mib / small.peak_mib, most_growth, 1.25);
    bench.keeps_cores_busy(&name.to_string(), large)
}
