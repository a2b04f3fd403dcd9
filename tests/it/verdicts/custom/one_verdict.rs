//! Every command finds the same CRDs, and every way to a CRD gives the same verdict.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, fixture};

fn case(name: &str) -> String {
    fixture(&format!("cases/one-verdict/{name}"))
}

fn text(name: &str) -> String {
    fs::read_to_string(case(name)).unwrap()
}

/// Each finding's severity, rule and path.
fn found(run: &Run) -> Vec<String> {
    let summary = |finding: &Value| ["severity", "rule", "path"].map(|key| finding[key].as_str().unwrap()).join(" ");
    run.json()["findings"].as_array().unwrap().iter().map(summary).collect()
}

fn validate(arguments: &[&str]) -> Run {
    Sandbox::new().run(&[&["validate", "--format", "json"], arguments].concat())
}

const LAMPS: [(&str, &[&str]); 11] = [
    ("cel", &["error cel-rule spec"]),
    ("set", &["error duplicate-item spec.tags[1]"]),
    ("date", &["error invalid-value spec.when"]),
    ("bare", &["error unknown-field spec.bare.x"]),
    ("badname", &["error object-metadata metadata.name"]),
    ("two-owners", &["error conflicting-fields metadata.ownerReferences[1]"]),
    ("finalizers", &["error conflicting-fields metadata.finalizers[0]"]),
    ("half", &[]),
    ("oneof-null", &["warning null-field spec.u.b"]),
    ("anyof-default", &[]),
    ("minprops-default", &[]),
];

#[test]
fn a_crd_gives_the_same_verdict_plain_and_in_a_helm_condition() {
    for (name, expected) in LAMPS {
        for crd in ["lamp.crd.yaml", "helm.crd.yaml"] {
            assert_eq!(found(&validate(&["--crd", &case(crd), &case(&format!("{name}.yaml"))])), expected, "{name}");
        }
    }
}

/// A cluster with the Lamp CRD behind a program of the given name. It has no OpenAPI 3.
#[cfg(unix)]
fn on_cluster(sandbox: &Sandbox, client: &str, arguments: &[&str]) -> Run {
    use std::os::unix::fs::PermissionsExt;
    let spec = format!("{}/upstream-specs/kubernetes-1.34.json", env!("CARGO_MANIFEST_DIR"));
    let script = format!(
        "#!/bin/sh\nPATH=/usr/bin:/bin\ncase $3 in\n/version) echo '{{\"gitVersion\": \"v1.34.3\"}}';;\n\
         /openapi/v2) cat '{spec}';;\n*/customresourcedefinitions) cat '{}';;\n*) echo NotFound >&2; exit 1;;\nesac\n",
        case("lamp.crd.yaml")
    );
    let program = format!("bin/{client}");
    fs::set_permissions(sandbox.write(&program, script).path(&program), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.command(&[&["validate", "--cluster", "--format", "json"], arguments].concat());
    Run::of(command.env("PATH", sandbox.path("bin")), b"")
}

#[cfg(unix)]
#[test]
fn a_cluster_gives_the_verdict_of_its_crds_through_oc_and_beats_a_stale_file() {
    let sandbox = Sandbox::new();
    sandbox.write("stale.yaml", text("lamp.crd.yaml").replace("self.min <= self.max", "true"));
    let files = LAMPS.map(|(name, _)| case(&format!("{name}.yaml")));
    let arguments: Vec<&str> = files.iter().map(String::as_str).chain(["stale.yaml"]).collect();
    let run = on_cluster(&sandbox, "oc", &arguments).exits(1).says("warning: the cluster is read from Swagger 2");
    let expected = LAMPS.iter().flat_map(|(_, found)| found.iter().copied()).chain(["warning conflicting-crds "]);
    assert_eq!(found(&run), expected.collect::<Vec<_>>());
    assert_eq!(run.json()["findings"][0]["schema"], "the cluster");
}

#[test]
fn metadata_is_checked_alike_in_every_kind() {
    let metadata = [
        (json!({"name": "a", "annotations": {"big": "x".repeat(270_000)}}), Some("metadata.annotations")),
        (json!({"generateName": "-a"}), Some("metadata.generateName")),
        (json!({"generateName": "a..b-"}), Some("metadata.generateName")),
        (json!({"generateName": "A-"}), Some("metadata.name")),
        (json!({"generateName": "A-", "name": "a"}), None),
        (json!({"generateName": "a.b--"}), None),
    ];
    for (api_version, kind) in [("v1", "ConfigMap"), ("example.com/v1", "Lamp")] {
        for (metadata, path) in &metadata {
            let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}).to_string();
            let flags = ["validate", "--format", "json", "--skip-rule=generated-name", "--crd", &case("lamp.crd.yaml")];
            let found = found(&Sandbox::new().run_with_stdin(&flags, &object));
            let paths: Vec<_> = found.iter().filter_map(|finding| finding.rsplit(' ').next()).collect();
            assert_eq!(paths, Vec::from_iter(*path), "{object:.150}");
        }
    }
}

#[test]
fn diff_claims_no_refusal_that_the_server_does_not_make() {
    let [old, new] = ["old", "new"].map(|side| case(&format!("false-witness.{side}.yaml")));
    let run = Sandbox::new().run(&["diff", &old, &new]).exits(0).prints("int32");
    assert!(!run.stdout.contains("refused now") && !run.stdout.contains("spec.half"), "{}", run.stdout);
}

#[test]
fn every_command_passes_over_stubs_with_a_note_and_takes_exclude() {
    let commands: [&[&str]; 8] = [
        &["validate", "--crd", "crd", "cm.yaml"],
        &["validate", "crd"],
        &["generate", "--crd", "crd", "--layout", "group"],
        &["patch", "--check", "--skip-repair", "integer-format", "crd"],
        &["diff", "--crd", "crd"],
        &["diff", "crd", "crd"],
        &["diff", "--repaired", "crd", "crd"],
        &["publish", "--crd", "crd", "--spec", "spec.json", "-o", "site", "--base-url", "https://example.com"],
    ];
    let sandbox = Sandbox::new();
    sandbox.write("crd/bases/crd.yaml", text("lamp.crd.yaml"));
    sandbox.write("crd/patches/ca.yaml", text("kubebuilder/config/crd/patches/cainjection.yaml"));
    sandbox.write("crd/kustomization.yaml", "{resources: [bases/crd.yaml], patches: [{path: patches/ca.yaml}]}");
    sandbox.write("cm.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
    sandbox.write("spec.json", r#"{"swagger": "2.0", "definitions": {"a.B": {"type": "object"}}}"#);
    for command in commands {
        sandbox.run(command).exits(0).says("note: crd/patches/ca.yaml:1:1: skipped");
        let run = sandbox.run(&[command, &["--exclude", "patches"]].concat()).exits(0);
        assert!(!run.stderr.contains("skipped"), "{command:?}");
    }
    sandbox.run(&["validate", "--crd", "crd", "--exclude", "crd/*", "."]).exits(0).prints("0 invalid");
}

#[test]
fn a_crd_with_a_broken_spec_is_no_stub() {
    let head =
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.b.io, labels: {a: b}}";
    for spec in ["spec:", "spec: {}", "spec: [a]", "sepc: {group: b.io}"] {
        let sandbox = Sandbox::new();
        sandbox.write("crd.yaml", format!("{head}\n{spec}\n"));
        sandbox.run(&["validate", "crd.yaml"]).exits(1);
    }
}

#[test]
fn patch_leaves_ignored_files_alone() {
    let crd = fs::read_to_string(fixture("cases/cr-quantity-float.crd.yaml")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "vendor/\n").write(".kubemend.yaml", "exclude: [third]");
    let files = ["own/a.yaml", "vendor/a.yaml", "third/a.yaml"];
    files.iter().for_each(|file| _ = sandbox.write(file, &crd));
    sandbox.git(&["init"]);
    sandbox.run_with_tools(&["patch", "--write", "."]).exits(0);
    assert_eq!(files.map(|file| sandbox.read(file) == crd), [false, true, true]);
}

#[test]
fn of_two_crds_the_named_or_the_nearest_wins_with_a_warning() {
    let run = validate(&[&case("two-crds")]).exits(0);
    assert_eq!(found(&run), ["warning conflicting-crds "]);
    assert_eq!(run.json()["findings"][0]["schema"], case("two-crds/config/crd.yaml"));
    let run = validate(&["--crd", &case("two-crds/test"), &case("two-crds/config")]).exits(1);
    assert_eq!(run.json()["findings"][0]["schema"], case("two-crds/test/old.yaml"));
    assert_eq!(found(&run).last().unwrap(), "warning conflicting-crds ");
    assert!(found(&validate(&["--crd", &case("two-crds/config"), &case("two-crds/config")])).is_empty());
}

#[test]
fn a_short_name_makes_no_rival() {
    let sandbox = Sandbox::new();
    let crd = text("two-crds/config/crd.yaml");
    let with_short_name = crd.replace("plural:", "shortNames: [x], plural:");
    assert_ne!(with_short_name, crd);
    sandbox.write("crd.yaml", &with_short_name);
    let copy = sandbox.path("crd.yaml");
    assert!(found(&validate(&["--crd", copy.to_str().unwrap(), &case("two-crds/config")])).is_empty());
}

#[test]
fn small_faults_stay_mended() {
    let run = validate(&["--no-narrowing", &case("not-structural.crd.yaml")]).exits(1);
    assert!(found(&run)[0].starts_with("error crd-structure"));
    validate(&[&case("quota.yaml")]).exits(1).prints("did you mean `400Mi` or `400M`?");
    let flags = ["validate", "--format", "sarif", "--crd", &case("lamp.crd.yaml"), &case("set.yaml")];
    let rule = &Sandbox::new().run(&flags).json()["runs"][0]["tool"]["driver"]["rules"][0];
    assert!(rule["help"]["text"].as_str().unwrap().contains("x-kubernetes-list-type"), "{rule}");
}
