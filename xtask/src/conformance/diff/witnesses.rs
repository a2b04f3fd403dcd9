//! The `jsonschema` crate's verdict on each witness, against the specs' raw definitions with their structs closed.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value, json};

use super::Change;

pub fn check(specs: &[Value; 2], changes: &[Change]) -> Result<()> {
    let of_schemas =
        changes.iter().filter(|change| !change.aspect.starts_with("kind-") && !change.aspect.starts_with("version-"));
    let cases: Vec<_> =
        of_schemas.flat_map(|change| change.witnesses.iter().map(move |witness| (change, witness))).collect();
    ensure!(!cases.is_empty(), "no change has a witness");
    for (spec, side) in specs.iter().zip(["old", "new"]) {
        let mut definitions = spec["definitions"].as_object().context("no definitions")?.clone();
        for definition in definitions.values_mut().filter(|definition| definition.get("properties").is_some()) {
            definition["additionalProperties"] = json!(false);
        }
        // One schema with a field for each case compiles much faster than a schema for each.
        let places = cases.iter().enumerate().map(|(index, (change, witness))| {
            (
                index.to_string(),
                json!({"$ref": format!("#/definitions/{}{}", change.definition, pointer(&witness.path))}),
            )
        });
        let schema = json!({"definitions": definitions, "properties": places.collect::<Map<_, _>>()});
        let judge = jsonschema::draft7::new(&schema).map_err(|error| anyhow!("{side}: {error}"))?;
        for (index, (change, witness)) in cases.iter().enumerate() {
            let is_valid = judge.is_valid(&json!({index.to_string(): witness.value}));
            ensure!(is_valid == (witness.accepted == side), "the {side} side says {is_valid} to {change:#?}");
        }
    }
    println!("witnesses: all {} hold on both sides", cases.len());
    Ok(())
}

/// From a path such as `spec.ports[*]` to its place in a schema.
pub fn pointer(path: &str) -> String {
    let step = |step: &str| match step {
        "" => String::new(),
        "*" => "/additionalProperties".to_owned(),
        "[]" => "/items".to_owned(),
        field => format!("/properties/{field}"),
    };
    path.replace("[*]", ".[]").split('.').map(step).collect()
}
