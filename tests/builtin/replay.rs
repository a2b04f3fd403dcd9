//! Replays what real servers said. `cargo xtask conformance builtin --record` writes the verdicts.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, fixture};

struct Case {
    /// Its line of the record.
    line: String,
    object: Value,
    accepted: bool,
    /// The field that was damaged, and those that the server names.
    fields: Vec<String>,
}

fn recorded(version: &str) -> Vec<Case> {
    let mut files: HashMap<&str, Vec<Value>> = HashMap::new();
    let record = fs::read_to_string(fixture("builtin/verdicts.tsv")).unwrap();
    let mut cases = Vec::new();
    for line in record.lines().skip(1) {
        let [origin, patch, accepted_by, refused_by, fields] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if accepted_by.contains(version) || refused_by.contains(version) {
            let (file, position) = origin.split_once('#').unwrap();
            let read = || {
                serde_saphyr::from_multiple(&fs::read_to_string(fixture(&format!("builtin/objects/{file}"))).unwrap())
                    .unwrap()
            };
            let mut object = files.entry(file).or_insert_with(read)[position.parse::<usize>().unwrap()].clone();
            json_patch::patch(&mut object, &[serde_json::from_str(patch).unwrap()]).unwrap();
            cases.push(Case {
                line: line.to_owned(),
                object,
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
    let arguments = ["validate", "-k", version, "--skip-repair", "memory-unit", "--format", "json", "-"];
    let report = Sandbox::new().run_with_stdin(&arguments, lines.join("\n")).exits(1).json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let mut blamed = vec![Vec::new(); cases.len()];
    errors.for_each(|error| blamed[error["line"].as_u64().unwrap() as usize - 1].push(error["path"].as_str().unwrap()));
    let agrees = |case: &Case, paths: &[&str]| match case.accepted {
        true => paths.is_empty(),
        false => paths.iter().any(|path| case.fields.iter().any(|field| is_same_field(path, field))),
    };
    let wrong = cases.iter().zip(&blamed).filter(|(case, paths)| !agrees(case, paths));
    let wrong: Vec<String> = wrong.map(|(case, paths)| format!("{} but {paths:?}", case.line)).collect();
    assert!(wrong.is_empty(), "validate disagrees with {version} on:\n{}", wrong.join("\n"));
}

#[test]
fn validate_agrees_with_the_oldest_server() {
    replay("1.29");
}

#[test]
fn validate_agrees_with_the_newest_server() {
    replay("1.34");
}
