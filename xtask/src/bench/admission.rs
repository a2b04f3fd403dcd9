//! What admission costs: the same objects with a restricted namespace and ten policies, and without.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Bench, measure};
use crate::project;

const OBJECTS: usize = 10_000;

/// Each with the resource that it is for. Every object meets them, so none ends early.
const POLICIES: [(&str, &str); 10] = [
    ("deployments", "object.spec.replicas <= 5"),
    ("deployments", "has(object.metadata.labels) && 'app' in object.metadata.labels"),
    ("deployments", "object.spec.template.spec.containers.all(c, has(c.readinessProbe))"),
    ("deployments", "object.spec.strategy.type == 'RollingUpdate'"),
    ("pods", "object.spec.containers.all(c, c.image.startsWith('example.com/') && !c.image.endsWith(':latest'))"),
    ("pods", "object.spec.containers.all(c, quantity(c.resources.limits.memory).isLessThan(quantity('2Gi')))"),
    ("pods", "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath))"),
    ("services", "object.spec.type != 'NodePort'"),
    ("*", "object.metadata.name.matches('^[a-z][-a-z0-9]*$')"),
    ("*", "object.metadata.name != 'default'"),
];

fn policies() -> String {
    let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    let mut objects =
        vec![json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "labels": labels}})];
    for (index, (resource, expression)) in POLICIES.into_iter().enumerate() {
        let name = format!("rule-{index}");
        let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": [resource]});
        let policy =
            json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": expression}]});
        let binding = json!({"policyName": name, "validationActions": ["Deny"]});
        for (kind, spec) in [("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)] {
            let api_version = "admissionregistration.k8s.io/v1";
            objects.push(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}));
        }
    }
    objects.iter().map(|object| format!("{object}\n")).collect()
}

/// Half are Deployments, whose pods are judged too, and the rest Services and ConfigMaps.
fn objects() -> Result<Vec<String>> {
    let contexts = "        securityContext:\n          allowPrivilegeEscalation: false\n          capabilities:\n            \
                    drop: [ALL]\n      securityContext:\n        runAsNonRoot: true\n        seccompProfile:\n          \
                    type: RuntimeDefault\n";
    let deployment = fs::read_to_string(super::deployment())? + contexts;
    let head = |kind| format!("apiVersion: v1\nkind: {kind}\nmetadata:\n  name: cart\n  namespace: shop\n");
    let service = head("Service") + "spec:\n  selector:\n    app: cart\n  ports:\n  - port: 80\n    targetPort: web\n";
    let settings = head("ConfigMap") + "data:\n  mode: fast\n  level: info\n";
    let texts = [&deployment, &service, &deployment, &settings].into_iter().cycle().take(OBJECTS);
    Ok(texts.enumerate().map(|(index, text)| text.replace("cart", &format!("cart-{index}"))).collect())
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [folder, stream] = ["many/folder", "one/stream.yaml"].map(|it| scratch.path().join(it));
    let objects = objects()?;
    fs::create_dir_all(&folder)?;
    fs::create_dir(scratch.path().join("one"))?;
    for (index, text) in objects.iter().enumerate() {
        fs::write(folder.join(format!("{index}.yaml")), text)?;
    }
    fs::write(&stream, objects.join("---\n"))?;

    for (what, input) in [("a folder", &folder), ("one stream", &stream)] {
        // Each in a project of its own, or the other's files would be surveyed too.
        let [policy, bad] = ["policy.json", "bad.yaml"].map(|name| input.with_file_name(name));
        fs::write(&policy, policies())?;
        fs::write(&bad, objects[0].replace("example.com/", "").replace("runAsNonRoot: true", "runAsGroup: 1"))?;
        let validate = |paths: &[&Path]| {
            let mut command = bench.kubemend();
            command.current_dir(input.with_file_name("")).arg("validate").args(paths);
            command
        };
        // It may not look fast by checking nothing.
        let report = project::succeed(validate(&[&policy, input, &bad]).arg("--format=json"))?;
        let report: Value = serde_json::from_str(&report)?;
        let rules = Vec::from_iter(report["findings"].as_array().into_iter().flatten().map(|finding| &finding["rule"]));
        ensure!(rules == ["admission-policy", "pod-security"], "the findings are {rules:?}");

        let [without, with] = measure::medians(31, [&validate(&[input]), &validate(&[&policy, input])])?;
        println!("{OBJECTS} objects in {what}: {without}\n  under `restricted` and ten policies: {with}");
        let measure = format!("CPU on {what} with admission, against without");
        bench.at_most(&measure, with.cpu / without.cpu, 2.0);
    }
    Ok(())
}
