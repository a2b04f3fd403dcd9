//! Links the `dist` build on Linux so that the code which `validate` runs lies together.
//!
//! The kernel maps a program 64 KiB at a time. With that code scattered, a run holds three times as much as it needs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::project;

/// It is set where rustc calls xtask as its linker.
pub const VARIABLE: &str = "KUBEMEND_XTASK_LINKS";

/// The arguments of the runs that show which functions are needed. Those of the shortest come first.
const TRAINING: [&str; 3] = [
    "validate/reports/deployment.yaml",
    "--jobs=2 builtin/objects builtin/mistakes validate/broken validate/secrets",
    "--jobs=2 admission/scenes validate/repositories",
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

    let mut sections = String::new();
    let mut placed = BTreeSet::new();
    for training in TRAINING {
        let functions = functions_that_run(&draft, training)?;
        for function in functions.difference(&placed) {
            writeln!(sections, "*(.text.{function} .text.unlikely.{function})")?;
        }
        placed.extend(functions);
    }
    fs::write(&script, format!("SECTIONS {{ .text.validate : {{\n{sections}}} }} INSERT BEFORE .text;\n"))?;
    project::succeed(Command::new("cc").args(arguments).arg("-T").arg(&script))?;
    Ok(())
}

/// By their symbols.
fn functions_that_run(binary: &Path, arguments: &str) -> Result<BTreeSet<String>> {
    let calls = binary.with_extension("calls");
    let mut command = Command::new("valgrind");
    command.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
    command.arg(format!("--callgrind-out-file={}", calls.display())).arg(binary);
    command.arg("validate").args(arguments.split(' '));
    // Some of the inputs have errors, so the exit status tells nothing.
    project::output(command.env("KUBEMEND_OFFLINE", "true").current_dir(project::root().join("tests/fixtures")))?;
    let calls = fs::read_to_string(&calls).context("valgrind recorded no calls")?;
    let is_symbol = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    let names = calls.lines().filter_map(|line| line.strip_prefix("fn="));
    Ok(names.filter(is_symbol).map(str::to_owned).collect())
}
