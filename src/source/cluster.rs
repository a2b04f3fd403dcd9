//! A cluster's live spec and CRDs, through the user's `kubectl` or `oc`, so that every way of logging in works.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::program::{self, ProgramError};
use crate::base::{At, Error, Gvk, Input, Result, Version, progress};
use crate::catalog::Catalog;
use crate::crd;
use crate::spec;

/// How findings and notes name it.
pub(crate) const CLUSTER: &str = "the cluster";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ServerVersion {
    git_version: String,
}

#[derive(Deserialize)]
struct Index {
    paths: BTreeMap<String, serde::de::IgnoredAny>,
}

/// `notes` gains what could not be read.
pub(super) fn load(context: Option<&str>, notes: &mut Vec<String>) -> Result<Catalog> {
    // Asked first and alone: it may prompt for a login, and it fails fast on a cluster that is not there.
    let version = get(context, "/version")?;
    let mut catalog = match groups(context, notes) {
        Ok(documents) => spec::load(&documents?)?,
        Err(cause) => {
            notes.push(format!("{CLUSTER} is read from Swagger 2, which lacks its CRDs' defaults and nulls: {cause}"));
            spec::read(&get(context, "/openapi/v2")?)?
        }
    };
    let version = serde_json::from_slice::<ServerVersion>(&version.bytes)
        .ok()
        .and_then(|version| Version::of_build(&version.git_version));
    catalog.kubernetes = version.or(catalog.kubernetes);
    catalog.name = version.map(Version::tag).or(catalog.name);
    Ok(catalog)
}

/// The OpenAPI 3 document of each group. The outer error is that the cluster has none.
fn groups(context: Option<&str>, notes: &mut Vec<String>) -> Result<Result<Vec<Input>>> {
    let Input { name, bytes } = get(context, "/openapi/v3")?;
    let index: Index = serde_json::from_slice(&bytes).at(&name)?;
    if !index.paths.contains_key("api/v1") {
        return Err(Error::at(name, "the core group is not listed"));
    }
    let is_group_version =
        |path: &&String| *path == "api/v1" || (path.starts_with("apis/") && path.matches('/').count() == 2);
    let paths: Vec<&String> = index.paths.keys().filter(is_group_version).collect();
    let advance = progress::start("Reading the cluster's API groups", progress::Total::Items(paths.len()));
    let answers: Vec<Result<Input>> =
        paths.par_iter().map(|path| get(context, &format!("/openapi/v3/{path}"))).inspect(|_| advance(1)).collect();
    let kept = paths.into_iter().zip(answers).filter_map(|(path, answer)| match answer {
        // An aggregated API that is down, as metrics often is, should not block all the others.
        Err(error) if error.to_string().contains("ServiceUnavailable") => {
            notes.push(format!("{CLUSTER}: left out {path}: {error}"));
            None
        }
        answer => Some(answer),
    });
    Ok(kept.collect())
}

pub(crate) fn list_crds(context: Option<&str>) -> Result<Input> {
    get(context, &format!("/apis/{}/v1/customresourcedefinitions", crd::GROUP))
}

/// Its CRDs as one List. Everybody may read the spec but not the CRDs, so they may have to be rebuilt from it.
pub(super) fn crds(context: Option<&str>, warnings: &mut Vec<String>) -> Option<(Input, bool)> {
    let (bytes, is_rebuilt) = match list_crds(context) {
        Ok(listing) => (listing.bytes, false),
        Err(cause) => {
            warnings.push(format!("{CLUSTER} does not list its CRDs, so its spec stands in for them: {cause}"));
            let documents = groups(context, &mut Vec::new()).flatten().ok()?;
            let documents = documents.iter().filter_map(|document| serde_json::from_slice(&document.bytes).ok());
            let items: Vec<Value> = documents.flat_map(|document| rebuilt_crds(&document)).collect();
            (json!({"kind": "List", "items": items}).to_string().into_bytes(), true)
        }
    };
    Some((Input { name: CLUSTER.to_owned(), bytes }, is_rebuilt))
}

/// A CRD for each custom kind in one group's document. It lacks only `scale` and what is deprecated.
fn rebuilt_crds(document: &Value) -> Vec<Value> {
    let rebuild = |(path, item): (&String, &Value)| {
        let gvk = Gvk::deserialize(&item["post"]["x-kubernetes-group-version-kind"]).ok()?;
        let mut schema = document["components"]["schemas"].get(crd::definition_name(&gvk))?.clone();
        // The server adds ObjectMeta to each resource. Any other reference shows an aggregated API.
        schema.get_mut("properties").and_then(Value::as_object_mut).and_then(|fields| fields.shift_remove("metadata"));
        let has_status = document["paths"].get(format!("{path}/{{name}}/status")).is_some();
        let version = json!({"name": gvk.version, "served": true, "schema": {"openAPIV3Schema": schema},
            "subresources": {"status": has_status.then(|| json!({}))}});
        let spec = json!({"group": gvk.group, "names": {"kind": gvk.kind, "plural": path.rsplit('/').next()},
            "scope": if path.contains("{namespace}") { "Namespaced" } else { "Cluster" }, "versions": [version]});
        let is_whole = spec
            .to_string()
            .split("\"$ref\":\"")
            .skip(1)
            .all(|rest| rest.split('"').next().is_some_and(|it| it.contains("ObjectMeta")));
        is_whole.then(|| json!({"apiVersion": format!("{}/v1", crd::GROUP), "kind": crd::KIND, "spec": spec}))
    };
    document["paths"].as_object().into_iter().flatten().filter_map(rebuild).collect()
}

/// Fails if the cluster does not answer.
pub(crate) fn reach_cluster(context: Option<&str>) -> Result<()> {
    get(context, "/version").map(drop)
}

/// Those of the named objects that the cluster has. Without a namespace, the context's counts.
pub(crate) fn live_objects<'a>(
    context: Option<&str>,
    [api_version, kind, namespace]: &[String; 3],
    names: impl Iterator<Item = &'a String>,
) -> Result<Input> {
    let stub =
        |name| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}});
    let mut file = tempfile::NamedTempFile::new().at("a temporary file")?;
    names.map(stub).try_for_each(|stub| writeln!(file, "{stub}")).at("a temporary file")?;
    let stubs = format!("--filename={}", file.path().display());
    match run(context, &["get", "--ignore-not-found", "--output=json", &stubs], "get") {
        // A kind that the cluster does not have yet has no objects.
        Err(error) if error.to_string().contains("no matches for kind") => {
            Ok(Input { name: kind.clone(), bytes: Vec::new() })
        }
        answer => answer,
    }
}

fn get(context: Option<&str>, path: &str) -> Result<Input> {
    run(context, &["get", "--raw", &(prefix_to_add(context) + path)], &format!("get --raw {path}"))
}

/// The path in the server's address, if the client leaves that out of a raw request, as kubectl does before 1.34.
fn prefix_to_add(context: Option<&str>) -> String {
    static KNOWN: Mutex<BTreeMap<Option<String>, String>> = Mutex::new(BTreeMap::new());
    let find = || {
        let arguments = ["config", "view", "--minify", "--output=jsonpath={.clusters[0].cluster.server}"];
        let server = Url::parse(str::from_utf8(&run(context, &arguments, "config view").ok()?.bytes).ok()?).ok()?;
        let prefix = Some(server.path().trim_end_matches('/')).filter(|prefix| !prefix.is_empty())?;
        // It is tried first, since another cluster may answer without it.
        let answer = run(context, &["get", "--raw", &format!("{prefix}/version")], "get").ok()?;
        serde_json::from_slice::<ServerVersion>(&answer.bytes).is_ok().then(|| prefix.to_owned())
    };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(context.map(str::to_owned)).or_insert_with(|| find().unwrap_or_default()).clone()
}

fn run(context: Option<&str>, arguments: &[&str], shown: &str) -> Result<Input> {
    let commands = ["kubectl", "oc"].map(|client| {
        let mut command = program::command(client);
        // It may prompt for a login.
        command.args(context.map(|context| format!("--context={context}"))).stdin(Stdio::inherit());
        // `--request-timeout` would turn off the settings that it finds by itself inside a pod.
        command.args(arguments);
        command
    });
    let name = format!("kubectl {shown}");
    match program::output(commands) {
        Ok(bytes) => Ok(Input { name, bytes }),
        Err(ProgramError::Missing(_)) => Err(Error::new("reading a cluster needs kubectl or oc on PATH")),
        Err(error) => Err(Error::at(name, error)),
    }
}
