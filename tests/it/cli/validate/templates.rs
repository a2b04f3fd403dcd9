//! OpenShift Templates.

use kubemend::validate::Validator;
use kubemend::{Repairs, Sources};
use serde_json::Value;

use super::{assert_findings, check};
use crate::support::{Sandbox, fixture};

#[test]
fn substitution_is_that_of_oc() {
    let read = |name: &str| std::fs::read(fixture(&format!("validate/templates/{name}"))).unwrap();
    let validator = Validator::new(&Sources::default(), &Repairs::default()).unwrap();
    let ours = validator.objects("substitution.yaml", &read("substitution.yaml")).unwrap();
    let ours: Vec<Value> = ours.iter().map(|json| serde_json::from_str(json).unwrap()).collect();
    assert_eq!(Value::from(ours), serde_json::from_slice::<Value>(&read("substitution.json")).unwrap()["items"]);
}

#[test]
fn unknown_values_cause_no_error_and_hide_none() {
    let file = fixture("validate/templates/unknown.yaml");
    assert_findings(&check("", &[&file]).exits(0), &[]);
    let text = std::fs::read_to_string(file).unwrap().replace("${{COUNT}}", "${COUNT}").replace("image:", "imag:");
    let expected = ["stdin:18:15: error...spec.replicas...write `${{COUNT}}`", "stdin:26:11...did you mean `image`?"];
    assert_findings(&check(&text, &[]).exits(1), &expected);
}

#[test]
fn values_come_from_flags_and_files() {
    let sandbox = Sandbox::new();
    sandbox.write("values.env", "# sizes\nexport SIZE=\"400m\" # too few\nCOUNT=many\nOTHER=1\n");
    let file = fixture("validate/templates/unknown.yaml");
    let run = sandbox.run(&["validate", "--format=line", "--param-file=values.env", "-p", "COUNT=2", &file]).exits(1);
    assert_findings(&run.says("warning: no Template has a parameter OTHER"), &["unknown.yaml:29:...0.4 bytes"]);
    sandbox.run(&["validate", "-p", "CUONT=2", &file]).exits(2).says("CUONT");
    sandbox
        .write("values.env", "COUNT=1\nhunter2\n")
        .run(&["validate", "--param-file=values.env", &file])
        .exits(2)
        .says("values.env:2");
}
