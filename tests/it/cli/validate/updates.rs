//! `--base`. `cargo xtask conformance updates` has real servers, and `conformance validate` the real git.

use super::*;

fn update(old: &str, new: &str, flags: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.yaml", old).write("new/b.yaml", new);
    sandbox.run(&[&["validate", "--format", "line", "--base", "old", "new"], flags].concat())
}

fn object(kind: &str, rest: &str) -> String {
    let (api_version, kind) = kind.split_once(' ').unwrap();
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n{rest}\n")
}

fn workload(kind: &str, label: &str, rest: &str) -> String {
    let template = format!("{{metadata: {{labels: {{app: {label}}}}}, spec: {{containers: [{{name: a, image: a}}]}}}}");
    object(kind, &format!("spec:\n  selector: {{matchLabels: {{app: {label}}}}}\n  template: {template}\n  {rest}"))
}

#[test]
fn a_fixed_field_shows_both_values_and_the_way_out() {
    let old = workload("extensions/v1beta1 Deployment", "one", "");
    let new = workload("apps/v1 Deployment", "two", "");
    let told = "new/b.yaml:5:33...is \"two\" here, and \"one\" in old/a.yaml:5...--cascade=orphan...[immutable-field]";
    assert_findings(&update(&old, &new, &[]).exits(1).says("found 1 object there"), &[told]);
    assert_findings(
        &update(&old.replace("name: a}\n", "name: a, namespace: b}\n"), &new, &[]).says("found 0 objects"),
        &[],
    );
    let forced = new.replace("name: a}\n", "name: a, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}\n");
    assert_findings(&update(&old, &forced, &[]).exits(0), &["warning...deleted first"]);
    Sandbox::new().write("a.yaml", new).run(&["validate", "--base", "gone", "a.yaml"]).exits(2).says("gone");
}

#[test]
fn values_are_compared_as_the_server_holds_them() {
    let pod = |container: &str| object("v1 Pod", &format!("spec: {{containers: [{{name: a, {container}}}]}}"));
    let claim = |size: &str| {
        object(
            "v1 PersistentVolumeClaim",
            &format!("spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}"),
        )
    };
    let service = |spec: &str| object("v1 Service", &format!("spec: {{ports: [{{port: 80}}], {spec}}}"));
    let secret = |data: &str| object("v1 Secret", &format!("immutable: true\n{data}"));
    let deployment = |rest| workload("apps/v1 Deployment", "a", rest);
    for (old, new, expected) in [
        (
            pod("image: 'a:1', resources: {limits: {cpu: 1}}"),
            pod("image: 'a:2', resources: {limits: {cpu: 1000m}, requests: {cpu: 1}}"),
            None,
        ),
        (pod("image: 'a:1'"), pod("image: 'a:1', imagePullPolicy: IfNotPresent, stdin: false"), None),
        (
            pod("image: 'a:1', imagePullPolicy: Always"),
            pod("image: 'a:1'"),
            Some("error...imagePullPolicy...not set here"),
        ),
        (pod("image: a"), pod("image: a, securityContext: {runAsUser: 0}"), Some("error...runAsUser")),
        (claim("1Gi"), claim("1024Mi"), None),
        (claim("1Gi"), claim("2Gi"), Some("warning...once the claim is bound")),
        (claim("2Gi"), claim("1Gi"), Some("error...cannot shrink")),
        (service("clusterIP: 10.0.0.9"), service(""), None),
        (service(""), service("clusterIP: None"), Some("error...clusterIP")),
        (service("type: LoadBalancer, loadBalancerClass: a"), service("loadBalancerClass: a"), None),
        (service("clusterIP: None"), service("type: NodePort"), Some("error...clusterIP")),
        (service("clusterIP: 10.0.0.9"), service("clusterIPs: [10.0.0.9]"), None),
        (secret("data: {a: eA==}"), secret("data: {a: eB==}"), None),
        (
            object("v1 Secret", "type: kubernetes.io/ssh-auth\nstringData: {ssh-privatekey: a}"),
            object("v1 Secret", "type: kubernetes.io/ssh-auth"),
            Some("warning...as an update"),
        ),
        (secret("data: {a: Yg==}"), secret("stringData: {a: b}\ntype: Opaque"), None),
        (
            deployment(""),
            deployment("strategy: {type: Recreate}"),
            Some("warning...server-side apply...[leftover-default]"),
        ),
    ] {
        assert_findings(&update(&old, &new, &[]), expected.as_slice());
    }
}

#[test]
fn neither_side_shows_a_secret() {
    let secret = |value: &str| object("v1 Secret", &format!("immutable: true\nstringData: {{k: {value}}}"));
    for format in FORMATS {
        let sandbox = Sandbox::new();
        sandbox.write("old.yaml", secret("zqxold")).write("new.yaml", secret("zqxnew"));
        let run = sandbox.run(&["validate", "--format", format, "--base", "old.yaml", "new.yaml"]).exits(1);
        assert!(!(run.stdout.clone() + &run.stderr).contains("zqx"), "{}", run.stdout);
    }
}

#[test]
fn of_several_with_one_name_only_the_same_file_counts() {
    let sandbox = Sandbox::new();
    for (file, label) in [("old/eu", "eu"), ("old/us", "us"), ("new/eu", "eu"), ("new/us", "eu"), ("new/asia", "asia")]
    {
        sandbox.write(&format!("{file}/web.yaml"), workload("apps/v1 Deployment", label, ""));
    }
    let run = sandbox.run(&["validate", "--format", "line", "--base", "old", "new"]);
    assert_findings(&run, &["new/us/web.yaml...old/us/web.yaml"]);
}

const CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: dials.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Dial, plural: dials}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {type: integer, maximum: 5}
          serial: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: it stays}]}
---
";

#[test]
fn custom_resources_have_transition_rules_and_ratcheting() {
    let dial = |fields: &str| CRD.to_owned() + &object("example.com/v1 Dial", fields);
    assert_findings(&update(&dial("serial: 1"), &dial("serial: 2"), &[]), &["error...it stays"]);
    assert_findings(&update(&dial("size: 9"), &dial("size: 9\nserial: 1"), &[]), &["warning...lets it stay"]);
    assert_findings(&update(&dial("size: 9"), &dial("size: 8"), &[]), &["error...size"]);
    assert_findings(&update(&dial("size: 9"), &dial("size: 9"), &["-k", "1.29"]), &["error...size"]);
}

#[test]
fn a_resource_is_not_compared_across_versions_that_a_webhook_converts() {
    let versions = CRD.split_once("  versions:\n").unwrap().1.trim_end_matches("---\n");
    let second = versions.replace("v1", "v2").replace("storage: true", "storage: false");
    let webhook = "  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://a.example.com'}}}\n";
    for (conversion, expected) in [("", "error...it stays"), (webhook, "warning...[unchecked-update]")] {
        let crd = CRD.replace("---\n", &format!("{second}{conversion}---\n"));
        let old = crd.clone() + &object("example.com/v1 Dial", "serial: 1");
        assert_findings(&update(&old, &(crd + &object("example.com/v2 Dial", "serial: 2")), &[]), &[expected]);
    }
}

#[test]
fn a_crd_keeps_its_scope_and_its_stored_version() {
    let new = CRD.replace("Namespaced", "Cluster").replace("name: v1", "name: v2");
    assert_findings(
        &update(CRD, &new, &[]),
        &["error...`spec.scope` cannot change", "error...`v1`...[stored-version]"],
    );
}

#[test]
fn only_what_the_server_forgives_may_stay() {
    let job = |policy: &str| {
        let template = "{spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
        object(
            "batch/v1 CronJob",
            &format!("spec: {{schedule: TZ=UTC 0 0 * * *, concurrencyPolicy: {policy}, jobTemplate: {template}}}"),
        )
    };
    assert_findings(&update(&job("Allow"), &job("Forbid"), &[]), &["warning...lets it stay"]);
    update(&job("Never"), &job("Never"), &[]).exits(1).prints("concurrencyPolicy");
}
