//! Other projects' CRDs and custom resources.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Options, agree, measure_damages};
use crate::project;
use crate::server::Judge;

#[derive(Deserialize)]
struct Recorded {
    crd: PathBuf,
    verdict: String,
    message: String,
    object: Value,
}

/// Every recorded verdict is matched, with no rule left unchecked.
pub fn recorded_cases() -> Result<()> {
    let folder = project::corpus()?.join("custom-resources");
    let text = fs::read_to_string(folder.join("cases.jsonl"))?;
    let cases: Vec<Recorded> = text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    // A kind may have several CRDs, and one run can know only one of them.
    let mut crds_by_kind = BTreeMap::<String, Vec<&PathBuf>>::new();
    let mut runs = BTreeMap::<usize, Vec<&Recorded>>::new();
    for case in &cases {
        let crds = crds_by_kind.entry(kind_of(&case.object)).or_default();
        let run = crds.iter().position(|crd| **crd == case.crd).unwrap_or_else(|| {
            crds.push(&case.crd);
            crds.len() - 1
        });
        runs.entry(run).or_default().push(case);
    }
    let (mut wrong, mut unchecked) = (0, 0);
    for run in runs.values() {
        let objects = tempfile::NamedTempFile::with_suffix(".json")?;
        fs::write(&objects, run.iter().map(|case| format!("{}\n", case.object)).collect::<String>())?;
        let mut command = project::kubemend()?;
        command.args(["validate", "--format", "json", "--skip-repair", "memory-unit"]).arg(objects.path());
        for crd in run.iter().map(|case| &case.crd).collect::<HashSet<_>>() {
            command.arg("--crd").arg(folder.join(crd));
        }
        let output = project::output(&mut command)?;
        let report: Value = serde_json::from_slice(&output.stdout)
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        let findings = report["findings"].as_array().context("the report has no findings")?;
        unchecked += findings
            .iter()
            .filter(|finding| finding["rule"] == "unchecked-rule")
            .inspect(|finding| println!("  {finding}"))
            .count();
        for (line, case) in (1..).zip(run) {
            let error = findings.iter().find(|finding| finding["line"] == line && finding["severity"] == "error");
            if error.is_none() != (case.verdict == "accept") {
                wrong += 1;
                println!(
                    "  {}\n    server: {}\n    ours: {}",
                    case.object,
                    case.message,
                    error.unwrap_or(&Value::Null)
                );
            }
        }
    }
    println!("recorded cases: {} verdicts, {wrong} disagreements, {unchecked} rules unchecked", cases.len());
    ensure!(!cases.is_empty() && wrong + unchecked == 0, "{wrong} disagreements, {unchecked} rules unchecked");
    Ok(())
}

/// `group/kind`.
fn kind_of(object: &Value) -> String {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    format!("{}/{}", api_version.split('/').next().unwrap_or_default(), object["kind"].as_str().unwrap_or_default())
}

fn kind_defined_by(crd: &Value) -> String {
    format!(
        "{}/{}",
        crd["spec"]["group"].as_str().unwrap_or_default(),
        crd["spec"]["names"]["kind"].as_str().unwrap_or_default()
    )
}

/// The corpus's files of CRDs and samples, without the Helm templates, which are no YAML.
pub fn plain_files() -> Result<Vec<PathBuf>> {
    let mut files = project::files_in(&project::corpus()?.join("crds"), &["yaml", "yml", "json"])?;
    files.retain(|path| !path.to_string_lossy().contains("helm-templated"));
    Ok(files)
}

/// The corpus's `v1` CRDs, and its samples of their kinds.
pub fn read() -> Result<(Vec<Value>, Vec<Value>)> {
    let mut objects = Vec::new();
    for path in plain_files()? {
        let text = fs::read_to_string(&path)?;
        objects.extend(serde_saphyr::from_multiple::<Value>(&text).with_context(|| path.display().to_string())?);
    }
    let (crds, mut samples): (Vec<_>, Vec<_>) =
        objects.into_iter().partition(|object| object["apiVersion"] == "apiextensions.k8s.io/v1");
    let kinds: HashSet<String> = crds.iter().map(kind_defined_by).collect();
    samples.retain(|sample| kinds.contains(&kind_of(sample)));
    Ok((crds, samples))
}

pub fn run(judge: &mut Judge, options: &Options) -> Result<()> {
    let (crds, samples) = read()?;
    let name: fn(&Value) -> String = |object| format!("{} {}", object["kind"], object["metadata"]["name"]);
    let verdicts = agree("CRDs of the corpus", judge, &[], &crds.iter().collect::<Vec<_>>(), name)?;
    let installable =
        crds.iter().zip(verdicts).filter(|(_, verdict)| verdict.accepted).map(|(crd, _)| (kind_defined_by(crd), crd));
    let mut by_kind: BTreeMap<String, &Value> = installable.collect();
    let is_wanted =
        |sample: &&Value| options.kind.is_empty() || options.kind.iter().any(|kind| sample["kind"] == *kind);
    let samples: Vec<&Value> =
        samples.iter().filter(|sample| by_kind.contains_key(&kind_of(sample))).filter(is_wanted).collect();
    by_kind.retain(|kind, _| samples.iter().any(|sample| kind_of(sample) == *kind));
    let crds: Vec<&Value> = by_kind.into_values().collect();
    let verdicts = agree("samples", judge, &crds, &samples, name)?;
    let valid: Vec<&Value> =
        samples.iter().zip(verdicts).filter(|(_, verdict)| verdict.accepted).map(|(sample, _)| *sample).collect();
    measure_damages("damaged samples", judge, &crds, &valid, if options.quick { 16 } else { 1 })
}

#[derive(Deserialize)]
struct RecordedUpdate {
    crd: PathBuf,
    verdict: String,
    message: String,
    old: Value,
    object: Value,
}

pub fn recorded_updates() -> Result<()> {
    let folder = project::corpus()?.join("custom-resource-updates");
    let text = fs::read_to_string(folder.join("cases.jsonl"))?;
    let cases: Vec<RecordedUpdate> = text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let mut wrong = 0;
    for crd in cases.iter().map(|case| &case.crd).collect::<HashSet<_>>() {
        let own = Vec::from_iter(cases.iter().filter(|case| case.crd == *crd));
        let pairs = Vec::from_iter(own.iter().map(|case| [&case.old, &case.object]));
        let said =
            crate::conformance::builtin::updates::validate(&["--crd", &folder.join(crd).to_string_lossy()], &pairs)?;
        for (case, said) in
            own.iter().zip(said).filter(|(case, said)| (case.verdict == "accept") != said.error.is_none())
        {
            println!("  {}: the server says `{}`, and we {:?}", crd.display(), case.message, said.error);
            wrong += 1;
        }
    }
    println!("recorded updates of custom resources: {} of {} verdicts matched", cases.len() - wrong, cases.len());
    ensure!(wrong == 0, "{wrong} recorded verdicts on updates differ");
    Ok(())
}
