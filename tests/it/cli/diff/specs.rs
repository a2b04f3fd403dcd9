//! Specs against each other, and against their repaired selves.

use serde_json::json;

use super::{changes, diff, lines, spec};
use crate::support::Sandbox;

#[test]
fn a_shared_type_is_told_once_and_filters_keep_its_kinds() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", spec(json!({"a": {"type": "string"}})).to_string());
    sandbox.write("new.json", spec(json!({"a": {"type": "string"}, "b": {"type": "integer"}})).to_string());
    assert_eq!(lines(&sandbox, "old.json new.json"), ["widens field-added Part.b"]);
    assert_eq!(changes(&sandbox, "old.json new.json")[0]["kinds"], json!(["apps/v1 Crate", "apps/v1 Drum"]));
    assert_eq!(changes(&sandbox, "old.json new.json --kind Drum")[0]["kinds"], json!(["apps/v1 Drum"]));
}

#[test]
fn compares_built_in_versions() {
    let found = lines(
        &Sandbox::new(),
        "kubernetes:1.31 kubernetes:1.32 --group flowcontrol.apiserver.k8s.io,core --kind FlowSchema,Pod",
    );
    assert!(found.contains(&"narrows version-removed FlowSchema.".to_owned()), "{found:?}");
    assert!(found.contains(&"widens field-added PodSpec.resources".to_owned()), "{found:?}");
    assert!(!found.iter().any(|line| line.contains("PriorityLevel")), "{found:?}");
}

#[test]
fn upstream_against_repaired_goes_by_repair() {
    let sandbox = Sandbox::new();
    let run = diff(&sandbox, "-k 1.34 --repair quantity,null --format markdown").exits(0);
    let run = run.prints("## quantity\n\nA Quantity is").prints("`1.5`: refused before, accepted now");
    assert!(run.prints("null is now accepted, in 2").stdout.lines().count() < 60, "null is not folded");

    sandbox.write("spec.json", spec(json!({"a": {"type": "string"}})).to_string());
    let report = diff(&sandbox, "--spec spec.json --repair null --format json").exits(0).json();
    assert_eq!(report["repairs"][0]["id"], "null");
    let field = report["changes"].as_array().unwrap().iter().find(|change| change["path"] == "a").unwrap();
    assert_eq!((&field["repair"], &field["witnesses"][0]["value"]), (&json!("null"), &json!(null)));
}

#[test]
fn what_a_later_repair_undoes_is_no_change() {
    let report = diff(&Sandbox::new(), "-k 1.34 --kind CronJob --format json").exits(0).json();
    let changes = report["changes"].as_array().unwrap();
    assert!(changes.iter().all(|change| change["repair"].is_string() && change["message"] != "null is now refused"));
    let of_schedule = Vec::from_iter(changes.iter().filter(|change| change["path"] == "schedule"));
    assert!(!of_schedule.is_empty() && of_schedule.iter().all(|change| change["repair"] == "server-constraints"));
}
