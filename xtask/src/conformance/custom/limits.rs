//! The corpus's CRDs with their size limits removed or raised, one at a time.

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::{Value, json};

use super::costs::same_factors;
use super::{Options, corpus};
use crate::server::Judge;

const SCHEMA: &str = "/spec/versions/0/schema/openAPIV3Schema";
const RULES: &str = "x-kubernetes-validations";
const LIMITS: [&str; 3] = ["maxItems", "maxLength", "maxProperties"];
const RAISED_BY: u64 = 100;
/// So many CRDs are in memory at once.
const BATCH: usize = 400;

/// One limit of one CRD, and what takes its place.
struct Edit<'a> {
    crd: &'a Value,
    pointer: String,
    limit: Value,
}

pub fn run(judge: &mut Judge, options: &Options) -> Result<()> {
    let crds: Vec<Value> = corpus::read()?.0.iter().flat_map(by_version).collect();
    let mut edits = Vec::new();
    for crd in &crds {
        for (pointer, limit) in crd.pointer(SCHEMA).map(|root| limits(root, SCHEMA, false)).unwrap_or_default() {
            edits.extend([Value::Null, json!(limit * RAISED_BY)].map(|limit| (crd, pointer.clone(), limit)));
        }
    }
    let sample = edits.into_iter().step_by(if options.quick { 151 } else { 1 });
    let edits: Vec<Edit> = sample.map(|(crd, pointer, limit)| Edit { crd, pointer, limit }).collect();
    let (mut failures, mut over, mut advised) = (0, 0, 0);
    for edits in edits.chunks(BATCH) {
        let name =
            |at: usize| format!("{} {}: {}", edits[at].crd["metadata"]["name"], edits[at].pointer, edits[at].limit);
        let edited: Vec<Value> = edits.iter().map(Edit::apply).collect::<Result<_>>()?;
        let Ok(answers) = same_factors("size limits", judge, &edited, name).inspect_err(|it| println!("  {it:#}"))
        else {
            failures += 1;
            continue;
        };
        let refused = answers.iter().enumerate().filter(|(_, (verdict, _))| verdict.message.contains("exceeds budget"));
        let mut mended = Vec::new();
        for (at, (_, errors)) in refused {
            over += 1;
            mended.extend(with_our_advice(&edited[at], errors)?.map(|crd| (at, crd)));
        }
        for ((at, _), verdict) in mended.iter().zip(judge.verdicts(mended.iter().map(|(_, crd)| crd))?) {
            ensure!(!verdict.message.contains("exceeds budget"), "our limits do not mend {}", name(*at));
            advised += 1;
        }
    }
    println!(
        "size limits: {} edits, {over} over budget, {advised} within it with the limits that we give",
        edits.len()
    );
    ensure!(failures == 0 && advised > 0, "disagreements in {failures} batches");
    Ok(())
}

impl Edit<'_> {
    fn apply(&self) -> Result<Value> {
        let mut crd = self.crd.clone();
        *crd.pointer_mut(&self.pointer).context("the limit is gone")? = self.limit.clone();
        Ok(crd)
    }
}

/// A CRD for each distinct schema, without the descriptions that are most of its bulk.
fn by_version(crd: &Value) -> Vec<Value> {
    fn strip(schema: &mut Value) {
        schema
            .as_object_mut()
            .into_iter()
            .for_each(|keywords| keywords.retain(|key, it| key != "description" || !it.is_string()));
        schema.as_object_mut().into_iter().flat_map(|keywords| keywords.values_mut()).for_each(strip);
    }
    let mut crds = Vec::new();
    for version in crd["spec"]["versions"].as_array().into_iter().flatten() {
        let mut only = json!({"name": "v1", "served": true, "storage": true, "schema": version["schema"]});
        strip(&mut only);
        let mut crd = crd.clone();
        (crd["spec"]["versions"], crd["status"]) = (json!([only]), Value::Null);
        crds.extend((!crds.contains(&crd)).then_some(crd));
    }
    crds
}

/// The limits that have a rule at, above or below them. The estimate reads no other.
fn limits(schema: &Value, pointer: &str, is_under_rule: bool) -> Vec<(String, u64)> {
    let is_under_rule = is_under_rule || schema.get(RULES).is_some();
    let own = LIMITS.iter().filter_map(|key| Some((format!("{pointer}/{key}"), schema[key].as_u64()?)));
    let mut found: Vec<_> = own.filter(|_| is_under_rule || schema.to_string().contains(RULES)).collect();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let name = name.replace('~', "~0").replace('/', "~1");
        found.extend(limits(field, &format!("{pointer}/properties/{name}"), is_under_rule));
    }
    for key in ["items", "additionalProperties"].into_iter().filter(|key| schema[key].is_object()) {
        found.extend(limits(&schema[key], &format!("{pointer}/{key}"), is_under_rule));
    }
    found
}

/// `None` if a finding on cost gives no limits.
fn with_our_advice(crd: &Value, errors: &[Value]) -> Result<Option<Value>> {
    let (advice, mut crd) = (Regex::new(r"`(max\w+): (\d+)` on `([^`]+)`")?, crd.clone());
    for help in errors.iter().filter(|error| error["rule"] == "crd-cost").map(|error| error["help"].to_string()) {
        if !advice.is_match(&help) {
            return Ok(None);
        }
        for (_, [keyword, limit, path]) in advice.captures_iter(&help).map(|found| found.extract()) {
            let pointer = format!("{SCHEMA}{}", crate::conformance::diff::pointer(path));
            crd.pointer_mut(&pointer).with_context(|| format!("no field {path}"))?[keyword] = limit.parse()?;
        }
    }
    Ok(Some(crd))
}
