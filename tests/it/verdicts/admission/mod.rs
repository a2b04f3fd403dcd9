//! Replays the verdicts of `cargo xtask conformance admission --record`.

mod scenes;
mod ways;

use std::collections::HashMap;
use std::path::Path;

use super::builtin::cases;
use crate::support::{Sandbox, fixture};

const VERSIONS: [&str; 4] = ["1.29", "1.34", "1.35", "1.36"];

/// Of the objects in `files`, which have these names in `record`.
fn assert_agreement(files: &[(&str, String)], arguments: &[&str], version: &str, record: &str, names: &[String]) {
    let record = std::fs::read_to_string(fixture(record)).unwrap();
    let record: HashMap<&str, &str> =
        record.lines().map(|line| line.split_once('\t').unwrap()).map(|(it, name)| (name, it)).collect();
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    let report = sandbox.run(&[arguments, &["-k", version]].concat()).exits(1).json();
    let mut wrong = Vec::new();
    for (name, findings) in names.iter().zip(scenes::findings(&report, names.len())) {
        let verdict = record[&**name].split(',').find_map(|it| it.strip_prefix(version)).unwrap().trim();
        if verdict != "missed" && !scenes::agree(&findings, verdict) {
            wrong.push(format!("{name}: {verdict}, but {findings:?}"));
        }
    }
    assert!(names.len() > 50 && wrong.is_empty(), "on {version}: {wrong:#?}");
}

#[test]
fn each_scene_goes_as_on_each_server() {
    for version in VERSIONS {
        let all = scenes::read(Path::new(&fixture("admission/scenes")), version);
        let names = Vec::from_iter(all.iter().flat_map(|scene| &scene.objects).map(|(name, _)| name.clone()));
        let arguments = [&scenes::ARGUMENTS[..], &["--base=old.json"]].concat();
        assert_agreement(&scenes::files(&all), &arguments, version, "admission/scenes.tsv", &names);
    }
}

#[test]
fn each_way_of_applying_refuses_what_it_does_with_kubectl() {
    let (crds, all) = ways::read(Path::new(&fixture("admission/ways")));
    for version in VERSIONS {
        for way in ways::WAYS {
            let names = Vec::from_iter(all.iter().map(|case| format!("{way} {}", case.name)));
            let arguments = [&ways::ARGUMENTS[..], &["--apply", way]].concat();
            assert_agreement(&ways::files(&crds, &all), &arguments, version, "admission/ways.tsv", &names);
        }
    }
}
