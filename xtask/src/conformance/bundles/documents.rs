//! `--definition` through Helm, `--emit openapi2` through kustomize, and `--emit openapi3` through a validator.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{consumer_tools, project, tools};

pub fn check(quick: bool) -> Result<()> {
    let folder = tempfile::tempdir()?;
    helm(folder.path())?;
    kustomize(folder.path())?;
    let crds = if quick { project::root().join("upstream-specs/crds") } else { project::corpus()?.join("crds") };
    for dialect in if quick { &["openapi3"][..] } else { &["openapi2", "openapi3"] } {
        generate(folder.path(), &["--emit", dialect, "--name", "all", "-o", ".", "--crd"], &crds)?;
        project::succeed(
            Command::new(consumer_tools::find("openapi-spec-validator")?)
                .arg(folder.path().join(format!("all-{dialect}.json"))),
        )?;
        println!("openapi-spec-validator accepts --emit {dialect}");
    }
    Ok(())
}

fn generate(folder: &Path, flags: &[&str], path: &Path) -> Result<String> {
    project::succeed(project::kubemend()?.current_dir(folder).arg("generate").args(flags).arg(path))
}

fn helm(folder: &Path) -> Result<()> {
    let chart = folder.join("chart");
    fs::create_dir_all(chart.join("templates"))?;
    fs::write(chart.join("Chart.yaml"), "apiVersion: v2\nname: chart\nversion: 1.0.0\n")?;
    let reference = |name: &str| json!({"$ref": format!("#/definitions/io.k8s.api.core.v1.{name}")});
    let schema = json!({"properties": {"resources": reference("ResourceRequirements"), "pod": reference("PodSpec")}});
    fs::write(chart.join("values.schema.json"), schema.to_string())?;
    generate(folder, &["--definition", "ResourceRequirements", "--merge-into"], &chart.join("values.schema.json"))?;
    for (cpu, passes) in [("0.5", true), ("lots", false)] {
        fs::write(chart.join("values.yaml"), format!("resources:\n  limits:\n    cpu: {cpu}\n"))?;
        let output = project::output(Command::new(tools::find("helm")?).arg("lint").arg(&chart))?;
        let report = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success() == passes && report.contains("/resources/limits/cpu") != passes,
            "helm lint, cpu: {cpu}: {report}"
        );
    }
    println!("helm lint passes cpu: 0.5 and fails cpu: lots");
    Ok(())
}

fn kustomize(folder: &Path) -> Result<()> {
    generate(
        folder,
        &["--emit", "openapi2", "--name", "fleet", "-o", ".", "--crd"],
        &project::root().join("tests/fixtures/generate/fleet.crd.yaml"),
    )?;
    let objects = |containers: Value| {
        let pod = json!({"spec": {"containers": containers}});
        [
            json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}, "spec": {"template": pod}}),
            json!({"apiVersion": "example.com/v1", "kind": "Fleet", "metadata": {"name": "a"}, "spec": pod["spec"]}),
        ]
    };
    let stream = objects(json!([{"name": "one", "image": "old"}, {"name": "two", "image": "kept"}]))
        .map(|object| serde_saphyr::to_string(&object));
    fs::write(folder.join("objects.yaml"), stream.into_iter().collect::<Result<Vec<_>, _>>()?.join("---\n"))?;
    let patches = objects(json!([{"name": "one", "image": "new"}])).map(|patch| json!({"patch": patch.to_string()}));
    let kustomization = json!({"namespace": "team", "resources": ["objects.yaml"], "patches": patches, "openapi": {"path": "fleet-openapi2.json"}});
    fs::write(folder.join("kustomization.yaml"), kustomization.to_string())?;

    let built: Vec<Value> = serde_saphyr::from_multiple(&project::succeed(
        Command::new(tools::find("kustomize")?).arg("build").arg(folder),
    )?)?;
    let mut expected = objects(json!([{"name": "one", "image": "new"}, {"name": "two", "image": "kept"}]));
    // A Fleet is not namespaced.
    expected[0]["metadata"]["namespace"] = "team".into();
    ensure!(built == expected, "kustomize built {}", json!(built));
    println!("kustomize merges the containers of a Deployment and of a custom resource");
    Ok(())
}
