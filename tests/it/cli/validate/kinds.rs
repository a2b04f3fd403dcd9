//! Kinds that the catalog lacks, OpenShift's, and CRDs in the input.

use super::{assert_findings, check};
use crate::support::Sandbox;

fn objects(kinds: &[&str]) -> String {
    let object = |kind: &&str| {
        let (api_version, kind) = kind.split_once(' ').unwrap();
        format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n---\n")
    };
    kinds.iter().map(object).collect()
}

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.example.com}
spec:
  group: example.com
  names: {kind: Lamp, plural: lamps}
  scope: Namespaced
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {watts: {type: integer}}}}}
";

#[test]
fn three_findings_of_which_only_one_can_be_ignored() {
    let kinds = [
        "apps/v1 Deploymnet",
        "v1 Deployment",
        "networking.k8s.oi/v1 Ingress",
        "extensions/v1beta1 Ingress",
        "policy/v1beta1 PodSecurityPolicy",
        "networking.gke.io/v1 Ingress",
    ];
    let expected = [
        "did you mean `Deployment`?...[unknown-kind]",
        "`apiVersion: apps/v1`...[unknown-kind]",
        "`apiVersion: networking.k8s.io/v1`...[unknown-kind]",
        "removed in Kubernetes 1.22...`apiVersion: networking.k8s.io/v1`...[removed-api]",
        "1.25...Pod Security Admission...[removed-api]",
        "--crd...[missing-schema]",
    ];
    assert_findings(&check(&objects(&kinds), &[]).exits(1), &expected);
    assert_findings(&check(&objects(&kinds), &["--ignore-missing-schemas"]).exits(1).says("1 skipped"), &expected[..5]);
}

#[test]
fn a_crd_serves_wherever_it_stands_in_the_input() {
    let lamp = "apiVersion: example.com/v1\nkind: Lamp\nmetadata: {name: a}\nwatts: many\n---\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", lamp.to_owned() + &objects(&["example.com/v1 Lamps"])).write("z.yaml", CRD);
    let run = sandbox.run(&["validate", "--format=line", "."]).exits(1);
    assert_findings(&run, &["a.yaml:4:8...must be an integer...(schema from z.yaml)", "did you mean `Lamp`?"]);
    sandbox.write("b.yaml", lamp.to_owned() + &CRD.replace("integer", "string"));
    let run = sandbox.run(&["validate", "--format=line", "b.yaml", "z.yaml"]).exits(0);
    assert_findings(&run, &["b.yaml:2:7: warning...in b.yaml differs from that in z.yaml, and is the one used"]);
    let run = sandbox.run(&["validate", "--format=line", "--crd=z.yaml", "b.yaml"]).exits(1);
    assert_findings(&run, &["b.yaml:4:8...must be an integer", "warning...differs from that in z.yaml"]);
    sandbox.run(&["validate", "--crd=a.yaml", "b.yaml"]).exits(2).says("a.yaml: holds no CustomResourceDefinition");
}

#[test]
fn the_old_openshift_spec_warns_but_hides_no_kubernetes_mistake() {
    let route = "apiVersion: v1\nkind: Route\nmetadata: {name: a}\nspec: {to: {kind: Service, name: a}, httpHeaders: {}}\n---\n";
    let text = route.to_owned() + &objects(&["config.openshift.io/v1 Proxy", "v1 RoleBinding"]);
    let expected = [
        "warning...`apiVersion: route.openshift.io/v1`...[legacy-api-version]",
        "warning...`httpHeaders`...OpenShift 4.14 has it",
        "error...`apiVersion: rbac.authorization.k8s.io/v1`",
        "error...Proxy...--openshift 4.20...[missing-schema]",
    ];
    assert_findings(&check(&text, &[]).exits(1), &expected);
    assert_findings(&check(route, &["--openshift=3.11"]).exits(1), &[expected[0], "error...`httpHeaders`"]);
}

#[test]
fn a_field_that_no_openshift_has_is_an_error() {
    let route = |more: &str| {
        format!(
            "{{apiVersion: route.openshift.io/v1, kind: Route, metadata: {{name: a}}, spec: {{to: {{name: a}}, {more}}}}}"
        )
    };
    assert_findings(&check(&route("tsl: {}"), &[]).exits(1), &["error...`tsl`...did you mean `tls`?"]);
    let later = "warning...`httpHeaders` is newer";
    let run = check(&route("httpHeaders: {actions: {request: [{name: a}]}}"), &[]).exits(0).says("checked in part");
    assert_findings(&run, &[later]);
    let run = check(&route("httpHeaders: {actions: {request: [{nme: a}]}}"), &[]).exits(1);
    assert_findings(&run, &[later, "error...request[0].nme...did you mean `name`?"]);
}

#[test]
fn openshift_kinds_embed_the_types_of_the_chosen_kubernetes() {
    let text = "apiVersion: apps.openshift.io/v1\nkind: DeploymentConfig\nmetadata: {name: a}\nspec: {template: {metadata: \
                {labels: {a: b}}, spec: {hostnameOverride: a, containers: [{name: a, image: a}]}}}";
    assert_findings(&check(text, &[]).exits(0), &[]);
    assert_findings(&check(text, &["-k", "1.33"]).exits(1), &["error...unknown field `hostnameOverride`"]);
}
