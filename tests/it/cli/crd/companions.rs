//! `generate --emit markdown` and `--emit samples`, and `diff` on embedded types.

use super::*;
use crate::support::assert_expected;

fn with_crd(schema: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd_of(&schema).exits(0).stdout);
    sandbox
}

#[test]
fn a_page_names_embedded_types_and_keeps_text_as_text() {
    let mut schema = object(json!({
        "replicas": {"type": "integer", "default": 1, "minimum": 1, "description": "- <b>How</b> many [a](b), as `n|*`.\n\n# More"},
        "pod": {"$ref": "io.k8s.api.core.v1.PodSpec"},
        "tolerations": {"type": "array", "items": {"$ref": "io.k8s.api.core.v1.Toleration"}},
        "own": object(json!({"name": {"type": "string"}, "value": {"type": "string"}})),
    }));
    schema["x-kubernetes-validations"] = json!([{"rule": "self.replicas % 2 == 1", "message": "replicas must be odd"}]);
    let sandbox = with_crd(schema);
    let generate = |flags: &[&str]| {
        sandbox.run(&[&["generate", "--crd", "crd.yaml", "--emit", "markdown", "-o", "docs"], flags].concat())
    };
    generate(&["--check"]).exits(1);
    generate(&[]).exits(0);
    assert_expected("crd/gizmo.md", &sandbox.read("docs/example.com/gizmo.md"));
    sandbox.write(".kubemend.yaml", "{crd: [crd.yaml], generate: {emit: markdown, output: docs}}");
    sandbox.run(&["generate", "--check"]).exits(0);
    sandbox.write("crd.yaml", sandbox.read("crd.yaml").replace("must be odd", "must not be even"));
    generate(&["--check"]).exits(1).prints("+- replicas must not be even");
}

#[test]
fn a_sample_is_the_smallest_manifest_that_passes_the_rules() {
    let mut schema = object(
        json!({"a": {"type": "string"}, "b": {"type": "integer"}, "c": {"type": "string", "pattern": "^x-[0-9]{2}$"}}),
    );
    schema["required"] = json!(["c"]);
    schema["x-kubernetes-validations"] = json!([{"rule": "has(self.b) && self.b > 41"}]);
    let samples =
        |schema: &Value| with_crd(schema.clone()).run(&["generate", "--crd", "crd.yaml", "--emit", "samples"]).exits(0);
    assert_eq!(read(&samples(&schema).stdout)["spec"], json!({"c": "x-11", "b": 42}));
    schema["x-kubernetes-validations"] = json!([{"rule": "self.c == 'y'"}]);
    assert_eq!(samples(&schema).says("no sample was found").stdout, "");
}

#[test]
fn diff_skips_fields_and_says_what_came_with_an_embedded_type() {
    let sandbox = Sandbox::new();
    let schema = |most| {
        object(json!({"pod": {"$ref": "io.k8s.api.core.v1.PodSpec"}, "n": {"type": "integer", "maximum": most}}))
            .to_string()
    };
    for (name, release, most) in [("old", "1.33", 9), ("new", "1.34", 5)] {
        sandbox
            .write("spec.json", schema(9))
            .write("status.json", object(json!({"n": {"type": "integer", "maximum": most}})).to_string());
        crd_in(&sandbox, "spec.json", &["--status", "status.json", "-k", release, "-o", &format!("{name}.yaml")])
            .exits(0);
    }
    let diff =
        |flags: &[&str]| sandbox.run(&[&["diff", "old.yaml", "new.yaml", "--fail-on", "narrows"], flags].concat());
    let report = diff(&["--format", "json"]).exits(1).json();
    let type_at = |path: &str| {
        report["changes"].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap()["embeddedType"].clone()
    };
    assert_eq!([type_at("spec.pod.hostnameOverride"), type_at("status.n")], [json!("PodSpec"), Value::Null]);
    diff(&["--skip-field", "spec.pod"]).exits(1).prints("status.n");
    diff(&["--skip-field", "status"])
        .prints("(in the embedded Kubernetes type PodSpec)")
        .prints("1 change in skipped fields");
    diff(&["--skip-field", "status,spec.pod"]).exits(0);

    let of_pods = |flags: &[&str]| {
        sandbox.run(&[&["diff", "kubernetes:1.33", "kubernetes:1.34", "--kind", "Pod"], flags].concat()).stdout
    };
    assert!(of_pods(&[]).contains("PodStatus") && !of_pods(&["--skip-field", "status"]).contains("PodStatus"));
}
