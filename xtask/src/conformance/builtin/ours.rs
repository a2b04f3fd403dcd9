//! kubemend's two verdicts on many objects: for each object, its first error if it has one.
//!
//! Both skip `memory-unit`, which refuses on purpose what the server accepts.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use serde_json::Value;

use crate::project;

/// `kubemend validate`, given `sources` such as `-k 1.34`.
pub fn validate(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Vec<Option<String>>> {
    let folder = tempfile::tempdir()?;
    for (index, object) in objects.iter().enumerate() {
        fs::write(folder.path().join(format!("{index}.json")), object.to_string())?;
    }
    let mut command = project::kubemend()?;
    command.args(["validate", "--format", "json", "--skip-repair", "memory-unit"]).args(sources).arg(folder.path());
    let output = project::output(&mut command)?;
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "validate failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let mut objections = vec![None; objects.len()];
    for finding in report["findings"].as_array().context("the report has no findings")? {
        let text = |field: &str| finding[field].as_str().unwrap_or_default();
        if text("severity") == "error" {
            let index: usize =
                Path::new(text("file")).file_stem().and_then(OsStr::to_str).unwrap_or_default().parse()?;
            objections[index].get_or_insert_with(|| format!("{} {} [{}]", text("path"), text("message"), text("rule")));
        }
    }
    Ok(objections)
}

/// The `standalone-strict` bundle of `sources`, read by the `jsonschema` crate.
pub fn strict_bundle(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Vec<Option<String>>> {
    let folder = tempfile::tempdir()?;
    let flags = ["generate", "--flavor", "standalone-strict", "--name", "ours", "--skip-repair", "memory-unit", "-o"];
    project::succeed(project::kubemend()?.args(flags).arg(folder.path()).args(sources))?;
    let mut validators = HashMap::new();
    for name in objects.iter().map(|object| file_name(object)) {
        if !validators.contains_key(&name) {
            let text = fs::read(folder.path().join("ours-standalone-strict").join(&name)).context(name.clone())?;
            let validator = jsonschema::validator_for(&serde_json::from_slice(&text)?)
                .map_err(|error| anyhow!("{name}: {error}"))?;
            validators.insert(name, validator);
        }
    }
    let objection = |object: &&Value| {
        let error = validators[&file_name(object)].validate(object).err()?;
        Some(format!("{} {}", error.instance_path(), error.masked()))
    };
    Ok(objects.par_iter().map(objection).collect())
}

/// Where kubeconform looks for an object's schema.
fn file_name(object: &Value) -> String {
    let (kind, api_version) =
        (object["kind"].as_str().unwrap_or_default(), object["apiVersion"].as_str().unwrap_or_default());
    let name = match api_version.split_once('/') {
        Some((group, version)) => format!("{kind}-{}-{version}.json", group.split('.').next().unwrap_or_default()),
        None => format!("{kind}-{api_version}.json"),
    };
    name.to_lowercase()
}
