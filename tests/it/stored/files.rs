//! Settings and a site, as a release left them.

use std::fs;

use super::words;
use crate::support::{Sandbox, fixture};

#[test]
fn every_setting_keeps_its_meaning() {
    let sandbox = Sandbox::with("released/project");
    let report = sandbox.run(&words("validate --format json .")).exits(1).json();
    let found = report["findings"].as_array().unwrap().iter();
    let found = found.map(|it| format!("{}:{} {} {}\n", it["file"], it["line"], it["severity"], it["rule"]));
    assert_eq!(found.collect::<String>(), fs::read_to_string(fixture("released/findings.txt")).unwrap());
    assert_eq!((&report["summary"]["objects"], &report["summary"]["skipped"]), (&10.into(), &4.into()));

    let patched = sandbox.run(&words("patch crds")).exits(0).stdout;
    assert_eq!(patched, fs::read_to_string(fixture("released/patched.yaml")).unwrap());
}

#[test]
fn a_site_is_carried_on() {
    let sandbox = Sandbox::with("released/published");
    let listed = |sums: String| sums.lines().map(|line| line[66..].to_owned()).collect::<Vec<_>>();
    let before = listed(sandbox.read("site/SHA256SUMS"));
    let spec = fs::read_to_string(fixture("released/project/spec.json")).unwrap();
    sandbox.write("31.json", spec.replace("v1.30.0", "v1.31.0"));
    let run = sandbox.run(&words("publish -o site --base-url https://example.com/schemas --spec 31.json"));
    run.exits(0).prints("v1.30.0").prints("v1.31.0").prints("1 CRD");

    let after = listed(sandbox.read("site/SHA256SUMS"));
    let gone: Vec<_> =
        before.iter().filter(|path| !after.contains(path) || !sandbox.path("site").join(path).is_file()).collect();
    assert!(before.len() > 30 && gone.is_empty(), "{gone:#?}");
    let kite = |tails: u8| serde_json::json!({"apiVersion": "example.com/v1", "kind": "Kite", "metadata": {"name": "a"}, "spec": {"tails": tails}});
    let schema = sandbox.json("site/v1.31.0-standalone-strict/kite-example-v1.json");
    assert!(jsonschema::is_valid(&schema, &kite(9)) && !jsonschema::is_valid(&schema, &kite(10)));
}
