//! A run that fails at each of its writes in turn.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{Additions, Crds, Site};
use crate::base::files::sha256_hex;
use crate::base::full_disk::CHANGES_LEFT;
use crate::base::{Input, Result};

const URL: &str = "https://example.com";

/// A spec of one kind, and a CRD if `custom` names one.
fn publish(folder: &Path, version: &str, kind: &str, custom: &str) -> Result<()> {
    let input = |json: Value| Input { name: "input".to_owned(), bytes: json.to_string().into_bytes() };
    let gvk = json!([{"group": "", "version": "v1", "kind": kind}]);
    let definitions = json!({format!("io.k8s.api.core.v1.{kind}"): {"x-kubernetes-group-version-kind": gvk}});
    let mut catalog = crate::spec::read(&input(json!({"swagger": "2.0", "definitions": definitions})))?;
    catalog.name = Some(version.to_owned());
    let crd = input(json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "a"},
        "spec": {"group": "b.io", "names": {"kind": custom, "plural": "a"}, "scope": "Cluster", "versions": [
            {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]},
    }));
    let crds = if custom.is_empty() { Crds::default() } else { Crds::read(vec![crd])?.0 };
    let additions = Additions { upstream: vec![catalog], crds, ..Additions::default() };
    Site { folder, base_url: URL, overwrite: false }.publish(additions).map(drop)
}

fn files(site: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = ignore::WalkBuilder::new(site).standard_filters(false).build().map(|it| it.unwrap().into_path());
    let read = |path: &Path| (path.strip_prefix(site).unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap());
    paths.filter(|path| path.is_file()).map(|path| read(&path)).collect()
}

fn assert_lists_only_what_is_there(site: &Path, link: &regex::Regex) {
    let files = files(site);
    let text = |path: &str| String::from_utf8_lossy(&files[path]);
    let (record, sums) = (serde_json::from_str::<Value>(&text("kubemend-site.json")).unwrap(), text("SHA256SUMS"));
    let recorded = record["files"].as_object().unwrap().iter().map(|(path, it)| (it.as_str().unwrap(), &**path));
    for (digest, path) in sums.lines().map(|line| line.split_once("  ").unwrap()).chain(recorded) {
        assert_eq!(files.get(path).map(|bytes| sha256_hex(bytes)).as_deref(), Some(digest), "{path}");
    }
    record["bundles"].as_object().unwrap().keys().for_each(|name| assert!(site.join(name).is_dir(), "{name}"));
    for entry in serde_json::from_str::<Value>(&text("catalog.json")).unwrap()["schemas"].as_array().unwrap() {
        assert!(files.contains_key(&entry["url"].as_str().unwrap()[URL.len() + 1..]), "{entry}");
    }
    for page in files.keys().filter(|path| path.ends_with(".html")) {
        // What lists a page comes after it, so the page's way back to that list is the one link that may be early.
        let is_way_back =
            |path: &str| path.starts_with("../") && (path.contains("/projects/") || path.contains("/_versions/"));
        for found in link.captures_iter(&text(page)).filter(|found| !is_way_back(&found[1])) {
            assert!(site.join(page).with_file_name(&found[1]).is_file(), "{page} links to {}", &found[1]);
        }
    }
}

#[test]
fn after_any_failed_write_the_site_is_true_and_another_run_mends_it() {
    let link = regex::Regex::new(r#"<[^<>]* (?:href|src)="([^":\#]+)""#).unwrap();
    let first = tempfile::tempdir().unwrap();
    publish(first.path(), "v1", "Old", "").unwrap();
    let copy = || {
        let site = tempfile::tempdir().unwrap();
        for (path, bytes) in files(first.path()) {
            fs::create_dir_all(site.path().join(&path).parent().unwrap()).unwrap();
            fs::write(site.path().join(path), bytes).unwrap();
        }
        site
    };
    let second = |site: &Path| publish(site, "v1", "New", "Gadget");
    let after_third = |site: &Path| publish(site, "v2", "Other", "").map(|()| files(site)).unwrap();
    let (undone, site) = (after_third(copy().path()), copy());
    let done = second(site.path()).map(|()| after_third(site.path())).unwrap();

    let mut outcomes = Vec::new();
    for writes in 0.. {
        let site = copy();
        let site = &site.path().canonicalize().unwrap();
        CHANGES_LEFT.lock().unwrap().insert(site.clone(), writes);
        let Err(error) = second(site) else { break };
        CHANGES_LEFT.lock().unwrap().remove(site);
        assert_lists_only_what_is_there(site, &link);
        let has_begun = error.to_string().contains("the next run will finish");
        assert!(after_third(site) == *if has_begun { &done } else { &undone }, "after {writes} writes");
        outcomes.push(has_begun);
    }
    assert!(outcomes.is_sorted() && [false, true].iter().all(|it| outcomes.iter().filter(|o| *o == it).count() > 20));
}
