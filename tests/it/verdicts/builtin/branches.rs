//! Replays the verdicts of `cargo xtask conformance branches --record`.

use std::collections::HashMap;
use std::path::Path;

use super::{EACH_ALONE, cases};
use crate::support::{Sandbox, fixture};

fn replay(version: &str) {
    let record = std::fs::read_to_string(fixture("builtin/branches.tsv")).unwrap();
    let record: HashMap<&str, &str> =
        record.lines().map(|line| line.split_once('\t').unwrap()).map(|(it, name)| (name, it)).collect();
    let cases = cases::read(Path::new(&fixture("builtin/branches")));
    let lines = Vec::from_iter(cases.iter().map(|(_, object)| object.to_string()));
    let arguments = ["validate", "-k", version, "--skip-repair=memory-unit", EACH_ALONE, "--format=json"];
    let report = Sandbox::new().run_with_stdin(&arguments, lines.join("\n")).exits(1).json();
    let mut wrong = Vec::new();
    for (line, (name, _)) in (1..).zip(&cases) {
        let has = |severity: &str| {
            report["findings"].as_array().unwrap().iter().any(|it| it["line"] == line && it["severity"] == severity)
        };
        let agrees = match record[&**name].split(',').find_map(|it| it.strip_prefix(version)) {
            Some(" refused") => has("error"),
            Some(" warned") => has("warning") && !has("error"),
            Some(" accepted") => !has("error"),
            _ => true,
        };
        wrong.extend((!agrees).then_some(name));
    }
    assert!(cases.len() > 500 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_branch_goes_as_on_the_oldest_server() {
    replay("1.29");
}

#[test]
fn each_branch_goes_as_on_the_default_server() {
    replay("1.34");
}

#[test]
fn each_branch_goes_as_on_the_newer_servers() {
    replay("1.35");
    replay("1.36");
}
