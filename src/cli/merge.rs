//! `kubemend generate --merge-into`.

use std::path::Path;

use super::output;
use crate::base::{Input, Result, files};
use crate::emit::values_schema::{Request, ValuesSchema};

pub(super) fn merge_into(path: &Path, request: &Request<'_>) -> Result<()> {
    let chart = if path.exists() {
        ValuesSchema::read(Input::read(path)?)?
    } else {
        ValuesSchema::empty(path.display().to_string())
    };
    let mut plan = chart.plan(request)?;
    plan.notes.iter().for_each(output::note);
    let merged = chart.merged_with(&mut plan)?;
    plan.warnings.iter().for_each(output::warning);
    if std::fs::read(path).ok().as_ref() != Some(&merged) {
        files::write_atomically(path, &merged)?;
    }
    for name in &plan.types {
        output::print(format!("{}: {{\"$ref\": \"#/definitions/{name}\"}}\n", path.display()))?;
    }
    Ok(())
}
