//! The script of the GitHub Action, with a loopback server for the releases.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::conformance::consumers::web;
use crate::{dist, project};

pub fn check(binary: &Path, scratch: &Path) -> Result<()> {
    let tag = format!("v{}", kubemend::cli::command().get_version().context("the command has no version")?);
    dist::write(binary, &scratch.join("releases").join(&tag))?;
    let (server, work) = (web::Server::start(&scratch.join("releases"))?, scratch.join("work"));
    fs::create_dir_all(work.join("my app"))?;
    fs::write(work.join("my app/a.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, dat: {}}")?;

    let mut script = Command::new(project::root().join(".github/action.sh"));
    script.current_dir(&work).env("RUNNER_TEMP", scratch.join("runner")).env("GITHUB_PATH", scratch.join("path"));
    script.envs([("KUBEMEND_RELEASES", &*server.url), ("KUBEMEND_REF", &tag), ("no_proxy", "127.0.0.1")]);
    script.envs([("KUBEMEND_PATHS", "my app\n"), ("KUBEMEND_ARGS", "--offline\n--skip-group *")]);
    project::succeed(&mut script)?;
    let output = project::output(script.env("KUBEMEND_ARGS", "--offline"))?;
    let said = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.code() == Some(1) && said.starts_with("::error file=my app/a.yaml,"),
        "the action says {said}"
    );
    project::commit_all(&work)?;
    let said = project::succeed(script.env("KUBEMEND_BASE", "release/1"))?;
    ensure!(said.contains("1 finding known"), "on a pull request the action says {said}");
    ensure!(
        !project::output(script.env("KUBEMEND_NEW_ONLY", "false"))?.status.success(),
        "`new-only: false` does nothing"
    );
    println!(
        "the action's script installs a release, annotates a fault, and passes a pull request that did not bring it"
    );
    Ok(())
}
