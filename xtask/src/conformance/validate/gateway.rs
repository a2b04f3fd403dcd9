//! `--cluster` and `--base cluster:` behind a gateway with a path prefix, with the real kubectl and oc.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::server::Server;
use crate::{project, tools};

pub fn run(version: &str) -> Result<()> {
    let server = Server::start(version)?;
    let mut proxy = server.kubectl()?;
    let mut proxy = proxy.args(["proxy", "--port=0", "--api-prefix=/team/one/"]).stdout(Stdio::piped()).spawn()?;
    let mut greeting = String::new();
    BufReader::new(proxy.stdout.as_mut().context("the proxy has no output")?).read_line(&mut greeting)?;
    let outcome = check(&server, greeting.split_whitespace().last().unwrap_or_default());
    proxy.kill()?;
    proxy.wait()?;
    outcome
}

fn check(server: &Server, address: &str) -> Result<()> {
    ensure!(address.starts_with("127.0.0.1:"), "the proxy has not started");
    let map = |size: &str| {
        let metadata = json!({"name": "frozen", "namespace": "default"});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "immutable": true, "data": {"size": size}})
    };
    ensure!(server.apply(&map("small"), false)?.accepted, "the server refuses the ConfigMap");
    let config = json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "gateway",
        "clusters": [{"name": "gateway", "cluster": {"server": format!("http://{address}/team/one")}}],
        "contexts": [{"name": "gateway", "context": {"cluster": "gateway"}}],
    });
    for client in ["kubectl", "oc"] {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("config"), config.to_string())?;
        fs::write(folder.path().join("map.json"), map("large").to_string())?;
        std::os::unix::fs::symlink(tools::find(client)?, folder.path().join(client))?;
        let mut command = project::kubemend()?;
        command.args(["validate", "--cluster", "--base", "cluster:", "map.json"]).current_dir(folder.path());
        command.env("PATH", folder.path()).env("HOME", folder.path()).env("KUBECONFIG", folder.path().join("config"));
        let output = project::output(&mut command)?;
        let is_found = String::from_utf8_lossy(&output.stdout).contains("immutable-field");
        ensure!(output.status.code() == Some(1) && is_found, "behind a gateway, with {client}: {output:?}");
    }
    println!("--cluster and --base cluster: work behind a path prefix, with kubectl and with oc");
    Ok(())
}
