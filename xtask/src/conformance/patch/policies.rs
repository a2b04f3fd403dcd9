//! Stock CRDs under the policies of `--emit admission-policy`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::corpus::Corpus;
use super::specimen::{self, Step};
use super::{install, name_of, objects_in, objects_of, side_by_side};
use crate::server::{Server, wait_until};
use crate::{project, tools};

const QUICK: [&str; 3] = ["hierarchical-namespaces/", "karpenter/", "keda/keda.sh_scaledjobs"];

/// What a request leaves stored, less what differs from one to the next, or why it is refused.
type Outcome = Result<Value, String>;

#[derive(Debug, Clone, Copy)]
enum Verb {
    Create,
    Apply,
}

pub fn run(version: &str, corpus: &Corpus, is_quick: bool) -> Result<()> {
    let table = fs::read_to_string(corpus.source.join("quantity-fields.tsv"))?;
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| !is_quick || QUICK.iter().any(|start| row[0].starts_with(start))).collect();
    let listed: usize = rows.iter().map(|row| row[2].parse::<usize>()).sum::<Result<_, _>>()?;
    let mut files: Vec<PathBuf> = rows.iter().map(|row| corpus.source.join(row[0])).collect();
    files.push(project::root().join("tests/fixtures/patch/files/depths.crd.yaml"));
    let crds = objects_in(&files)?;

    let server = Server::start_with_policies(version)?;
    println!("kube-apiserver {}, with policies", server.version());
    crds.iter().try_for_each(|crd| install(&server, crd))?;
    let all_files = project::files_in(&corpus.source, &["yaml"])?;
    let mut samples = objects_in(all_files.iter().filter(|file| file.iter().any(|part| part == "samples")))?;
    samples.retain(|sample| crds.iter().any(|crd| defines(crd, sample)));
    let before = outcomes(&server, &samples)?;

    let (depths, of_corpus) = crds.split_last().context("no CRD")?;
    apply_component(&server, &files, &corpus.work().join("policies"))?;
    let own = objects_in([project::root().join("tests/fixtures/patch/files/depths.yaml")])?;
    let decimals = own.first().context("no object")?;
    // Policies take effect in the order of their creation, or together.
    wait_until("the policies are in force", || Ok(send(&server, decimals, Verb::Create)?.is_ok()))?;

    let after = outcomes(&server, &samples)?;
    let stored = before.iter().zip(&after).filter(|(before, _)| before.is_ok());
    ensure!(stored.clone().count() > 0 && stored.clone().all(|(before, after)| before == after), "a sample changed");
    println!("  {} requests for {} samples store what they did without policies", stored.count(), samples.len());

    every_depth(&server, depths, &own)?;
    every_field(&server, of_corpus, listed)?;
    large_objects(&server, of_corpus)
}

fn defines(crd: &Value, object: &Value) -> bool {
    let group = object["apiVersion"].as_str().and_then(|text| text.split('/').next());
    crd["spec"]["names"]["kind"] == object["kind"] && crd["spec"]["group"].as_str() == group
}

/// Through kustomize, under a prefix, which each binding must follow.
fn apply_component(server: &Server, crds: &[PathBuf], folder: &Path) -> Result<()> {
    let mut emit = project::kubemend()?;
    emit.args(["patch", "--emit", "admission-policy", "-k", server.version(), "-o"]).arg(folder.join("decimals"));
    project::succeed(emit.args(crds))?;
    fs::write(folder.join("kustomization.yaml"), "namePrefix: ours-\ncomponents: [decimals]\n")?;
    let mut built = objects_of(&project::succeed(Command::new(tools::find("kustomize")?).arg("build").arg(folder))?)?;
    ensure!(built.len() == 2 * crds.len(), "expected a policy and a binding for each CRD");
    built.sort_by_key(|object| name_of(object).contains("depths"));
    for object in built {
        let path = server.collection_path(&object)?.context("policies are not served")?;
        let response = server.request("POST", &path, "application/json", &object.to_string())?;
        ensure!(response.is_success(), "{} is refused: {}", name_of(&object), response.body);
    }
    Ok(())
}

fn send(server: &Server, object: &Value, verb: Verb) -> Result<Outcome> {
    let path = server.collection_path(object)?.with_context(|| format!("{} is not served", object["kind"]))?;
    let (method, name, content_type) = match verb {
        Verb::Create => ("POST", String::new(), "application/json"),
        Verb::Apply => ("PATCH", format!("/{}", name_of(object)), "application/apply-patch+yaml"),
    };
    let path = format!("{path}{name}?dryRun=All&fieldValidation=Strict&fieldManager=test");
    let response = server.request(method, &path, content_type, &object.to_string())?;
    let mut answer = response.json()?;
    if !response.is_success() {
        return Ok(Err(answer["message"].to_string()));
    }
    for pointer in ["/metadata/uid", "/metadata/creationTimestamp", "/metadata/managedFields/0/time"] {
        answer.pointer_mut(pointer).map(Value::take);
    }
    Ok(Ok(answer))
}

/// Two for each object: by create and by server-side apply.
fn outcomes(server: &Server, objects: &[Value]) -> Result<Vec<Outcome>> {
    let named = objects.par_iter().filter(|object| !name_of(object).is_empty());
    side_by_side(|| named.flat_map_iter(|it| [Verb::Create, Verb::Apply].map(|verb| send(server, it, verb))).collect())
}

/// The objects are one with decimals, the same in quotes, and some that must stay refused.
fn every_depth(server: &Server, crd: &Value, objects: &[Value]) -> Result<()> {
    let outcomes = outcomes(server, objects)?;
    let (accepted, refused) = outcomes.split_at(4);
    ensure!(accepted.iter().all(Result::is_ok) && accepted[..2] == accepted[2..], "{}: {accepted:#?}", name_of(crd));
    ensure!(!refused.is_empty() && refused.iter().all(Result::is_err), "{}: {refused:#?}", name_of(crd));
    println!(
        "  decimals at every depth are stored as if in quotes, and {} wrong values stay refused",
        refused.len() / 2
    );
    Ok(())
}

/// For each Quantity of each served version: the way to it, and an object with `1.5` there.
fn specimens(crd: &Value) -> Vec<(Vec<Step<'_>>, Value)> {
    let mut all = Vec::new();
    for version in crd["spec"]["versions"].as_array().into_iter().flatten() {
        let schema = &version["schema"]["openAPIV3Schema"];
        for way in specimen::quantities(schema, &[]) {
            let mut object = specimen::with(schema, &way, &json!(1.5));
            let api_version = [&crd["spec"]["group"], &version["name"]].map(|it| it.as_str().unwrap_or_default());
            object["apiVersion"] = json!(api_version.join("/"));
            (object["kind"], object["metadata"]) = (crd["spec"]["names"]["kind"].clone(), json!({"name": "cluster"}));
            all.push((way, object));
        }
    }
    all
}

fn every_field(server: &Server, crds: &[Value], listed: usize) -> Result<()> {
    let all: Vec<_> = crds.iter().flat_map(specimens).collect();
    ensure!(all.len() == listed, "found {} Quantity fields, and the table has {listed}", all.len());
    let (pointers, objects): (Vec<String>, Vec<Value>) = (all.into_iter())
        .map(|(way, object)| (specimen::pointer(&way), object))
        .filter(|(pointer, _)| !pointer.starts_with("/status/"))
        .unzip();
    let mut wrong = 0;
    for ((pointer, object), outcomes) in pointers.iter().zip(&objects).zip(outcomes(server, &objects)?.chunks(2)) {
        let is_quoted = |outcome: &Outcome| outcome.as_ref().is_ok_and(|it| it.pointer(pointer) == Some(&json!("1.5")));
        if let Some(outcome) = outcomes.iter().find(|outcome| !is_quoted(outcome)) {
            wrong += 1;
            println!("  {} {pointer}: {:.500}", object["kind"], format!("{outcome:?}"));
        }
    }
    println!(
        "  {} of {} fields store 1.5 as \"1.5\", by create and by apply; {} more are in status",
        objects.len() - wrong,
        objects.len(),
        listed - objects.len()
    );
    ensure!(wrong == 0, "{wrong} fields do not take a decimal");
    Ok(())
}

/// A policy that ran out of budget would be ignored, and the decimals refused.
fn large_objects(server: &Server, crds: &[Value]) -> Result<()> {
    const CONTAINERS: usize = 500;
    let mut count = 0;
    for (way, mut object) in crds.iter().flat_map(specimens) {
        let pointer = specimen::pointer(&way);
        let Some(list) = pointer.strip_suffix("/containers/0/resources/limits/gpu") else { continue };
        let amounts = json!({"cpu": 1.5, "memory": "1Gi", "ephemeral-storage": 0.5});
        let container =
            |index| json!({"name": format!("c{index}"), "resources": {"limits": amounts, "requests": amounts}});
        object.pointer_mut(list).context("no list")?["containers"] = (0..CONTAINERS).map(container).collect();
        let outcome = send(server, &object, Verb::Create)?;
        ensure!(outcome.is_ok(), "a large {} is refused: {:.500}", object["kind"], format!("{outcome:?}"));
        count += 1;
    }
    ensure!(count > 0, "no CRD has containers");
    println!("  {count} kinds take {CONTAINERS} containers with four decimals each");
    Ok(())
}
