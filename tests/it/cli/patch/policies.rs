//! `--emit admission-policy`, and `validate` under such a policy. The conformance suite runs `depths` on a server.

use serde_json::json;

use super::{crd, fenced, file, patch, quantity};
use crate::support::{Run, Sandbox, assert_expected};

const EMIT: [&str; 2] = ["--emit", "admission-policy"];

fn policy_for(text: impl ToString, release: &str) -> Run {
    patch(text, &[&EMIT[..], &["-k", release]].concat())
}

#[test]
fn a_policy_reaches_every_quantity_of_every_version() {
    let run = policy_for(file("depths.crd.yaml"), "1.34").exits(0).says("a policy for 10 fields");
    assert_expected("patch/files/depths.policy.yaml", &run.stdout);
}

#[test]
fn the_release_picks_the_api_version() {
    let text = file("whole-bytes.crd.yaml");
    let run = policy_for(&text, "1.36").exits(0).says("spec.bytes is left as it is");
    assert_eq!(run.stdout.matches("apiVersion: admissionregistration.k8s.io/v1\n").count(), 2);
    assert!(!run.stdout.contains("bytes"));
    policy_for(&text, "1.35").prints("admissionregistration.k8s.io/v1beta1\n");
    policy_for(&text, "1.33").exits(2).says("needs Kubernetes 1.34 or later");
}

#[test]
fn what_needs_no_policy_or_is_out_of_reach_is_reported() {
    assert_eq!(policy_for(crd(json!({"cpu": fenced()})), "1.34").exits(0).says("there is no policy").stdout, "");
    let deep = (0..21).fold(quantity(), |items, _| json!({"type": "array", "items": items}));
    policy_for(crd(json!({"deep": deep, "cpu": quantity()})), "1.34")
        .says("out of the policy's reach, because it is nested too deeply")
        .says("a policy for 1 field");
    let count = crd(json!({"count": {"type": "integer"}}));
    patch(count, &[&EMIT[..], &["--quantity", "spec.count"]].concat()).says("its schema takes no string");
}

/// The names of the objects of `depths.yaml` that get an error.
fn refused(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let words = ["validate", "-k", "1.34", "--format", "json", "depths.yaml"].into_iter().chain(arguments.split(' '));
    let report = sandbox.run(&words.collect::<Vec<_>>()).exits(1).json();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let mut names: Vec<String> = errors.map(|finding| finding["object"]["name"].as_str().unwrap().to_owned()).collect();
    names.dedup();
    names
}

#[test]
fn validate_lets_decimals_pass_under_our_policy_only() {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", file("depths.crd.yaml")).write("depths.yaml", file("depths.yaml"));
    sandbox.run(&["patch", "--emit", "admission-policy", "-k", "1.34", "-o", "decimals", "crd.yaml"]).exits(0);
    assert!(
        sandbox.read("decimals/kustomization.yaml").contains("Component\nresources:\n- depths.example.com.policy.yaml")
    );
    let policy = sandbox.read("decimals/depths.example.com.policy.yaml");
    sandbox.write("policy.yaml", &policy).write("edited.yaml", policy.replace("string(v)", "v"));
    sandbox.write("foreign.yaml", policy.replace("[\"example.com\"]", "[\"example.org\"]"));

    let wrong = ["breaks-the-rule", "no-quantity", "no-number", "no-quantity-in-this-version"];
    for known in ["--crd crd.yaml policy.yaml", "--crd crd.yaml --crd decimals", "--crd policy.yaml crd.yaml"] {
        assert_eq!(refused(&sandbox, known), wrong, "{known}");
    }
    for unknown in ["crd.yaml", "crd.yaml edited.yaml", "crd.yaml foreign.yaml"] {
        assert_eq!(refused(&sandbox, unknown)[0], "a", "{unknown}");
    }
}
