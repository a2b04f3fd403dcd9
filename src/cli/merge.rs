//! `kubemend generate --merge-into`.

use std::path::Path;

use super::output;
use crate::base::{Input, Result, files};
use crate::emit::values_schema::{Plan, Request, ValuesSchema};

fn read(path: &Path) -> Result<ValuesSchema> {
    if path.exists() {
        ValuesSchema::read(Input::read(path)?)
    } else {
        Ok(ValuesSchema::empty(path.display().to_string()))
    }
}

fn merged(chart: &ValuesSchema, request: &Request<'_>) -> Result<(Vec<u8>, Plan)> {
    let mut plan = chart.plan(request)?;
    plan.notes.iter().for_each(output::note);
    let merged = chart.merged_with(&mut plan)?;
    plan.warnings.iter().for_each(output::warning);
    Ok((merged, plan))
}

/// The schema at `path`, with the Kubernetes types that it refers to.
pub(super) fn with_referenced_types(path: &Path, request: &Request<'_>) -> Result<ValuesSchema> {
    let chart = read(path)?;
    if !chart.refers_to_kubernetes_types() {
        return Ok(chart);
    }
    ValuesSchema::read(Input { name: path.display().to_string(), bytes: merged(&chart, request)?.0 })
}

pub(super) fn merge_into(path: &Path, request: &Request<'_>) -> Result<()> {
    let (merged, plan) = merged(&read(path)?, request)?;
    if std::fs::read(path).ok().as_ref() != Some(&merged) {
        files::write_atomically(path, &merged)?;
    }
    for name in &plan.types {
        output::print(format!("{}: {{\"$ref\": \"#/definitions/{name}\"}}\n", path.display()))?;
    }
    Ok(())
}
