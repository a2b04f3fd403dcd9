//! `kubemend publish`, on a spec small enough to publish many times.

mod aliases;
mod catalog;
mod content;
mod keeping;
mod later_runs;
mod safety;

use std::collections::BTreeMap;
use std::fs;
use std::time::SystemTime;

use crate::support::{Run, Sandbox};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const URL: &str = "https://example.com/team/schemas";
const SPEC: &str = include_str!("../../../fixtures/publish/files/spec.json");
const GADGETS: &str = include_str!("../../../fixtures/publish/files/gadgets.yaml");

/// With the specs `30.json` and `31.json`, and the CRDs `gadgets.yaml` and `widgets.yaml`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("30.json", SPEC).write("31.json", SPEC.replace("v1.30.0", "v1.31.0"));
    sandbox
        .write("gadgets.yaml", GADGETS)
        .write("widgets.yaml", GADGETS.replace("Gadget", "Widget").replace("gadget", "widget"));
    sandbox
}

fn publish(sandbox: &Sandbox, args: &str) -> Run {
    publish_at(sandbox, URL, args)
}

fn publish_at(sandbox: &Sandbox, url: &str, args: &str) -> Run {
    sandbox.run(&["publish", "-o", "site", "--base-url", url].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

/// The digest and the time of each file of the site.
fn snapshot(sandbox: &Sandbox) -> BTreeMap<String, (String, SystemTime)> {
    let site = sandbox.path("site");
    let paths = ignore::WalkBuilder::new(&site).standard_filters(false).build().map(|entry| entry.unwrap().into_path());
    let entries = paths.filter(|path| path.is_file()).map(|path| {
        let digest = Sha256::digest(fs::read(&path).unwrap()).iter().map(|byte| format!("{byte:02x}")).collect();
        let name = path.strip_prefix(&site).unwrap().to_str().unwrap().to_owned();
        (name, (digest, path.metadata().unwrap().modified().unwrap()))
    });
    entries.collect()
}

fn digests(sandbox: &Sandbox) -> BTreeMap<String, String> {
    snapshot(sandbox).into_iter().map(|(path, (digest, _))| (path, digest)).collect()
}

/// The sums cover every file but `foreign`, and every link and address leads to a file.
#[track_caller]
fn assert_whole(sandbox: &Sandbox, url: &str, foreign: &[&str]) {
    let mut files = digests(sandbox);
    files.retain(|path, _| path != "SHA256SUMS" && !foreign.contains(&path.as_str()));
    let sums: String = files.iter().map(|(path, digest)| format!("{digest}  {path}\n")).collect();
    assert_eq!(sandbox.read("site/SHA256SUMS"), sums);

    let link = regex::Regex::new(r#"<[^<>]* (?:href|src)="([^"\#]+)""#).unwrap();
    for page in files.keys().filter(|path| path.ends_with(".html")).map(|path| format!("site/{path}")) {
        for found in link.captures_iter(&sandbox.read(&page)).filter(|found| &found[1] != "data:,") {
            assert!(sandbox.path(&page).parent().unwrap().join(&found[1]).is_file(), "{page} links to {}", &found[1]);
        }
    }
    for entry in sandbox.json("site/catalog.json")["schemas"].as_array().unwrap() {
        let path = entry["url"].as_str().unwrap().strip_prefix(&format!("{url}/")).unwrap();
        assert!(files.contains_key(path), "catalog.json lists {path}");
    }
}

/// Whether the schema accepts an object of the kind with `field: 1`.
fn accepts(sandbox: &Sandbox, schema: &str, kind: &str, field: &str) -> bool {
    let object: Value = json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a"}, field: 1});
    validator(sandbox, schema).is_valid(&object)
}

/// It follows `$ref`s within the site.
fn validator(sandbox: &Sandbox, schema: &str) -> jsonschema::Validator {
    struct Folder(std::path::PathBuf);
    impl jsonschema::Retrieve for Folder {
        fn retrieve(&self, uri: &jsonschema::Uri<String>) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
            let path = uri.as_str().strip_prefix(URL).ok_or("outside the site")?;
            Ok(serde_json::from_slice(&fs::read(self.0.join(&path[1..]))?)?)
        }
    }
    let options = jsonschema::options().with_retriever(Folder(sandbox.path("site")));
    options.build(&json!({"$ref": format!("{URL}/{schema}")})).unwrap()
}

#[track_caller]
fn assert_knows_pods(sandbox: &Sandbox, schema: &str) {
    let pod = |spec: Value| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec});
    let validator = validator(sandbox, schema);
    assert!(
        validator.is_valid(&pod(json!({"containers": [{"image": "a"}]}))) && !validator.is_valid(&pod(json!(1))),
        "{schema}"
    );
}

#[track_caller]
fn assert_knows(sandbox: &Sandbox, schema: &str, kind: &str) {
    assert!(accepts(sandbox, schema, kind, "size") && !accepts(sandbox, schema, kind, "sise"), "{schema} on {kind}");
}
