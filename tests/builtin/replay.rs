//! Replays what real servers said. `cargo xtask conformance builtin --record` writes the verdicts.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, fixture};

struct Case {
    /// Its line of the record.
    line: String,
    object: Value,
    accepted: bool,
}

fn recorded(version: &str) -> Vec<Case> {
    let mut files: HashMap<&str, Vec<Value>> = HashMap::new();
    let record = fs::read_to_string(fixture("builtin/verdicts.tsv")).unwrap();
    let mut cases = Vec::new();
    for line in record.lines().skip(1) {
        let [origin, patch, accepted_by, refused_by] = line.split('\t').collect::<Vec<_>>()[..] else {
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
            cases.push(Case { line: line.to_owned(), object, accepted: accepted_by.contains(version) });
        }
    }
    assert!(cases.len() > 1000, "only {} verdicts of {version} are recorded", cases.len());
    cases
}

fn replay(version: &str) {
    let cases = recorded(version);
    let lines: Vec<String> = cases.iter().map(|case| case.object.to_string()).collect();
    let arguments = ["validate", "-k", version, "--skip-repair", "memory-unit", "--format", "json", "-"];
    let report = Sandbox::new().run_with_stdin(&arguments, lines.join("\n")).exits(1).json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let refused: BTreeSet<u64> = errors.map(|finding| finding["line"].as_u64().unwrap()).collect();
    let wrong: Vec<&str> = (1..)
        .zip(&cases)
        .filter(|(at, case)| case.accepted == refused.contains(at))
        .map(|(_, case)| &*case.line)
        .collect();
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
