//! What each rule says. The conformance suite checks that a real server refuses every object in `mistakes`.

use std::fs;

use serde_json::json;

use crate::support::{Run, Sandbox, assert_expected, fixture};

fn validate(flags: &[&str], manifest: &str) -> Run {
    Sandbox::new().run_with_stdin(&[&["validate", "--format", "json", "-"], flags].concat(), manifest)
}

#[test]
fn each_mistake_gets_its_rule_and_a_message_to_act_on() {
    let folder = fixture("builtin/mistakes");
    let report = Sandbox::new()
        .run(&["validate", "-k1.34", "--skip-rule=duplicate-object", "--format=json", &folder])
        .exits(1)
        .json();
    let mut lines = Vec::new();
    for finding in report["findings"].as_array().unwrap() {
        let text = |field: &str| finding[field].as_str().unwrap();
        let file = text("file").rsplit('/').next().unwrap();
        lines.push(format!("{file}:{} [{}] {}: {}\n", finding["line"], text("rule"), text("path"), text("message")));
    }
    assert_expected("builtin/mistakes.txt", &lines.concat());
}

#[test]
fn a_configmap_may_hold_one_mebibyte() {
    let holding = |bytes: usize| {
        let data = json!({"text": "a".repeat(bytes - 4)});
        let (metadata, binary) = (json!({"name": "big"}), json!({"logo": "dGVhbA=="}));
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data, "binaryData": binary})
            .to_string()
    };
    validate(&[], &holding(1 << 20)).exits(0);
    validate(&[], &holding((1 << 20) + 1)).exits(1).prints("data-size");
}

#[test]
fn one_flag_lets_partial_objects_through() {
    let patch =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
        template: {spec: {containers: [{name: app, volumeMounts: [{name: data, mountPath: /data}]}]}}}}";
    validate(&[], &format!("---\n{patch}")).exits(1);
    validate(&["--no-narrowing"], &format!("---\n{patch}")).exits(0);
}

#[test]
fn a_deployment_config_may_leave_its_image_to_a_trigger() {
    let config = |container: &str| {
        format!(
            "apiVersion: apps.openshift.io/v1\nkind: DeploymentConfig\nmetadata: {{name: web}}\n\
             spec: {{template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{container}]}}}}, triggers: \
             [{{type: ImageChange, imageChangeParams: {{containerNames: [app], from: {{name: 'web:1'}}}}}}]}}"
        )
    };
    validate(&[], &config("{name: app}")).exits(0);
    validate(&[], &config("{name: log}")).exits(1).prints("name the container in an `ImageChange` trigger");
    validate(&[], &config("{name: App}")).exits(1).prints("DNS label");
}

#[test]
fn openshift_types_do_not_inherit_the_rules_of_the_types_that_they_borrow() {
    let build = "apiVersion: build.openshift.io/v1\nkind: BuildConfig\nmetadata: {name: web}\n\
                 spec: {source: {binary: {}}, strategy: {dockerStrategy: {buildArgs: [{name: 'a=b', valueFrom: {}}]}}}";
    validate(&[], build).exits(0);
}

#[test]
fn every_case_of_a_server_rule_gets_its_verdict() {
    let table = fs::read_to_string(fixture("cases/cases.tsv")).unwrap();
    let faults = ["server-only-rules", "required-too-strict", "required-too-loose", "enums", "names-and-labels"];
    let rows: Vec<Vec<&str>> =
        table.lines().map(|row| row.split('\t').collect::<Vec<_>>()).filter(|row| faults.contains(&row[1])).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let run = Sandbox::new().run(&["validate", &fixture(&format!("cases/{}.yaml", row[0]))]);
        assert_eq!(run.code, i32::from(row[3] == "fail"), "{}: {}", row[0], run.stdout);
    }
}
