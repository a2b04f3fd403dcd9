//! Which changes to a CRD fail `--fail-on`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{changes, crd, diff, with_crds};
use crate::support::{Sandbox, fixture};

#[derive(Deserialize)]
struct Table {
    base: Value,
    cases: Vec<Case>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    old: Side,
    new: Side,
    told: Vec<String>,
    says: Option<String>,
    fails: Vec<String>,
    passes: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Side {
    spec: Option<Value>,
    rules: Vec<String>,
    version: Option<Value>,
    also: Option<Value>,
    crd: Option<Value>,
}

fn merged(mut value: Value, patch: &Option<Value>) -> Value {
    patch.iter().for_each(|patch| json_patch::merge(&mut value, patch));
    value
}

impl Side {
    fn text(&self, base: &Value) -> String {
        let mut schema = merged(base.clone(), &self.spec);
        schema["x-kubernetes-validations"] = self.rules.iter().map(|rule| json!({"rule": rule})).collect();
        let mut crd = crd(schema);
        let mut first = crd["spec"]["versions"][0].take();
        let mut versions = vec![merged(first.clone(), &self.version)];
        first["storage"] = json!(false);
        versions.extend(self.also.is_some().then(|| merged(first, &self.also)));
        crd["spec"]["versions"] = versions.into();
        crd["spec"] = merged(crd["spec"].take(), &self.crd);
        crd.to_string()
    }
}

#[test]
fn each_change_of_the_table_is_told_and_gated() {
    let Table { base, cases } = serde_saphyr::from_str(include_str!("../../../fixtures/diff/gate.yaml")).unwrap();
    let (sandbox, mut wrong) = (Sandbox::new(), Vec::new());
    for case in cases {
        sandbox.write("old.json", case.old.text(&base)).write("new.json", case.new.text(&base));
        let line = |change: &Value| ["effect", "aspect"].map(|key| change[key].as_str().unwrap()).join(" ");
        let (mut told, mut expected) =
            (Vec::from_iter(changes(&sandbox, "old.json new.json").iter().map(line)), case.told.clone());
        told.sort();
        expected.sort();
        let gate = |gate: &str| diff(&sandbox, &format!("old.json new.json --fail-on {gate}"));
        let (run, breaks) =
            (gate("narrows"), told.iter().any(|it| it.starts_with("narrows") || it.starts_with("both")));
        let is_right = told == expected
            && run.code == i32::from(breaks)
            && case.says.as_ref().is_none_or(|words| run.stdout.contains(words))
            && case.fails.iter().all(|it| gate(it).code == 1)
            && case.passes.iter().all(|it| gate(it).code == 0);
        wrong.extend((!is_right).then(|| format!("{case:?}\n{told:?}\n{}", run.stdout)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_gate_that_could_never_fail_is_an_error() {
    let sandbox = with_crds();
    diff(&sandbox, "old.yaml new.yaml --fail-on defaults").exits(2).says("unknown aspect `defaults`");
    diff(&sandbox, "old.yaml new.yaml --fail-on olm:narrows").exits(2).says("`olm` never narrows");
}

#[test]
fn the_gate_can_stand_in_the_settings() {
    let sandbox = with_crds();
    sandbox.write(".kubemend.yaml", "diff: {fail-on: [default]}");
    let report = diff(&sandbox, "old.yaml new.yaml --format json").exits(1).says("met by 1 change").json();
    let failing = report["changes"].as_array().unwrap().iter().filter(|change| change["fails"] == true);
    assert_eq!(Vec::from_iter(failing.map(|change| &change["aspect"])), ["default"]);
    diff(&sandbox, "old.yaml new.yaml --fail-on category").exits(0);
    sandbox.write(".kubemend.yaml", "diff: {fail-on: [defaults]}");
    diff(&sandbox, "old.yaml new.yaml").exits(2).says("diff.fail-on");
}

#[test]
fn two_releases_are_compared_by_what_their_servers_accept() {
    let sandbox = Sandbox::new();
    let releases = "kubernetes:1.33 kubernetes:1.34 --kind Job --fail-on narrows";
    let run = diff(&sandbox, releases).exits(1).prints("rule tightened: `resources` must be left out when `os.name`");
    assert!(!run.stdout.contains("`hostPID` must be false"), "{}", run.stdout);
    diff(&sandbox, &format!("{releases} --as-published")).exits(0).prints("outside the chosen kinds");

    // What is accepted is the whole rule.
    diff(&sandbox, &format!("{releases} --write-accepted accepted.yaml")).exits(0);
    assert!(sandbox.read("accepted.yaml").contains("rule tightened: `hostPID` must be false when `os.name`"));
}

#[test]
fn differing_copies_of_a_crd_cannot_pass_the_gate() {
    let sandbox = Sandbox::new();
    let [old, new] =
        ["old", "new"].map(|side| std::fs::read_to_string(fixture(&format!("diff/{side}.crd.yaml"))).unwrap());
    sandbox.write("old/a.yaml", &old).write("new/a.yaml", &old).write("new/copy.yaml", format!("# A copy\n{old}"));
    diff(&sandbox, "old new --fail-on narrows").exits(0);
    sandbox.write("new/a.yaml", new);
    diff(&sandbox, "old new --fail-on narrows")
        .exits(2)
        .says("new/copy.yaml:2:1: this CRD of Gizmo differs from its copy");
    diff(&sandbox, "old new").exits(0).says("only the last copy is compared");
    diff(&sandbox, "old new --fail-on narrows --exclude copy.yaml").exits(1);
}

#[test]
fn a_filtered_report_says_what_it_hides() {
    let sandbox = Sandbox::new();
    let crd = std::fs::read_to_string(fixture("diff/old.crd.yaml")).unwrap();
    sandbox.write("old.yaml", &crd).write("new.yaml", crd.replace("maximum: 10", "maximum: 20"));
    for format in ["text", "markdown", "html", "unified"] {
        let run = diff(&sandbox, &format!("old.yaml new.yaml --effect narrows --format {format}"));
        run.exits(0).prints("Not shown: 1 change with another effect.");
    }
    assert_eq!(diff(&sandbox, "old.yaml new.yaml --effect narrows --format json").json()["summary"]["hidden"], 1);
}
