//! A cluster's live spec, through the user's `kubectl`, so that every way of logging in works.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use rayon::prelude::*;
use serde::Deserialize;

use crate::catalog::{Catalog, Version};
use crate::error::{At, Error, Result};
use crate::files::Input;
use crate::{progress, spec};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ServerVersion {
    git_version: String,
}

#[derive(Deserialize)]
struct Index {
    paths: BTreeMap<String, serde::de::IgnoredAny>,
}

pub(super) fn load(context: Option<&str>) -> Result<Catalog> {
    // Asked first and alone: it may prompt for a login, and it fails fast on a cluster that is not there.
    let version = get(context, "/version")?;
    // OpenAPI 3 is preferred, as the Swagger 2 document drops the defaults and the `nullable` of CRDs.
    let index =
        get(context, "/openapi/v3").and_then(|index| serde_json::from_slice::<Index>(&index.bytes).at(index.name));
    let mut catalog = match index {
        Ok(index) if index.paths.contains_key("api/v1") => load_groups(context, &index)?,
        _ => spec::read(&get(context, "/openapi/v2")?)?,
    };
    let version = serde_json::from_slice::<ServerVersion>(&version.bytes)
        .ok()
        .and_then(|version| Version::of_build(&version.git_version));
    catalog.kubernetes = version.or(catalog.kubernetes);
    catalog.name = version.map(Version::tag).or(catalog.name);
    Ok(catalog)
}

fn load_groups(context: Option<&str>, index: &Index) -> Result<Catalog> {
    let is_group_version =
        |path: &&String| *path == "api/v1" || (path.starts_with("apis/") && path.matches('/').count() == 2);
    let paths: Vec<&String> = index.paths.keys().filter(is_group_version).collect();
    let bar = progress::counter("Reading the cluster's API groups", paths.len());
    let answers: Vec<Result<Input>> =
        paths.par_iter().map(|path| get(context, &format!("/openapi/v3/{path}"))).inspect(|_| bar.inc(1)).collect();

    let (mut inputs, mut notes) = (Vec::new(), Vec::new());
    for (path, answer) in paths.into_iter().zip(answers) {
        match answer {
            Ok(input) => inputs.push(input),
            // An aggregated API that is down, as metrics often is, should not block all the others.
            Err(error) if error.to_string().contains("ServiceUnavailable") => {
                notes.push(format!("left out {path}: {error}"))
            }
            Err(error) => return Err(error),
        }
    }
    let mut catalog = spec::load(&inputs)?;
    catalog.notes.extend(notes);
    Ok(catalog)
}

fn get(context: Option<&str>, path: &str) -> Result<Input> {
    let mut kubectl = Command::new("kubectl");
    kubectl.args(context.map(|context| format!("--context={context}"))).args([
        "get",
        "--raw",
        path,
        "--request-timeout=60s",
    ]);
    let output = kubectl.stdin(Stdio::inherit()).output().at("--cluster needs kubectl on PATH")?;
    let name = format!("kubectl get --raw {path}");
    if !output.status.success() {
        return Err(Error::at(name, String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(Input { name, bytes: output.stdout })
}
