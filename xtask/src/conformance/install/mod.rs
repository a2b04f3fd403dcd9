//! The ways in which people get kubemend: the package, a git URL, the release archive, the hooks and the workflow.

mod action;
mod hooks;
mod package;
mod schedule;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{dist, project, tools};

pub fn run(options: &super::Options) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let binary = Path::new(project::kubemend()?.get_program()).canonicalize()?;
    workflows()?;
    schedule::check(&binary, scratch.path())?;
    hooks::check(&binary, scratch.path())?;
    let packed = if options.quick { launcher(&binary, scratch.path())? } else { binary };
    release_archive(&packed, scratch.path())?;
    action::check(&packed, scratch.path())?;
    let unpacked = package::check(scratch.path())?;
    if !options.includes(super::Part::CargoInstall) {
        return Ok(());
    }
    package::install_both_ways(&unpacked, scratch.path())
}

fn workflows() -> Result<()> {
    let files = project::files_in(&project::root().join(".github/workflows"), &["yml", "yaml"])?;
    ensure!(!files.is_empty(), "there is no workflow");
    project::succeed(Command::new(tools::find("actionlint")?).args(&files).current_dir(project::root()))?;
    println!("actionlint accepts the workflows");
    Ok(())
}

/// A script that stands in for the debug binary, which takes long to compress.
fn launcher(binary: &Path, scratch: &Path) -> Result<PathBuf> {
    let path = scratch.join("launcher");
    fs::write(&path, format!("#!/bin/sh\nexec '{}' \"$@\"\n", binary.display()))?;
    Ok(path)
}

fn release_archive(binary: &Path, scratch: &Path) -> Result<()> {
    let (first, second) =
        rayon::join(|| dist::write(binary, &scratch.join("dist")), || dist::write(binary, &scratch.join("again")));
    let archive = first?;
    ensure!(fs::read(&archive)? == fs::read(second?)?, "two archives of one binary differ");
    let folder = unpack(&archive, &scratch.join("release"))?;
    let expected = [
        ("completions/kubemend.bash", "--base-url"),
        ("completions/_kubemend", "--base-url"),
        ("completions/kubemend.fish", "base-url"),
        ("man/man1/kubemend.1", "kubemend\\-publish"),
        ("man/man1/kubemend-publish.1", "Examples:"),
        ("LICENSE", "Apache License"),
    ];
    for (path, words) in expected {
        let text = fs::read_to_string(folder.join(path)).with_context(|| format!("the archive's {path}"))?;
        ensure!(text.contains(words), "the archive's {path} lacks `{words}`");
    }
    project::succeed(Command::new("bash").arg("-n").arg(folder.join("completions/kubemend.bash")))?;
    try_out(&folder.join("kubemend"))?;
    println!("the release archive is reproducible, and its binary works");
    Ok(())
}

/// Unpacks an archive of one folder, and returns that folder.
fn unpack(archive: &Path, into: &Path) -> Result<PathBuf> {
    tar::Archive::new(flate2::read::GzDecoder::new(fs::File::open(archive)?)).unpack(into)?;
    Ok(fs::read_dir(into)?.next().context("the archive is empty")??.path())
}

/// In an empty folder, with no settings, cache or network.
fn try_out(binary: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (sample, status) in [("memory-megabytes.yaml", 0), ("memory-millibytes.yaml", 1)] {
        fs::copy(project::root().join("tests/fixtures/cases/headline").join(sample), folder.path().join(sample))?;
        let mut command = Command::new(binary);
        command.args(["validate", "--offline", sample]).current_dir(folder.path()).env_clear();
        let output = project::output(command.env("HOME", folder.path()))?;
        ensure!(output.status.code() == Some(status), "{} on {sample}: {output:?}", binary.display());
    }
    Ok(())
}

/// Git in `folder`, whatever the user's settings.
fn git(folder: &Path, args: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").current_dir(folder);
    project::succeed(command.args(["-c", "user.name=xtask", "-c", "user.email=xtask@example.com"]).args(args))
}

/// Makes a repository of all that `folder` holds.
fn commit_all(folder: &Path) -> Result<()> {
    let steps: [&[&str]; 3] = [&["init", "--quiet"], &["add", "--all"], &["commit", "--quiet", "--message", "All"]];
    steps.into_iter().try_for_each(|args| git(folder, args).map(drop))
}
