use std::io::Write;

use super::*;

fn object(mut properties: Value) -> Value {
    for field in ["apiVersion", "kind"] {
        properties[field] = json!({"type": "string"});
    }
    properties["metadata"] = json!({"type": "object"});
    json!({"properties": properties})
}

#[test]
fn kinds_come_from_paths_when_there_are_no_markers() {
    let post = |name: &str| json!({"post": {"parameters": [{"in": "body", "schema": {"$ref": format!("#/definitions/{name}")}}]}});
    let mut template = object(
        json!({"objects": {"type": "array", "items": {"$ref": "#/definitions/runtime.RawExtension"}}, "message": {}}),
    );
    template["required"] = json!(["objects", "message"]);
    let sandbox = with_spec(&json!({
        "swagger": "2.0",
        "paths": {"/oapi/v1/namespaces/{namespace}/templates": post("v1.Template"), "/apis/batch/v1/jobs": post("v1.Job")},
        "definitions": {
            "v1.Template": template,
            "v1.Job": object(json!({})),
            "runtime.RawExtension": {"required": ["Raw"], "properties": {"Raw": {"type": "string", "format": "byte"}}},
        },
    }));
    sandbox.run(&GENERATE).exits(0);
    judge(
        &generated(&sandbox, "job-batch-v1.json"),
        json!([{"apiVersion": "batch/v1"}]),
        json!([{"apiVersion": "v1"}]),
    );
    judge(
        &generated(&sandbox, "template-v1.json"),
        json!([{"kind": "Template", "objects": [{"kind": "Pod"}]}]),
        json!([{"kind": "Job"}]),
    );
}

#[test]
fn kinds_come_from_packages_and_answer_to_their_legacy_api_version() {
    let reference = json!({"properties": {"apiVersion": {"type": "string"}, "kind": {"type": "string"}}});
    let sandbox = with_spec(&json!({"swagger": "2.0", "paths": null, "definitions": {
        "com.github.openshift.api.route.v1.Route": object(json!({})),
        "com.github.openshift.api.imageregistry.v1.Config": object(json!({})),
        "io.k8s.api.core.v1.ObjectReference": reference,
    }}));
    sandbox.run(&[&GENERATE[..], &["--skip-repair=server-constraints"]].concat()).exits(0);
    let api_version = |text| json!({"apiVersion": text});
    judge(
        &generated(&sandbox, "route-v1.json"),
        ["v1", "route.openshift.io/v1"].map(api_version).into(),
        json!([api_version("v2"), api_version("")]),
    );
    judge(
        &generated(&sandbox, "config-imageregistry-v1.json"),
        json!([api_version("imageregistry.operator.openshift.io/v1")]),
        json!([api_version("v1")]),
    );
    judge(&generated(&sandbox, "objectreference.json"), json!([{"kind": "Pod"}]), json!([]));
}

#[test]
fn a_folder_of_openapi_3_groups_merges() {
    let group = |name: &str, kind: &str| {
        let mut schema = object(json!({
            "size": {"allOf": [{"$ref": "#/components/schemas/io.k8s.apimachinery.pkg.api.resource.Quantity"}], "default": {}, "description": "How big."},
            "ratio": {"type": "number", "minimum": 0, "exclusiveMinimum": true},
            "mode": {"type": "string", "default": "fast", "pattern": "(?i)^fast$"},
            "note": {"type": "string", "nullable": true},
            "source": {"type": "object", "oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
        }));
        schema["required"] = json!(["mode", "note"]);
        schema["x-kubernetes-group-version-kind"] = json!([{"group": name, "version": "v1", "kind": kind}]);
        json!({"openapi": "3.0.0", "components": {"schemas": {
            format!("com.{name}.v1.{kind}"): schema,
            "io.k8s.apimachinery.pkg.api.resource.Quantity": {"oneOf": [{"type": "string"}, {"type": "number"}]},
        }}})
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("v3/a.json", group("a.example", "Apple").to_string())
        .write("v3/deep/b.json", group("b.example", "Pear").to_string());
    sandbox.write("v3/version.json", r#"{"openapi": "3.0.0", "paths": {}}"#);
    sandbox.run(&["generate", "--spec", "v3", "-o", "out"]).exits(0);
    for name in ["apple-a-v1.json", "pear-b-v1.json"] {
        let schema = generated(&sandbox, name);
        assert_eq!(schema["properties"]["size"]["description"], "How big.");
        judge(
            &schema,
            json!([{"note": null, "size": 1.5, "ratio": 0.1, "mode": "FAST", "source": null}]),
            json!([{}, {"note": "", "size": "lots"}, {"note": "", "ratio": 0}, {"note": "", "mode": "slow"}, {"note": "", "source": {}}]),
        );
    }
}

#[test]
fn aliases_and_suffixed_duplicates_are_repaired_like_their_originals() {
    let sandbox = with_spec(&spec(json!({
        "io.k8s.apimachinery.pkg.api.resource.Quantity_v2": {"type": "string"},
        "io.k8s.kubernetes.pkg.api.v1.Amount": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity_v2", "description": "Old."},
    })));
    sandbox.run(&GENERATE).exits(0);
    judge(&generated(&sandbox, "amount-v1.json"), json!([1.5]), json!(["lots"]));
}

#[test]
fn every_encoding_gives_the_same_bundle() {
    let document = spec(json!({"a.b.Switch": {"type": "object", "properties": {"on": {"enum": ["y", "n"]}}}}));
    let text = document.to_string();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let yaml = serde_saphyr::to_string(&document).unwrap().replace("\"on\"", "on").replace("\"y\"", "y");
    let forms: [Vec<u8>; 5] = [
        json!({"definitions": document["definitions"]}).to_string().into(),
        format!("\u{feff}{text}").into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip.finish().unwrap(),
        yaml.replace('\n', "\r\n").into(),
    ];
    let all = |bytes: &[u8]| {
        let sandbox = Sandbox::new();
        sandbox.run_with_stdin(&["generate", "--spec", "-", "-o", "out"], bytes).exits(0);
        sandbox.read("out/master-local/_definitions.json")
    };
    let expected = all(text.as_bytes());
    forms.iter().for_each(|form| assert_eq!(all(form), expected));
}

#[test]
fn a_kinds_own_project_wins_in_either_order() {
    let pod = |field: &str| json!({"io.k8s.api.core.v1.Pod": object(json!({field: {}}))});
    let mut openshift = pod("stale");
    openshift["com.github.openshift.api.route.v1.Route"] = object(json!({}));
    let sandbox = Sandbox::new();
    sandbox.write("k.json", json!({"definitions": pod("fresh"), "info": {"version": "v1.20.1+k3s1"}}).to_string());
    sandbox.write("o.json", json!({"definitions": openshift}).to_string());
    for [first, second] in [["k.json", "o.json"], ["o.json", "k.json"]] {
        sandbox.run(&["generate", "--spec", first, "--spec", second, "--no-narrowing", "-o", "out"]).exits(0);
        judge(&sandbox.json("out/v1.20.1-standalone-strict/pod-v1.json"), json!([{"fresh": 1}]), json!([{"stale": 1}]));
        assert!(sandbox.path("out/v1.20.1/route-route-v1.json").exists());
    }
}
