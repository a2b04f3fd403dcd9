//! The files that it reads and writes, and its errors.

use super::*;
use crate::support::assert_expected;

#[test]
fn references_lead_across_files_and_into_components() {
    let sandbox = Sandbox::new();
    let api = "openapi: 3.0.3\ncomponents:\n  schemas:\n    Spec:\n      type: object\n      properties:\n        \
        on: {$ref: 'shared/types.yaml#/definitions/Mode', nullable: true, maxLength: 1}\n";
    sandbox.write("api/api.yaml", format!("\u{feff}{}", api.replace('\n', "\r\n")));
    sandbox.write("api/shared/types.yaml", "definitions: {Mode: {$ref: ../mode.json}}");
    sandbox.write("api/mode.json", r#"{"enum": ["fast", "off"]}"#);
    let run = crd_in(&sandbox, "api/api.yaml#/components/schemas/Spec", &[]).exits(0);
    let mode = json!({"type": "string", "allOf": [{"enum": ["fast", "off"]}], "nullable": true});
    assert_eq!(spec_of(&run)["properties"], json!({"on": mode}));
    crd_in(&sandbox, "api/api.yaml", &[]).exits(2).says("name one, as in api/api.yaml#/components/schemas/Spec");
}

#[test]
fn a_bad_schema_is_told_with_its_place() {
    let deep = |level: usize| {
        (
            format!("d{level}"),
            object(
                json!({"a": {"$ref": format!("#/$defs/d{}", level + 1)}, "b": {"$ref": format!("#/$defs/d{}", level + 1)}}),
            ),
        )
    };
    let doubling: Value = (0..40).map(deep).chain([("d40".to_owned(), json!({}))]).collect();
    let cases = [
        (object(json!({"a": {"type": "text"}})), "schema.json:1:44: #/properties/a/type: "),
        (object(json!({"a": {"pattern": "("}})), "#/properties/a/pattern: this is no regular expression"),
        (object(json!({"a": 3})), "#/properties/a: a schema must be an object"),
        (
            object(json!({"a": {"$ref": "https://u:hunter2@example.com/a.json"}})),
            "example.com/a.json: this reference is remote",
        ),
        (
            object(json!({"a": {"$ref": "#/$defs/gone"}})),
            "#/properties/a/$ref: #/$defs/gone: there is nothing at this reference",
        ),
        (object(json!({"a": {"$ref": "gone.json"}})), "#/properties/a/$ref: gone.json: "),
        (object(json!({"a": {"$ref": "io.k8s.api.core.v1.PodSpek"}})), "did you mean `PodSpec`?"),
        (
            json!({"$ref": "#/$defs/a", "$defs": {"a": {"anyOf": [{"$ref": "#/$defs/a"}]}}}),
            "#/$defs/a: this refers to itself",
        ),
        (
            json!({"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#"}}}),
            "each value of this must hold another",
        ),
        (json!({"$ref": "#/$defs/d0", "$defs": doubling}), "more than the limit of 60000 schemas"),
        (json!({"$schema": "http://json-schema.org/draft-03/schema#"}), "#/$schema: this dialect is unknown"),
        (json!({"apiVersion": "v1", "kind": "Pod"}), "this is a manifest"),
        (
            json!({"type": "object", "x-kubernetes-validations": [{"rule": "self."}]}),
            "would refuse this CRD: spec: `rule` does not compile",
        ),
    ];
    for (schema, cause) in cases {
        let run = crd_of(&schema).exits(2).says(cause);
        assert!(run.stdout.is_empty() && !run.stderr.contains("hunter2"), "{}", run.stderr);
    }
}

const SETTINGS: &str = "\
crds:
- kind: Policy
  group: example.com
  output: out/policies.yaml
  scope: Cluster
  short-names: [pol]
  versions:
  - {name: v1alpha1, schema: old.json, deprecation-warning: use v1}
  - name: v1
    storage: true
    schema: new.json
    status: new.json
    printer-columns: [{name: Replicas, json-path: .spec.replicas}, {name: Age, json-path: .metadata.creationTimestamp}]
    scale: {spec-replicas-path: .spec.replicas, status-replicas-path: .status.replicas}
- {kind: Box, group: example.com, output: out/boxes.yaml, versions: [{name: v1, schema: old.json}]}
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(".kubemend.yaml", SETTINGS)
        .write("old.json", object(json!({"size": {"type": "integer"}})).to_string());
    sandbox.write(
        "new.json",
        object(json!({"replicas": {"type": "integer", "description": "How many.\nAt least one."}})).to_string(),
    );
    sandbox
}

#[test]
fn the_settings_list_crds_and_check_fails_on_a_stale_one() {
    let sandbox = project();
    sandbox.run(&["crd", "--check"]).exits(1).says("out/boxes.yaml is missing");
    sandbox
        .run(&["crd"])
        .exits(0)
        .says("Policy: v1alpha1: the server drops spec.size, which the stored version v1 lacks");
    assert_expected("crd/policies.yaml", &sandbox.read("out/policies.yaml"));
    sandbox.write("out/boxes.yaml", sandbox.read("out/boxes.yaml").replace('\n', "\r\n"));
    sandbox.run(&["crd", "--check"]).exits(0);
    sandbox.run(&["patch", "--check", "out"]).exits(0);
    sandbox.write("new.json", object(json!({"replicas": {"type": "integer", "minimum": 1}})).to_string());
    sandbox.run(&["crd", "--check"]).exits(1).prints("+                minimum: 1").says("out/policies.yaml is stale");
    sandbox.run(&["crd"]).exits(0);
    sandbox.run(&["crd", "--check"]).exits(0);
}

#[test]
fn nothing_is_written_over_another_file_or_after_an_error() {
    let sandbox = project();
    sandbox.write("out/boxes.yaml", "mine: true\n");
    sandbox.run(&["crd"]).exits(2).says("out/boxes.yaml: was not written by kubemend");
    assert!(!sandbox.path("out/policies.yaml").exists());
    sandbox.run(&["crd", "--overwrite"]).exits(0);
    sandbox.write("out/boxes.yaml", sandbox.read("out/boxes.yaml") + "# mine\n");
    sandbox.run(&["crd"]).exits(2).says("has been edited");
    crd_in(&sandbox, "old.json", &["-o", "old.json", "--overwrite"]).exits(2).says("this is one of the schemas");
    sandbox.write(".kubemend.yaml", SETTINGS.replace("json-path: .spec.replicas", "json-path: .spec.replica"));
    sandbox.run(&["crd"]).exits(2).says(".kubemend.yaml: crds[0]: .spec.replica: ").says("did you mean `replicas`?");
}

#[test]
fn a_crd_that_is_too_large_for_client_side_apply_says_so() {
    let fields: Value =
        (0..300).map(|n| (format!("f{n}"), json!({"type": "string", "description": "word ".repeat(200)}))).collect();
    crd_of(&object(fields)).exits(0).says("apply this CRD with --server-side");
}
