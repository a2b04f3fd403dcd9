//! kustomize, Helm and client-side apply.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::corpus::Corpus;
use super::{kubectl, name_of, objects_of, patch};
use crate::server::Server;
use crate::{project, tools};

pub fn kustomize(corpus: &Corpus) -> Result<()> {
    let resources: Vec<_> = corpus.changed.iter().map(|crd| corpus.source.join(&crd.file)).collect();
    let kustomization = json!({"resources": resources, "components": ["component"]});
    fs::write(corpus.work().join("kustomization.yaml"), kustomization.to_string())?;
    let mut build = Command::new(tools::find("kustomize")?);
    build.args(["build", "--load-restrictor=LoadRestrictionsNone"]).arg(corpus.work());
    let built = objects_of(&project::succeed(&mut build)?)?;
    for crd in &corpus.changed {
        let name = name_of(&crd.written);
        let same =
            built.iter().find(|built| name_of(built) == name).is_some_and(|built| built["spec"] == crd.written["spec"]);
        ensure!(same, "{name}: `kustomize build` and --write give different CRDs");
    }
    println!("`kustomize build` with the component gives what --write gives");
    Ok(())
}

/// Patching and templating commute.
pub fn helm(corpus: &Corpus) -> Result<()> {
    const FILE: &str = "cert-manager/helm-templated/crd-acme.cert-manager.io_challenges.yaml";
    let chart = corpus.work().join("chart");
    fs::create_dir_all(chart.join("templates"))?;
    fs::write(chart.join("Chart.yaml"), "apiVersion: v2\nname: crds\nversion: 1.0.0\n")?;
    fs::write(chart.join("values.yaml"), "crds: {enabled: true, keep: true}\n")?;
    fs::write(chart.join("templates/_labels.tpl"), r#"{{ define "cert-manager.crd-labels" }}app: crds{{ end }}"#)?;
    let render = |template: &Path| {
        fs::write(chart.join("templates/crd.yaml"), fs::read(template)?)?;
        project::succeed(Command::new(tools::find("helm")?).arg("template").arg(&chart))
    };
    let rendered = corpus.work().join("rendered.yaml");
    let stock = render(&corpus.source.join(FILE))?;
    fs::write(&rendered, &stock)?;
    let patched = render(&corpus.work().join("written").join(FILE))?;
    ensure!(patched != stock && patched == patch([], &rendered)?, "a patched template renders differently");
    println!("`helm template` of a patched template gives the patched output");
    Ok(())
}

/// Runs before the CRD is installed.
pub fn client_side_apply(server: &Server, corpus: &Corpus) -> Result<()> {
    let stock = corpus.source.join("keda/keda.sh_scaledjobs.yaml");
    let apply = |file: &Path| {
        project::output(
            kubectl(server)?.args(["apply", "--dry-run=server", "--validate=false", "--filename"]).arg(file),
        )
    };
    let refusal = String::from_utf8(apply(&stock)?.stderr).context("kubectl's message")?;
    ensure!(refusal.contains("262144"), "the CRD is not over the limit: {refusal}");
    let trimmed = corpus.work().join("trimmed.yaml");
    fs::write(&trimmed, patch(["--trim-descriptions"], &stock)?)?;
    let applied = apply(&trimmed)?;
    ensure!(applied.status.success(), "the trimmed CRD is refused: {}", String::from_utf8_lossy(&applied.stderr));
    println!("  client-side apply takes a CRD once it is trimmed");
    Ok(())
}
