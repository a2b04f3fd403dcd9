//! `kubemend patch`, run as a user would.

mod generators;
mod modes;
mod policies;
mod repairs;
mod text;

use crate::support::{Run, Sandbox};
use serde_json::{Value, json};

const PATTERN: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";
const FIELDS: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties";

/// As controller-gen writes it.
fn quantity() -> Value {
    json!({"anyOf": [{"type": "integer"}, {"type": "string"}], "pattern": PATTERN, "x-kubernetes-int-or-string": true})
}

fn fenced() -> Value {
    json!({
        "pattern": r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$",
        "x-kubernetes-preserve-unknown-fields": true,
        "minProperties": 1, "maxProperties": 0, "minItems": 1, "maxItems": 0, "not": {"enum": [true, false]},
    })
}

fn with(mut schema: Value, more: Value) -> Value {
    schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    schema
}

fn object(fields: Value) -> Value {
    json!({"type": "object", "properties": fields})
}

/// The CRD of a Gizmo whose `spec` has these fields.
fn crd(fields: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "gizmos.example.com"},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Gizmo", "plural": "gizmos"}, "versions": [{
            "name": "v1", "served": true, "storage": true,
            "schema": {"openAPIV3Schema": object(json!({"metadata": {"type": "object"}, "spec": object(fields)}))},
        }]},
    })
}

fn patch(text: impl ToString, flags: &[&str]) -> Run {
    Sandbox::new().run_with_stdin(&[&["patch"], flags].concat(), text.to_string())
}

fn file(name: &str) -> String {
    std::fs::read_to_string(crate::support::fixture(&format!("patch/files/{name}"))).unwrap()
}
