//! Real Templates: our substitution against `oc process --local`, and our errors against a server.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Finding;
use crate::server::Judge;
use crate::{project, tools};

/// What both sides are given for a parameter that is generated or unset.
const STAND_IN: &str = "x7";

pub fn run() -> Result<Vec<String>> {
    let (validator, oc) = (super::validator()?, tools::find("oc")?);
    let folder = project::corpus()?.join("templates");
    let mut files = project::files_in(&folder, &["json", "yaml"])?;
    ensure!(!files.is_empty(), "the corpus has no Templates");
    files.push(project::root().join("tests/fixtures/validate/templates/substitution.yaml"));
    let compare = |file: &Path| -> Result<(Vec<Value>, Option<String>)> {
        let template = with_every_value(file)?.to_string();
        let copy = tempfile::NamedTempFile::new()?;
        fs::write(&copy, &template)?;
        let printed =
            project::succeed(Command::new(&oc).args(["process", "--local", "-o", "json", "-f"]).arg(copy.path()))?;
        let theirs: Vec<Value> = serde_json::from_value(serde_json::from_str::<Value>(&printed)?["items"].take())?;
        let ours = super::objects(&validator, template.as_bytes())?;
        let differing = ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs);
        let detail = differing.map_or("another number of objects".to_owned(), |(a, b)| format!("{b}, kubemend {a}"));
        let problem = (ours != theirs).then(|| format!("{}: oc gives {detail}", file.display()));
        Ok((theirs, problem))
    };
    let results = files.par_iter().map(|file| compare(file).context(file.display().to_string()));
    let (processed, problems): (Vec<_>, Vec<_>) = results.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let mut problems: Vec<String> = problems.into_iter().flatten().collect();
    println!("Templates: {} processed, {} otherwise than by oc", files.len(), problems.len());

    let mut errors = super::errors(&folder, &["."], &["--ignore-missing-schemas"])?;
    let count = errors.len();
    let unknown = unknown_to_openshift(&folder)?;
    errors.retain(|error| {
        !unknown.iter().any(|it| (&it.file, it.line, &it.rule) == (&error.file, error.line, &error.rule))
    });
    let mut judge = Judge::new("1.34")?;
    let objects_of =
        |error: &Finding| files.iter().position(|file| file.ends_with(&error.file)).map(|at| &processed[at]);
    let asked: Vec<Vec<Value>> =
        errors.iter().map(|error| questions(error, objects_of(error).map_or(&[], |it| it))).collect();
    let mut verdicts = judge.verdicts(&asked.concat())?.into_iter();
    for (error, asked) in errors.iter().zip(&asked) {
        let field = error.path.rsplit('.').next().unwrap_or_default().split('[').next().unwrap_or_default();
        let answers: Vec<_> = verdicts.by_ref().take(asked.len()).collect();
        if !answers.iter().any(|verdict| !verdict.accepted && verdict.message.contains(field)) {
            problems.push(format!("the server does not confirm {error}"));
        }
    }
    println!("Templates: {} errors put to the server, and {} to OpenShift's spec", errors.len(), count - errors.len());
    Ok(problems)
}

/// No server of ours knows OpenShift's fields, so a recent release's own spec says which there are.
fn unknown_to_openshift(folder: &Path) -> Result<Vec<Finding>> {
    let spec = project::corpus()?.join("specs/openshift/api-release-4.20-openapi.json");
    let mut errors = super::errors(folder, &["."], &["--ignore-missing-schemas", "--spec", &spec.to_string_lossy()])?;
    errors.retain(|error| error.rule == "unknown-field" && !error.path.starts_with("spec.template."));
    Ok(errors)
}

/// The Template as `oc` 4 takes it, with nothing left to chance.
fn with_every_value(file: &Path) -> Result<Value> {
    let text = fs::read_to_string(file)?;
    let mut template: Value = serde_json::from_str(&text).or_else(|_| serde_saphyr::from_str(&text))?;
    template["apiVersion"] = "template.openshift.io/v1".into();
    for parameter in template.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten() {
        if parameter["value"].as_str().is_none_or(str::is_empty) {
            parameter["value"] = STAND_IN.into();
        }
    }
    Ok(template)
}

/// The processed objects that may hold `error`. OpenShift's lend their pod or their metadata to a Kubernetes kind.
fn questions(error: &Finding, objects: &[Value]) -> Vec<Value> {
    let question = |object: &Value| match object["apiVersion"].as_str()? {
        "apps.openshift.io/v1" if error.path.starts_with("spec.template.") => Some(json!({
            "apiVersion": "v1",
            "kind": "PodTemplate",
            "metadata": {"name": "probe"},
            "template": object["spec"]["template"],
        })),
        "v1" | "apps/v1" => Some(object.clone()),
        _ if error.path.starts_with("metadata.") => {
            Some(json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": object["metadata"]}))
        }
        _ => None,
    };
    objects.iter().filter_map(question).collect()
}
