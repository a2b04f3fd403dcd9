//! Where the result goes.

use serde_json::{Value, json};

use super::{FIELDS, crd, fenced, file, object, patch, quantity, with};
use crate::support::{Sandbox, assert_expected};

#[test]
fn check_shows_a_diff_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("flow.yaml", file("flow.yaml")).run(&["patch", "--check", "flow.yaml"]).exits(1);
    assert_expected("patch/files/flow.diff", &run.stdout);
    assert_eq!(sandbox.read("flow.yaml"), file("flow.yaml"));
}

#[test]
fn write_patches_a_folder_and_goes_on_after_a_bad_file() {
    let sandbox = Sandbox::new();
    sandbox.write("chart/broken.yaml", "a: [").write("chart/crds/helm.yaml", file("helm.yaml"));
    sandbox.write("chart/pod.yaml", "{{ range .Values.pods }}: ]");
    assert_eq!(sandbox.run(&["patch", "chart"]).exits(2).stdout, "");
    let run = sandbox.run(&["patch", "--write", "chart"]).exits(2).says("broken.yaml:1:");
    assert!(!run.stderr.contains("pod.yaml"));
    assert_eq!(sandbox.read("chart/crds/helm.yaml"), file("helm.patched.yaml"));
}

#[cfg(unix)]
#[test]
fn write_follows_links_and_keeps_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("real.yaml", file("flow.yaml"));
    std::fs::set_permissions(sandbox.path("real.yaml"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.yaml", sandbox.path("link.yaml")).unwrap();
    assert_eq!(sandbox.run(&["patch", "--write", "--quiet", "link.yaml"]).exits(0).stderr, "");
    assert!(sandbox.path("link.yaml").is_symlink());
    assert_eq!(sandbox.read("real.yaml"), file("flow.patched.yaml"));
    assert_eq!(sandbox.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn several_files_become_one_stream() {
    let (before, after) = (crd(json!({"size": quantity()})), crd(json!({"size": fenced()})));
    let sandbox = Sandbox::new();
    sandbox.write("a.json", format!("{before}{before}")).write("b.yaml", "\u{feff}kind: Pod");
    let run = sandbox.run(&["patch", "a.json", "b.yaml"]).exits(0);
    assert_eq!(run.stdout, format!("---\n{after}\n---\n{after}\n---\nkind: Pod\n"));
}

#[test]
fn misuse_is_named() {
    patch("", &["--write"]).exits(2).says("standard input");
    patch("", &["--write", "--check"]).exits(2);
    patch("", &["--emit", "kustomize"]).exits(2).says("--output");
    patch("", &["missing.yaml"]).exits(2).says("missing.yaml");
    patch("kind: Pod", &[]).exits(2).says("found no CustomResourceDefinition");
}

fn applied(operations: &Value, mut crd: Value) -> Option<Value> {
    let operations: json_patch::Patch = serde_json::from_value(operations.clone()).unwrap();
    json_patch::patch(&mut crd, &operations).ok().map(|()| crd)
}

#[test]
fn a_json_patch_gives_the_same_crd_and_fails_when_stale() {
    let list = json!({"type": "array", "uniqueItems": true, "items": quantity()});
    let template = object(json!({"metadata": {"type": "object"}}));
    let stock =
        crd(json!({"a/b~": quantity(), "b": with(quantity(), json!({"nullable": false})), "c": list, "t": template}));
    let operations = patch(&stock, &["--emit", "json-patch"]).exits(0).json();
    let patched = patch(&stock, &[]).json();
    assert_eq!(applied(&operations, stock.clone()).as_ref(), Some(&patched));

    assert_eq!(applied(&operations, patched.clone()), None);
    for (pointer, value) in [
        ("/metadata/name".to_owned(), json!("other")),
        ("/spec/versions/0/name".to_owned(), json!("v2")),
        (format!("{FIELDS}/b/pattern"), json!("^1$")),
        (format!("{FIELDS}/t/properties/metadata"), object(json!({"uid": {"type": "string"}}))),
    ] {
        let mut newer = stock.clone();
        *newer.pointer_mut(&pointer).unwrap() = value;
        assert_eq!(applied(&operations, newer), None, "{pointer}");
    }
    assert_eq!(patch(&patched, &["--emit", "json-patch"]).exits(0).stdout, "[]\n");
}

#[test]
fn a_json_patch_spells_strings_as_go_does() {
    let stock = crd(json!({"size": with(quantity(), json!({"description": "<a&b>"}))}));
    patch(stock, &["--emit", "json-patch"]).exits(0).prints(r#""\u003ca\u0026b\u003e""#);
}

#[test]
fn a_component_holds_a_patch_for_each_crd() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.yaml", file("mixed.yaml")).write("in/copy.yaml", file("mixed.yaml"));
    sandbox.run(&["patch", "--emit", "json-patch", "in"]).exits(2).says("2 CRDs need a patch each; pass -o DIR");
    for _ in 0..2 {
        sandbox.run(&["patch", "--emit", "kustomize", "-o", "out", "in"]).exits(0);
    }
    assert_expected("patch/files/mixed.kustomization.yaml", &sandbox.read("out/kustomization.yaml"));
    assert_eq!(sandbox.json("out/gadgets.example.com.patch.json")[0]["value"], "gadgets.example.com");
    assert_eq!(sandbox.read("in/a.yaml"), file("mixed.yaml"));
}

#[test]
fn emit_overwrites_nothing_of_the_users() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", file("flow.yaml")).write("kustomization.yaml", "resources: [a.yaml]\n");
    sandbox.run(&["patch", "--emit", "kustomize", "-o", ".", "a.yaml"]).exits(2).says("kubemend did not write this");
    assert_eq!(sandbox.read("kustomization.yaml"), "resources: [a.yaml]\n");

    sandbox.write("b.yaml", file("flow.yaml").replace("name: gizmos.example.com", "name: ../up"));
    sandbox.run(&["patch", "--emit", "json-patch", "-o", "out", "b.yaml"]).exits(2).says("`../up`");
    sandbox.write("c.yaml", file("anchors.yaml"));
    sandbox.run(&["patch", "--emit", "json-patch", "-o", "out", "a.yaml", "c.yaml"]).exits(2).says("also in a.yaml");
}

#[test]
fn reports_and_diffs_keep_text_as_text() {
    let name = if cfg!(unix) { "a\n::error::b.yaml" } else { "a.yaml" };
    let description = "description: |\n                  ::warning::c \u{202e} ##[error]d";
    let text = file("whole-bytes.crd.yaml").replace("description: CPU to use.", description);
    let sandbox = Sandbox::new();
    sandbox.write(name, text.replace("^[1-9][0-9]*(Ki|Mi|Gi)?$", r#""\e\n::warning::e""#));
    sandbox.run(&["patch", "--check", name]).exits(1).prints("::warning::c").says("::warning::e").assert_inert();
    sandbox.run(&["patch", "--emit", "admission-policy", name]).exits(0).assert_inert();
}
