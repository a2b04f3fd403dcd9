//! What is created but cannot be applied or cannot work, and several releases in one run.

use super::*;

fn stateful_set(name: &str, container: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: StatefulSet, metadata: {{name: {name}}}, spec: {{selector: {{matchLabels: {{a: b}}}}, \
         template: {{metadata: {{labels: {{a: b}}}}, spec: {{containers: [{container}]}}}}}}}}"
    )
}

#[test]
fn each_has_a_warning_of_its_own_that_can_be_denied() {
    let webhook = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, \
        webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://a', caBundle: Cg==}}]}";
    for (id, text) in [
        (
            "duplicate-list-key",
            stateful_set("a", "{name: a, image: a, ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]}"),
        ),
        ("exported-metadata", config_map("a, uid: b, resourceVersion: '1'", "")),
        ("generated-name", config_map("'', generateName: a-", "")),
        ("apply-size", config_map("a", &format!("data: {{a: {}}}", "x".repeat(262_144)))),
        ("duplicate-object", config_map("a", "---") + &config_map("b", "---") + &config_map("a", "")),
        ("pod-name", stateful_set(&"a".repeat(53), "{name: a, image: a}")),
        ("unrunnable-pod", stateful_set("a", "{name: a, image: a, volumeMounts: [{name: none, mountPath: /a}]}")),
        ("ca-bundle", webhook.to_owned()),
    ] {
        assert_findings(&check(&text, &["-k", "1.33"]).exits(0), &[&format!("warning...[{id}]")]);
        check(&text, &["-k", "1.33", "--deny", id]).exits(1);
    }
    assert_findings(&check(&(config_map("a", "---") + &config_map("a, namespace: b", "")), &[]), &[]);
}

#[test]
fn several_releases_tell_each_finding_once() {
    let schema = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}, \
                  spec: {priorityLevelConfiguration: {name: a}}}\n---\n";
    let text = schema.to_owned() + &config_map("a", "dta: {}");
    let run = check(&text, &["-k", "1.31", "-k", "1.34", "-k", "1.37"]).exits(1).says("2 objects");
    assert_findings(
        &run,
        &[
            "warning...deprecated since Kubernetes 1.29, and removed in 1.32 (on Kubernetes 1.31)...flowcontrol.apiserver.k8s.io/v1`",
            "error...was removed in Kubernetes 1.32 (on Kubernetes 1.34 and 1.37)",
            "error...`dta`...(on Kubernetes 1.31, 1.34 and 1.37)",
        ],
    );
    let report = Sandbox::new().run_with_stdin(&["validate", "--format=json", "-k1.31", "-k1.34"], text).json();
    assert_eq!(report["findings"][1]["releases"], serde_json::json!(["1.34"]));
}

#[test]
fn each_duplicate_in_a_list_has_its_own_name_skips_and_earlier_line() {
    let item = |metadata: &str| format!("- {{apiVersion: v1, kind: ConfigMap, metadata: {{{metadata}}}}}\n");
    let skipped = "name: a, annotations: {kubemend/skip: duplicate-object}";
    let items = ["name: a", "name: b", skipped, "name: b", "name: c", "name: a"].map(item).concat();
    let run = check(&format!("apiVersion: v1\nkind: List\nitems:\n{items}"), &[]);
    assert_findings(&run.exits(0), &["stdin:7:...ConfigMap b...(line 5: the", "stdin:9:...ConfigMap a...(line 4: the"]);
}
