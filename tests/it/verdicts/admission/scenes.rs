//! Reads `admission/scenes/`. Each scene has a namespace of its own, so one cluster and one run can hold them all.
//!
//! A document has `context`, which is installed, and `objects`, which are then sent. `cases` are patches of the first
//! object, and `variants` of the first of the context: each variant is a scene. `holds` makes a scene of each expression,
//! with a policy that asks for it, and `mutations` of each pair of a mutation and such an expression. With `old`, the objects
//! are updates of that. A policy gets a binding with the `spec` of `binding`, or of each of `bindings` in turn, and `$SCENE` stands for the scene's name.

use std::path::Path;

use serde_json::{Value, json};

use super::cases::{groups, merge};

const ADMISSION: &str = "admissionregistration.k8s.io";
const RULES: [&str; 4] = ["pod-security", "limit-range", "resource-quota", "admission-policy"];

pub struct Scene {
    /// Its Namespace comes first.
    pub context: Vec<Value>,
    pub old: Option<Value>,
    /// Each with what the record calls it.
    pub objects: Vec<(String, Value)>,
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

fn patched(base: &Value, patch: &Value) -> Value {
    let mut object = base.clone();
    merge(&mut object, patch);
    object
}

fn policy(kind: &str, spec: &Value) -> Value {
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"], "scope": "Namespaced"});
    let mut policy = json!({"kind": kind, "spec": {"matchConstraints": {"resourceRules": [rule]}}});
    if kind.starts_with("Mutating") {
        let rules = &mut policy["spec"]["matchConstraints"]["resourceRules"];
        rules[0]["operations"] = json!(["CREATE", "UPDATE"]);
        policy["spec"]["reinvocationPolicy"] = "Never".into();
    }
    merge(&mut policy["spec"], spec);
    policy
}

fn mutation(expression: &Value) -> Value {
    match expression.as_str().unwrap().starts_with("Object") {
        true => json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}),
        false => json!({"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}),
    }
}

/// Each with what tells it from the document's others.
fn contexts(group: &Value) -> Vec<(String, Vec<Value>)> {
    let shared = list(&group["context"]);
    let asking =
        |expression: &Value| policy("ValidatingAdmissionPolicy", &json!({"validations": [{"expression": expression}]}));
    let mut all = Vec::new();
    for variant in list(&group["variants"]) {
        all.push((variant.to_string(), [&[patched(&shared[0], &variant)], &shared[1..]].concat()));
    }
    for written in list(&group["mutations"]) {
        let mutating = policy("MutatingAdmissionPolicy", &json!({"mutations": [mutation(&written[0])]}));
        let check = written.get(1).map(asking);
        all.push((written.to_string(), shared.iter().cloned().chain([mutating]).chain(check).collect()));
    }
    for expression in list(&group["holds"]) {
        all.push((expression.to_string(), [&shared[..], &[asking(&expression)]].concat()));
    }
    if all.is_empty() { vec![(String::new(), shared)] } else { all }
}

/// Fills in what a scene need not say.
pub fn complete(object: &Value, scene: &str, version: &str) -> Value {
    let mut object: Value = serde_json::from_str(&object.to_string().replace("$SCENE", scene)).unwrap();
    let kind = object["kind"].as_str().unwrap().to_owned();
    let api_version = match &*kind {
        "MutatingAdmissionPolicy" | "MutatingAdmissionPolicyBinding" if version < "1.36" => {
            format!("{ADMISSION}/v1beta1")
        }
        _ if kind.contains("AdmissionPolicy") => format!("{ADMISSION}/v1"),
        "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet" => "apps/v1".to_owned(),
        "Job" | "CronJob" => "batch/v1".to_owned(),
        _ => "v1".to_owned(),
    };
    let is_of_cluster = kind.contains("AdmissionPolicy") || kind.starts_with("Cluster") || kind == "Namespace";
    if object["apiVersion"].is_null() {
        object["apiVersion"] = api_version.into();
    }
    if object["metadata"]["name"].is_null() {
        object["metadata"]["name"] = if is_of_cluster { scene } else { "web" }.into();
    }
    if !is_of_cluster && kind != "CustomResourceDefinition" && object["metadata"]["namespace"].is_null() {
        object["metadata"]["namespace"] = scene.into();
    }
    object
}

impl Scene {
    /// `binding` is merged into the `spec` of each policy's.
    pub fn new(name: &str, written: &[Value], binding: &Value, version: &str) -> Self {
        let (namespaces, others): (Vec<_>, Vec<_>) = written.iter().partition(|it| it["kind"] == "Namespace");
        let own = json!({"kind": "Namespace", "metadata": {"labels": {"scene": name}}});
        let mut context = vec![patched(&own, namespaces.first().copied().unwrap_or(&json!({})))];
        context.extend(others.into_iter().cloned());
        let mut context: Vec<Value> = context.iter().map(|object| complete(object, name, version)).collect();
        for policy in context.clone().iter().filter(|it| it["kind"].as_str().unwrap().ends_with("AdmissionPolicy")) {
            let (kind, own) = (policy["kind"].as_str().unwrap(), &policy["metadata"]["name"]);
            let mut spec =
                json!({"policyName": own, "matchResources": {"namespaceSelector": {"matchLabels": {"scene": name}}}});
            if kind.starts_with("Validating") {
                spec["validationActions"] = json!(["Deny"]);
            }
            let mut object = json!({"kind": format!("{kind}Binding"), "metadata": {"name": own}, "spec": spec});
            if binding.is_object() {
                merge(&mut object["spec"], binding);
            }
            context.push(complete(&object, name, version));
        }
        Self { context, old: None, objects: Vec::new() }
    }
}

pub fn read(folder: &Path, version: &str) -> Vec<Scene> {
    let mut scenes = Vec::new();
    for group in groups(folder).into_iter().filter(|group| group["since"].as_str() <= Some(version)) {
        let written = list(&group["objects"]);
        let whole = written.iter().enumerate().map(|(index, object)| (format!("#{index}"), object.clone()));
        let cases = list(&group["cases"]).into_iter().map(|patch| (patch.to_string(), patched(&written[0], &patch)));
        let objects: Vec<(String, Value)> = whole.chain(cases).collect();
        let bindings = group["bindings"].as_array().cloned().unwrap_or_else(|| vec![group["binding"].clone()]);
        for (variant, context) in contexts(&group) {
            for (index, binding) in bindings.iter().enumerate() {
                let name = format!("s{}", scenes.len());
                let mut scene = Scene::new(&name, &context, binding, version);
                scene.old = group.get("old").map(|old| complete(&patched(&written[0], old), &name, version));
                for (case, object) in &objects {
                    let label = format!("{} {index} {variant} {case}", group["name"].as_str().unwrap());
                    scene.objects.push((label, complete(object, &name, version)));
                }
                scenes.push(scene);
            }
        }
    }
    scenes
}

pub fn lines<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    objects.into_iter().map(|object| format!("{object}\n")).collect()
}

/// The files for [`ARGUMENTS`] and `--base`, with one object on each line.
pub fn files(scenes: &[Scene]) -> [(&'static str, String); 3] {
    [
        ("old.json", lines(scenes.iter().filter_map(|scene| scene.old.as_ref()))),
        ("context.json", lines(scenes.iter().flat_map(|scene| &scene.context))),
        ("objects.json", lines(scenes.iter().flat_map(|scene| &scene.objects).map(|(_, object)| object))),
    ]
}

pub const ARGUMENTS: [&str; 6] = [
    "validate",
    "--format=json",
    "--skip-rule=duplicate-object",
    "--skip-repair=memory-unit",
    "context.json",
    "objects.json",
];

/// The findings on each object.
pub fn findings(report: &Value, count: usize) -> Vec<Vec<&Value>> {
    let mut all = vec![Vec::new(); count];
    for finding in report["findings"].as_array().unwrap().iter().filter(|it| it["file"] == "objects.json") {
        all[finding["line"].as_u64().unwrap() as usize - 1].push(finding);
    }
    all
}

/// Whether these findings say what the server did: `refused`, `pods-refused`, `warned` or `accepted`.
pub fn agree(findings: &[&Value], verdict: &str) -> bool {
    let has_error = findings.iter().any(|finding| finding["severity"] == "error");
    let mut of_admission = findings.iter().filter(|finding| RULES.iter().any(|rule| finding["rule"] == *rule));
    match verdict {
        "refused" => has_error,
        "pods-refused" | "warned" => !has_error && of_admission.next().is_some(),
        _ => !has_error,
    }
}
