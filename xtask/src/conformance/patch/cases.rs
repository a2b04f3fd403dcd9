//! Our own CRDs: the mended forms, the examples, the kube-rs example and the table of schema verdicts.

use std::fs;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{objects_in, objects_of, patch, side_by_side};
use crate::project;
use crate::server::Server;

/// An object, and whether the server must accept it.
type Question = (Value, bool);

/// What `examples/kube-rs` prints, once it has checked that k8s-openapi decodes what the CRD lets in.
pub fn derived_crd() -> Result<Value> {
    let mut run = project::cargo();
    run.args(["run", "--quiet", "--manifest-path", "examples/kube-rs/Cargo.toml"]);
    // Sharing the folder spares it the dependencies that are built already.
    run.env("CARGO_TARGET_DIR", project::target_dir());
    Ok(serde_json::from_str(&project::succeed(&mut run)?)?)
}

fn object(api_version: &str, kind: &str, field: &str, value: &Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, field: value})
}

/// Installs the CRDs, and returns what to ask of them.
pub fn install(server: &Server, derived: &Value) -> Result<Vec<Question>> {
    let root = project::root();
    for case in ["crd-unique-items.yaml", "crd-recursive-empty-items.yaml"] {
        let path = root.join("tests/fixtures/cases").join(case);
        let stock = objects_in([&path])?.pop().context("no CRD")?;
        let mended = objects_of(&patch([], &path)?)?.pop().context("no CRD")?;
        ensure!(!server.verdict(&stock)?.accepted && server.verdict(&mended)?.accepted, "{case} is not mended");
    }
    for name in ["mixed", "flow", "anchors"] {
        for object in objects_in([root.join(format!("tests/fixtures/patch/files/{name}.patched.yaml"))])? {
            let verdict = server.verdict(&object)?;
            ensure!(verdict.accepted, "{name}.patched.yaml is refused: {}", verdict.message);
        }
    }

    let (table, mut questions) = schema_verdicts()?;
    let examples = objects_of(&patch(["--raw-extension", "Worker:spec.config"], &root.join("upstream-specs/crds"))?)?;
    examples.iter().chain([&table, derived]).try_for_each(|crd| super::install(server, crd))?;
    let pods = json!({"containers": [{"name": "a", "resources": {"limits": {"cpu": 1.5}}}]});
    let specs = [
        ("Worker", json!({"config": {"a": 1}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": pods}}), true),
        ("Worker", json!({"template": {}, "maxUnavailable": 1.5}), false),
        ("Budget", json!({"burst": 0.5, "reserve": "1.5"}), true),
        ("Budget", json!({"burst": -0.5}), false),
        ("Cache", json!({"cpu": 1.5, "resources": {"limits": {"cpu": 0.5}}, "scratch": {"sizeLimit": 1.5e3}}), true),
        ("Cache", json!({"cpu": 1, "memory": 0.5, "burst": 0.5}), true),
        ("Cache", json!({"cpu": true}), false),
        ("Cache", json!({"cpu": 1, "port": 1.5}), false),
        ("Cache", json!({"cpu": 1, "resources": {"limits": {"cpu": "lots"}}}), false),
    ];
    questions.extend(specs.map(|(kind, spec, verdict)| (object("example.com/v1", kind, "spec", &spec), verdict)));
    Ok(questions)
}

/// One CRD with a field for each case of the table that the unit tests hold our schemas to.
fn schema_verdicts() -> Result<(Value, Vec<Question>)> {
    let text = fs::read_to_string(project::root().join("tests/fixtures/patch/schema-verdicts.yaml"))?;
    let (mut fields, mut questions) = (json!({}), Vec::new());
    for case in objects_of(&text.replace("\nname: ", "\napiVersion: v1\nkind: Case\nname: "))? {
        let name = case["name"].as_str().context("a case has no name")?;
        fields[name] = case["schema"].clone();
        for (list, verdict) in [("accepted", true), ("refused", false)] {
            let values = case[list].as_array().context("a case lacks a list")?;
            questions.extend(values.iter().map(|value| (object("example.com/v1", "Case", name, value), verdict)));
        }
    }
    let version = json!({
        "name": "v1", "served": true, "storage": true,
        "schema": {"openAPIV3Schema": {"type": "object", "properties": fields}},
    });
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "cases.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Case", "plural": "cases"}, "versions": [version]},
    });
    Ok((crd, questions))
}

pub fn ask(server: &Server, questions: &[Question]) -> Result<()> {
    let ask = |(object, accepted): &Question| {
        let verdict = server.verdict(object)?;
        let is_right = verdict.accepted == *accepted && verdict.status != 404;
        Ok((!is_right).then(|| format!("{object} gets status {}: {}", verdict.status, verdict.message)))
    };
    let wrong: Vec<Option<String>> = side_by_side(|| questions.par_iter().map(ask).collect())?;
    let wrong: Vec<String> = wrong.into_iter().flatten().collect();
    ensure!(wrong.is_empty(), "unexpected verdicts:\n{}", wrong.join("\n"));
    println!("  {} objects get the expected verdict", questions.len());
    Ok(())
}
