//! Folders of JSON Schemas.

use serde_json::{Value, json};

use super::{changes, diff, lines, spec, with_crds};
use crate::support::Sandbox;

fn generated() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, maximum) in [("old", 9), ("new", 5)] {
        let part = json!({"size": {"type": "integer", "maximum": maximum}});
        sandbox.write("spec.json", spec(part).to_string());
        sandbox.run(&["generate", "--spec", "spec.json", "--name", name, "-o", "out"]).exits(0);
    }
    sandbox
}

#[test]
fn every_flavour_means_the_repaired_spec() {
    let sandbox = generated();
    for flavour in ["", "-local", "-standalone", "-standalone-strict"] {
        assert_eq!(lines(&sandbox, &format!("spec.json out/new{flavour} --repaired=old")), [""; 0], "{flavour}");
    }
    diff(&sandbox, "out/old out/new --repaired").exits(2).says("a bundle cannot be repaired");
    diff(&sandbox, "out out/new").exits(2).says("this folder holds bundles; name one");
}

#[test]
fn an_inlined_type_is_told_once() {
    let (sandbox, args) = (generated(), "out/old-standalone out/new-standalone-strict");
    assert_eq!(lines(&sandbox, args), ["narrows bound Part.size"]);
    assert_eq!(changes(&sandbox, args)[0]["kinds"], json!(["apps/v1 Crate", "apps/v1 Drum"]));
}

/// As openapi2jsonschema writes one: the files allow nulls that `_definitions.json` does not, and some are missing.
#[test]
fn the_files_count_and_not_the_definitions() {
    let (sandbox, spec) = (Sandbox::new(), spec(json!({"size": {"type": "integer"}})));
    let mut file: Value = spec["definitions"]["io.k8s.api.apps.v1.Crate"].clone();
    file["$schema"] = json!("http://json-schema.org/schema#");
    file["properties"]["part"] = json!({"type": "object", "properties": {"size": {"type": ["integer", "null"]}}});
    sandbox.write("spec.json", spec.to_string()).write("bundle/crate-apps-v1.json", file.to_string());
    sandbox.write("bundle/_definitions.json", json!({"definitions": spec["definitions"]}).to_string());
    assert_eq!(lines(&sandbox, "spec.json bundle"), ["narrows kind-removed Drum.", "widens null Part.size"]);

    sandbox.write("bundle/crate-apps-v1.json", &file.to_string()[..40]);
    diff(&sandbox, "spec.json bundle").exits(2).says("crate-apps-v1.json: EOF");
}

#[test]
fn the_group_layout_means_its_crd() {
    let sandbox = with_crds();
    sandbox.run(&["generate", "--crd", "old.yaml", "--layout", "group", "-o", "ours"]).exits(0);
    assert_eq!(lines(&sandbox, "old.yaml ours"), [""; 0]);

    // Other catalogs name the kind only in the path.
    sandbox.write("a/example.com/gizmo_v1.json", r#"{"properties": {"size": {"type": "integer"}}}"#);
    sandbox.write("b/example.com/gizmo_v1.json", r#"{"properties": {"size": {"type": "number"}}}"#);
    assert_eq!(changes(&sandbox, "a b")[0]["kinds"], json!(["example.com/v1 gizmo"]));
    assert!(!lines(&sandbox, "a ours").iter().any(|line| line.contains("kind-")));
}

#[test]
fn two_lone_schemas_are_compared_whatever_their_names() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", r##"{"properties": {"n": {"$ref": "#/$defs/N"}}, "$defs": {"N": {"type": "integer"}}}"##);
    sandbox.write("b.json", r#"{"properties": {"n": {"type": "number"}}}"#);
    assert_eq!(lines(&sandbox, "a.json b.json"), ["widens type schema.n"]);
}

#[test]
fn an_upstream_bundle_against_ours_goes_by_repair() {
    let sandbox = Sandbox::new();
    let mut spec = spec(json!({"size": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"}}));
    spec["definitions"]["io.k8s.apimachinery.pkg.api.resource.Quantity"] = json!({"type": "string"});
    let mut file: Value = spec["definitions"]["io.k8s.api.apps.v1.Crate"].clone();
    file["properties"]["part"] = json!({"type": "object", "properties": {"size": {"type": "string"}}});
    sandbox.write("spec.json", spec.to_string()).write("theirs/crate-apps-v1.json", file.to_string());
    sandbox.write("theirs/_definitions.json", json!({"definitions": spec["definitions"]}).to_string());
    sandbox.run(&["generate", "--spec", "spec.json", "--name", "ours", "-o", "out"]).exits(0);
    for args in ["theirs out/ours-standalone", "out/ours-standalone theirs", "theirs spec.json --repaired=new"] {
        diff(&sandbox, args).exits(0).prints("== quantity").prints("== null").prints("== other");
    }
}
