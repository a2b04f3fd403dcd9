//! Other projects' specs and manifests, through the `jsonschema` crate and kubeconform.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;

use super::{Strict, compile, file_name, objection};
use crate::project;

pub fn check(quick: bool, peer: Option<&Path>) -> Result<()> {
    // Compiling every file of every spec takes minutes.
    let step = if quick { 100 } else { 1 };
    let specs = project::corpus()?.join("specs");
    for spec in project::files_in(&specs, &["json"])? {
        let name = spec.file_name().unwrap_or_default().display().to_string();
        let sources = [OsString::from("--spec"), spec.into()];
        if name.contains("swagger1.2") {
            let refusal = Strict::generate(&sources).err().context("Swagger 1.2 was not refused")?;
            ensure!(refusal.to_string().contains("this is Swagger 1.2"), "{refusal}");
            continue;
        }
        let bundle = Strict::generate(&sources)?;
        println!("{name}: {} files compile", compile_files(&bundle, step)?);
        if !name.starts_with("v1.") {
            headline(&bundle, peer, &[("template", true), ("list", true)]).context(name)?;
        }
    }
    for sources in [&["--openshift", "3.11"][..], &["--openshift", "4.20", "-k", "1.34"]] {
        let bundle = Strict::generate_with(with_openshift_4_20_cached(&specs)?, sources)?;
        headline(&bundle, peer, &[("template", true), ("list", true)])?;
    }
    let bundle = Strict::generate(&["-k", "1.34"])?;
    println!("Kubernetes 1.34: {} files compile", compile_files(&bundle, step.min(10))?);
    headline(&bundle, peer, &[("memory-megabytes", true), ("memory-millibytes", false)])?;
    accepted_manifests_pass(&bundle, peer)
}

/// The corpus holds the very file that sources.toml pins, so this tests the pin too.
fn with_openshift_4_20_cached(specs: &Path) -> Result<Command> {
    let cache = project::target_dir().join("conformance-cache");
    fs::create_dir_all(&cache)?;
    fs::write(cache.join("openshift-v4.20.0.json"), fs::read(specs.join("openshift/api-release-4.20-openapi.json"))?)?;
    let mut command = project::kubemend()?;
    command.env("KUBEMEND_CACHE", cache);
    Ok(command)
}

fn compile_files(bundle: &Strict, step: usize) -> Result<usize> {
    let files: Vec<PathBuf> = project::files_in(&bundle.folder(), &["json"])?.into_iter().step_by(step).collect();
    files.par_iter().try_for_each(|file| compile(file).map(drop))?;
    Ok(files.len())
}

fn headline(bundle: &Strict, peer: Option<&Path>, cases: &[(&str, bool)]) -> Result<()> {
    for &(name, passes) in cases {
        let path = project::root().join(format!("tests/fixtures/cases/headline/{name}.yaml"));
        let document: Value = serde_saphyr::from_str(&fs::read_to_string(&path)?)?;
        let inner = ["objects", "items"].into_iter().filter_map(|field| document[field].as_array()).flatten();
        // A Template's objects have placeholders where names belong.
        let inner: Vec<Value> = inner
            .map(|object| serde_json::from_str(&object.to_string().replace("${APP}", "app")))
            .collect::<Result<_, _>>()?;
        for object in inner.iter().chain([&document]) {
            let objection = bundle.objection(object)?;
            ensure!(objection.is_none() == passes, "{name}: {objection:?}");
        }
        if let Some(report) = kubeconform(peer, bundle, &[path])? {
            ensure!(
                report.is_empty() == passes && !report.contains("could not find schema"),
                "kubeconform on {name}: {report}"
            );
        }
    }
    Ok(())
}

/// What it prints, which is nothing if all is valid. `None` if kubeconform is left out.
fn kubeconform(program: Option<&Path>, bundle: &Strict, files: &[PathBuf]) -> Result<Option<String>> {
    let Some(program) = program else { return Ok(None) };
    let mut command = Command::new(program);
    // Not `-strict`: that also makes its YAML reader refuse a repeated key, which kubectl reads.
    command.arg("-schema-location").arg(bundle.folder().join("{{.ResourceKind}}{{.KindSuffix}}.json")).args(files);
    let output = project::output(&mut command)?;
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success() == report.is_empty(), "kubeconform ended with {}: {report}", output.status);
    Ok(Some(report))
}

fn accepted_manifests_pass(bundle: &Strict, peer: Option<&Path>) -> Result<()> {
    let folder = project::corpus()?.join("manifests");
    let verdicts = fs::read_to_string(folder.join("verdicts.tsv"))?;
    let files: Vec<PathBuf> =
        verdicts.lines().filter_map(|line| line.split_once("\taccept")).map(|(file, _)| folder.join(file)).collect();
    let mut by_schema: BTreeMap<String, Vec<(&Path, Value)>> = BTreeMap::new();
    for file in &files {
        for object in objects_in(file)? {
            by_schema.entry(file_name(&object)).or_default().push((file, object));
        }
    }
    ensure!(!by_schema.is_empty(), "verdicts.tsv lists no accepted file");
    by_schema.par_iter().try_for_each(|(schema, objects)| {
        let validator = bundle.validator(schema)?;
        objects.iter().try_for_each(|(file, object)| {
            objection(&validator, object).map_or(Ok(()), |fault| anyhow::bail!("{}: {fault}", file.display()))
        })
    })?;
    let report = kubeconform(peer, bundle, &files)?.unwrap_or_default();
    ensure!(report.is_empty(), "kubeconform: {report}");
    println!("all {} accepted manifests pass the strict 1.34 bundle", files.len());
    Ok(())
}

fn objects_in(file: &Path) -> Result<Vec<Value>> {
    let options = serde_saphyr::options! { legacy_octal_numbers: true, duplicate_keys: serde_saphyr::options::DuplicateKeyPolicy::LastWins };
    let documents: Vec<Value> = serde_saphyr::from_multiple_with_options(&fs::read_to_string(file)?, options)
        .with_context(|| file.display().to_string())?;
    let items = documents
        .iter()
        .filter(|document| document["kind"] == "List")
        .filter_map(|list| list["items"].as_array())
        .flatten();
    Ok(documents.iter().chain(items).filter(|object| !object.is_null()).cloned().collect())
}
