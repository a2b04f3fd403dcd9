//! A later run loses nothing that it was not asked to.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn generate(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(&Vec::from_iter(["generate"].into_iter().chain(args.split(' '))))
}

fn spec(version: &str, kinds: &[&str]) -> String {
    let definition = |kind: &&str| {
        let marker = json!([{"group": "example.com", "version": "v1", "kind": kind}]);
        let schema = json!({"type": "object", "properties": {"size": {"type": "string"}}, "x-kubernetes-group-version-kind": marker});
        (format!("com.example.v1.{kind}"), schema)
    };
    let definitions = serde_json::Map::from_iter(kinds.iter().map(definition));
    json!({"swagger": "2.0", "info": {"version": version}, "definitions": definitions}).to_string()
}

#[test]
fn an_edit_of_one_word_stops_the_run_in_every_kind_of_output() {
    for (flags, file) in [
        ("--flavor standalone", "o/v1.0.0-standalone/shop-example-v1.json"),
        ("--flavor standalone", "o/v1.0.0-standalone/all.json"),
        ("--flavor standalone", "o/v1.0.0-standalone/gate.json"),
        ("--layout group", "o/example.com/shop_v1.json"),
        ("--emit openapi3", "o/v1.0.0-openapi3.json"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("both.json", spec("v1.0.0", &["Shop", "Gate"])).write("one.json", spec("v1.0.0", &["Shop"]));
        generate(&sandbox, &format!("--spec both.json -o o {flags}")).exits(0);
        // What git does on Windows is no edit.
        sandbox.write(file, sandbox.read(file).replace('\n', "\r\n"));
        generate(&sandbox, &format!("--spec both.json -o o {flags}")).exits(0);

        let edited = sandbox.read(file).replace("size", "seat");
        sandbox.write(file, &edited);
        generate(&sandbox, &format!("--spec one.json -o o {flags}")).exits(2).says("has been edited");
        assert_eq!(sandbox.read(file), edited);
        generate(&sandbox, &format!("--spec one.json -o o {flags} --overwrite")).exits(0);
    }
}

#[test]
fn a_spec_without_a_version_replaces_only_its_own_master() {
    for flags in ["--flavor local", "--emit openapi2"] {
        let sandbox = Sandbox::new();
        let run = |kinds: &[&str], more: &str| {
            generate(sandbox.write("s.json", spec("unversioned", kinds)), &format!("--spec s.json -o o {flags}{more}"))
        };
        run(&["Shop"], "").exits(0);
        run(&["Shop", "Till"], "").exits(0);
        run(&["Gate"], "").exits(2).says("it has example.com/v1 Shop, and this spec does not");
        run(&["Gate"], " --name gates").exits(0);
        run(&["Gate"], " --overwrite").exits(0);
    }
    let sandbox = Sandbox::new();
    for (file, field) in [("33.json", "Lifecycle"), ("34.json", "PodSpec")] {
        let fields = json!({"properties": {"stopSignal": {}, "hostnameOverride": {}}});
        sandbox.write(file, json!({"definitions": {format!("io.k8s.api.core.v1.{field}"): fields}}).to_string());
    }
    generate(&sandbox, "--spec 33.json --flavor local -o o").exits(0);
    generate(&sandbox, "--spec 34.json --flavor standalone -o o").exits(2).says("it is of Kubernetes 1.33");
}

#[test]
fn all_json_refuses_what_its_release_has_removed() {
    let sandbox = Sandbox::new();
    generate(&sandbox, "-k 1.31 --flavor standalone -o o").exits(0);
    let folder = std::fs::read_dir(sandbox.path("o")).unwrap().next().unwrap().unwrap().path();
    let all = jsonschema::validator_for(&sandbox.json(folder.join("all.json").to_str().unwrap())).unwrap();
    for (api_version, kind, is_valid) in [
        ("batch/v1beta1", "CronJob", false),
        ("apps/v1beta2", "Deployment", false),
        ("extensions/v1beta1", "Ingress", false),
        ("policy/v1beta1", "PodSecurityPolicy", false),
        ("example.com/v1beta1", "CronJob", true),
        ("v1", "ConfigMap", true),
    ] {
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
        assert_eq!(all.is_valid(&object), is_valid, "{object}");
    }
}

fn chart_with(reference: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.json", json!({"type": "object", "properties": {"x": {"$ref": reference}}}).to_string());
    sandbox
}

fn accepts(sandbox: &Sandbox, value: Value) -> bool {
    jsonschema::is_valid(&sandbox.json("s.json"), &json!({"x": value}))
}

#[test]
fn a_merge_leaves_earlier_types_as_strict_as_they_were() {
    const PORT: &str = "io.k8s.api.core.v1.ContainerPort";
    for (first, is_strict, narrows) in [("--flavor standalone-strict", true, true), ("--no-narrowing", false, false)] {
        let sandbox = chart_with(&format!("#/definitions/{PORT}"));
        generate(&sandbox, &format!("--merge-into s.json {first}")).exits(0);
        let assert_as_before = |step: &str| {
            assert_eq!(accepts(&sandbox, json!({"containerPort": 1, "nam": "a"})), !is_strict, "{first}, then {step}");
            assert_eq!(accepts(&sandbox, json!({"containerPort": 70000})), !narrows, "{first}, then {step}");
        };
        for later in [
            "--definition Toleration",
            "--definition Container",
            "--definition Container --flavor standalone-strict",
            "--definition ContainerPort",
            "-k 1.35",
        ] {
            generate(&sandbox, &format!("--merge-into s.json {later}")).exits(0);
            assert_as_before(later);
        }

        // A file of an earlier release does not say how its types were made.
        let mut schema = sandbox.json("s.json");
        schema["definitions"][PORT].as_object_mut().unwrap().remove("x-kubemend").unwrap();
        sandbox.write("s.json", format!("{schema:#}"));
        generate(&sandbox, "--merge-into s.json -k 1.35").exits(0);
        assert_as_before("a migration");
    }
}

#[test]
fn a_merge_takes_the_release_and_the_flavour_of_a_reference_and_keeps_them() {
    let address = |folder: &str| {
        format!("https://example.com/{folder}/_definitions.json#/definitions/io.k8s.api.core.v1.PodSpec")
    };
    let sandbox = chart_with(&address("v1.35.0-standalone-strict"));
    let pod = |field: &str| json!({"containers": [{"name": "a", "image": "a"}], field: {"name": "a", "podGroup": "a"}});
    for flags in ["", "", " --definition PodSpec"] {
        generate(&sandbox, &format!("--merge-into s.json{flags}")).exits(0);
        assert!(accepts(&sandbox, pod("workloadRef")) && !accepts(&sandbox, pod("workloadReff")), "{flags}");
    }

    let two = json!({"properties": {"a": {"$ref": address("v1.33.0")}, "b": {"$ref": address("v1.35.0")}}}).to_string();
    generate(sandbox.write("s.json", &two), "--merge-into s.json").exits(2).says("1.33 and 1.35; choose one with -k");
    assert_eq!(sandbox.read("s.json"), two);
}
