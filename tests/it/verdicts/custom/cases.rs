//! Makes CRDs and objects of the tables beside this file. The conformance suite includes it too.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

pub struct Resources {
    pub crd: Value,
    /// The first minor version of Kubernetes that the CRD works on.
    pub since: u32,
    /// Each with whether the server accepts it.
    pub objects: Vec<(Value, bool)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    spec: Option<Value>,
    root: Option<Value>,
    version: Option<Value>,
    crd: Option<Value>,
    scope: Option<String>,
    since: u32,
    accepted: Vec<Value>,
    refused: Vec<Value>,
}

/// Only the fields of `from` are replaced, and null is a value like any other.
fn overwrite(target: &mut Value, from: &Value) {
    from.as_object().into_iter().flatten().for_each(|(key, value)| target[key] = value.clone());
}

fn merge(target: &mut Value, patch: &Value) {
    match patch.as_object().filter(|_| target.is_object()) {
        Some(fields) => fields.iter().for_each(|(key, value)| merge(&mut target[key], value)),
        None => *target = patch.clone(),
    }
}

impl Case {
    fn crd(&self, group: &str) -> Value {
        let spec = self.spec.clone().unwrap_or_else(|| json!({"type": "string"}));
        let root = self.root.clone().unwrap_or_else(|| json!({"type": "object", "properties": {"spec": spec}}));
        let mut version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
        self.version.iter().for_each(|fields| overwrite(&mut version, fields));
        let mut crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("things.{group}")},
            "spec": {
                "group": group,
                "names": {"kind": "Thing", "plural": "things"},
                "scope": self.scope.as_deref().unwrap_or("Namespaced"),
                "versions": [version],
            },
        });
        self.crd.iter().for_each(|patch| merge(&mut crd, patch));
        crd
    }

    fn object(&self, group: &str, value: &Value) -> Value {
        let mut object = json!({"apiVersion": format!("{group}/v1"), "kind": "Thing", "metadata": {"name": "one"}});
        if self.spec.is_some() {
            object["spec"] = value.clone()
        } else {
            overwrite(&mut object, value)
        }
        object
    }
}

/// A CRD of the kind `Thing` in `example.com`, with this schema for its `spec`.
pub fn crd_with_spec(schema: Value) -> Value {
    Case { spec: Some(schema), ..Case::default() }.crd("example.com")
}

pub fn resources() -> Vec<Resources> {
    let cases: Vec<Case> =
        serde_saphyr::from_str(include_str!("../../../fixtures/custom/resources.yaml")).expect("a well-formed table");
    let build = |(index, case): (usize, &Case)| {
        let group = format!("case{index}.example.com");
        let values =
            case.accepted.iter().map(|value| (value, true)).chain(case.refused.iter().map(|value| (value, false)));
        let objects = values.map(|(value, accepted)| (case.object(&group, value), accepted)).collect();
        Resources { crd: case.crd(&group), since: case.since, objects }
    };
    cases.iter().enumerate().map(build).collect()
}

/// Each CRD, with `accepted` or the id of its fault.
pub fn definitions() -> Vec<(Value, String)> {
    let by_outcome: BTreeMap<String, Vec<Case>> =
        serde_saphyr::from_str(include_str!("../../../fixtures/custom/definitions.yaml")).expect("a well-formed table");
    by_outcome
        .iter()
        .flat_map(|(outcome, cases)| cases.iter().map(|case| (case.crd("example.com"), outcome.clone())))
        .collect()
}
