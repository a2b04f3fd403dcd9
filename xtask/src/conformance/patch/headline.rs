//! A quota with `limits.cpu: 2.5`, before and after its CRD is upgraded.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::corpus::{Corpus, Crd};
use super::{install, name_of, objects_in};
use crate::project;
use crate::server::Server;

pub const CRD: &str = "hierarchicalresourcequotas.hnc.x-k8s.io";
const QUOTAS: &str = "/apis/hnc.x-k8s.io/v1alpha2/namespaces/default/hierarchicalresourcequotas";

fn crd(corpus: &Corpus) -> Result<&Crd> {
    corpus.changed.iter().find(|crd| name_of(&crd.stock) == CRD).context("the quota's CRD was not patched")
}

fn quota() -> Result<Value> {
    objects_in([project::root().join("tests/fixtures/cases/headline/quota-decimal.yaml")])?.pop().context("no quota")
}

fn with_cpu(mut quota: Value, cpu: Value) -> Value {
    quota["spec"]["hard"]["limits.cpu"] = cpu;
    quota
}

fn create(server: &Server, quota: &Value) -> Result<Value> {
    let response = server.request("POST", QUOTAS, "application/json", &quota.to_string())?;
    ensure!(response.is_success(), "a quota is refused: {}", response.body);
    response.json()
}

/// Returns an object that was stored under the stock CRD.
pub fn refused_as_shipped(server: &Server, corpus: &Corpus) -> Result<Value> {
    install(server, &crd(corpus)?.stock)?;
    let verdict = server.verdict(&quota()?)?;
    ensure!(verdict.message.contains("limits.cpu"), "the stock CRD does not refuse the decimal: {}", verdict.message);
    let mut quoted = with_cpu(quota()?, json!("2.5"));
    quoted["metadata"]["name"] = json!("stored");
    create(server, &quoted)
}

pub fn accepted_once_patched(server: &Server, corpus: &Corpus, stored: &Value) -> Result<()> {
    corpus.upgrade_one(server, crd(corpus)?)?;
    let again = project::output(&mut corpus.kubectl_patch(server, CRD)?)?;
    ensure!(!again.status.success(), "a stale JSON Patch was applied");

    let (quota, started) = (quota()?, Instant::now());
    while !server.verdict(&quota)?.accepted {
        ensure!(started.elapsed() < Duration::from_secs(60), "the patched CRD refuses the decimal");
        std::thread::sleep(Duration::from_millis(100));
    }
    for cpu in [json!(true), json!({}), json!([1]), json!("lots"), json!("1e1.5")] {
        ensure!(server.verdict(&with_cpu(quota.clone(), cpu.clone()))?.status == 422, "{cpu} is not refused");
    }
    ensure!(create(server, &quota)?["spec"] == quota["spec"], "the decimal is not stored as it was written");
    let now: Value = serde_json::from_str(&server.get(&format!("{QUOTAS}/stored"))?)?;
    ensure!(now == *stored, "a stored object changed: {now}");
    println!("  each upgrades by `kubectl patch` to what --write gives, and the quota then takes its decimal");
    Ok(())
}
