//! Places in the checkout, and the binary under test.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the checkout")
}

pub fn target_dir() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from)
}

/// The folder of other projects' specs, CRDs, manifests and Templates, which the repository does not hold.
pub fn corpus() -> Result<PathBuf> {
    let whole = |folder: &Path| folder.canonicalize().ok().filter(|it| it.join("manifests/verdicts.tsv").is_file());
    if let Some(named) = std::env::var_os("KUBEMEND_CORPUS").map(PathBuf::from) {
        let advice = "unset it and run `cargo xtask corpus`";
        return whole(&named).with_context(|| format!("KUBEMEND_CORPUS: no corpus at {}; {advice}", named.display()));
    }
    let found = whole(&root().join("../shared/data")).or_else(|| whole(&crate::corpus::folder().ok()?));
    found.context("there is no corpus; run `cargo xtask corpus`, or name a ready copy in KUBEMEND_CORPUS")
}

/// `kubemend`, offline: the debug build, or the binary that `KUBEMEND_BINARY` names.
pub fn kubemend() -> Result<Command> {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    let binary = match (std::env::var_os("KUBEMEND_BINARY"), BUILT.get()) {
        (Some(named), _) => PathBuf::from(named),
        (None, Some(built)) => built.clone(),
        (None, None) => {
            // The whole workspace, so that features unify as they did for the tests and nothing is built twice.
            succeed(cargo().args(["build", "--quiet", "--bin", "kubemend", "--workspace"]))?;
            BUILT.get_or_init(|| target_dir().join("debug/kubemend")).clone()
        }
    };
    let mut command = Command::new(binary);
    command.env("KUBEMEND_OFFLINE", "true");
    Ok(command)
}

/// The `dist` build, or the binary that `KUBEMEND_BINARY` names.
pub fn release_binary() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("KUBEMEND_BINARY") {
        return Ok(named.into());
    }
    let mut command = cargo();
    command.args(["rustc", "--quiet", "--bin", "kubemend", "--profile", "dist"]);
    if cfg!(target_os = "linux") {
        crate::link::set_up(&mut command)?;
    }
    succeed(&mut command)?;
    Ok(target_dir().join("dist/kubemend"))
}

/// Cargo in the checkout, without the variables that `cargo run` set for us: build scripts would rerun on them.
pub fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command.current_dir(root());
    command
}

pub fn output(command: &mut Command) -> Result<Output> {
    command.output().with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Runs a command that must succeed, and returns its standard output.
pub fn succeed(command: &mut Command) -> Result<String> {
    let output = output(command)?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{command:?} ended with {}:\n{stdout}{stderr}", output.status);
    Ok(stdout.into_owned())
}

/// Runs a command that may find faults, and returns the JSON that it prints.
pub fn report(command: &mut Command) -> Result<serde_json::Value> {
    let output = output(command)?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(matches!(output.status.code(), Some(0 | 1)), "{command:?} ended with {}:\n{stderr}", output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The files at any depth of `folder` with one of `extensions`, sorted.
pub fn files_in(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let path = entry?.into_path();
        if path.is_file()
            && extensions.iter().any(|extension| path.extension().is_some_and(|found| found == *extension))
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Makes `folder` a repository whose one commit has all its files, and the tag `release/1`.
pub fn commit_all(folder: &Path) -> Result<()> {
    for arguments in ["init -q", "add .", "commit -qm first", "tag release/1"] {
        let mut git = Command::new(crate::tools::find("git")?);
        git.current_dir(folder).args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        succeed(git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(arguments.split(' ')))?;
    }
    Ok(())
}
