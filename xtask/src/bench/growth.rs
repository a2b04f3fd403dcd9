//! Inputs that are large in one direction. Ten times the input may take little more than ten times the CPU.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Bench, measure};
use crate::project;

const SMALL: usize = 5_000;

/// Linear growth gives 10, less the cost of starting, and quadratic growth 100.
const GOAL: f64 = 15.0;

struct Shape {
    name: &'static str,
    /// With `a.json` and `b.json`, and then what the output must hold.
    command: &'static str,
    says: &'static str,
    files: fn(usize) -> Vec<Value>,
}

const VALIDATE: &str = "validate a.json";
/// Only the large input would get this warning, and with it the work of hiding secrets in a report.
const VALIDATE_ANY_SIZE: &str = "validate --skip-rule apply-size a.json";

const SHAPES: &[Shape] = &[
    Shape { name: "a changed enum", command: "diff a.json b.json", says: "shade", files: changed_enum },
    Shape { name: "unknown volume names", command: VALIDATE, says: "no volume named", files: unknown_volumes },
    Shape { name: "a ConfigMap's keys", command: VALIDATE_ANY_SIZE, says: "1 valid", files: config_map },
    Shape { name: "selector labels", command: VALIDATE, says: "1 valid", files: selector },
    Shape { name: "a Template's parameters", command: VALIDATE, says: "always gives a string", files: template },
    Shape { name: "required fields", command: "validate --crd a.json b.json", says: "1 valid", files: required },
    Shape { name: "kinds without a schema", command: VALIDATE, says: "no schema for", files: unknown_kinds },
    Shape { name: "a List of faulty Secrets", command: VALIDATE, says: "base64", files: faulty_secrets },
    Shape { name: "duplicates in a List", command: VALIDATE, says: "an earlier object", files: duplicates },
    Shape { name: "one name in --base", command: "validate --base a.json b.json", says: " 0 invalid", files: one_name },
];

/// A whole repository, which is costlier for its size.
struct Repository {
    name: &'static str,
    small: usize,
    command: &'static str,
    says: &'static str,
    make: fn(&Path, usize) -> Result<()>,
}

const REPOSITORIES: &[Repository] = &[
    Repository {
        name: "changed objects in one file of --base git:",
        small: 3_000,
        command: "validate --base git:HEAD .",
        says: "cannot change",
        make: changed_in_git,
    },
    Repository { name: "overlays on one base", small: 300, command: "validate .", says: " 0 invalid", make: overlays },
];

pub fn run(bench: &mut Bench) -> Result<()> {
    for shape in SHAPES {
        let make = |folder: &Path, size: usize| {
            for (name, file) in ["a.json", "b.json"].into_iter().zip((shape.files)(size)) {
                fs::write(folder.join(name), format!("{file:#}"))?;
            }
            Ok(())
        };
        compare(bench, shape.name, SMALL, |bench, size| cpu(bench, shape.command, shape.says, |it| make(it, size)))?;
    }
    for Repository { name, small, command, says, make } in REPOSITORIES {
        compare(bench, name, *small, |bench, size| cpu(bench, command, says, |folder| make(folder, size)))?;
    }
    Ok(())
}

fn compare(bench: &mut Bench, name: &str, size: usize, cpu: impl Fn(&Bench, usize) -> Result<f64>) -> Result<()> {
    let small = cpu(bench, size).context(name.to_owned())?;
    let large = cpu(bench, 10 * size).context(name.to_owned())?;
    println!("{name}: {small:.3} s CPU for {size}, and {large:.3} s for ten times as many");
    bench.at_most(&format!("CPU at ten times {name}"), large / small, GOAL);
    Ok(())
}

fn cpu(bench: &Bench, arguments: &str, says: &str, make: impl Fn(&Path) -> Result<()>) -> Result<f64> {
    let work = tempfile::tempdir()?;
    make(work.path())?;
    let mut command = bench.kubemend();
    command.args(arguments.split(' ')).current_dir(work.path());
    let output = project::output(&mut command)?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(said.contains(says), "the output lacks `{says}`");
    Ok(measure::median(3, || measure::once(&command))?.cpu)
}

fn changed_in_git(folder: &Path, size: usize) -> Result<()> {
    let write = |value: &str| {
        let document = |n: usize| {
            format!(
                "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: m{n}\nimmutable: true\ndata:\n  size: {value}\n"
            )
        };
        fs::write(folder.join("all.yaml"), String::from_iter((0..size).map(document)))
    };
    write("small")?;
    project::commit_all(folder)?;
    Ok(write("large")?)
}

/// The base lacks an image, and each patch is a part of an object, so all of them are looked at in context.
fn overlays(folder: &Path, size: usize) -> Result<()> {
    let write = |name: &str, content: Value| {
        fs::create_dir_all(folder.join(name).with_file_name(""))?;
        fs::write(folder.join(name), content.to_string())
    };
    let deployment = |spec: Value| object("apps/v1", "Deployment", json!({"spec": spec}));
    let labels = json!({"app": "a"});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app"}]}});
    write("base/web.yaml", deployment(json!({"selector": {"matchLabels": labels}, "template": template})))?;
    write("base/kustomization.yaml", json!({"resources": ["web.yaml"]}))?;
    for n in 0..size {
        let containers = json!([{"name": "app", "image": format!("app:{n}")}]);
        write(&format!("o{n}/image.yaml"), deployment(json!({"template": {"spec": {"containers": containers}}})))?;
        write(
            &format!("o{n}/kustomization.yaml"),
            json!({"resources": ["../base"], "patches": [{"path": "image.yaml"}]}),
        )?;
    }
    Ok(())
}

fn faulty_secrets(size: usize) -> Vec<Value> {
    let item = |n: usize| {
        let mut item = object("v1", "Secret", json!({"data": {"key": format!("not base64 {n}")}}));
        item["metadata"]["name"] = format!("secret{n}").into();
        item
    };
    vec![object("v1", "List", json!({"items": list(size, item)}))]
}

fn duplicates(size: usize) -> Vec<Value> {
    vec![object("v1", "List", json!({"items": list(size, |_| object("v1", "ConfigMap", json!({})))}))]
}

fn list<T: Into<Value>>(size: usize, item: impl Fn(usize) -> T) -> Value {
    (0..size).map(item).collect()
}

fn map(prefix: &str, size: usize, value: Value) -> Value {
    (0..size).map(|n| (format!("{prefix}{n}"), value.clone())).collect()
}

fn object(api_version: &str, kind: &str, mut fields: Value) -> Value {
    (fields["apiVersion"], fields["kind"]) = (api_version.into(), kind.into());
    fields["metadata"] = json!({"name": "lamps.example.com"});
    fields
}

fn crd(spec: Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let spec = json!({"group": "example.com", "scope": "Namespaced", "names": {"kind": "Lamp", "plural": "lamps"},
        "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}]});
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", json!({"spec": spec}))
}

fn changed_enum(size: usize) -> Vec<Value> {
    let shades = |first: usize| json!({"type": "string", "enum": list(size, |n| format!("v{}", first + n))});
    [0, size / 2].map(|first| crd(json!({"type": "object", "properties": {"shade": shades(first)}}))).into()
}

fn unknown_volumes(size: usize) -> Vec<Value> {
    let mounts = list(size, |n| json!({"name": format!("other{n}"), "mountPath": format!("/m{n}")}));
    let spec = json!({"containers": [{"name": "app", "image": "app", "volumeMounts": mounts}],
        "volumes": list(size, |n| json!({"name": format!("v{n}"), "emptyDir": {}}))});
    vec![object("v1", "Pod", json!({"spec": spec}))]
}

fn config_map(size: usize) -> Vec<Value> {
    let maps = json!({"data": map("text", size, json!("a")), "binaryData": map("bytes", size, json!("YQ=="))});
    vec![object("v1", "ConfigMap", maps)]
}

fn selector(size: usize) -> Vec<Value> {
    let labels = map("label", size, json!("a"));
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": "app"}]}});
    vec![object("apps/v1", "Deployment", json!({"spec": {"selector": {"matchLabels": labels}, "template": template}}))]
}

fn template(size: usize) -> Vec<Value> {
    let parameters = list(size, |n| json!({"name": format!("P{n}"), "value": "true"}));
    let objects = list(size, |n| object("v1", "ConfigMap", json!({"immutable": format!("${{P{n}}}")})));
    vec![object("template.openshift.io/v1", "Template", json!({"parameters": parameters, "objects": objects}))]
}

fn required(size: usize) -> Vec<Value> {
    let spec = json!({"type": "object", "properties": map("f", size, json!({"type": "string", "default": "a"})),
        "required": list(size, |n| format!("f{n}"))});
    vec![crd(spec), object("example.com/v1", "Lamp", json!({"spec": map("f", size, json!("b"))}))]
}

fn unknown_kinds(size: usize) -> Vec<Value> {
    let items = list(size, |n| object(&format!("g{n}.example.com/v1"), &format!("Kind{n}"), json!({})));
    vec![object("v1", "List", json!({"items": items}))]
}

fn one_name(size: usize) -> Vec<Value> {
    let item = |n: usize| {
        let mut item = object("v1", "ConfigMap", json!({}));
        item["metadata"]["namespace"] = format!("team{n}").into();
        item
    };
    vec![object("v1", "List", json!({"items": list(size, item)})); 2]
}
