//! Scenes from other projects' files: Pod Security's own test pods, and Kubescape's library of validating policies.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::scenes::{Scene, complete};
use crate::corpus::download;
use crate::tools;

type Files = BTreeMap<String, String>;

pub fn files(mirror: &str) -> Result<Files> {
    let cache = tools::home()?.join("corpus/downloads");
    let mut files = Files::new();
    for source in download::parse(include_str!("sources.toml"))? {
        files.extend(source.files(mirror, &cache).context("`--without public-policies` leaves it out")?);
    }
    Ok(files)
}

fn parse(files: &Files, name: &str) -> Result<Value> {
    let text = files.get(name).with_context(|| format!("there is no {name}"))?;
    let documents: Vec<Value> = serde_saphyr::from_multiple(text).with_context(|| name.to_owned())?;
    documents.into_iter().next().with_context(|| format!("{name} is empty"))
}

/// Each pod is under the level and the version that it was written for.
pub fn pod_security(files: &Files, version: &str) -> Result<Vec<Scene>> {
    let mut scenes = BTreeMap::new();
    for name in files.keys() {
        let ["pods", level, pinned, ..] = name.split('/').collect::<Vec<_>>()[..] else { continue };
        let namespace = format!("{level}-{}", pinned.replace('.', "-"));
        let labels =
            json!({"pod-security.kubernetes.io/enforce": level, "pod-security.kubernetes.io/enforce-version": pinned});
        let context = [json!({"kind": "Namespace", "metadata": {"labels": labels}})];
        let scene =
            scenes.entry(namespace.clone()).or_insert_with(|| Scene::new(&namespace, &context, &Value::Null, version));
        scene.objects.push((name.clone(), complete(&parse(files, name)?, &namespace, version)));
    }
    Ok(scenes.into_values().collect())
}

/// Each policy meets the objects of its own tests. A label keeps them apart, since some have no namespace.
pub fn library(files: &Files, version: &str) -> Result<Vec<Scene>> {
    let crd = parse(files, "library/configuration/policy-configuration-definition.yaml")?;
    let mut scenes = Vec::new();
    for folder in files.keys().filter_map(|name| name.strip_suffix("/tests.json")) {
        let name = format!("s{}", scenes.len());
        let mut params = parse(files, "library/test-resources/default-control-configuration.yaml")?;
        params["metadata"]["name"] = json!(name);
        let binding = json!({"paramRef": {"name": name, "parameterNotFoundAction": "Deny"},
            "matchResources": {"objectSelector": {"matchLabels": {"scene": name}}}});
        let context = [crd.clone(), params, parse(files, &format!("{folder}/policy.yaml"))?];
        let mut scene = Scene::new(&name, &context, &binding, version);
        for test in parse(files, &format!("{folder}/tests.json"))?.as_array().into_iter().flatten() {
            let template = test["template"].as_str().unwrap_or_default();
            let mut object = parse(files, &format!("library/test-resources/{template}"))?;
            for change in test["field_change_list"].as_array().into_iter().flatten().filter_map(Value::as_str) {
                set_field(&mut object, change).with_context(|| format!("{folder}: {change}"))?;
            }
            object["metadata"]["namespace"] = Value::Null;
            object["metadata"]["labels"]["scene"] = json!(name);
            scene.objects.push((format!("{folder} {}", test["name"]), complete(&object, &name, version)));
        }
        scenes.push(scene);
    }
    Ok(scenes)
}

/// `change` is like `spec.containers.[0].image=nginx`.
fn set_field(mut holder: &mut Value, change: &str) -> Option<()> {
    let (path, value) = change.split_once('=')?;
    for step in path.split('.') {
        holder = match step.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok()) {
            Some(index) => {
                if holder.is_null() {
                    *holder = json!([]);
                }
                let items = holder.as_array_mut()?;
                items.resize(items.len().max(index + 1), Value::Null);
                &mut items[index]
            }
            None if holder.is_null() || holder.is_object() => &mut holder[step],
            None => return None,
        };
    }
    *holder = serde_json::from_str(value).unwrap_or_else(|_| json!(value));
    Some(())
}
