//! `.pre-commit-hooks.yaml`, run by pre-commit itself.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::{consumer_tools, project};

const HOOKS: &str = ".pre-commit-hooks.yaml";

pub fn check(binary: &Path, scratch: &Path) -> Result<()> {
    let bin = scratch.join("bin");
    fs::create_dir(&bin)?;
    fs::copy(binary, bin.join("kubemend"))?;
    std::os::unix::fs::symlink(crate::tools::find("helm")?, bin.join("helm"))?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([bin].into_iter().chain(env::split_paths(&inherited)))?;
    let (hooks, user) = (scratch.join("hooks"), scratch.join("user"));
    let pre_commit = || -> Result<Command> {
        let mut command = Command::new(consumer_tools::find("pre-commit")?);
        command.env("PRE_COMMIT_HOME", scratch.join("pre-commit")).env("KUBEMEND_OFFLINE", "true");
        command.env("PATH", &path).current_dir(&user);
        Ok(command)
    };
    fs::create_dir(&user)?;
    project::succeed(pre_commit()?.arg("validate-manifest").arg(project::root().join(HOOKS)))?;

    // With `language: rust`, pre-commit would run `cargo install`, which is checked apart.
    fs::create_dir(&hooks)?;
    fs::write(
        hooks.join(HOOKS),
        fs::read_to_string(project::root().join(HOOKS))?.replace("language: rust", "language: system"),
    )?;
    super::commit_all(&hooks)?;
    let add = |name: &str, source: &str| fs::copy(project::root().join(source), user.join(name));
    add("valid.yaml", "tests/fixtures/cases/headline/memory-megabytes.yaml")?;
    add("crd.yaml", "upstream-specs/crds/example.com_workers.yaml")?;
    fs::write(user.join("values.yaml"), "replicaCount: 2\n")?;
    super::commit_all(&user)?;

    let expect = |hook: &str, status: i32, words: &str| {
        let output = project::output(pre_commit()?.arg("try-repo").arg(&hooks).args([hook, "--all-files"]))?;
        let said = String::from_utf8_lossy(&output.stdout);
        ensure!(output.status.code() == Some(status) && said.contains(words), "{hook} lacks `{words}`:\n{said}");
        Ok(())
    };
    expect("kubemend-patch", 1, "files were modified")?;
    expect("kubemend-patch", 0, "Passed")?;
    expect("kubemend-validate", 0, "Passed")?;
    add("invalid.yaml", "tests/fixtures/cases/headline/memory-millibytes.yaml")?;
    expect("kubemend-validate", 1, "memory-unit")?;
    project::succeed(
        Command::new("cp").arg("-R").arg(project::root().join("tests/fixtures/charts/orchard")).arg(&user),
    )?;
    fs::write(user.join("orchard/values.schema.json"), "{}\n")?;
    project::succeed(Command::new("git").args(["add", "orchard"]).current_dir(&user))?;
    expect("kubemend-chart", 1, "files were modified")?;
    expect("kubemend-chart", 0, "Passed")?;
    println!("pre-commit runs each hook");
    Ok(())
}
