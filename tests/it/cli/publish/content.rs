//! What one run writes.

use std::io::Read;

use super::*;

#[test]
fn a_site_has_bundles_groups_pages_a_catalog_and_sums() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0).prints("site: v1.30.0 and 1 CRD,");
    assert_whole(&sandbox, URL, &[]);
    for schema in ["all.json", "v1.30.0-standalone-strict/all.json", "example.com/gadget_v1.json"] {
        assert_knows(&sandbox, schema, "Gadget");
    }
    assert_eq!(
        sandbox.read("site/openshift/v4.15-strict/route_route.openshift.io_v1.json"),
        sandbox.read("site/route.openshift.io/route_v1.json")
    );
    assert!(sandbox.read("site/v1.30.0/pod-v1.json").contains(&format!("{URL}/v1.30.0/_definitions.json#")));
    assert!(sandbox.read("site/index.html").contains(&format!("{URL}/v1.30.0-standalone-strict/all.json")));
    assert!(sandbox.read("site/browse/v1.30.0/diff.html").contains("Quantity"));
    let pod = sandbox.read("site/browse/v1.30.0/core/pod_v1.html");
    assert!(pod.contains("map of Quantity") && pod.contains("Holds itself"), "{pod}");
    assert_eq!(pod.matches("<details").count(), pod.matches("</details>").count());
}

#[test]
fn bundles_are_those_of_generate() {
    let sandbox = sandbox();
    sandbox.run(&["generate", "--spec", "30.json", "--crd", "gadgets.yaml", "-o", "site", "--base-url", URL]).exits(0);
    let generated = snapshot(&sandbox);
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    let mut published = snapshot(&sandbox);
    published.retain(|path, _| path.starts_with("v1.30.0"));
    assert_eq!(published, generated);
}

#[test]
fn archives_hold_the_files_of_the_site() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    let mut unpacked = Vec::new();
    for name in ["groups", "v1.30.0-local", "v1.30.0-standalone", "v1.30.0-standalone-strict"] {
        let file = fs::File::open(sandbox.path(format!("site/archives/{name}.tar.gz"))).unwrap();
        for mut entry in tar::Archive::new(flate2::read::GzDecoder::new(file)).entries().unwrap().map(Result::unwrap) {
            let (path, mut text) = (entry.path().unwrap().display().to_string(), String::new());
            entry.read_to_string(&mut text).unwrap();
            assert_eq!(text, sandbox.read(&format!("site/{path}")));
            assert_eq!((entry.header().mtime().unwrap(), entry.header().uid().unwrap()), (946_684_800, 0));
            unpacked.push(path);
        }
    }
    let files = digests(&sandbox);
    let wanted =
        files.keys().filter(|path| ["v1.30.0-", "example.com/", "openshift/"].iter().any(|it| path.starts_with(it)));
    wanted.for_each(|path| assert!(unpacked.contains(path), "{path} is in no archive"));
}

#[test]
fn text_stays_text_and_private_parts_stay_out() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    let page = sandbox.read("site/browse/crds/example.com/gadget_v1.html");
    assert!(page.contains("A &lt;script&gt;gadget&lt;/script&gt;.") && !page.contains("<script>gadget"), "{page}");
    assert!(!sandbox.read("site/crds/example.com/gadget.json").contains("private"));
}

#[test]
fn the_address_is_quoted_for_the_shell() {
    let sandbox = sandbox();
    publish_at(&sandbox, "https://example.com/it's/$HOME/", "--spec 30.json").exits(0);
    let page = sandbox.read("site/index.html").replace("&#x27;", "'");
    assert!(page.contains(r"--schemafile 'https://example.com/it'\''s/$HOME/v1.30.0-standalone-strict/all.json'"));
}

#[test]
fn crds_come_from_standard_input_and_from_the_settings() {
    let sandbox = sandbox();
    sandbox
        .run_with_stdin(&["publish", "--spec", "30.json", "--crd", "-", "-o", "site", "--base-url", URL], GADGETS)
        .exits(0);
    sandbox.write(".kubemend.yaml", "crd: [widgets.yaml]");
    publish(&sandbox, "--spec 30.json").exits(0).prints("2 CRDs");
}

#[test]
fn two_files_may_hold_versions_of_one_kind() {
    let sandbox = sandbox();
    sandbox.write("v2.yaml", GADGETS.replace("- name: v1", "- name: v2"));
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml --crd v2.yaml").exits(0).prints("1 CRD,");
    assert!(
        ["v1", "v2"].iter().all(|version| sandbox.path(format!("site/example.com/gadget_{version}.json")).is_file())
    );
}

#[test]
fn the_top_schema_lists_what_is_there_and_a_custom_resource_needs_a_name() {
    let sandbox = sandbox();
    let run = publish(&sandbox, "--spec 30.json --crd gadgets.yaml").exits(0);
    assert_eq!(sandbox.json("site/all.json")["x-kubemend"]["files"], json!(["all.json"]));
    assert_eq!(sandbox.json("site/kubemend-site.json")["format"], 2);
    let gadget = validator(&sandbox, "example.com/gadget_v1.json");
    let with =
        |metadata| gadget.is_valid(&json!({"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": metadata}));
    assert!(with(json!({"name": "a"})) && !with(json!({})) && !with(json!({"name": ""})) && !with(json!(null)));

    let files = digests(&sandbox);
    let bytes: u64 = files.keys().map(|path| sandbox.path("site").join(path).metadata().unwrap().len()).sum();
    run.prints(&format!("site: {:.1} MB in {} files", bytes as f64 / 1e6, files.len()));
}

#[test]
fn a_diff_page_says_which_side_is_repaired() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json").exits(0);
    assert!(sandbox.read("site/browse/v1.30.0/diff.html").contains("and the second is repaired"));
    for (flag, words) in
        [("--as-published", "Neither side is"), ("--all", "Both sides are"), ("--repaired=old", "first side is")]
    {
        sandbox
            .run(&["diff", "30.json", "31.json", "--format=html", flag])
            .exits(0)
            .prints(&format!("{words} repaired"));
    }
}

#[test]
fn a_lean_sites_recipe_checks_against_its_own_version() {
    let sandbox = sandbox();
    publish(&sandbox, "--spec 30.json --crd gadgets.yaml --layout lean").exits(0);
    publish(&sandbox, "--spec 31.json").exits(0);
    assert!(sandbox.read("site/index.html").contains(&format!("--schemafile {URL}/v1.30.0-all.json")));
    assert!(!sandbox.read("site/v1.30.0-all.json").contains("v1.31.0"));
    assert_knows(&sandbox, "v1.30.0-all.json", "Gadget");
    assert_knows_pods(&sandbox, "v1.30.0-all.json");
}

#[test]
fn a_list_of_changes_says_what_changed_between_any_two_versions() {
    let version = |name: &str, size: Value| {
        let schema = json!({"type": "object", "properties": {"size": size}});
        json!({"name": name, "served": true, "storage": name == "v1", "schema": {"openAPIV3Schema": schema}})
    };
    let versions = [
        version("v1", json!({"type": "integer", "maximum": 5})),
        version("v2", json!({"type": "integer", "maximum": 9})),
        version("v3", json!({"type": "integer", "maximum": 5, "default": 2})),
    ];
    let spec = json!({"group": "example.com", "scope": "Cluster", "names": {"kind": "Rack", "plural": "racks"}, "versions": versions});
    let crd = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec});
    let sandbox = sandbox();
    sandbox.write("racks.json", crd.to_string());
    publish(&sandbox, "--spec 30.json --crd racks.json").exits(0);
    let script = sandbox.read("site/browse/crds/example.com/rack.js");
    let courses: Value = script.split_once("kindCourses = ").unwrap().1.trim_end_matches(";\n").parse().unwrap();
    let changes = &courses[0]["changes"];
    assert_eq!(changes[2][1], "the rule “Must be at most 5” is now “Must be at most 9”");
    assert_eq!(changes[2][0], "gains the default 2");
}
