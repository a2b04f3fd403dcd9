//! `kubemend validate`, as a user runs it.

mod admission;
mod applying;
mod bounds;
mod broken;
mod cases;
mod git;
mod gitops;
mod input;
mod invariance;
mod kinds;
mod locations;
mod programs;
mod rendering;
mod reports;
mod repositories;
mod secrets;
mod sessions;
mod settings;
mod skipping;
mod switching;
mod templates;
mod updates;

use crate::support::{Run, Sandbox};

const FORMATS: [&str; 7] = ["text", "line", "json", "sarif", "junit", "github", "tap"];

/// Checks `text` from standard input, with one line for each finding.
fn check(text: &str, flags: &[&str]) -> Run {
    Sandbox::new().run_with_stdin(&[&["validate", "--format", "line"], flags].concat(), text)
}

/// Asserts that there are as many findings as `expected`, and that each holds its parts, which `...` separates.
#[track_caller]
fn assert_findings(run: &Run, expected: &[&str]) {
    let holds = |(line, parts): (&str, &&str)| parts.split("...").all(|part| line.contains(part));
    let lines = || run.stdout.lines();
    assert!(lines().count() == expected.len() && lines().zip(expected).all(holds), "{}{}", run.stdout, run.stderr);
}

/// For a text of several of [`pod`], which have one name.
const SAME_NAMES: &str = "--skip-rule=duplicate-object";

/// Five lines, the separator included; the container and its `resources` are on the third.
fn pod(resources: &str) -> String {
    let spec = format!("spec: {{containers: [{{name: app, image: app, resources: {resources}}}]}}");
    format!("apiVersion: v1\nkind: Pod\n{spec}\nmetadata: {{name: app}}\n---\n")
}

fn config_map(name: &str, rest: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\n{rest}\n")
}

/// Checks the whole sandbox, with one line for each finding.
fn check_folder(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["validate", "--format", "line", "."], flags].concat())
}
