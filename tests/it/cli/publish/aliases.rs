//! `--alias`.

use super::*;

#[test]
fn an_alias_points_to_its_bundle_until_it_is_moved() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml --alias master --alias 1.30.7")
        .exits(0)
        .prints("master stands for v1.30.0");
    publish(&sandbox, "--spec 31.json")
        .exits(0)
        .prints("master stands for v1.30.0")
        .prints("v1.30.7 stands for v1.30.0");
    for schema in [
        "master/pod.json",
        "v1.30.7-standalone-strict/pod-v1.json",
        "master-local/_definitions.json#/definitions/io.k8s.api.core.v1.Pod",
    ] {
        assert_knows_pods(&sandbox, schema);
    }
    assert_knows(&sandbox, "master-standalone-strict/all.json", "Gadget");
    assert_eq!(sandbox.read("site/master-standalone/pod-v1.json"), sandbox.read("site/v1.30.0-standalone/pod-v1.json"));

    publish(&sandbox, "--spec 31.json --alias master --alias old=1.30").exits(0).prints("old stands for v1.30.0");
    assert!(sandbox.read("site/master/pod-v1.json").contains("../v1.31.0/pod-v1.json"));
    assert_eq!(sandbox.json("site/kubemend-site.json")["format"], 2);
    assert_whole(&sandbox, URL, &[]);
}

#[test]
fn an_alias_gives_way_to_a_bundle_and_leaves_with_its_own() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --alias v1.31.0=v1.30.0 --alias master").exits(0);
    publish(&sandbox, "--spec 31.json").exits(0).says("v1.31.0 is now a bundle");
    assert!(sandbox.read("site/v1.31.0-standalone/pod-v1.json").contains("properties"));
    for flavor in ["", "-local", "-standalone", "-standalone-strict"] {
        fs::remove_dir_all(sandbox.path(format!("site/v1.30.0{flavor}"))).unwrap();
    }
    publish(&sandbox, "--spec 31.json").exits(2).says("the bundle v1.30.0 is gone; restore it, or pass --withdraw");
    publish(&sandbox, "--spec 31.json --withdraw").exits(0).says("the alias master has left the site with v1.30.0");
    assert!(!sandbox.path("site/master").exists());
    assert_whole(&sandbox, URL, &[]);
}

#[test]
fn a_wrong_alias_changes_nothing() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --name prod --crd gadgets.yaml").exits(0);
    let before = snapshot(&sandbox);
    for (alias, words) in [
        ("prod", "prod is a bundle of this site"),
        ("../up", "use letters"),
        ("1.29.0", "write v1.29.0=BUNDLE with one of"),
        ("a=b", "no bundle fits"),
        ("crds", "the site itself needs the name"),
        ("example.com", "the API group example.com needs"),
        ("v1.31.0-local", "the bundle v1.31.0 needs"),
    ] {
        publish(&sandbox, &format!("--spec 31.json --alias {alias}")).exits(2).says(words);
        assert_eq!(snapshot(&sandbox), before);
    }
}

#[test]
fn standalone_files_are_copies_that_follow_their_bundle() {
    let sandbox = sandbox();
    for args in ["--spec 30.json --alias master", "--crd gadgets.yaml"] {
        publish(&sandbox, args).exits(0);
        let files = digests(&sandbox);
        let of = |folder| Vec::from_iter(files.iter().filter_map(|(path, it)| Some((path.strip_prefix(folder)?, it))));
        assert_eq!(of("master-standalone"), of("v1.30.0-standalone"));
    }
    assert_knows(&sandbox, "master-standalone-strict/gadget-example-v1.json", "Gadget");
}
