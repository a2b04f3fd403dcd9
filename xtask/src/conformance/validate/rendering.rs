//! `--render` with the real kustomize, kubectl and helm, on a repository whose comments mark each line at fault.

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{project, tools};

pub fn run() -> Result<Vec<String>> {
    let folder = project::root().join("xtask/src/conformance/validate/repository");
    let mut marked = Vec::new();
    for file in project::files_in(&folder, &["yaml"])? {
        for (number, line) in (1..).zip(fs::read_to_string(&file)?.lines()) {
            let name = file.strip_prefix(&folder)?.display();
            marked.extend(line.split_once(" # ").map(|(_, severity)| format!("{name}:{number}: {severity}")));
        }
    }
    marked.sort();
    let mut problems = Vec::new();
    for builder in ["kustomize", "kubectl"] {
        let path = tempfile::tempdir()?;
        for tool in [builder, "helm"] {
            std::os::unix::fs::symlink(tools::find(tool)?, path.path().join(tool))?;
        }
        let mut command = project::kubemend()?;
        command.args(["validate", "--render", "-k", "1.31", "--format", "json", "."]).current_dir(&folder);
        let report: Value = serde_json::from_slice(&project::output(command.env("PATH", path.path()))?.stdout)?;
        let findings = report["findings"].as_array().context("the report has no findings")?.iter();
        let told = |it: &Value| format!("{}:{}: {}", it["file"], it["line"], it["severity"]).replace('"', "");
        let mut found: Vec<String> = findings.map(told).collect();
        found.sort();
        problems.extend((found != marked).then(|| format!("--render with {builder} finds {found:?}, not {marked:?}")));
    }
    println!("--render: {} faults to find, each once and at its line; {} runs differ", marked.len(), problems.len());
    Ok(problems)
}
