//! `cases.jsonl` and `crds/`, from the tests that openshift/api keeps beside its CRDs, which are in `upstream/`.
//!
//! Only the objects are taken. The verdicts are the server's, and not those that the tests expect.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{SERVER, read_yaml, write};
use crate::project;
use crate::server::{Judge, Server, Verdict, wait_until};

/// A field that only a loosened CRD has. The server takes a moment to follow a change, and this tells when it has.
const MARK: &str = "loosenedForTheCorpus";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Suite {
    #[serde(skip)]
    path: PathBuf,
    crd_name: String,
    tests: Tests,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tests {
    on_create: Vec<Test>,
    on_update: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    initial: String,
    #[serde(default)]
    updated: String,
    /// They loosen the CRD while `initial` is stored, to try ratcheting.
    #[serde(default, rename = "initialCRDPatches")]
    loosening: json_patch::Patch,
}

pub fn label_creates(folder: &Path) -> Result<()> {
    let (mut judge, mut cases) = (Judge::new(SERVER)?, Vec::new());
    for suite in suites(folder)?.iter().filter(|suite| !suite.tests.on_create.is_empty()) {
        let (path, crd) = suite.crd()?;
        let version = crd["spec"]["versions"][0]["name"].as_str().unwrap_or_default();
        let name = format!("crds/{}_{version}.yaml", suite.crd_name);
        write(&folder.join(&name), fs::read(path)?)?;
        judge.use_crd(&crd);
        for test in &suite.tests.on_create {
            cases.push((name.clone(), object(&test.initial).with_context(|| suite.place(test))?));
        }
    }
    let verdicts = judge.verdicts(cases.iter().map(|(_, object)| object))?;
    let lines =
        cases.iter().zip(verdicts).map(|((crd, object), verdict)| line(crd, &verdict, json!({"object": object})));
    finish(folder, lines.collect::<Result<_>>()?)
}

pub fn label_updates(folder: &Path) -> Result<()> {
    let (server, mut lines, mut installed) = (Server::start(SERVER)?, String::new(), None);
    for suite in suites(folder)?.iter().filter(|suite| !suite.tests.on_update.is_empty()) {
        let (path, crd) = suite.crd()?;
        let name = format!("crds/{}", path.file_name().unwrap_or_default().display());
        for test in &suite.tests.on_update {
            let mut label = || {
                let (old, new) = (object(&test.initial)?, object(&test.updated)?);
                // A status is written through a subresource, which applying never reaches.
                if old.get("status").or(new.get("status")).is_some() {
                    return Ok(());
                }
                if !test.loosening.is_empty() {
                    store_under_looser_crd(&server, &crd, &test.loosening, &old)?;
                } else {
                    if installed.as_ref() != Some(&name) {
                        accepted("the CRD", server.install_crd(&crd)?)?;
                    }
                    accepted("the old object", server.apply(&old, false)?)?;
                }
                installed = Some(name.clone());
                lines += &line(&name, &server.apply(&new, true)?, json!({"old": old, "object": new}))?;
                change(&server, "DELETE", &old, &json!({}))?;
                write(&folder.join(&name), fs::read(&path)?)
            };
            label().with_context(|| suite.place(test))?;
        }
    }
    finish(folder, lines)
}

/// Leaves `crd` itself in force.
fn store_under_looser_crd(server: &Server, crd: &Value, loosening: &json_patch::Patch, old: &Value) -> Result<()> {
    let mut loose = crd.clone();
    json_patch::patch(&mut loose, loosening)?;
    loose["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"][MARK] = json!({"type": "boolean"});
    accepted("the loosened CRD", server.install_crd(&loose)?)?;
    accepted("the old object", server.apply(old, false)?)?;
    change(server, "PATCH", crd, &json!({"spec": {"versions": crd["spec"]["versions"]}}))?;
    let mut marked = old.clone();
    marked[MARK] = true.into();
    wait_until("the CRD is strict again", || Ok(server.apply(&marked, true)?.message.contains(MARK)))
}

fn change(server: &Server, method: &str, object: &Value, body: &Value) -> Result<()> {
    let path = server.object_path(object)?.context("its kind is not served")?;
    let media_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
    let response = server.request(method, &path, media_type, &body.to_string())?;
    ensure!(response.is_success(), "{method} {path}: {}", response.body);
    Ok(())
}

fn accepted(what: &str, verdict: Verdict) -> Result<()> {
    ensure!(verdict.accepted, "the server refuses {what}: {}", verdict.message);
    Ok(())
}

fn suites(folder: &Path) -> Result<Vec<Suite>> {
    let files = project::files_in(&folder.join("upstream"), &["yaml"])?;
    let is_suite = |path: &PathBuf| path.ancestors().nth(2).is_some_and(|folder| folder.ends_with("tests"));
    files.into_iter().filter(is_suite).map(|path| Ok(Suite { path: path.clone(), ..read_yaml(&path)? })).collect()
}

impl Suite {
    /// A CRD may have a file for each feature set. A feature gate's suite gets the one with every gate on.
    fn crd(&self) -> Result<(PathBuf, Value)> {
        let feature_set = if self.path.ends_with("AAA_ungated.yaml") { "-Default." } else { "-CustomNoUpgrade." };
        let folder = self.path.ancestors().nth(3).unwrap_or(&self.path).join("zz_generated.crd-manifests");
        let mut files = project::files_in(&folder, &["yaml"])?;
        files.sort_by_key(|path| !path.file_name().unwrap_or_default().to_string_lossy().contains(feature_set));
        let name_line = format!("\n  name: {}\n", self.crd_name);
        let path = files.into_iter().find(|path| fs::read_to_string(path).is_ok_and(|text| text.contains(&name_line)));
        let path = path.with_context(|| format!("{} has no CRD {}", folder.display(), self.crd_name))?;
        Ok((path.clone(), read_yaml(&path)?))
    }

    fn place(&self, test: &Test) -> String {
        format!("{}: {}", self.path.display(), test.name)
    }
}

/// The tests leave the name to their runner, and most of these kinds allow only this one.
fn object(text: &str) -> Result<Value> {
    let mut object: Value = serde_saphyr::from_str(text)?;
    if object["metadata"]["name"].is_null() {
        object["metadata"]["name"] = "cluster".into();
    }
    Ok(object)
}

fn line(crd: &str, verdict: &Verdict, mut case: Value) -> Result<String> {
    ensure!(!matches!(verdict.status, 404 | 429 | 503 | 504), "the server gave no verdict: {}", verdict.message);
    case["crd"] = crd.into();
    case["verdict"] = if verdict.accepted { "accept" } else { "reject" }.into();
    case["message"] = verdict.message.as_str().into();
    Ok(format!("{case}\n"))
}

fn finish(folder: &Path, lines: String) -> Result<()> {
    write(&folder.join("cases.jsonl"), lines)?;
    super::remove(&folder.join("upstream"))
}
