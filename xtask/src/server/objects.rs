//! Creating objects and installing CRDs.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Response, Server, wait_until};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub accepted: bool,
    /// The HTTP status: 400 could not be decoded, 422 is invalid, 404 is a kind that is not served.
    pub status: u16,
    /// Why it was refused.
    pub message: String,
    pub warnings: Vec<String>,
}

impl Verdict {
    fn of(response: Response) -> Self {
        let accepted = response.is_success();
        let message = if accepted {
            String::new()
        } else {
            let status = response.json().unwrap_or_default();
            status["message"].as_str().map_or(response.body, str::to_owned)
        };
        Self { accepted, status: response.status, message, warnings: response.warnings }
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct Resource {
    name: String,
    kind: String,
    namespaced: bool,
    verbs: Vec<String>,
}

impl Server {
    /// The answer to a dry-run create with strict field validation.
    pub fn verdict(&self, object: &Value) -> Result<Verdict> {
        let Some(path) = self.collection_path(object)? else {
            let message = format!("no matches for kind {} in version {}", object["kind"], object["apiVersion"]);
            return Ok(Verdict { accepted: false, status: 404, message, warnings: Vec::new() });
        };
        let path = format!("{path}?dryRun=All&fieldValidation=Strict");
        let verdict = self.post(&path, object)?;
        // Pod security admission reads a Pod's namespace. One that cannot be created leaves the Pod refused.
        if verdict.message.contains("failed to lookup namespace") {
            self.post("/api/v1/namespaces", &json!({"metadata": {"name": object["metadata"]["namespace"]}}))?;
            return self.post(&path, object);
        }
        Ok(verdict)
    }

    /// The object that a dry-run create returns, if it is accepted.
    pub fn dry_run(&self, object: &Value) -> Result<Option<Value>> {
        let Some(path) = self.collection_path(object)? else { return Ok(None) };
        let path = format!("{path}?dryRun=All&fieldValidation=Strict");
        let response = self.request("POST", &path, "application/json", &object.to_string())?;
        response.is_success().then(|| response.json()).transpose()
    }

    /// The kinds that it stores, each like `apps/v1 Deployment`.
    pub fn kinds_to_create(&self) -> Result<BTreeSet<String>> {
        let groups: Value = serde_json::from_str(&self.get("/apis")?)?;
        let versions = groups["groups"].as_array().into_iter().flatten().filter_map(|it| it["versions"].as_array());
        let mut kinds = BTreeSet::new();
        for api_version in versions.flatten().filter_map(|it| it["groupVersion"].as_str()).chain(["v1"]) {
            let root = if api_version == "v1" { "/api" } else { "/apis" };
            let discovery: Value = serde_json::from_str(&self.get(&format!("{root}/{api_version}"))?)?;
            for resource in Vec::<Resource>::deserialize(&discovery["resources"])? {
                if ["create", "list"].iter().all(|verb| resource.verbs.iter().any(|it| it == verb)) {
                    kinds.insert(format!("{api_version} {}", resource.kind));
                }
            }
        }
        Ok(kinds)
    }

    /// Server-side apply.
    pub fn apply(&self, object: &Value, dry_run: bool) -> Result<Verdict> {
        let Some(path) = self.object_path(object)? else { return self.verdict(object) };
        let path = format!("{path}?fieldManager=kubemend&force=true{}", if dry_run { "&dryRun=All" } else { "" });
        Ok(Verdict::of(self.request("PATCH", &path, "application/apply-patch+yaml", &object.to_string())?))
    }

    pub fn object_path(&self, object: &Value) -> Result<Option<String>> {
        let name = escape(object["metadata"]["name"].as_str().unwrap_or_default());
        Ok(self.collection_path(object)?.map(|path| format!("{path}/{name}")))
    }

    fn post(&self, path: &str, object: &Value) -> Result<Verdict> {
        Ok(Verdict::of(self.request("POST", path, "application/json", &object.to_string())?))
    }

    /// Where `object` is created, such as `/api/v1/namespaces/default/pods`; nowhere if its kind is not served.
    pub fn collection_path(&self, object: &Value) -> Result<Option<String>> {
        let (Some(api_version), Some(kind)) = (object["apiVersion"].as_str(), object["kind"].as_str()) else {
            return Ok(None);
        };
        let root = match api_version.split_once('/') {
            Some((group, version)) => format!("/apis/{}/{}", escape(group), escape(version)),
            None => format!("/api/{}", escape(api_version)),
        };
        let namespace = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default");
        Ok(self.resource(api_version, &root, kind)?.map(|resource| match resource.namespaced {
            true => format!("{root}/namespaces/{}/{}", escape(namespace), resource.name),
            false => format!("{root}/{}", resource.name),
        }))
    }

    fn resource(&self, api_version: &str, root: &str, kind: &str) -> Result<Option<Resource>> {
        let find = |listed: &[Resource]| {
            listed.iter().find(|resource| resource.kind == kind && !resource.name.contains('/')).cloned()
        };
        let mut known = self.resources.lock().expect("no thread panics with the lock");
        if let Some(resource) = known.get(api_version).and_then(|listed| find(listed)) {
            return Ok(Some(resource));
        }
        let discovery = self.request("GET", root, "application/json", "")?;
        if !discovery.is_success() {
            return Ok(None);
        }
        let listed = Option::<Vec<Resource>>::deserialize(&discovery.json()?["resources"])?.unwrap_or_default();
        let resource = find(&listed);
        known.insert(api_version.to_owned(), listed);
        Ok(resource)
    }

    /// Creates a CRD in place of any of the same name and, if it is accepted, waits until it is served.
    ///
    /// For five seconds after that, the server holds back each create of the new kind for two seconds.
    pub fn install_crd(&self, crd: &Value) -> Result<Verdict> {
        let name = crd["metadata"]["name"].as_str().context("the CRD has no name")?;
        let path = format!("{CRDS}/{}", escape(name));
        if self.request("DELETE", &path, "application/json", "")?.is_success() {
            wait_until("the old CRD is gone", || Ok(self.get(&path).is_err()))?;
            self.resources.lock().expect("no thread panics with the lock").clear();
        }
        let verdict = self.post(&format!("{CRDS}?fieldValidation=Strict"), crd)?;
        if verdict.accepted {
            wait_until(&format!("{name} is served"), || self.serves(&path))?;
        }
        Ok(verdict)
    }

    fn serves(&self, crd_path: &str) -> Result<bool> {
        let crd: Value = serde_json::from_str(&self.get(crd_path)?)?;
        let conditions = crd["status"]["conditions"].as_array().map_or(&[][..], Vec::as_slice);
        let condition = |name: &str, status: &str| {
            conditions.iter().find(|condition| condition["type"] == name && condition["status"] == status)
        };
        let conflict = condition("NamesAccepted", "False");
        ensure!(conflict.is_none(), "{crd_path}: {}", conflict.unwrap_or_default()["message"]);
        if condition("Established", "True").is_none() {
            return Ok(false);
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let spec = &crd["spec"];
        for version in spec["versions"].as_array().into_iter().flatten().filter(|version| version["served"] == true) {
            let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
            if self.resource(&api_version, &format!("/apis/{api_version}"), &text(&spec["names"]["kind"]))?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// One segment of a URL's path.
fn escape(segment: &str) -> String {
    let escaped = segment.bytes().map(|byte| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    escaped.collect()
}
