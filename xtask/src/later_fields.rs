//! Lists the names of the fields that the pinned OpenShift releases have and the built-in one lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::project;
use crate::sources::{self, Listing, Spec, sha256_hex};

const FILE: &str = "openshift-later-fields.json";
const OWN_TYPES: &str = "com.github.openshift.";

#[derive(clap::Args)]
pub struct Args {
    /// A clone of openshift/api with the pinned commits
    #[arg(long, value_name = "DIR")]
    api: PathBuf,
}

#[derive(Serialize)]
struct Field {
    since: String,
    /// The type of the field or of its items, if that is one of OpenShift's structs.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<String>,
}

type Types = BTreeMap<String, BTreeMap<String, Field>>;

pub fn run(Args { api }: &Args) -> Result<()> {
    write(api)
}

pub fn write(api: &Path) -> Result<()> {
    let listing = Listing::read()?;
    let (built_in, pinned): (Vec<&Spec>, Vec<&Spec>) =
        listing.specs.iter().filter(|spec| spec.project == "openshift").partition(|spec| spec.file.is_some());
    let old: Value = serde_json::from_slice(&built_in.last().context("no OpenShift is built in")?.read()?)?;
    let mut types = Types::new();
    for spec in &pinned {
        add_release(&old["definitions"], &read_pinned(api, spec)?["definitions"], &spec.series(), &mut types);
    }
    let mut lines = Vec::new();
    for (name, fields) in &types {
        lines.push(format!("\"{name}\":{}", serde_json::to_string(fields)?));
    }
    let releases = serde_json::to_string(&Vec::from_iter(pinned.iter().map(|spec| spec.series())))?;
    let text = format!("{{\"releases\":{releases},\"types\":{{\n{}\n}}}}\n", lines.join(",\n"));
    Ok(fs::write(sources::folder().join(FILE), text)?)
}

fn read_pinned(api: &Path, spec: &Spec) -> Result<Value> {
    let address = spec.url.as_deref().and_then(|url| url.split_once("/openshift/api/")?.1.split_once('/'));
    let (commit, path) = address.with_context(|| format!("{} is not pinned in openshift/api", spec.version))?;
    let blob = format!("{commit}:{path}");
    let text = project::succeed(Command::new("git").arg("-C").arg(api).args(["cat-file", "blob", &blob]))?;
    ensure!(sha256_hex(text.as_bytes()) == spec.sha256, "{blob} does not have its pinned digest");
    Ok(serde_json::from_str(&text)?)
}

/// Of a built-in type, the new fields. Of a type that such a field leads to, all of them.
fn add_release(old: &Value, new: &Value, release: &str, types: &mut Types) {
    let built_in = old.as_object().into_iter().flatten().filter(|(name, _)| name.starts_with(OWN_TYPES));
    let mut pending: Vec<(&str, &Value)> = built_in.map(|(name, it)| (name.as_str(), &it["properties"])).collect();
    let mut listed_whole = BTreeSet::new();
    while let Some((name, known)) = pending.pop() {
        for (field, schema) in new[name]["properties"].as_object().into_iter().flatten() {
            if known.get(field).is_some() {
                continue;
            }
            let reference = schema["$ref"].as_str().or(schema["items"]["$ref"].as_str());
            let of = reference.and_then(|reference| reference.strip_prefix("#/definitions/"));
            let of = of.filter(|of| of.starts_with(OWN_TYPES) && new[*of]["properties"].is_object());
            let entry = Field { since: release.to_owned(), of: of.map(str::to_owned) };
            types.entry(name.to_owned()).or_default().entry(field.clone()).or_insert(entry);
            pending.extend(of.filter(|of| listed_whole.insert(*of)).map(|of| (of, &Value::Null)));
        }
    }
}

#[test]
fn the_list_covers_every_pinned_release() {
    let list: Value = serde_json::from_slice(&fs::read(sources::folder().join(FILE)).unwrap()).unwrap();
    let specs = Listing::read().unwrap().specs;
    let pinned = specs.iter().filter(|spec| spec.project == "openshift" && spec.file.is_none());
    assert_eq!(list["releases"], Value::from_iter(pinned.map(Spec::series)), "run `cargo xtask later-fields`");
}
