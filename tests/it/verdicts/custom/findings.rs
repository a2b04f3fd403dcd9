//! What the findings say, and where they stand.

use serde_json::{Value, json};

use super::cases::crd_with_spec;
use super::findings;
use crate::support::{Sandbox, assert_expected, fixture};

fn thing(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "one"}, "spec": spec})
}

fn summary(finding: &Value) -> String {
    ["severity", "rule", "path", "message"].map(|field| finding[field].as_str().unwrap()).join(" ")
}

fn assert_report(name: &str) {
    let run = Sandbox::new().run(&[
        "validate",
        "--format",
        "json",
        "--crd",
        &fixture("custom/gizmos.crd.yaml"),
        &fixture(&format!("custom/{name}.yaml")),
    ]);
    let line = |finding: &Value| {
        assert_eq!(finding["schema"].is_string(), finding["object"]["kind"] != "CustomResourceDefinition");
        format!("{}:{} {}\n", finding["line"], finding["column"], summary(finding))
    };
    let report: String = run.exits(1).json()["findings"].as_array().unwrap().iter().map(line).collect();
    assert_expected(&format!("custom/{name}.expected.txt"), &report);
}

#[test]
fn findings_on_custom_resources() {
    assert_report("gizmos");
}

#[test]
fn findings_on_a_crd() {
    assert_report("faulty.crd");
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_one_warning() {
    let rules = json!([{"rule": "self.fromTheFuture()"}, {"rule": "lists.range(self).size() > 0"}, {"rule": "self < 0 && self.x()"}]);
    let crd = crd_with_spec(json!({"type": "array", "items": {"type": "integer", "x-kubernetes-validations": rules}}));
    let found = findings(&[&crd], &[&thing(json!([i64::MAX, i64::MAX]))], &[]).remove(0);
    assert_eq!(found.len(), 3, "{found:#?}");
    assert!(
        found.iter().all(|finding| summary(finding).starts_with("warning unchecked-rule spec[0] the rule `")),
        "{found:#?}"
    );
}

#[test]
fn a_new_rule_may_use_only_the_libraries_of_the_release_before() {
    let crd =
        crd_with_spec(json!({"type": "string", "maxLength": 50, "x-kubernetes-validations": [{"rule": "isIP(self)"}]}));
    let found = findings(&[], &[&crd], &["-k", "1.30"]).remove(0);
    assert!(summary(&found[0]).ends_with("`isIP` can be used in a new rule only from Kubernetes 1.31"), "{found:#?}");
    assert_eq!(findings(&[], &[&crd], &["-k", "1.31"]), [[Value::Null; 0]]);
}

#[test]
fn defaults_that_multiply_end_in_an_error() {
    let nest = |items, _| json!({"type": "array", "default": vec![Value::Null; 30], "items": items});
    let crd = crd_with_spec((0..12).fold(json!({"type": "integer", "nullable": true}), nest));
    let found = findings(&[&crd], &[&thing(Value::Null)], &[]).remove(0);
    assert!(found.iter().any(|finding| summary(finding).ends_with("too large to store")), "{:?}", found.first());
}

#[test]
fn a_templates_unknown_values_break_no_rule() {
    let text = json!({"type": "string", "format": "date", "enum": ["2024-03-09"]});
    let rule = json!({"rule": "self.count > 0 && self.day.getDate() == 9", "fieldPath": ".fixed"});
    let properties = json!({"day": text, "count": {"type": "integer"}, "fixed": {"type": "integer"}});
    let crd = crd_with_spec(json!({"type": "object", "properties": properties, "x-kubernetes-validations": [rule]}));
    let template = |fixed| {
        let objects = [thing(json!({"day": "${DAY}", "count": "${{COUNT}}", "fixed": fixed}))];
        let parameters = json!([{"name": "DAY", "required": true}, {"name": "COUNT", "required": true}]);
        json!({"apiVersion": "template.openshift.io/v1", "kind": "Template", "metadata": {"name": "t"}, "parameters": parameters, "objects": objects})
    };
    let found = findings(&[&crd], &[&template(json!(1)), &template(json!(true))], &[]);
    let errors = |found: &[Value]| found.iter().filter(|finding| finding["severity"] == "error").count();
    assert_eq!((errors(&found[0]), errors(&found[1])), (0, 1), "{found:#?}");
}

#[test]
fn sarif_places_a_rendered_fault_in_its_source() {
    let (sandbox, object) =
        (Sandbox::new(), "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: one}\nspec: 1\n");
    sandbox.write("shop/Chart.yaml", "name: shop").write("shop/templates/thing.yaml", object);
    sandbox.write("crd.json", crd_with_spec(json!({"type": "string"})).to_string());
    let printed = format!("---\n# Source: shop/templates/thing.yaml\n{object}");
    let run = sandbox.run_with_stdin(&["validate", "--format", "sarif", "--crd", "crd.json"], printed);
    run.exits(1).prints(r#""uri":"shop/templates/thing.yaml"},"region":{"startLine":4,"#);
}
