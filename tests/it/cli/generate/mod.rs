//! `generate`, `fetch` and `explain`, judged by the `jsonschema` crate.

mod bad_input;
mod bundle;
mod charts;
mod dialects;
mod documents;
mod download;
mod keeping;
mod network;
mod repairs;
mod replacing;

use std::fs;
use std::sync::OnceLock;

use crate::support::{Sandbox, fixture};
use kubemend::emit::{Bundle, Flavor};
use kubemend::{Catalog, Repairs, Sources};
use serde_json::{Value, json};

fn repaired(sources: Sources) -> Catalog {
    let mut catalog = sources.offline().load().unwrap();
    Repairs::default().apply(&mut catalog).unwrap();
    catalog
}

fn kubernetes() -> &'static Bundle<'static> {
    static CATALOG: OnceLock<Catalog> = OnceLock::new();
    static BUNDLE: OnceLock<Bundle> = OnceLock::new();
    BUNDLE.get_or_init(|| Bundle::new(CATALOG.get_or_init(|| repaired(Sources::default().kubernetes("1.34")))).unwrap())
}

fn schema(bundle: &Bundle, flavor: Flavor, name: &str) -> Value {
    serde_json::from_str(&bundle.file(flavor, name).unwrap_or_else(|| panic!("no {name}"))).unwrap()
}

fn strict(name: &str) -> Value {
    schema(kubernetes(), Flavor::StandaloneStrict, name)
}

#[track_caller]
fn judge(schema: &Value, accepted: Value, refused: Value) {
    let validator = jsonschema::draft7::new(schema).unwrap();
    for value in accepted.as_array().unwrap() {
        assert_eq!(validator.validate(value).map_err(|error| error.to_string()), Ok(()), "{value}");
    }
    for value in refused.as_array().unwrap() {
        assert!(!validator.is_valid(value), "accepted {value}");
    }
}

fn case(name: &str) -> Value {
    serde_saphyr::from_str(&fs::read_to_string(fixture(&format!("cases/{name}.yaml"))).unwrap()).unwrap()
}

/// A Swagger document of these definitions, beside one kind, `example.com/v1` Widget.
fn spec(definitions: Value) -> Value {
    let mut spec = json!({"swagger": "2.0", "definitions": definitions});
    spec["definitions"]["com.example.v1.Widget"] = json!({
        "type": "object",
        "properties": {"apiVersion": {"type": "string"}, "kind": {"type": "string"}, "size": {"type": "integer"}},
        "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}],
    });
    spec
}

const GENERATE: [&str; 7] = ["generate", "--spec", "spec.json", "--flavor", "standalone-strict", "-o", "out"];

fn with_spec(spec: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", spec.to_string());
    sandbox
}

fn generated(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.json(&format!("out/master-standalone-strict/{name}"))
}

fn names_in(folder: std::path::PathBuf) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn explain_describes_each_listed_id_and_suggests_for_a_typo() {
    let sandbox = Sandbox::new();
    let listing = sandbox.run(&["explain"]).exits(0).stdout;
    let ids: Vec<_> = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(ids.contains(&"raw-extension") && ids.contains(&"unknown-field"));
    for id in ids {
        sandbox.run(&["explain", id]).exits(0).prints(&format!("{id} ("));
    }
    sandbox.run(&["explain", "quantiy"]).exits(2).says("did you mean `quantity`?");
}

#[test]
fn every_help_has_examples() {
    for command in ["generate", "patch", "diff", "validate", "publish", "fetch", "explain"] {
        Sandbox::new().run(&[command, "--help"]).exits(0).prints(&format!("kubemend {command} ")).prints("Examples:");
    }
}

#[test]
fn settings_come_from_the_file_and_flags_win() {
    let sandbox = Sandbox::new();
    // Unquoted, 1.30 is the number 1.3 to most readers.
    sandbox.write(".kubemend.yaml", "kubernetes: 1.30\nskip-repair: [quantity]\n");
    let quantity = ["generate", "--definition", "Quantity", "-o", "out"];
    sandbox.run(&quantity).exits(0).prints("v1.30.3");
    judge(&sandbox.json("out/v1.30.3-definitions.json"), json!(["lots"]), json!([1]));
    sandbox.run(&[&quantity[..], &["-k", "v1.33.1", "--repair", "quantity"]].concat()).exits(0);
    judge(&sandbox.json("out/v1.33.1-definitions.json"), json!([1]), json!(["lots"]));

    sandbox.write(".kubemend.yaml", "kuberentes: 1.30\n");
    sandbox.run(&quantity).exits(2).says(".kubemend.yaml").says("kuberentes");
}
