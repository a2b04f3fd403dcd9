//! What yaml-language-server makes of the site.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::lsp::Client;
use super::{DEPLOYMENT, GADGET, ROUTE, Sample, Site};

pub fn check(site: &Site) -> Result<()> {
    let url = &site.server.url;
    let mut client = Client::start(url, site.recipe("editor")?)?;
    for sample in [&DEPLOYMENT, &GADGET] {
        findings(&mut client, sample, "manifests/NAME.yaml", "").context("with yaml.schemas")?;
    }
    findings(&mut client, &DEPLOYMENT, "NAME.yaml", site.recipe("modeline")?).context("with a modeline")?;
    for file in ["all.json", "deployment-apps-v1.json"] {
        let modeline = format!("# yaml-language-server: $schema={url}/master-standalone-strict/{file}");
        findings(&mut client, &DEPLOYMENT, &format!("{file}/NAME.yaml"), &modeline).context("with an alias")?;
    }
    says(&mut client, &DEPLOYMENT.valid.replace("cpu: 0.5", "cpu: lots"), "must be a quantity")?;
    says(&mut client, &DEPLOYMENT.valid.replace("kind: Deployment", "kind: Deploymnt"), "\"Deployment\"")?;
    completion(&mut client)?;
    hover(&mut client, &DEPLOYMENT, "replicas:", "Number of desired pods")?;
    hover(&mut client, &DEPLOYMENT, "resources:", "Compute Resources required")?;
    hover(&mut client, &GADGET, "colour:", "The paint")?;
    println!("yaml-language-server: findings, messages, completion and hover text are right");

    let mut settings: Value = serde_json::from_str(site.recipe("crd-store")?)?;
    settings["yaml.schemas"] = json!({"kubernetes": "*.yaml"});
    let mut client = Client::start(url, &settings.to_string())?;
    for sample in [&GADGET, &ROUTE] {
        findings(&mut client, sample, "NAME.yaml", "").context("with the CRD store")?;
    }
    let route = "openshift/v4.15-strict/route_route.openshift.io_v1.json";
    ensure!(site.server.has_served(route), "the CRD store did not ask for {route}");

    let mut client = Client::start(url, site.recipe("catalog")?)?;
    for sample in [&DEPLOYMENT, &GADGET, &ROUTE] {
        findings(&mut client, sample, "NAME.k8s.yaml", "").context("with catalog.json")?;
    }
    println!("yaml-language-server: the site works as its CRD store and as its schema catalog");
    Ok(())
}

/// One finding on the line of each fault, and none on the valid file.
fn findings(client: &mut Client, sample: &Sample, path: &str, first_line: &str) -> Result<()> {
    for (index, fault) in sample.faults.iter().enumerate() {
        let text = format!("{first_line}\n{}", sample.with(fault));
        let found = client.open(&path.replace("NAME", &format!("{}-{index}", sample.name)), &text)?;
        let wanted = line_of(&text, fault.wrong)?;
        let is_right = matches!(&found[..], [(line, message)] if *line == wanted && message.contains(fault.says));
        ensure!(is_right, "on `{}`, yaml-language-server finds {found:?}", fault.wrong);
    }
    let found = client.open(&path.replace("NAME", sample.name), &format!("{first_line}\n{}", sample.valid))?;
    ensure!(found.is_empty(), "on a valid {}, yaml-language-server finds {found:?}", sample.name);
    Ok(())
}

fn says(client: &mut Client, text: &str, words: &str) -> Result<()> {
    let name: String = words.chars().filter(char::is_ascii_alphabetic).collect();
    let found = client.open(&format!("manifests/says-{name}.yaml"), text)?;
    ensure!(matches!(&found[..], [(_, message)] if message.contains(words)), "no `{words}` in {found:?}");
    Ok(())
}

fn completion(client: &mut Client) -> Result<()> {
    let cases = [
        ("apiVersion: apps/v1\nkind: ", "StatefulSet", "Service"),
        ("apiVersion: apps/v1\nkind: Deployment\nspec:\n  ", "minReadySeconds", "clusterIP"),
        ("apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    imagePullPolicy: ", "IfNotPresent", "TCP"),
        ("apiVersion: example.com/v1\nkind: Gadget\nspec:\n  colour: ", "red", "Always"),
    ];
    for (index, (text, offered, foreign)) in cases.into_iter().enumerate() {
        let path = format!("manifests/completion-{index}.yaml");
        client.open(&path, text)?;
        let (line, last) = text.lines().enumerate().last().context("an empty case")?;
        let answer = client.ask("textDocument/completion", &path, line, last.len())?;
        let labels: Vec<&str> =
            answer["items"].as_array().into_iter().flatten().filter_map(|it| it["label"].as_str()).collect();
        ensure!(labels.contains(&offered) && !labels.contains(&foreign), "after {text:?} it offers {labels:?}");
    }
    Ok(())
}

fn hover(client: &mut Client, sample: &Sample, key: &str, words: &str) -> Result<()> {
    let path = format!("manifests/hover-{}.yaml", key.trim_end_matches(':'));
    client.open(&path, sample.valid)?;
    let place = sample.valid.lines().enumerate().find_map(|(line, text)| Some((line, text.find(key)? + 1)));
    let (line, character) = place.with_context(|| format!("the sample has no {key}"))?;
    let answer = client.ask("textDocument/hover", &path, line, character)?;
    ensure!(
        answer["contents"]["value"].as_str().is_some_and(|text| text.contains(words)),
        "on {key} it shows {answer}"
    );
    Ok(())
}

fn line_of(text: &str, piece: &str) -> Result<usize> {
    text.lines().position(|line| line.contains(piece)).with_context(|| format!("the sample has no `{piece}`"))
}
