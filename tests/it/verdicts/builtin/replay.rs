//! Replays what real servers said. `cargo xtask conformance builtin --record` writes the verdicts.
//!
//! `missed-on-VERSION.tsv` lists the refusals that `validate` does not give.

use std::fs;

use serde_json::Value;

use super::{EACH_ALONE, Originals};
use crate::support::{Sandbox, assert_expected, fixture};

struct Case {
    /// Its line of the record.
    line: String,
    /// The original and the patch.
    damage: String,
    object: Value,
    accepted: bool,
    /// The field that was damaged, and those that the server names.
    fields: Vec<String>,
}

fn recorded(version: &str) -> Vec<Case> {
    let mut originals = Originals::of("builtin/objects");
    let record = fs::read_to_string(fixture("builtin/verdicts.tsv")).unwrap();
    let mut cases = Vec::new();
    for line in record.lines().skip(1) {
        let [origin, patch, accepted_by, refused_by, fields] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if accepted_by.contains(version) || refused_by.contains(version) {
            cases.push(Case {
                line: line.to_owned(),
                object: originals.patched(origin, patch),
                damage: format!("{origin}\t{patch}"),
                accepted: accepted_by.contains(version),
                fields: serde_json::from_str(fields).unwrap(),
            });
        }
    }
    assert!(cases.len() > 1000, "only {} verdicts of {version} are recorded", cases.len());
    cases
}

/// Faults that lie between two fields, where we name the first and the server the second.
const COUNTERPARTS: &[(&str, &str)] = &[
    ("spec.selector", "spec.template.metadata.labels"),
    ("spec.limits.min", "spec.limits.defaultRequest"),
    ("type", "data"),
    ("data", "data[tls]"),
    ("stringData", "data[tls]"),
    ("metadata", "metadata.annotations[kubernetes.io/service-account.name]"),
    ("spec.hard", "spec.scopes"),
    ("spec.securityContext.windowsOptions.hostProcess", "spec.hostNetwork"),
    ("spec.shareProcessNamespace", "spec.hostPID"),
    ("spec.hostNetwork", "spec.hostnameOverride"),
    ("spec.template.spec.hostNetwork", "spec.template.spec.hostnameOverride"),
];

/// The server often names a map or a list for a fault within it, leaves out indexes, or names a field for a fault of
/// the struct that holds it.
fn is_same_field(ours: &str, theirs: &str) -> bool {
    let keys = |path: &str| -> Vec<String> {
        let keys = path.split(['.', '[', ']', '"', '/']).filter(|key| key.contains(|c: char| c.is_alphabetic()));
        keys.map(str::to_lowercase).collect()
    };
    let (ours, theirs) = (keys(ours), keys(theirs));
    let are_counterparts =
        |(one, other): &(&str, &str)| ours.starts_with(&keys(one)) && theirs.starts_with(&keys(other));
    ours.starts_with(&theirs)
        || COUNTERPARTS.iter().any(are_counterparts)
        || theirs.split_last().is_some_and(|(_, holder)| ours == holder)
}

fn replay(version: &str) {
    let cases = recorded(version);
    let lines: Vec<String> = cases.iter().map(|case| case.object.to_string()).collect();
    let arguments = ["validate", "-k", version, "--skip-repair", "memory-unit", EACH_ALONE, "--format", "json", "-"];
    let report = Sandbox::new().run_with_stdin(&arguments, lines.join("\n")).exits(1).json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let mut blamed = vec![Vec::new(); cases.len()];
    for error in errors {
        blamed[error["line"].as_u64().unwrap() as usize - 1].push(error["path"].as_str().unwrap());
    }
    let mut wrong = Vec::new();
    let mut missed = String::new();
    for (case, paths) in cases.iter().zip(&blamed) {
        let names_its_field = paths.iter().any(|path| case.fields.iter().any(|field| is_same_field(path, field)));
        if paths.is_empty() && !case.accepted {
            missed += &format!("{}\n", case.damage);
        } else if !paths.is_empty() && (case.accepted || !names_its_field) {
            wrong.push(format!("{} but {paths:?}", case.line));
        }
    }
    assert!(wrong.is_empty(), "validate disagrees with {version} on:\n{}", wrong.join("\n"));
    assert_expected(&format!("builtin/missed-on-{version}.tsv"), &missed);
}

#[test]
fn validate_agrees_with_the_oldest_server() {
    replay("1.29");
}

#[test]
fn validate_agrees_with_the_default_server() {
    replay("1.34");
}

#[test]
fn validate_agrees_with_the_newer_servers() {
    replay("1.35");
    replay("1.36");
}
