//! `validate` against kubectl, `oc process`, a server's recorded verdicts and an independent schema validator.

mod bundle;
mod catalogs;
mod dialect;
mod gateway;
pub(super) mod manifests;
mod pulling;
mod rendering;
mod revisions;
mod templates;

use std::path::Path;

use anyhow::{Result, ensure};
use kubemend::validate::Validator;
use kubemend::{Repairs, Sources};
use serde::Deserialize;
use serde_json::Value;

use super::Options;
use crate::project;

pub fn run(options: &Options) -> Result<()> {
    let mut problems = dialect::run()?;
    problems.extend(manifests::run()?);
    problems.extend(templates::run()?);
    problems.extend(bundle::run(options)?);
    problems.extend(catalogs::run(options)?);
    problems.extend(rendering::run()?);
    problems.extend(pulling::run().err().map(|error| format!("{error:#}")));
    problems.extend(revisions::run().err().map(|error| format!("{error:#}")));
    if let Some(version) = options.kubernetes.last() {
        problems.extend(gateway::run(version).err().map(|error| format!("{error:#}")));
    }
    problems.iter().for_each(|problem| println!("  {problem}"));
    ensure!(problems.is_empty(), "{} disagreements", problems.len());
    Ok(())
}

fn validator() -> Result<Validator> {
    Ok(Validator::new(&Sources::default().kubernetes("1.34").offline(), &Repairs::default())?)
}

/// The objects that kubemend reads from a file's content.
fn objects(validator: &Validator, content: &[u8]) -> Result<Vec<Value>> {
    validator.objects("input", content)?.iter().map(|json| Ok(serde_json::from_str(json)?)).collect()
}

#[derive(Deserialize)]
struct Finding {
    file: String,
    line: usize,
    path: String,
    severity: String,
    rule: String,
    message: String,
}

/// The errors that the binary finds in `paths`, which start at `folder`.
fn errors(folder: &Path, paths: &[&str], flags: &[&str]) -> Result<Vec<Finding>> {
    #[derive(Deserialize)]
    struct Report {
        findings: Vec<Finding>,
    }
    let mut command = project::kubemend()?;
    command.current_dir(folder).args(["validate", "-k", "1.34", "--format", "json"]).args(flags).args(paths);
    let report: Report = serde_json::from_value(project::report(&mut command)?)?;
    Ok(report.findings.into_iter().filter(|finding| finding.severity == "error").collect())
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: {}: {} [{}]", self.file, self.line, self.path, self.message, self.rule)
    }
}
