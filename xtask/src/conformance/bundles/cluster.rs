//! `--cluster`, and a server's own two dialects saved to files.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Strict;
use crate::server::Server;
use crate::{project, tools};

pub fn check(server: &Server) -> Result<()> {
    let crd: Value =
        serde_saphyr::from_str(&fs::read_to_string(project::root().join("tests/fixtures/generate/fleet.crd.yaml"))?)?;
    ensure!(server.install_crd(&crd)?.accepted, "the server refuses the Fleet CRD");
    server.await_spec_of("example.com")?;

    let kubemend = || -> Result<_> {
        let mut command = project::kubemend()?;
        command.env("PATH", tools::find("kubectl")?.parent().context("kubectl's folder")?);
        command.env("KUBECONFIG", server.kubeconfig()?);
        Ok(command)
    };
    let live = Strict::generate_with(kubemend()?, &["--cluster=kubemend"])?;
    let fleet =
        |spec: Value| json!({"apiVersion": "example.com/v1", "kind": "Fleet", "metadata": {"name": "a"}, "spec": spec});
    let fleets = [
        json!({}),
        json!({"routes": [{"host": "A.example", "weight": null}]}),
        json!({"routes": [{"host": "a_b"}]}),
        json!({"mdoe": "a"}),
    ];
    agree(server, &live, &fleets.map(fleet))?;
    let output = project::output(kubemend()?.args(["generate", "--cluster=nowhere", "--definition", "Pod"]))?;
    ensure!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("nowhere"),
        "an unknown context passed"
    );

    let saved = tempfile::tempdir()?;
    fs::write(saved.path().join("v2.json"), server.get("/openapi/v2")?)?;
    fs::create_dir(saved.path().join("v3"))?;
    for (file, path) in [("core.json", "api/v1"), ("apps.json", "apis/apps/v1")] {
        fs::write(saved.path().join("v3").join(file), server.get(&format!("/openapi/v3/{path}"))?)?;
    }
    let pod = |cpu: Value| {
        let container =
            json!({"name": "a", "image": "a", "imagePullPolicy": "", "resources": {"limits": {"cpu": cpu}}});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "creationTimestamp": null}, "spec": {"containers": [container]}})
    };
    let pods = [json!(1.5), json!("250m"), json!("lots")].map(pod);
    agree(server, &live, &pods)?;
    for spec in ["v2.json", "v3"] {
        agree(server, &Strict::generate(&["--spec".into(), saved.path().join(spec)])?, &pods).context(spec)?;
    }
    println!("{}: --cluster, /openapi/v2 and /openapi/v3 give the server's verdicts", server.version());
    Ok(())
}

fn agree(server: &Server, bundle: &Strict, objects: &[Value]) -> Result<()> {
    for object in objects {
        let (verdict, objection) = (server.verdict(object)?, bundle.objection(object)?);
        ensure!(
            verdict.accepted == objection.is_none(),
            "{object}\n  the server: {}\n  the bundle: {objection:?}",
            verdict.message
        );
    }
    Ok(())
}
