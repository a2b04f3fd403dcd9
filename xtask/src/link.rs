//! Links the `dist` build on Linux so that the code which `validate` runs lies together.
//!
//! The kernel maps a program 64 KiB at a time. With that code scattered, a run holds twice as much of it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::project;

/// It is set where rustc calls xtask as its linker.
pub const VARIABLE: &str = "KUBEMEND_XTASK_LINKS";

/// The fixtures of each run that shows which functions are needed.
const TRAINING: [&str; 3] = [
    "validate/reports/deployment.yaml",
    "builtin/objects builtin/mistakes validate/broken validate/secrets",
    "admission/scenes validate/repositories",
];

/// Makes `cargo rustc` link through [`run`].
pub fn set_up(cargo: &mut Command) -> Result<()> {
    project::succeed(Command::new("valgrind").arg("--version")).context("the `dist` build needs valgrind")?;
    let mut linker = OsString::from("-Clinker=");
    linker.push(std::env::current_exe()?);
    cargo.env(VARIABLE, "1").args(["--", "-Clinker-flavor=gcc"]).arg(linker);
    Ok(())
}

/// `arguments` are meant for `cc`.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [draft, script] = ["kubemend", "order.ld"].map(|name| scratch.path().join(name));
    let with_names = arguments.iter().filter(|argument| *argument != "-Wl,--strip-all");
    project::succeed(Command::new("cc").args(with_names).arg("-o").arg(&draft))?;

    let mut functions = BTreeSet::new();
    for inputs in TRAINING {
        functions.extend(functions_that_run(&draft, inputs)?.into_iter().filter(|name| !turns_on_timing(name)));
    }
    let mut sections = String::new();
    for function in functions {
        writeln!(sections, "*(.text.{function} .text.unlikely.{function})")?;
    }
    fs::write(&script, format!("SECTIONS {{ .text.validate : {{\n{sections}}} }} INSERT BEFORE .text;\n"))?;
    project::succeed(Command::new("cc").args(arguments).arg("-T").arg(&script))?;
    Ok(())
}

/// Whether it is the allocator's or a lock's. With these, two builds of one commit would differ.
fn turns_on_timing(function: &str) -> bool {
    function.trim_start_matches('_').starts_with("mi_")
        || function.contains("4sync4mpmc")
        || function.contains("5futex")
}

/// By their symbols.
fn functions_that_run(binary: &Path, inputs: &str) -> Result<Vec<String>> {
    let calls = binary.with_extension("calls");
    let mut command = Command::new("valgrind");
    command.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
    command.arg(format!("--callgrind-out-file={}", calls.display())).arg(binary);
    command.args(["validate", "--jobs=1"]).args(inputs.split(' '));
    command.env("KUBEMEND_OFFLINE", "true").current_dir(project::root().join("tests/fixtures"));
    let output = project::output(&mut command)?;
    let report = String::from_utf8_lossy(&output.stdout);
    ensure!(report.contains(" valid, "), "{command:?} checked nothing:\n{}", String::from_utf8_lossy(&output.stderr));
    let calls = fs::read_to_string(&calls)?;
    let is_symbol = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    let names = calls.lines().filter_map(|line| line.strip_prefix("fn="));
    Ok(names.filter(is_symbol).map(str::to_owned).collect())
}
