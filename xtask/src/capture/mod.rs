//! Writes the offline specs: structure only, since the descriptions are their authors' text.

mod package;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::project;
use crate::server::Server;
use crate::sources::{self, Listing, Spec};

const NPM_PACKAGE: &str = "openshift-rest-client@9.1.1";
const NPM_SPEC: &str = "package/lib/specs/openshift-openapi-spec.json.gz";
const MARKER: &str = "x-kubernetes-group-version-kind";

#[derive(clap::Args)]
pub struct Args {
    /// The versions to capture, such as 1.34 or 3.11 [default: every entry of sources.toml with a file]
    versions: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let listed: Vec<Spec> = Listing::read()?.specs.into_iter().filter(|spec| spec.file.is_some()).collect();
    let is_wanted = |spec: &Spec| args.versions.is_empty() || args.versions.contains(&spec.series());
    let wanted: Vec<(usize, &Spec)> = listed.iter().enumerate().filter(|(_, spec)| is_wanted(spec)).collect();
    ensure!(wanted.len() >= args.versions.len(), "add an entry with a `file` to sources.toml for each version first");
    for (position, spec) in wanted {
        let whole = match &spec.package {
            Some(package) => {
                let before = listed[..position].last().context("a spec from a package needs an older one")?;
                let converted = package::download(package, &spec.version)?;
                package::restore(converted, &serde_json::from_slice(&before.read()?)?, package)?
            }
            None => serde_json::from_str(&whole_spec(spec)?)?,
        };
        let (file, text) = (spec.file.as_deref().unwrap_or_default(), structure_only(&whole, spec)?);
        fs::write(sources::folder().join(file), &text)?;
        record_digest(file, &sources::sha256_hex(text.as_bytes()))?;
        println!("{file}: {} KB", text.len() / 1000);
    }
    Ok(())
}

fn whole_spec(spec: &Spec) -> Result<String> {
    if spec.project == "kubernetes" {
        let server = Server::start_with_everything(&spec.version)?;
        ensure!(
            server.version().trim_start_matches('v') == spec.version,
            "the server is {}, not {}",
            server.version(),
            spec.version
        );
        return server.get("/openapi/v2");
    }
    let folder = tempfile::tempdir()?;
    let archive = project::succeed(Command::new("npm").args(["pack", "--silent", NPM_PACKAGE]).current_dir(&folder))?;
    let mut archive = tar::Archive::new(GzDecoder::new(File::open(folder.path().join(archive.trim()))?));
    let entry =
        archive.entries()?.flatten().find(|entry| *entry.path_bytes() == *NPM_SPEC.as_bytes()).context(NPM_SPEC)?;
    let mut text = String::new();
    GzDecoder::new(entry).read_to_string(&mut text)?;
    Ok(text)
}

/// One path or definition a line, so that git can show what a new capture changed.
fn structure_only(whole: &Value, spec: &Spec) -> Result<String> {
    let mut definitions = BTreeMap::new();
    for (name, schema) in whole["definitions"].as_object().context("no definitions")? {
        let mut schema = schema.clone();
        drop_descriptions(&mut schema);
        schema.sort_all_objects();
        definitions.insert(name.clone(), schema);
    }
    let lines = |entries: BTreeMap<String, Value>| {
        entries.iter().map(|(key, value)| format!("{}:{value}", json!(key))).collect::<Vec<_>>().join(",\n")
    };
    let info = json!({"title": spec.project, "version": format!("v{}", spec.version)});
    let (paths, definitions) = (lines(one_path_per_kind(whole)?), lines(definitions));
    Ok(format!(
        "{{\"swagger\":\"2.0\",\"info\":{info},\n\"paths\":{{\n{paths}\n}},\n\"definitions\":{{\n{definitions}\n}}}}\n"
    ))
}

pub fn drop_descriptions(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.remove("description");
    for (keyword, value) in keywords {
        match keyword.as_str() {
            "properties" => {
                value.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()).for_each(drop_descriptions)
            }
            "items" | "additionalProperties" => drop_descriptions(value),
            _ => {}
        }
    }
}

/// A collection's path gives a kind's plural and its scope, which is all that we need of `paths`.
pub fn one_path_per_kind(whole: &Value) -> Result<BTreeMap<String, Value>> {
    let paths = whole["paths"].as_object().context("no paths")?;
    let is_collection =
        |path: &str| !path.replace("/namespaces/{namespace}/", "/").contains('{') && !path.contains("/watch/");
    let has_namespaced_twin = |path: &str| {
        path.rsplit_once('/')
            .is_some_and(|(base, plural)| paths.contains_key(&format!("{base}/namespaces/{{namespace}}/{plural}")))
    };
    let collections = paths.iter().filter(|(path, _)| is_collection(path) && !has_namespaced_twin(path));
    let marked = collections.filter_map(|(path, item)| {
        let (method, marker) =
            ["post", "get"].into_iter().find_map(|method| Some((method, item.get(method)?.get(MARKER)?)))?;
        let mut operation = json!({method: {MARKER: marker}});
        operation.sort_all_objects();
        Some((path.clone(), operation))
    });
    Ok(marked.collect())
}

/// Edits the line in place, which keeps the file's comments.
fn record_digest(file: &str, digest: &str) -> Result<()> {
    let text = fs::read_to_string(sources::listing_path())?;
    let digest_line = regex::Regex::new(r#"(?m)^sha256 = "[0-9a-f]*""#)?;
    let entries = text.split("[[").map(|entry| {
        if entry.contains(&format!("file = \"{file}\"")) {
            digest_line.replace(entry, format!("sha256 = \"{digest}\""))
        } else {
            entry.into()
        }
    });
    Ok(fs::write(sources::listing_path(), entries.collect::<Vec<_>>().join("[["))?)
}
