//! `--render` with the real kustomize, kubectl and helm, on a repository whose comments mark each line at fault.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{project, tools};

pub fn run() -> Result<Vec<String>> {
    let own = project::root().join("xtask/src/conformance/validate");
    let mut problems = check(&own.join("repository"))?;
    // Flux and Argo CD name paths from the top of a repository.
    let copy = tempfile::tempdir()?;
    project::succeed(Command::new("cp").arg("-R").arg(own.join("gitops/.")).arg(copy.path()))?;
    project::commit_all(copy.path())?;
    project::succeed(
        Command::new("git").args(["remote", "add", "origin", "git@example.com:orchard/gitops.git"]).current_dir(&copy),
    )?;
    problems.extend(check(copy.path())?);
    Ok(problems)
}

fn check(folder: &Path) -> Result<Vec<String>> {
    let mut marked = Vec::new();
    for file in project::files_in(folder, &["yaml"])? {
        for (number, line) in (1..).zip(fs::read_to_string(&file)?.lines()) {
            let name = file.strip_prefix(folder)?.display();
            marked.extend(line.split_once(" # ").map(|(_, severity)| format!("{name}:{number}: {severity}")));
        }
    }
    marked.sort();
    let mut problems = Vec::new();
    for builder in ["kustomize", "kubectl"] {
        let path = tempfile::tempdir()?;
        for tool in [builder, "helm", "git"] {
            std::os::unix::fs::symlink(tools::find(tool)?, path.path().join(tool))?;
        }
        let mut command = project::kubemend()?;
        command
            .args(["validate", "--render", "-k", "1.31", "--format", "json", "--skip-rule=missing-schema", "."])
            .current_dir(folder);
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
