//! What a user is told of a bad value, by Helm and in an editor, and that a second run changes nothing.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{SCHEMA, copy, generate, render};
use crate::conformance::consumers::lsp::Client;
use crate::conformance::consumers::web;

const LONGEST_REFUSAL: usize = 450;

pub fn check(fixture: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let chart = copy(fixture, scratch.path().join("chart"))?;
    let authors =
        json!({"$schema": "http://json-schema.org/draft-04/schema#", "properties": {"replicaCount": {"maximum": 5}}});
    fs::write(chart.join(SCHEMA), serde_json::to_string_pretty(&authors)?)?;
    generate(&chart, &[])?;
    generate(&chart, &["--check"]).context("a second run would change the file")?;
    ensure!(render(&chart, &json!({"replicaCount": 6}))?.is_err(), "the author's maximum is gone");
    ensure!(render(&chart, &json!({"image": {"pullPolicy": "always"}}))?.is_err(), "draft-04 refuses nothing");
    fs::remove_file(chart.join(SCHEMA))?;
    generate(&chart, &[])?;

    let server = web::Server::start(&chart)?;
    let mut client = Client::start(&server.url, "{}")?;
    let modeline = format!("# yaml-language-server: $schema={}/{SCHEMA}\n", server.url);
    let cases = [
        ("resources: {limits: {memory: 400m}}", "memory"),
        ("resources: {limits: {memory: 2GB}}", "quantity"),
        ("image: {pullPolicy: always}", "IfNotPresent"),
        ("podSecurityContext: {runAsUsr: 1}", "runAsUsr"),
    ];
    for (index, (values, words)) in cases.into_iter().enumerate() {
        let said = render(&chart, &serde_saphyr::from_str(values)?)?.err().unwrap_or_default();
        ensure!(said.contains(words) && said.len() < LONGEST_REFUSAL, "on `{values}`, Helm says: {said}");
        let found = client.open(&format!("values-{index}.yaml"), &format!("{modeline}{values}\n"))?;
        ensure!(found.iter().any(|(line, _)| *line == 1), "on `{values}`, yaml-language-server finds {found:?}");
    }
    let found = client.open("values.yaml", &(modeline + &fs::read_to_string(chart.join("values.yaml"))?))?;
    ensure!(found.is_empty(), "in the chart's own values, yaml-language-server finds {found:?}");
    println!("Helm and yaml-language-server refuse each bad value in a few words");
    Ok(())
}
