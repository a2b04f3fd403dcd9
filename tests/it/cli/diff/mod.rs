//! `kubemend diff`, as a user runs it.

mod accepted;
mod bundles;
mod crds;
mod forms;
mod gate;
mod operands;
mod specs;

use crate::support::{Run, Sandbox, fixture};
use serde_json::{Value, json};

/// With `old.yaml`, `new.yaml` and `quota.yaml`.
fn with_crds() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["old", "new", "quota"] {
        sandbox.write(&format!("{name}.yaml"), std::fs::read(fixture(&format!("diff/{name}.crd.yaml"))).unwrap());
    }
    sandbox
}

fn diff(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(&["diff"].into_iter().chain(args.split_whitespace()).collect::<Vec<_>>())
}

fn changes(sandbox: &Sandbox, args: &str) -> Vec<Value> {
    diff(sandbox, &format!("{args} --format json")).exits(0).json()["changes"].as_array().unwrap().clone()
}

/// `effect aspect Type.path`, for each change.
fn lines(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let line = |change: &Value| {
        let [effect, aspect, definition, path] =
            ["effect", "aspect", "definition", "path"].map(|key| change[key].as_str().unwrap());
        format!("{effect} {aspect} {}.{path}", definition.rsplit('.').next().unwrap())
    };
    changes(sandbox, args).iter().map(line).collect()
}

/// Two kinds that share the type `Part`, which has these fields.
fn spec(part: Value) -> Value {
    let kind = |kind: &str| {
        json!({
            "type": "object",
            "properties": {
                "apiVersion": {"type": "string"},
                "kind": {"type": "string"},
                "part": {"$ref": "#/definitions/io.k8s.api.apps.v1.Part"},
            },
            "x-kubernetes-group-version-kind": [{"group": "apps", "version": "v1", "kind": kind}],
        })
    };
    let definitions = json!({
        "io.k8s.api.apps.v1.Crate": kind("Crate"),
        "io.k8s.api.apps.v1.Drum": kind("Drum"),
        "io.k8s.api.apps.v1.Part": {"type": "object", "properties": part},
    });
    json!({"swagger": "2.0", "definitions": definitions})
}

/// The CRD of a Gizmo with this schema for its `spec`.
fn crd(schema: Value) -> Value {
    let root = json!({"type": "object", "properties": {"spec": schema}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "gizmos.example.com"},
        "spec": {
            "group": "example.com", "scope": "Namespaced", "names": {"kind": "Gizmo", "plural": "gizmos"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
        },
    })
}
