//! A later run loses nothing that it was not asked to.

use super::*;

fn without_record(mut digests: BTreeMap<String, String>) -> BTreeMap<String, String> {
    digests.retain(|path, _| path != "kubemend-site.json" && path != "SHA256SUMS");
    digests
}

#[test]
fn a_run_with_only_crds_adds_no_version_and_reaches_every_bundle() {
    let (later, at_once) = (sandbox(), sandbox());
    for sandbox in [&later, &at_once] {
        let crds = if std::ptr::eq(sandbox, &later) { "" } else { " --crd gadgets.yaml" };
        publish(sandbox, &format!("--spec 30.json --alias master{crds}")).exits(0);
        publish(sandbox, &format!("--spec 31.json --flavor standalone-strict --skip-repair memory-unit{crds}"))
            .exits(0);
    }
    publish(&later, "--crd gadgets.yaml").exits(0).prints("site: v1.31.0, v1.30.0 and 1 CRD");
    assert_knows(&later, "master-standalone-strict/all.json", "Gadget");
    assert_eq!(digests(&later), digests(&at_once));
}

#[test]
fn a_bundle_is_made_as_before_until_a_run_says_otherwise() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --skip-repair quantity").exits(0);
    let before = snapshot(&sandbox);
    publish(&sandbox, "--spec 30.json").exits(0).says("v1.30.0 is made with --skip-repair quantity, as before");
    assert_eq!(snapshot(&sandbox), before);

    // A record of an earlier release does not say it.
    let mut record = sandbox.json("site/kubemend-site.json");
    record["bundles"]["v1.30.0"].as_object_mut().unwrap().remove("repairs").unwrap();
    sandbox.write("site/kubemend-site.json", record.to_string());
    publish(&sandbox, "--spec 30.json").exits(0).says("--skip-repair quantity, as before");

    let fresh = super::sandbox();
    publish(&fresh, "--spec 30.json").exits(0);
    assert_ne!(digests(&sandbox), digests(&fresh));
    publish(&sandbox, "--spec 30.json --afresh").exits(0);
    assert_eq!(digests(&sandbox), digests(&fresh));
}

#[test]
fn an_address_stays_and_works_until_it_is_withdrawn() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml --alias master").exits(0);
    let published = digests(&sandbox);
    sandbox.write("gadgets.yaml", GADGETS.replace("- name: v1", "- name: v2"));
    publish(&sandbox, "--crd gadgets.yaml").exits(0).says("that it no longer lists").says("--withdraw");
    let kept = snapshot(&sandbox);
    assert_eq!(Vec::from_iter(published.keys().filter(|path| !kept.contains_key(*path))), [""; 0]);
    assert_whole(&sandbox, URL, &[]);
    assert_knows(&sandbox, "example.com/gadget_v1.json", "Gadget");
    assert_knows(&sandbox, "master-standalone-strict/gadget-example-v1.json", "Gadget");
    assert!(accepts(&sandbox, "v1.30.0-local/gadget-example-v1.json", "Gadget", "size"));
    assert!(!sandbox.read("site/catalog.json").contains("gadget_v1"));

    publish(&sandbox, "--spec 30.json").exits(0);
    assert_eq!(snapshot(&sandbox), kept);
    publish(&sandbox, "--withdraw").exits(0);
    let fresh = super::sandbox();
    fresh.write("gadgets.yaml", sandbox.read("gadgets.yaml"));
    publish(&fresh, "--spec 30.json --crd gadgets.yaml --alias master").exits(0);
    assert_eq!(digests(&sandbox), digests(&fresh));
}

#[test]
fn a_retired_address_can_come_back() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    let first = without_record(digests(&sandbox));
    sandbox.write("v2.yaml", GADGETS.replace("- name: v1", "- name: v2"));
    publish(&sandbox, "--crd v2.yaml").exits(0);
    publish(&sandbox, "--crd gadgets.yaml --withdraw").exits(0);
    assert_eq!(without_record(digests(&sandbox)), first);
}

#[test]
fn an_alias_that_moves_on_refuses_what_its_new_release_has_removed() {
    let sandbox = Sandbox::new();
    let spec = |version: &str, kind: &str, api_version: &str| {
        let marker = json!([{"group": "batch", "version": api_version, "kind": kind}]);
        let pod = json!({"properties": {"containers": {}}});
        let definitions = json!({"io.k8s.api.core.v1.PodSpec": pod,
            format!("io.k8s.api.batch.{api_version}.{kind}"): {"type": "object", "x-kubernetes-group-version-kind": marker}});
        json!({"swagger": "2.0", "info": {"version": version}, "definitions": definitions}).to_string()
    };
    sandbox.write("24.json", spec("v1.24.0", "CronJob", "v1beta1")).write("25.json", spec("v1.25.0", "CronJob", "v1"));
    let old = json!({"apiVersion": "batch/v1beta1", "kind": "CronJob"});
    let accepts = |schema: &str| validator(&sandbox, schema).is_valid(&old);
    publish(&sandbox, "--spec 24.json --alias master").exits(0);
    assert!(accepts("master-standalone/cronjob-batch-v1beta1.json") && accepts("master-standalone/all.json"));
    publish(&sandbox, "--spec 25.json --alias master").exits(0);
    assert!(!accepts("master-standalone/cronjob-batch-v1beta1.json") && !accepts("master-standalone/all.json"));
    assert!(accepts("v1.24.0-standalone/cronjob-batch-v1beta1.json"));
}

#[test]
fn a_dry_run_says_what_a_real_one_does_and_writes_nothing() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml --dry-run").exits(0).prints("would add index.html");
    assert!(!sandbox.path("site").exists());
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    sandbox.write("gadgets.yaml", GADGETS.replace("- name: v1", "- name: v2"));
    let before = snapshot(&sandbox);
    let preview = publish(&sandbox, "--crd gadgets.yaml --withdraw --dry-run").exits(0);
    assert_eq!(snapshot(&sandbox), before);

    publish(&sandbox, "--crd gadgets.yaml --withdraw").exits(0);
    let after = snapshot(&sandbox);
    let added = after.keys().filter(|path| !before.contains_key(*path)).count();
    let removed = before.keys().filter(|path| !after.contains_key(*path)).count();
    let changed = before.iter().filter(|(path, old)| after.get(*path).is_some_and(|new| new.0 != old.0)).count();
    preview
        .prints("would remove example.com/gadget_v1.json")
        .prints(&format!("would add {added} files, change {changed} and remove {removed}."));
}

#[test]
fn an_edit_in_any_bundle_stops_the_run() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json").exits(0);
    let file = "site/v1.30.0-standalone/pod-v1.json";
    sandbox.write(file, sandbox.read(file).replace("\"object\"", "\"string\""));
    let before = snapshot(&sandbox);
    for args in ["--spec 30.json", "--spec 31.json", "--crd gadgets.yaml", "--spec 30.json --dry-run"] {
        publish(&sandbox, args).exits(2).says("pod-v1.json: has been edited");
        assert_eq!(snapshot(&sandbox), before);
    }
    publish(&sandbox, "--spec 30.json --overwrite").exits(0);
}
