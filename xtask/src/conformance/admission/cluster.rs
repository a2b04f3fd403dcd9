//! Installs scenes on a server that has no controllers, and asks it about their objects.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::scenes::{Scene, complete};
use crate::server::{Server, Verdict, wait_until};

/// What the server says while it is still reading a policy's parameters, or a new kind's schema.
const NOT_READY: [&str; 3] = ["not yet synced", "There can be a delay", "status unknown for quota"];

pub struct Answer {
    pub verdict: &'static str,
    pub message: String,
}

fn create(server: &Server, object: &Value) -> Result<()> {
    let verdict = match object["kind"].as_str() {
        Some("CustomResourceDefinition") => server.install_crd(object)?,
        _ => server.apply(object, false)?,
    };
    ensure!(verdict.accepted, "the server refuses {object}: {}", verdict.message);
    if object["kind"] == "ResourceQuota" {
        let hard = object["spec"]["hard"].as_object().context("a quota has no limits")?;
        let used: Value = hard.keys().map(|name| (name.clone(), json!("0"))).collect();
        let path = format!("{}/status", server.object_path(object)?.context("there are no quotas")?);
        let status = json!({"status": {"hard": hard, "used": used}}).to_string();
        let response = server.request("PATCH", &path, "application/merge-patch+json", &status)?;
        ensure!(response.is_success(), "{path}: {}", response.body);
    }
    Ok(())
}

pub fn install(server: &Server, scenes: &[Scene]) -> Result<()> {
    let stage = |object: &Value| match object["kind"].as_str().unwrap_or_default() {
        "Namespace" | "CustomResourceDefinition" => 0,
        "ResourceQuota" | "LimitRange" => 2,
        kind if kind.ends_with("PolicyBinding") => 3,
        _ => 1,
    };
    let mut objects = Vec::from_iter(scenes.iter().flat_map(|scene| scene.context.iter().chain(&scene.old)));
    let mut seen = std::collections::HashSet::new();
    objects.retain(|object| seen.insert(object.to_string()));
    objects.sort_by_key(|object| stage(object));
    for object in &objects {
        create(server, object)?;
    }
    for kind in ["ValidatingAdmissionPolicy", "MutatingAdmissionPolicy"] {
        if objects.iter().any(|object| object["kind"] == kind) {
            await_policies(server, kind)?;
        }
    }
    Ok(())
}

/// The server takes up policies in the order of their making, so one more shows when all are in force.
fn await_policies(server: &Server, kind: &str) -> Result<()> {
    let name = kind.to_lowercase();
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]});
    let mut spec = json!({"matchConstraints": {"resourceRules": [rule]}});
    if kind.starts_with("Validating") {
        spec["validations"] = json!([{"expression": "false"}]);
    } else {
        let patch = json!({"expression": "[JSONPatch{op: 'remove', path: '/absent'}]"});
        spec["mutations"] = json!([{"patchType": "JSONPatch", "jsonPatch": patch}]);
        spec["reinvocationPolicy"] = "Never".into();
    }
    for object in Scene::new(&name, &[json!({"kind": kind, "spec": spec})], &Value::Null, server.version()).context {
        create(server, &object)?;
    }
    let probe = complete(&json!({"kind": "ConfigMap"}), &name, server.version());
    wait_until("the policies are in force", || Ok(server.verdict(&probe)?.message.contains(&name)))
}

fn ask(server: &Server, object: &Value, is_update: bool) -> Result<Verdict> {
    let mut last = None;
    wait_until("the server gives a verdict", || {
        let verdict = if is_update { server.apply(object, true)? } else { server.verdict(object)? };
        let is_ready = !NOT_READY.iter().any(|words| verdict.message.contains(words));
        last = Some(verdict);
        Ok(is_ready)
    })?;
    last.context("the server was not asked")
}

/// What a workload's controller would send.
fn pod_of(workload: &Value) -> Option<Value> {
    let template =
        ["/spec/template", "/spec/jobTemplate/spec/template"].iter().find_map(|path| workload.pointer(path))?;
    let kind = match workload["kind"].as_str()? {
        "Deployment" => "ReplicaSet",
        "CronJob" => "Job",
        kind => kind,
    };
    let mut pod =
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": template["metadata"], "spec": template["spec"]});
    pod["metadata"]["name"] = "web-0".into();
    pod["metadata"]["namespace"] = workload["metadata"]["namespace"].clone();
    let owner =
        json!({"apiVersion": workload["apiVersion"], "kind": kind, "name": "web", "uid": "1", "controller": true});
    pod["metadata"]["ownerReferences"] = json!([owner]);
    Some(pod)
}

fn answer(server: &Server, object: &Value, is_update: bool) -> Result<Answer> {
    let own = ask(server, object, is_update)?;
    if !own.accepted {
        return Ok(Answer { verdict: "refused", message: own.message });
    }
    let of_pod = pod_of(object).map(|pod| ask(server, &pod, false)).transpose()?;
    // A pod that is invalid without any policy is no matter of admission's.
    if let Some(pod) = of_pod.as_ref().filter(|pod| !pod.accepted && !pod.message.contains(".volumeMounts[")) {
        return Ok(Answer { verdict: "pods-refused", message: pod.message.clone() });
    }
    let is_of_admission = |warning: &&String| warning.contains("PodSecurity") || warning.contains("AdmissionPolicy");
    Ok(match of_pod.as_ref().unwrap_or(&own).warnings.iter().find(is_of_admission) {
        Some(warning) => Answer { verdict: "warned", message: warning.clone() },
        None => Answer { verdict: "accepted", message: String::new() },
    })
}

/// For each object, in order.
pub fn answers(server: &Server, scenes: &[Scene]) -> Result<Vec<Answer>> {
    let objects = scenes.iter().flat_map(|scene| scene.objects.iter().map(|(_, object)| (object, scene.old.is_some())));
    Vec::from_iter(objects).into_par_iter().map(|(object, is_update)| answer(server, object, is_update)).collect()
}
