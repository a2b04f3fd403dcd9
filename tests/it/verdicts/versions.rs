//! What differs between releases of Kubernetes, and how their specs get here.

use std::fs;

use crate::support::{Run, Sandbox, fixture};
use serde_json::{Value, json};

fn check(text: &str, flags: &[&str]) -> Run {
    Sandbox::new().run_with_stdin(&[&["validate", "--format", "line"], flags].concat(), text)
}

/// How many objects of the file are invalid and valid.
fn verdicts(name: &str, release: &str) -> (u64, u64) {
    let run =
        Sandbox::new().run(&["validate", "--format=json", "-k", release, &fixture(&format!("versions/{name}.yaml"))]);
    let count = |key: &str| run.json()["summary"][key].as_u64().unwrap();
    (count("invalid"), count("valid"))
}

fn pod(spec: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{containers: [{{name: a, image: a}}], {spec}}}}}"
    )
}

#[test]
fn each_release_has_its_own_rules() {
    assert_eq!(verdicts("accepted-by-1.36", "1.36"), (0, 7));
    assert_eq!(verdicts("refused-by-1.36", "1.36"), (7, 0));
    assert_eq!(verdicts("refused-by-1.36", "1.35"), (5, 2));
    assert_eq!(verdicts("refused-by-1.36", "1.34"), (2, 5));
    assert_eq!(verdicts("accepted-by-1.37", "1.36"), (1, 0));
    assert_eq!(verdicts("accepted-by-1.37", "1.37"), (0, 1));

    let on_cpu = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {minReplicas: 0, \
                  maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}";
    check(on_cpu, &["-k1.37"]).exits(1).prints("must have a metric of type `Object` or `External`");
    for address in ["010.0.0.1", "'::ffff:10.0.0.1'"] {
        let aliased = pod(&format!("hostAliases: [{{ip: {address}}}]"));
        check(&aliased, &["-k1.35"]).exits(0);
        check(&aliased, &["-k1.36"]).exits(1).prints("write `10.0.0.1`");
    }
}

#[test]
fn custom_resources_follow_the_release() {
    let gauge = |rule: &str, size: &str| {
        let schema = format!(
            "{{type: object, properties: {{size: {{type: integer, format: int32}}}}, x-kubernetes-validations: [{{rule: '{rule}'}}]}}"
        );
        format!(
            "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: gauges.example.com}}, \
             spec: {{group: example.com, scope: Cluster, names: {{kind: Gauge, plural: gauges}}, \
             versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}]}}}}\n---\n\
             {{apiVersion: example.com/v1, kind: Gauge, metadata: {{name: a}}, size: {size}}}"
        )
    };
    check(&gauge("true", "2147483648"), &["-k1.35"]).exits(0);
    check(&gauge("true", "2147483648"), &["-k1.36"]).exits(1).prints("must be a 32-bit integer");
    check(&gauge("true", "2147483647"), &["-k1.36"]).exits(0);
    let bounded = gauge("true", "1").replace("format: int32", "format: int32, maximum: 4294967295");
    check(&bounded, &["-k1.35", "--deny-warnings"]).exits(0);
    check(&bounded, &["-k1.36"]).exits(1).prints("since its `maximum` is not a 32-bit integer").prints("[crd-schema]");
    let unsigned = gauge("true", "1").replace("format: int32", "format: uint32");
    check(&unsigned, &["-k1.35", "--deny-warnings"]).exits(0);
    check(&unsigned, &["-k1.36"]).exits(0).prints("knows no format \"uint32\" for integers");
    let rule = "[1, 2].includes(self.size) && self.size.includes(2)";
    let broken = |size| check(&gauge(rule, size), &["-k1.37"]).stdout.contains("[cel-rule]");
    assert_eq!(["1", "2", "3"].map(broken), [true, false, true]);
    // A server takes a new function in new rules one release later.
    check(&gauge(rule, "2"), &["-k1.37"]).exits(1).prints("only from Kubernetes 1.38");
}

#[test]
fn the_default_is_1_34_and_a_release_that_no_server_has_judged_says_so() {
    let sandbox = Sandbox::new();
    let generate = |flags: &[&str]| sandbox.run(&[&["generate", "--emit=openapi2"], flags].concat()).exits(0);
    assert!(!generate(&[]).prints("v1.34.3-").stderr.contains("unverified"));
    generate(&["-k1.37"]).prints("v1.37.0-").says("unverified for Kubernetes 1.37");
    generate(&["-k1.36"]).prints("v1.36.0-");
    // A bundle's name does not turn on the cache.
    sandbox.write(".cache/kubernetes-v1.36.2.json", "{}");
    generate(&["-k1.36"]).prints("v1.36.0-");

    check(&pod(""), &["-k1.37", "--deny-warnings"]).exits(0).says("unverified for Kubernetes 1.37");
    assert!(!check(&pod(""), &["-k1.35", "-k1.36"]).exits(0).stderr.contains("unverified"));
    assert!(!check(&pod(""), &[]).exits(0).stderr.contains("unverified"));
}

#[test]
fn a_version_that_is_off_by_default_gets_a_warning_and_is_never_advised() {
    let class = |version| {
        format!(
            "{{apiVersion: storage.k8s.io/{version}, kind: VolumeAttributesClass, metadata: {{name: a}}, driverName: a.b, parameters: {{a: b}}}}"
        )
    };
    check(&class("v1beta1"), &[])
        .exits(0)
        .prints("does not serve")
        .prints("use `apiVersion: storage.k8s.io/v1` [unserved-version]");
    check(&class("v1beta1"), &["-k1.37"]).exits(1).prints("removed in Kubernetes 1.37");
    for version in ["v1", "v1beta1", "v9"] {
        let advice = check(&class(version), &["-k1.31"]).prints("`-k 1.34`").stdout;
        assert!(!advice.contains("`apiVersion: storage.k8s.io/v1beta1`"), "{advice}");
    }
    let address = "{apiVersion: networking.k8s.io/v1alpha1, kind: IPAddress, metadata: {name: 10.0.0.1}}";
    check(address, &["-k1.31"]).exits(1).prints("Kubernetes 1.33 serves it as `apiVersion: networking.k8s.io/v1`");
    let flow = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}, spec: {priorityLevelConfiguration: {name: a}}}";
    check(flow, &["-k1.31", "--deny", "unserved-version"]).exits(0);

    // A spec of the user's own describes the user's server.
    let spec = format!("--spec={}/upstream-specs/kubernetes-1.34.json", env!("CARGO_MANIFEST_DIR"));
    check(&class("v1beta1"), &[&spec, "--deny", "unserved-version"]).exits(0);
}

#[test]
fn a_newer_release_is_named_for_its_kinds_and_fields() {
    check(&pod("evictionResponders: []"), &[]).exits(1).prints("Kubernetes 1.37 has this field, and `-k 1.37`");
    assert!(!check(&pod("evictionResponder: []"), &[]).exits(1).stdout.contains("-k"));
    // Its pod template is a copy of the type.
    let set = "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {template: {spec: {schedulingGroup: {}}}}}";
    check(set, &[]).exits(1).prints("`-k 1.36`");
    let ignoring = |kind| check(&format!("{{apiVersion: {kind}}}"), &["-k1.29", "--ignore-missing-schemas"]).exits(1);
    ignoring("storagemigration.k8s.io/v1, kind: StorageVersionMigration")
        .prints("Kubernetes 1.37 serves it; `-k 1.37`");
    ignoring("lifecycle.k8s.io/v1alpha1, kind: EvictionRequest").prints("off by default there");
}

#[test]
fn a_newer_feature_is_checked_from_the_release_that_turns_it_on() {
    let text = fs::read_to_string(fixture("versions/objects/newer-features.yaml")).unwrap();
    let originals: Vec<Value> = serde_saphyr::from_multiple(&text).unwrap();
    // The first release that refuses it, the object, and what is put where.
    let mistakes = [
        (35, 0, "/spec/hostnameOverride", json!("Till")),
        (35, 0, "/spec/containers/0/restartPolicyRules/0/exitCodes/operator", json!("Among")),
        (35, 0, "/spec/containers/0/env/0/valueFrom/fileKeyRef/volumeName", json!("assets")),
        (35, 0, "/spec/volumes/1/image/pullPolicy", json!("Sometimes")),
        (35, 2, "/spec/behavior/scaleUp/tolerance", json!("-1")),
        (35, 3, "/spec/nodeAllocatableUpdatePeriodSeconds", json!(5)),
        (35, 3, "/spec/tokenRequests", json!([])),
        (36, 0, "/spec/initContainers/0/resizePolicy/0/restartPolicy", json!("RestartContainer")),
        (36, 4, "/spec/extendedResourceName", json!("scanner")),
        (36, 5, "/spec/devices/requests/0/exactly/tolerations/0/value", json!("a bit")),
        (36, 6, "/spec/sharedCounters/0/counters", json!({})),
        (36, 7, "/spec/devices/0/taints/0/key", json!("worn out")),
        (37, 0, "/spec/volumes/2/projected/sources/0/clusterTrustBundle/path", json!("/roots.pem")),
        (37, 0, "/spec/volumes/2/projected/sources/1/podCertificate/keyType", json!("RSA512")),
        (37, 1, "/spec/updateStrategy/rollingUpdate/maxUnavailable", json!(0)),
    ];
    let damage = |(_, object, place, value): &(u32, usize, &str, Value)| {
        let mut object = originals[*object].clone();
        *object.pointer_mut(place).unwrap() = value.clone();
        format!("{object}\n")
    };
    let objects: String = mistakes.iter().map(damage).collect();
    for release in 35..=37 {
        let found = check(&objects, &[&format!("-k1.{release}")]).stdout;
        for (line, (since, _, place, _)) in (1..).zip(&mistakes) {
            let is_refused =
                found.lines().any(|it| it.split(':').nth(1) == Some(&line.to_string()) && it.contains("error"));
            assert_eq!(is_refused, *since <= release, "1.{release}, {place}:\n{found}");
        }
    }
    assert_eq!(["1.36", "1.37"].map(|release| verdicts("objects/newer-features", release)), [(0, 10); 2]);
    check(&text.replace("[UPDATE]", "[DELETE]"), &["-k1.36"]).exits(1).prints("operations");
}
