//! Two releases of a CRD.

use serde_json::json;

use super::{changes, diff, lines, with_crds};
use crate::support::assert_expected;

#[test]
fn tells_every_sort_of_change() {
    assert_expected("diff/crd.txt", &diff(&with_crds(), "old.yaml new.yaml").exits(0).stdout);
}

#[test]
fn descriptions_show_on_request() {
    let sandbox = with_crds();
    diff(&sandbox, "old.yaml new.yaml --descriptions")
        .prints("description was `The colour of the case.`, is now `The colour of the lid.`");
    sandbox.write("reworded.yaml", sandbox.read("old.yaml").replace("the case", "the lid"));
    diff(&sandbox, "old.yaml reworded.yaml --fail-on any").exits(0).prints("No changes.");
}

#[test]
fn the_gate_fails_on_what_breaks() {
    let sandbox = with_crds();
    sandbox.write("wider.yaml", sandbox.read("old.yaml").replace("maximum: 10", "maximum: 11"));
    sandbox.write("other.yaml", sandbox.read("old.yaml").replace("^[a-z]+$", "^[0-9]+$"));
    diff(&sandbox, "old.yaml wider.yaml --fail-on narrows").exits(0);
    diff(&sandbox, "old.yaml wider.yaml --fail-on any").exits(1);
    diff(&sandbox, "wider.yaml old.yaml --fail-on narrows").exits(1).says("met by 1 change");
    diff(&sandbox, "old.yaml other.yaml --fail-on narrows").exits(1).prints("both");
    diff(&sandbox, "wider.yaml old.yaml --fail-on narrows --effect widens").exits(1);
}

#[test]
fn filters_by_effect_and_refuses_a_filter_that_fits_nothing() {
    let sandbox = with_crds();
    let neutral = lines(&sandbox, "old.yaml new.yaml --effect neutral --kind gizmo --group example.com");
    assert_eq!(neutral, ["neutral storage-version Gizmo.", "neutral default Gizmo.spec.replicas"]);
    diff(&sandbox, "old.yaml new.yaml --kind Gismo").exits(2).says("neither side has a kind `Gismo`");
    diff(&sandbox, "old.yaml new.yaml --group example").exits(2).says("neither side has a group `example`");
}

#[test]
fn a_patched_quantity_is_one_change() {
    let sandbox = with_crds();
    sandbox.write("patched.yaml", sandbox.run(&["patch", "quota.yaml"]).exits(0).stdout);
    for args in ["quota.yaml patched.yaml", "quota.yaml quota.yaml --repaired=new", "--crd quota.yaml"] {
        let [change] = &changes(&sandbox, args)[..] else { panic!("{args}: not one change") };
        assert!(change["message"].as_str().unwrap().starts_with("Quantity now takes decimals"), "{change}");
        let witnesses = json!([{"path": "hard.*", "value": 1.5, "accepted": "new"}]);
        assert_eq!((&change["effect"], &change["witnesses"]), (&json!("widens"), &witnesses));
        diff(&sandbox, &format!("{args} --fail-on narrows")).exits(0);
    }
    diff(&sandbox, "patched.yaml quota.yaml --fail-on narrows").exits(1);
    diff(&sandbox, "quota.yaml patched.yaml --fail-on olm").exits(1);
    assert_eq!(lines(&sandbox, "quota.yaml patched.yaml --repaired"), [""; 0]);
}

#[test]
fn reads_folders_and_standard_input() {
    let sandbox = with_crds();
    sandbox.write("a/gizmo.yaml", sandbox.read("old.yaml")).write("a/deep/quota.yml", sandbox.read("quota.yaml"));
    sandbox.write("a/kustomization.yaml", "components: [x]\n").write("a/values.schema.json", r#"{"type": "object"}"#);
    assert_eq!(lines(&sandbox, "a old.yaml"), ["narrows kind-removed Quota."]);
    sandbox
        .run_with_stdin(&["diff", "-", "old.yaml"], sandbox.read("old.yaml"))
        .exits(0)
        .prints("stdin → old.yaml\nNo changes.");
}

#[test]
fn bad_input_is_named() {
    let sandbox = with_crds();
    sandbox.write("pod.yaml", "apiVersion: v1\nkind: Pod\n").write("empty.yaml", "");
    sandbox.write("cut.yaml", sandbox.read("old.yaml").replace("plural: gizmos}", "plural: gizmos"));
    diff(&sandbox, "old.yaml missing.yaml").exits(2).says("missing.yaml: ");
    diff(&sandbox, "pod.yaml old.yaml").exits(2).says("pod.yaml: not a spec");
    diff(&sandbox, "old.yaml empty.yaml").exits(2).says("empty.yaml: not a spec");
    diff(&sandbox, "old.yaml cut.yaml").exits(2).says("cut.yaml:");
    diff(&sandbox, "old.yaml").exits(2).says("<NEW>");
    diff(&sandbox, "- -").exits(2).says("only one of the inputs");
    diff(&sandbox, "old.yaml new.yaml -k 1.34").exits(2).says("cannot be used with");
}

#[test]
fn kinds_that_are_compared_one_by_one_are_told_in_one_order() {
    let release = |kinds: [(&str, &str); 3], maximum: u32| {
        let items = kinds.map(|(group, kind)| {
            let mut crd = super::crd(json!({"type": "integer", "maximum": maximum}));
            crd["spec"]["names"] = json!({"kind": kind, "plural": "many", "shortNames": [format!("n{maximum}")]});
            crd["spec"]["group"] = json!(group);
            crd
        });
        json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
    };
    let (sandbox, kinds) = (with_crds(), [("b.com", "Ab"), ("a.org", "Pot"), ("b.com", "AC")]);
    sandbox.write("old.json", release(kinds, 1)).write("new.json", release(kinds, 2));
    let of_kinds = ["Pot", "AC", "Ab"].map(|kind| format!("widens short-name {kind}."));
    let of_schemas = ["AC", "Ab", "Pot"].map(|kind| format!("widens bound {kind}.spec"));
    assert_eq!(lines(&sandbox, "old.json new.json --effect widens"), [of_kinds, of_schemas].concat());
}

#[test]
fn an_invalid_crd_is_placed_in_its_file() {
    let (sandbox, crd) = (with_crds(), |name: &str| super::crd(json!({"type": name})));
    sandbox.write("two.json", format!("{}\n\n {}", crd("object"), crd("text")));
    for args in ["two.json old.yaml", "--crd two.json"] {
        diff(&sandbox, args).exits(2).says("two.json:3:2: not a valid CRD: spec.versions[0].schema");
    }
}
