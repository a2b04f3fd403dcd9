//! What stays of the text.

use serde_json::json;

use super::{crd, fenced, file, patch, quantity};
use crate::support::{Sandbox, assert_expected};

#[test]
fn files_change_only_where_they_must() {
    for name in ["mixed.yaml", "flow.yaml", "anchors.yaml", "v1beta1.yaml", "helm.yaml"] {
        let run = patch(file(name), &[]).exits(0).says("quantity in");
        assert_expected(&format!("patch/files/{}", name.replace('.', ".patched.")), &run.stdout);
        patch(&run.stdout, &["--check"]).exits(0);
    }
}

#[test]
fn json_keeps_its_layout() {
    let (before, after) = (crd(json!({"size": quantity()})), crd(json!({"size": fenced()})));
    assert_eq!(patch(format!("{before:#}\n"), &[]).stdout, format!("{after:#}\n"));
    assert_eq!(patch(format!("{before}{before}"), &[]).stdout, format!("{after}{after}"));
}

#[test]
fn items_of_a_typed_list_are_crds() {
    let list = |amount| {
        let mut item = crd(json!({"size": amount}));
        item.as_object_mut().unwrap().retain(|key, _| key != "kind" && key != "apiVersion");
        json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinitionList", "items": [item]})
    };
    assert_eq!(patch(list(quantity()), &[]).exits(0).json(), list(fenced()));
}

#[test]
fn encodings_and_line_ends_are_kept() {
    let forms: [fn(String) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let sandbox = Sandbox::new();
        sandbox.write("a.yaml", form(file("mixed.yaml"))).run(&["patch", "--write", "a.yaml"]).exits(0);
        assert!(std::fs::read(sandbox.path("a.yaml")).unwrap() == form(file("mixed.patched.yaml")));
    }
}

#[test]
fn text_that_kubectl_passes_over_is_reported() {
    patch(format!("{{apiVersion: v1, kind: Pod}}\n...\n{}", file("flow.yaml")), &[])
        .exits(0)
        .says("stdin:3:1: kubectl ignores this");
    patch(file("flow.yaml") + "              size: {type: string}\n", &[]).exits(0).says("`size` stands again below");
}

#[track_caller]
fn is_refused(text: impl AsRef<[u8]>, message: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", &text).run(&["patch", "--write", "a.yaml"]).exits(2).says(message);
    assert!(std::fs::read(sandbox.path("a.yaml")).unwrap() == text.as_ref());
}

#[test]
fn an_anchor_shared_with_a_field_that_must_stay_is_refused() {
    let anchors = file("anchors.yaml");
    let port = "              port: {anyOf: *types, x-kubernetes-int-or-string: true}\n";
    is_refused(anchors.clone() + port, "anchor");
    is_refused(
        anchors + "            x-kubernetes-validations: [{rule: has(self.memory)}]\n",
        "a.yaml:22:23: a YAML anchor",
    );
}

#[test]
fn a_directive_in_a_field_that_must_change_is_refused() {
    let line = "                x-kubernetes-int-or-string: true\n";
    for replacement in [
        format!("                default: {{{{ .Values.size }}}}\n{line}"),
        format!("{{{{- if .Values.flag }}}}\n{line}{{{{- end }}}}\n"),
        format!("{line}{{{{- include \"rules\" . | nindent 16 }}}}\n"),
    ] {
        is_refused(file("helm.yaml").replace(line, &replacement), "Helm directive is inside a field that must change");
    }
}

#[test]
fn text_that_cannot_be_read_or_written_back_is_refused() {
    is_refused(file("mixed.yaml") + "---\na: [\n", "invalid YAML");
    is_refused([b"# \xff\n", file("mixed.yaml").as_bytes()].concat(), "not valid UTF-8");
}

#[test]
fn a_malformed_crd_passes_through() {
    for spec in
        ["", "spec: {}", "spec: 1", "spec: {versions: [1, {schema: {openAPIV3Schema: {properties: [], items: [{}]}}}]}"]
    {
        let text = format!("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n{spec}\n");
        assert_eq!(patch(&text, &[]).exits(0).stdout, text);
    }
}
