//! Projects from the settings, and the lean layout.

use super::*;

/// `gadgets` at `version`, and `widgets` at 1.10.
fn list(sandbox: &Sandbox, version: &str) {
    let gadgets = format!("{{project: gadgets, version: {version}, address: 'gadgets-{{version}}.yaml'}}");
    let widgets = "{project: widgets, version: 1.10, address: widgets.yaml}";
    sandbox.write(".kubemend.yaml", format!("publish:\n  sources:\n  - {gadgets}\n  - {widgets}\n"));
}

fn catalog(args: &str) -> Sandbox {
    let sandbox = sandbox();
    sandbox.write("gadgets-v1.yaml", GADGETS).write("gadgets-v2.yaml", GADGETS.replace("- name: v1", "- name: v2"));
    list(&sandbox, "v1");
    publish(&sandbox, args).exits(0).prints("2 CRDs");
    sandbox
}

fn changed_by(sandbox: &Sandbox, run: impl FnOnce() -> Run) -> Vec<String> {
    let before = snapshot(sandbox);
    run();
    let after = snapshot(sandbox);
    let paths = std::collections::BTreeSet::from_iter(before.keys().chain(after.keys()));
    paths.into_iter().filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
}

#[test]
fn a_list_makes_a_lean_site_that_stores_each_schema_once() {
    let sandbox = catalog("--spec 30.json");
    assert_whole(&sandbox, URL, &[]);
    for schema in ["all.json", "projects/gadgets/all.json", "example.com/gadget_v1.json"] {
        assert_knows(&sandbox, schema, "Gadget");
    }
    for schema in [
        "all.json",
        "v1.30.0-standalone/pod.json",
        "v1.30.0-standalone-strict/pod-v1.json",
        "v1.30.0-standalone/all.json",
    ] {
        assert_knows_pods(&sandbox, schema);
    }
    let holders = |text: &str| {
        let schemas = digests(&sandbox).into_keys().filter(|path| path.ends_with(".json"));
        Vec::from_iter(schemas.filter(|path| sandbox.read(&format!("site/{path}")).contains(text)))
    };
    assert_eq!(holders("<script>gadget"), ["example.com/gadget_v1.json"]);
    assert!(!sandbox.path("site/archives").exists() && !sandbox.read("site/all.json").contains("size"));
    assert!(sandbox.read("site/browse/crds/example.com/widget_v1.html").contains("widgets 1.10"));
    assert!(sandbox.read("site/projects/gadgets/index.html").contains("gadget_v1.html"));
    let digest = &digests(sandbox.write("site/copy", GADGETS))["copy"];
    assert!(sandbox.read(".kubemend.lock").contains(digest));
    sandbox.write("gadget.yaml", "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}, sise: 1}");
    sandbox.run(&["validate", "--crd", "site/crds", "gadget.yaml"]).exits(1).prints("sise");
}

#[test]
fn a_bump_touches_only_its_project() {
    let sandbox = catalog("--spec 30.json");
    assert_eq!(changed_by(&sandbox, || publish(&sandbox, "--spec 30.json").exits(0)), [""; 0]);
    list(&sandbox, "v2");
    let mut changed = changed_by(&sandbox, || publish(&sandbox, "--spec 30.json --withdraw").exits(0));
    changed.retain(|path| !path.contains("gadget"));
    assert_eq!(
        changed,
        ["SHA256SUMS", "all.json", "catalog.json", "index.html", "kubemend-site.json", "v1.30.0-all.json"]
    );
    assert!(sandbox.read("site/projects/widgets/words.js").contains("size"));

    let fresh = super::sandbox();
    list(fresh.write("gadgets-v2.yaml", sandbox.read("gadgets-v2.yaml")), "v2");
    publish(&fresh, "--spec 30.json").exits(0);
    assert_eq!((digests(&sandbox), sandbox.read(".kubemend.lock")), (digests(&fresh), fresh.read(".kubemend.lock")));
}

#[test]
fn a_source_that_fails_leaves_its_schemas_and_its_pin() {
    for args in ["--spec 30.json", "--spec 30.json --layout full"] {
        let sandbox = catalog(args);
        let lock = sandbox.read(".kubemend.lock");
        sandbox.write("gadgets-v1.yaml", GADGETS.replace("size", "mass")).write("gadgets-v3.yaml", "<html>");
        for (version, cause) in
            [("v1", "its digest is"), ("v3", "no CustomResourceDefinition"), ("v4", "gadgets-v4.yaml")]
        {
            list(&sandbox, version);
            let run = || {
                publish(&sandbox, args)
                    .exits(2)
                    .says(&format!("gadgets {version} failed, so it stays at v1"))
                    .says(cause)
            };
            assert_eq!(changed_by(&sandbox, run), [""; 0]);
            assert_eq!(sandbox.read(".kubemend.lock"), lock);
        }
        publish(&sandbox, "--spec 31.json").exits(2).prints("v1.31.0, v1.30.0 and 2 CRDs");
    }
}

#[test]
fn the_first_source_of_a_kind_wins_and_the_second_gets_it_back() {
    let sandbox = catalog("--spec 30.json");
    sandbox.write("gadgets-v5.yaml", format!("{GADGETS}---\n{}", sandbox.read("widgets.yaml")));
    let page = || sandbox.read("site/browse/crds/example.com/widget_v1.html");
    list(&sandbox, "v5");
    publish(&sandbox, "--spec 30.json").exits(0).says("Widget of widgets is left out, since gadgets has it too");
    assert!(page().contains("gadgets v5"));
    list(&sandbox, "v1");
    publish(&sandbox, "--spec 30.json").exits(0);
    assert!(page().contains("widgets 1.10"));
    assert_whole(&sandbox, URL, &[]);
}

#[test]
fn a_lean_site_mends_what_is_missing_and_withdraws_what_is_deleted() {
    let sandbox = catalog("--spec 30.json");
    let whole = digests(&sandbox);
    for path in ["example.com/gadget_v1.json", "v1.30.0-standalone/pod.json", "browse/v1.30.0/core/pod_v1.html"] {
        fs::remove_file(sandbox.path("site").join(path)).unwrap();
        publish(&sandbox, "--spec 30.json").exits(0);
        assert_eq!(digests(&sandbox), whole, "{path}");
    }
    sandbox.write(".kubemend.yaml", "publish: {sources: [{project: widgets, version: 1.10, address: widgets.yaml}]}");
    publish(&sandbox, "--spec 30.json --layout full").exits(0).says("the list lacks gadgets").says("keeps the layout");
    fs::remove_dir_all(sandbox.path("site/projects/gadgets")).unwrap();
    publish(&sandbox, "--spec 30.json").exits(2).says("projects/gadgets is gone");
    publish(&sandbox, "--spec 30.json --withdraw").exits(0).prints("1 CRD");
    assert!(!digests(&sandbox).keys().any(|path| path.contains("gadget")));
    assert_whole(&sandbox, URL, &[]);
}

#[test]
fn a_wrong_list_or_lock_is_named() {
    let sandbox = sandbox();
    for (sources, words) in [
        ("{project: ../a, version: 1, address: a}", "publish.sources[0]: `../a` cannot name a project"),
        ("{project: a, address: a}", "version"),
        ("{project: a, version: 1, url: a}", "there is no setting `publish.sources[0].url`"),
        (
            "{project: a, version: 1, address: a}, {project: a, version: 2, address: b}",
            "a is listed with the version 1 too",
        ),
    ] {
        sandbox.write(".kubemend.yaml", format!("publish: {{sources: [{sources}]}}"));
        publish(&sandbox, "--spec 30.json").exits(2).says(words);
    }
    list(&sandbox, "v1");
    sandbox.write(".kubemend.lock", "format = 1\n<<<<<<< HEAD\n");
    publish(&sandbox, "--spec 30.json").exits(2).says(".kubemend.lock:2: not a lock file");
    assert!(!sandbox.path("site").exists());
}
