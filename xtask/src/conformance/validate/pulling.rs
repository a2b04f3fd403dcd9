//! Charts that the real helm pulls from a Helm repository and an OCI registry on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{project, tools};

const OCI_MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", String::from_iter(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}"))))
}

/// Serves one chart in both ways. Returns the address, and the count of requests.
fn serve(chart: Vec<u8>) -> Result<(String, Arc<AtomicUsize>)> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?.to_string();
    let config = json!({"apiVersion": "v2", "name": "stall", "version": "1.0.0", "urls": ["stall-1.0.0.tgz"]});
    let index = json!({"apiVersion": "v1", "entries": {"stall": [config]}}).to_string().into_bytes();
    let config = config.to_string().into_bytes();
    let part = |kind: &str, bytes: &[u8]| json!({"mediaType": format!("application/vnd.cncf.helm.{kind}"), "digest": digest(bytes), "size": bytes.len()});
    let manifest = json!({"schemaVersion": 2, "config": part("config.v1+json", &config), "layers": [part("chart.content.v1.tar+gzip", &chart)]});
    let manifest = manifest.to_string().into_bytes();
    let mut files = HashMap::from([
        ("index.yaml".to_owned(), index),
        ("stall-1.0.0.tgz".to_owned(), chart.clone()),
        ("1.0.0".to_owned(), manifest.clone()),
    ]);
    files.extend([chart, config, manifest].map(|bytes| (digest(&bytes), bytes)));
    let requests = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&requests);
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            let mut words = head.first().into_iter().flat_map(|line| line.split(' '));
            let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
            count.fetch_add(1, Ordering::Relaxed);
            let body = files.get(path.rsplit('/').next().unwrap_or_default());
            let status = if body.is_some() { "200 OK" } else { "404 Not Found" };
            let body = body.map_or(&[][..], Vec::as_slice);
            let kind = if path.contains("/manifests/") { OCI_MANIFEST } else { "application/octet-stream" };
            let headers = format!(
                "Content-Type: {kind}\r\nContent-Length: {}\r\nDocker-Content-Digest: {}",
                body.len(),
                digest(body)
            );
            let answer = [
                format!("HTTP/1.1 {status}\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes(),
                if method == "HEAD" { &[] } else { body },
            ]
            .concat();
            // Helm says what went wrong.
            let _ = stream.write_all(&answer);
        }
    });
    Ok((address, requests))
}

/// Each user of the chart gives it another port that is too high.
fn write_users(folder: &Path, address: &str) -> Result<()> {
    let flux = |kind: &str, spec| {
        let group = if kind == "HelmRelease" { "helm.toolkit.fluxcd.io/v2" } else { "source.toolkit.fluxcd.io/v1" };
        json!({"apiVersion": group, "kind": kind, "metadata": {"name": "stall", "namespace": "market"}, "spec": spec})
    };
    let url = format!("http://{address}");
    let source =
        json!({"repoURL": url, "chart": "stall", "targetRevision": "1.x", "helm": {"valuesObject": {"port": 70003}}});
    let files = [
        ("helm/source.yaml", flux("HelmRepository", json!({"url": url}))),
        (
            "helm/release.yaml",
            flux(
                "HelmRelease",
                json!({"values": {"port": 70001}, "chart": {"spec": {"chart": "stall", "version": "1.0.0", "sourceRef": {"kind": "HelmRepository", "name": "stall"}}}}),
            ),
        ),
        (
            "oci/source.yaml",
            flux(
                "OCIRepository",
                json!({"url": format!("oci://{address}/stall"), "insecure": true, "ref": {"tag": "1.0.0"}}),
            ),
        ),
        (
            "oci/release.yaml",
            flux(
                "HelmRelease",
                json!({"values": {"port": 70002}, "chartRef": {"kind": "OCIRepository", "name": "stall"}}),
            ),
        ),
        (
            "argo/app.yaml",
            json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "stall"}, "spec": {"source": source}}),
        ),
        (
            "parent/Chart.yaml",
            json!({"apiVersion": "v2", "name": "parent", "version": "1.0.0", "dependencies": [{"name": "stall", "version": "1.0.0", "repository": url}]}),
        ),
        ("parent/values.yaml", json!({"stall": {"port": 70004}})),
        (
            "site/kustomization.yaml",
            json!({"helmCharts": [{"name": "stall", "releaseName": "stall", "repo": url, "version": "1.0.0", "valuesInline": {"port": 70005}}]}),
        ),
    ];
    for (name, content) in files {
        fs::create_dir_all(folder.join(name).with_file_name(""))?;
        fs::write(folder.join(name), format!("{content:#}"))?;
    }
    project::commit_all(folder)
}

pub fn run() -> Result<()> {
    let helm = tools::find("helm")?;
    let home = tempfile::tempdir()?;
    let chart = project::root().join("xtask/src/conformance/validate/gitops/charts/stall");
    project::succeed(Command::new(&helm).arg("package").arg(chart).current_dir(&home))?;
    let (address, requests) = serve(fs::read(home.path().join("stall-1.0.0.tgz"))?)?;
    let folder = tempfile::tempdir()?;
    write_users(folder.path(), &address)?;
    let tools = helm.parent().context("helm is in no folder")?.to_owned();
    let path = env::join_paths([tools].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?;
    let validate = |offline: &str| -> Result<String> {
        let mut command = project::kubemend()?;
        command.args(["validate", "--render", "--format=line", "--skip-rule=missing-schema", "."]).current_dir(&folder);
        command
            .envs([("HOME", home.path()), ("KUBEMEND_CACHE", &home.path().join("cache"))])
            .env("KUBEMEND_OFFLINE", offline);
        Ok(String::from_utf8(project::output(command.env("PATH", &path))?.stdout)?)
    };
    let said = validate("true")?;
    ensure!(
        said.matches("because of --offline").count() == 5 && requests.load(Ordering::Relaxed) == 0,
        "offline: {said}"
    );
    let said = validate("false")?;
    let places =
        ["helm/release.yaml", "oci/release.yaml", "argo/app.yaml", "parent/values.yaml", "site/kustomization.yaml"];
    for (port, file) in (70001..).zip(places) {
        ensure!(
            said.lines().any(|line| line.starts_with(file) && line.contains(&format!("found {port}"))),
            "no {port} in {file}:\n{said}"
        );
    }
    let asked = requests.load(Ordering::Relaxed);
    ensure!(
        validate("false")? == said && validate("true")? == said && requests.load(Ordering::Relaxed) == asked,
        "the cache is not used"
    );
    let changes =
        project::succeed(Command::new("git").args(["status", "--porcelain", "--ignored"]).current_dir(&folder))?;
    ensure!(changes.is_empty(), "the work tree has changed: {changes}");
    println!("--render: five users of a pulled chart are checked, and the cache then serves them");
    Ok(())
}
