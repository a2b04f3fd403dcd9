//! A real API server on loopback.

mod judge;
mod objects;
mod process;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use reqwest::blocking::Client;
use serde_json::{Value, json};

use crate::tools;
pub use judge::Judge;
pub use objects::Verdict;

/// etcd and kube-apiserver, which stop when this is dropped.
pub struct Server {
    processes: [process::Process; 2],
    folder: tempfile::TempDir,
    client: Client,
    url: String,
    token: String,
    version: String,
    /// By `apiVersion`.
    resources: Mutex<HashMap<String, Vec<objects::Resource>>>,
}

pub struct Response {
    pub status: u16,
    pub body: String,
    pub warnings: Vec<String>,
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.body).with_context(|| format!("status {}: {}", self.status, self.body))
    }
}

impl Server {
    /// A server of `1.34` or `1.34.3` with its default API groups and feature gates.
    pub fn start(version: &str) -> Result<Self> {
        Self::start_with(version, &[])
    }

    /// A server with every API group and feature gate on, whose spec is as full as the published one.
    pub fn start_with_everything(version: &str) -> Result<Self> {
        Self::start_with(version, &["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"])
    }

    /// A server that runs MutatingAdmissionPolicies, which are beta in 1.34 and 1.35.
    pub fn start_with_policies(version: &str) -> Result<Self> {
        let api = "--runtime-config=admissionregistration.k8s.io/v1beta1=true";
        Self::start_with(version, &[api, "--feature-gates=MutatingAdmissionPolicy=true"])
    }

    fn start_with(version: &str, flags: &[&str]) -> Result<Self> {
        let programs = tools::control_plane(version)?;
        let folder = tempfile::Builder::new().prefix("kubemend-server-").rand_bytes(24).tempdir()?;
        let token = folder.path().file_name().context("a temporary folder has a name")?.display().to_string();
        let (processes, port) = process::spawn(&programs, folder.path(), &token, flags)?;
        let url = format!("https://127.0.0.1:{port}");
        let (version, resources) = (programs.version, Mutex::default());
        let mut server = Self { processes, folder, client: loopback_client()?, url, token, version, resources };
        wait_until("the server is ready", || {
            server.processes.iter_mut().try_for_each(process::Process::ensure_running)?;
            Ok(["/readyz", "/api/v1/namespaces/default"].iter().all(|path| server.get(path).is_ok()))
        })
        .with_context(|| format!("cannot start kube-apiserver {}", server.version))?;
        Ok(server)
    }

    /// A CRD is served a little before its group is in the spec.
    pub fn await_spec_of(&self, group: &str) -> Result<()> {
        wait_until("the group is in the spec", || Ok(self.get("/openapi/v3").is_ok_and(|index| index.contains(group))))
    }

    /// Such as `1.34.3`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Writes a file for `KUBECONFIG`, whose one context is named `kubemend`.
    pub fn kubeconfig(&self) -> Result<PathBuf> {
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "kubemend", "cluster": {"server": self.url, "insecure-skip-tls-verify": true}}],
            "users": [{"name": "kubemend", "user": {"token": self.token}}],
            "contexts": [{"name": "kubemend", "context": {"cluster": "kubemend", "user": "kubemend"}}],
            "current-context": "kubemend",
        });
        let path = self.folder.path().join("kubeconfig");
        // A client may be reading it, and would take an empty file to mean its default server.
        if !path.exists() {
            std::fs::write(&path, config.to_string())?;
        }
        Ok(path)
    }

    /// kubectl, set up for this server alone.
    pub fn kubectl(&self) -> Result<Command> {
        let mut command = Command::new(tools::find("kubectl")?);
        command.arg("--cache-dir").arg(self.folder.path().join("cache")).env("KUBECONFIG", self.kubeconfig()?);
        Ok(command)
    }

    /// The body of a request that must succeed.
    pub fn get(&self, path: &str) -> Result<String> {
        let response = self.request("GET", path, "application/json", "")?;
        ensure!(response.is_success(), "GET {path}: status {}: {}", response.status, response.body);
        Ok(response.body)
    }

    /// Any request. A status that is not a success is a response too.
    pub fn request(&self, method: &str, path: &str, content_type: &str, body: &str) -> Result<Response> {
        let request = self.client.request(method.parse()?, format!("{}{path}", self.url));
        let request = request.bearer_auth(&self.token).header("Accept", "application/json");
        let request = request.header("Content-Type", content_type).body(body.to_owned());
        let response = request.send().with_context(|| format!("{method} {path}"))?;
        let warnings = response.headers().get_all("Warning").iter();
        let warnings = warnings.map(|header| warning_text(&String::from_utf8_lossy(header.as_bytes()))).collect();
        Ok(Response { status: response.status().as_u16(), body: response.text()?, warnings })
    }
}

/// For our own children, whose certificates they have just signed themselves.
pub fn loopback_client() -> Result<Client> {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, which loopback can do without")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().tls_danger_accept_invalid_certs(true).no_proxy().no_gzip();
    // Each warning is a header.
    let builder = builder.http1_max_headers(4096).redirect(reqwest::redirect::Policy::none());
    Ok(builder.timeout(Duration::from_secs(120)).build()?)
}

/// The text of `299 - "text"`.
fn warning_text(header: &str) -> String {
    serde_json::from_str(header.trim_start_matches("299 - ")).unwrap_or_else(|_| header.to_owned())
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> Result<bool>) -> Result<()> {
    let started = Instant::now();
    while !holds()? {
        ensure!(started.elapsed() < Duration::from_secs(180), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
