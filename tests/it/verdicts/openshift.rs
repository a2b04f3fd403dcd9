//! OpenShift's kinds, with the built-in spec. `cargo xtask conformance openshift` has the 4.20 spec.

use std::collections::BTreeSet;
use std::fs;

use super::Originals;
use crate::support::{Run, Sandbox, fixture};
use serde_json::json;

fn check(text: &str, flags: &[&str]) -> Run {
    Sandbox::new().run_with_stdin(&[&["validate", "--format", "line"], flags].concat(), text)
}

#[test]
fn validate_agrees_with_the_recorded_verdicts_of_openshift() {
    let record = fs::read_to_string(fixture("openshift/verdicts.tsv")).unwrap();
    let lines = Vec::from_iter(record.lines().skip(1));
    let mut originals = Originals::of("openshift/objects");
    let mut objects = String::new();
    for line in &lines {
        let [origin, patch, _] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        objects += &format!("{}\n", originals.patched(origin, patch));
    }
    let arguments = ["validate", "--format=json", "--skip-repair=memory-unit", "--skip-rule=template-parameter"];
    let report = Sandbox::new().run_with_stdin(&arguments, objects).exits(1).json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let refused: BTreeSet<&str> = errors.map(|error| lines[error["line"].as_u64().unwrap() as usize - 1]).collect();
    assert_eq!(Vec::from_iter(refused.iter().filter(|line| line.ends_with("accept"))), [&""; 0]);
    // The rest are mostly unknown fields, which are warnings here.
    let refusals = lines.iter().filter(|line| line.ends_with("refuse")).count();
    assert!(refusals > 2000 && refused.len() * 100 >= refusals * 82, "{} of {refusals}", refused.len());
}

#[test]
fn the_rules_reach_the_bundle_and_need_no_rules_of_kubernetes() {
    let sandbox = Sandbox::new();
    let schema = sandbox.run(&["generate", "--openshift=3.11", "--definition=RouteSpec"]).exits(0).json();
    let accepts =
        |termination| jsonschema::is_valid(&schema, &json!({"to": {"name": "a"}, "tls": {"termination": termination}}));
    assert_eq!(["edge", "Edge", "terminate"].map(accepts), [true, true, false]);

    for (kind, group) in [("Route", "route"), ("Project", "project")] {
        let schema =
            sandbox.run(&["generate", "--openshift=3.11", "--definition", &format!("{group}-{group}-v1")]).json();
        let pins = ["apiVersion", "kind"].map(|field| schema["properties"][field]["enum"].clone());
        assert_eq!(pins, [json!([format!("{group}.openshift.io/v1"), "v1"]), json!([kind])]);
    }

    let config = "{apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, metadata: {name: a}, spec: {replicas: -1, \
                  strategy: {type: RollingUpdate}, selector: {a: c}, template: {metadata: {labels: {a: b}}, \
                  spec: {containers: [{name: a, image: a}]}}}}";
    for flags in [&[][..], &["--openshift=3.11"]] {
        check(config, flags)
            .exits(1)
            .prints("`replicas` must")
            .prints("`Rolling`, `Recreate` or")
            .prints("[selector-mismatch]");
    }
    check(config, &["--no-narrowing"]).exits(0);
}

#[test]
fn a_kind_that_we_lack_is_a_missing_schema_unless_it_is_a_near_miss() {
    let object = |kind: &str| format!("{{apiVersion: {kind}, metadata: {{name: a}}, items: []}}");
    for flags in [&["--ignore-missing-schemas"][..], &["--ignore-missing-schemas", "--openshift=3.11"]] {
        for (kind, help) in [
            ("template.openshift.io/v1, kind: template", "`Template`"),
            ("template.openshift.io/v1, kind: list", "`List`"),
            ("v1, kind: template", "`Template`"),
            ("v1, kind: list", "`List`"),
            ("example.com/v1, kind: list", "`List`"),
            ("route.openshift.io/v1, kind: Rout", "`Route`"),
            ("route.openshift.io/v1, kind: Routelist", "`RouteList`"),
            ("route.openshift.io/v2, kind: Route", "route.openshift.io/v1"),
            ("routes.openshift.io/v1, kind: Route", "route.openshift.io/v1"),
            ("route.openshift.com/v1, kind: Route", "route.openshift.io/v1"),
            ("apps/v1, kind: DeploymentConfig", "apps.openshift.io/v1"),
            ("apps.openshift.io/v1, kind: Deployment", "`apiVersion: apps/v1`"),
        ] {
            check(&object(kind), flags).exits(1).prints(help).prints("[unknown-kind]");
        }
        check(&object("image.openshift.io/v1, kind: ImageTag"), flags).exits(0).says("1 skipped");
        check(&object("serving.knative.dev/v1, kind: Route"), flags).exits(0).says("1 skipped");
    }
    let lacking = object("config.openshift.io/v1, kind: Build");
    check(&lacking, &[]).exits(1).prints("[missing-schema]").says("0 valid, 1 invalid");
    check(&lacking, &["--ignore-missing-schemas"]).exits(0).says("0 valid, 0 invalid, 1 skipped");
    check(&lacking, &["--openshift=3.11"]).exits(1).prints("[missing-schema]");
}

#[test]
fn releases_without_a_spec_say_why() {
    check("", &["--openshift=4.11"]).exits(2).says("began to publish one with 4.12");
    check("", &["--openshift=5.0"]).exits(2).says("cannot get openshift:5.0").says("/openapi/openapi.json");
    check("", &["--openshift=6.0"]).exits(2).says("there is no OpenShift 6.0");
}

#[test]
fn a_parameter_file_is_read_as_oc_reads_it() {
    let [template, values] = ["yaml", "env"].map(|extension| fixture(&format!("openshift/param-file.{extension}")));
    Sandbox::new().run(&["validate", &template, "--param-file", &values]).exits(0);

    let text = r#"{apiVersion: template.openshift.io/v1, kind: Template, metadata: {name: a}, parameters: [{name: A}],
        objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: "<${A}>"}}]}"#;
    // What oc 4.20.2 makes of each.
    for (line, value) in [
        ("A=$B ${B}", "$B ${B}"),
        (r#"A="a\tb\"c""#, r#"atb\"c"#),
        (r"export A = 'a\nb' # note", r"a\nb"),
        (r"A: a\nb#c", r"a\\nb"),
        ("\u{feff}A=\"a#b\"\r", "a#b"),
        ("A='a", "'a"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("values.env", format!("{line}\n# A=later\n"));
        let run = sandbox.run_with_stdin(&["validate", "--format=json", "--param-file=values.env"], text).exits(1);
        let message = run.json()["findings"][0]["message"].as_str().unwrap().to_owned();
        assert!(message.ends_with(&format!("found \"<{value}>\"")), "{line}: {message}");
    }
}
