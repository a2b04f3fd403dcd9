//! `kubemend crd`, and what goes with a CRD.

mod companions;
mod files;
mod instances;
mod verdicts;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const KIND: [&str; 4] = ["--api-version", "example.com/v1", "--kind", "Gizmo"];

fn crd_in(sandbox: &Sandbox, schema: &str, flags: &[&str]) -> Run {
    sandbox.run(&[&["crd", schema], &KIND[..], flags].concat())
}

fn crd_of(schema: &Value) -> Run {
    crd_in(Sandbox::new().write("schema.json", schema.to_string()), "schema.json", &[])
}

fn read(yaml: &str) -> Value {
    serde_saphyr::from_str(yaml).unwrap()
}

fn spec_of(run: &Run) -> Value {
    read(&run.stdout)["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].take()
}

fn object(fields: Value) -> Value {
    json!({"type": "object", "properties": fields})
}

/// For each `spec`, the rules that refuse it under this CRD.
fn refusals(crd: &str, specs: &[Value]) -> Vec<Vec<String>> {
    let gizmo = |(index, spec)| json!({"apiVersion": "example.com/v1", "kind": "Gizmo", "metadata": {"name": format!("g{index}")}, "spec": spec});
    let lines: Vec<String> = specs.iter().enumerate().map(|it| gizmo(it).to_string()).collect();
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd).write("gizmos.json", lines.join("\n"));
    let report = sandbox.run(&["validate", "--crd", "crd.yaml", "--format", "json", "gizmos.json"]).json();
    assert_eq!(report["summary"]["objects"], specs.len());
    let mut rules = vec![Vec::new(); specs.len()];
    for finding in report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error") {
        rules[finding["line"].as_u64().unwrap() as usize - 1].push(finding["rule"].as_str().unwrap().to_owned());
    }
    rules
}
