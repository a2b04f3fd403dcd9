//! Publishing into a site that is there.

use super::*;

#[test]
fn the_same_run_again_touches_nothing() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    let before = snapshot(&sandbox);
    for args in ["--spec 30.json --crd gadgets.yaml", "--spec 30.json"] {
        publish(&sandbox, args).exits(0);
        assert_eq!(snapshot(&sandbox), before);
    }
}

#[test]
fn an_older_version_changes_only_what_lists_it() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 31.json --crd gadgets.yaml").exits(0);
    let before = snapshot(&sandbox);
    publish(&sandbox, "--spec 30.json").exits(0).prints("v1.31.0, v1.30.0 and 1 CRD");
    let after = snapshot(&sandbox);
    let mut changed: Vec<&String> = before.keys().filter(|path| before.get(*path) != after.get(*path)).collect();
    changed.retain(|path| !path.starts_with("browse/_versions/"));
    assert_eq!(changed, ["SHA256SUMS", "catalog.json", "index.html", "kubemend-site.json"]);
    assert_whole(&sandbox, URL, &[]);
    assert_knows(&sandbox, "v1.30.0-standalone-strict/all.json", "Gadget");
    for version in ["v1.30.0", "v1.31.0"] {
        assert!(sandbox.read("site/index.html").contains(&format!("browse/{version}/core/pod_v1.html")));
        assert!(sandbox.read("site/catalog.json").contains(&format!("{version}-standalone-strict/all.json")));
    }
}

#[test]
fn the_order_of_versions_makes_no_difference() {
    let [one, other] = [["30", "31"], ["31", "30"]].map(|order| {
        let sandbox = sandbox();
        order.iter().for_each(|it| drop(publish(&sandbox, &format!("--spec {it}.json --crd gadgets.yaml")).exits(0)));
        assert!(sandbox.read("site/route.openshift.io/route_v1.json").contains("The host in v1.31.0"));
        digests(&sandbox)
    });
    assert_eq!(one, other);
}

#[test]
fn other_crds_are_added_and_a_changed_one_is_replaced() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 31.json --crd gadgets.yaml").exits(0);
    publish(&sandbox, "--spec 30.json --crd widgets.yaml").exits(0);
    for kind in ["Gadget", "Widget"] {
        assert_knows(&sandbox, "all.json", kind);
        assert_knows(&sandbox, "v1.30.0-standalone-strict/all.json", kind);
        assert_knows(&sandbox, "v1.31.0-standalone-strict/all.json", kind);
    }
    sandbox.write("gadgets.yaml", GADGETS.replace("- name: v1", "- name: v2"));
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml --withdraw").exits(0);
    let files = digests(&sandbox);
    assert!(files.contains_key("example.com/gadget_v2.json") && !files.keys().any(|path| path.contains("gadget_v1")));
    assert!(!sandbox.read("site/all.json").contains("com.example.v1.Gadget"));
    assert_whole(&sandbox, URL, &[]);
}

#[test]
fn a_new_address_reaches_every_version() {
    let [moved, fresh] = ["https://old.example.com", URL].map(|first| {
        let sandbox = sandbox();
        publish_at(&sandbox, first, "--spec 30.json --crd gadgets.yaml").exits(0);
        publish(&sandbox, "--spec 31.json").exits(0);
        digests(&sandbox)
    });
    assert_eq!(moved, fresh);
}

#[test]
fn deleting_withdraws_a_version_or_a_crd() {
    let (sandbox, fresh) = (sandbox(), sandbox());
    publish(&sandbox, "--spec 31.json --crd gadgets.yaml").exits(0);
    fs::remove_file(sandbox.path("site/crds/example.com/gadget.json")).unwrap();
    fs::remove_dir_all(sandbox.path("site/v1.31.0")).unwrap();
    publish(&sandbox, "--spec 30.json --withdraw").exits(2).says("the bundle v1.31.0 is damaged");
    for flavor in ["local", "standalone", "standalone-strict"] {
        fs::remove_dir_all(sandbox.path(format!("site/v1.31.0-{flavor}"))).unwrap();
    }
    publish(&sandbox, "--spec 30.json").exits(2).says("crds/example.com/gadget.json is gone");
    publish(&sandbox, "--spec 30.json --withdraw").exits(0).says("v1.31.0 has left the site");
    publish(&fresh, "--spec 30.json").exits(0);
    assert_eq!(digests(&sandbox), digests(&fresh));
}

/// Sites of this format are in use, so this record is never to be edited.
#[test]
fn format_1_opens() {
    let sandbox = sandbox();
    sandbox.run(&["generate", "--spec", "30.json", "--crd", "gadgets.yaml", "-o", "site", "--base-url", URL]).exits(0);
    sandbox.write("site/kubemend-site.json", include_str!("../../../fixtures/publish/files/format-1.json"));
    // The record has the digests of these two texts.
    sandbox.write("site/index.html", "an old page").write("site/catalog.json", "a page of a killed run");
    sandbox.write("site/browse/v1.30.0/core/pod_v1.html", "an old page");
    publish(&sandbox, "--spec 31.json").exits(0).prints("v1.31.0, v1.30.0 and 0 CRDs");
    assert!(sandbox.read("site/index.html").contains("browse/v1.30.0/core/pod_v1.html"));
    assert_whole(&sandbox, URL, &[]);
}

#[test]
fn a_newer_or_damaged_record_is_refused() {
    let sandbox = sandbox();
    sandbox.write("precious", "");
    let empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    for (record, words) in [
        (json!({"format": 3, "bundles": 7}), "has format 3, and this kubemend knows only up to 2; upgrade"),
        (json!([]), "not the record of a site"),
        (
            json!({"format": 1, "bundles": {}, "files": {"../precious": empty}}),
            "`../precious` is not a path in the site",
        ),
        (json!({"format": 1, "bundles": {"..": {}}, "files": {}}), "`..` is not a path in the site"),
    ] {
        sandbox.write("site/kubemend-site.json", record.to_string());
        publish(&sandbox, "--spec 30.json --overwrite").exits(2).says("kubemend-site.json").says(words);
        assert_eq!(digests(&sandbox).len(), 1);
    }
    assert!(sandbox.path("precious").exists());
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let sandbox = sandbox();
    std::thread::scope(|scope| {
        scope.spawn(|| publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0));
        scope.spawn(|| publish(&sandbox, "--spec 31.json --crd widgets.yaml").exits(0));
    });
    assert_whole(&sandbox, URL, &[]);
    ["Gadget", "Widget"].iter().for_each(|kind| assert_knows(&sandbox, "all.json", kind));
}

#[test]
fn a_page_learns_of_other_versions_and_of_what_changed() {
    let sandbox = sandbox();
    sandbox.write("31.json", SPEC.replace("v1.30.0", "v1.31.0").replace("\"overhead\"", "\"caps\""));
    ["--spec 31.json", "--spec 30.json"].iter().for_each(|args| drop(publish(&sandbox, args).exits(0)));
    assert!(sandbox.read("site/browse/v1.31.0/core/pod_v1.html").contains("_versions/core/pod.js"));
    let script = sandbox.read("site/browse/_versions/core/pod.js");
    let versions: Value = serde_json::from_str(script.split_once('=').unwrap().1.split_once(";\n").unwrap().0).unwrap();
    assert_eq!((&versions[0]["since"], &versions[1]["page"]), (&json!("v1.30.0"), &json!("v1.30.0/core/pod_v1.html")));
    assert_eq!(versions[0]["changes"], json!([[".spec.caps", "added"], [".spec.overhead", "removed"]]));
}

#[test]
fn a_bundle_has_the_flavours_asked_for_and_never_loses_one() {
    let sandbox = sandbox();
    let folders = || {
        Vec::from_iter(
            ["", "-local", "-standalone", "-standalone-strict"]
                .map(|it| sandbox.path(format!("site/v1.30.0{it}")).exists()),
        )
    };
    publish_at(&sandbox, "https://old.example.com", "--spec 30.json --flavor plain").exits(0);
    assert_eq!(folders(), [true, false, false, false]);
    publish(&sandbox, "--spec 31.json").exits(0).says("the $refs of v1.30.0 now point to");
    assert_knows_pods(&sandbox, "v1.30.0/pod-v1.json");
    assert_whole(&sandbox, URL, &[]);
    for args in ["--spec 30.json --flavor standalone-strict", "--spec 30.json"] {
        publish(&sandbox, args).exits(0);
        assert_eq!(folders(), [true, false, false, true]);
        assert_whole(&sandbox, URL, &[]);
    }
}
