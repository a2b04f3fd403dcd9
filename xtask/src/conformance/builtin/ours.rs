//! kubemend's two verdicts on many objects: for each object, its first error if it has one.
//!
//! Both skip `memory-unit`, which refuses on purpose what the server accepts.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use serde_json::Value;

use crate::project;

/// `kubemend validate`, given `sources` such as `-k 1.34`.
pub fn validate(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Vec<Option<String>>> {
    let objection = |error: &Value| {
        let [path, message, rule] = ["path", "message", "rule"].map(|key| error[key].as_str().unwrap_or_default());
        format!("{path} {message} [{rule}]")
    };
    Ok(errors(sources, objects)?.iter().map(|errors| errors.first().map(objection)).collect())
}

/// All the errors on each object, as the JSON report has them.
pub fn errors(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Vec<Vec<Value>>> {
    let mut all = findings(sources, objects)?;
    all.iter_mut().for_each(|findings| findings.retain(|finding| finding["severity"] == "error"));
    Ok(all)
}

/// With the warnings. The server is asked about each object alone, so what one does to another is left out.
pub fn findings(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Vec<Vec<Value>>> {
    const PER_FILE: usize = 200;
    let folder = tempfile::tempdir()?;
    for (file, objects) in objects.chunks(PER_FILE).enumerate() {
        let lines: Vec<String> = objects.iter().map(|object| object.to_string()).collect();
        fs::write(folder.path().join(format!("{file}.json")), lines.join("\n"))?;
    }
    let mut command = project::kubemend()?;
    command.args(["validate", "--format", "json", "--skip-repair", "memory-unit"]).args(sources).arg(folder.path());
    command.arg("--skip-rule=duplicate-object,no-objects,pod-security,limit-range,resource-quota,admission-policy");
    let report = project::report(&mut command)?;
    let mut errors = vec![Vec::new(); objects.len()];
    for finding in report["findings"].as_array().context("the report has no findings")? {
        let text = |field: &str| finding[field].as_str().unwrap_or_default();
        let file: usize = Path::new(text("file")).file_stem().and_then(OsStr::to_str).unwrap_or_default().parse()?;
        let line = finding["line"].as_u64().context("a finding has no line")? as usize;
        errors[file * PER_FILE + line - 1].push(finding.clone());
    }
    Ok(errors)
}

/// The strict bundle of `sources`.
pub fn strict_bundle(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Vec<Option<String>>> {
    Ok(StrictBundle::new(sources, objects)?.objections(objects))
}

/// The `standalone-strict` schemas of some kinds, read by the `jsonschema` crate.
pub struct StrictBundle(HashMap<String, (Value, jsonschema::Validator)>);

impl StrictBundle {
    /// Generates the bundle of `sources`, and keeps the schemas for the kinds of `objects`.
    pub fn new(sources: &[impl AsRef<OsStr>], objects: &[&Value]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let flags =
            ["generate", "--flavor", "standalone-strict", "--name", "ours", "--skip-repair", "memory-unit", "-o"];
        project::succeed(project::kubemend()?.args(flags).arg(folder.path()).args(sources))?;
        let load = |name: String| {
            let text = fs::read(folder.path().join("ours-standalone-strict").join(&name)).context(name.clone())?;
            let schema = serde_json::from_slice(&text)?;
            let validator = jsonschema::validator_for(&schema).map_err(|error| anyhow!("{name}: {error}"))?;
            Ok((name, (schema, validator)))
        };
        let names: HashSet<String> = objects.iter().map(|object| file_name(object)).collect();
        Ok(Self(names.into_par_iter().map(load).collect::<Result<_>>()?))
    }

    pub fn schema_of(&self, object: &Value) -> &Value {
        &self.0[&file_name(object)].0
    }

    pub fn objections(&self, objects: &[&Value]) -> Vec<Option<String>> {
        let objection = |object: &&Value| {
            let error = self.0[&file_name(object)].1.validate(object).err()?;
            Some(format!("{} {}", error.instance_path(), error.masked()))
        };
        objects.par_iter().map(objection).collect()
    }
}

/// Where kubeconform looks for an object's schema.
pub fn file_name(object: &Value) -> String {
    let (kind, api_version) =
        (object["kind"].as_str().unwrap_or_default(), object["apiVersion"].as_str().unwrap_or_default());
    let name = match api_version.split_once('/') {
        Some((group, version)) => format!("{kind}-{}-{version}.json", group.split('.').next().unwrap_or_default()),
        None => format!("{kind}-{api_version}.json"),
    };
    name.to_lowercase()
}
