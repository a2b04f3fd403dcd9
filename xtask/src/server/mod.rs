//! A real API server on loopback.

mod judge;
mod objects;
mod process;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::tls::TlsConfig;

use crate::tools;
pub use judge::Judge;
pub use objects::Verdict;

/// etcd and kube-apiserver, which stop when this is dropped.
pub struct Server {
    processes: [process::Process; 2],
    folder: tempfile::TempDir,
    agent: ureq::Agent,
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

    /// A server that runs MutatingAdmissionPolicies, which are beta in 1.34.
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
        let mut server = Self { processes, folder, agent: agent(), url, token, version, resources };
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
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Accept", "application/json")
            .header("Content-Type", content_type)
            .body(body)?;
        let mut response = self.agent.run(request).with_context(|| format!("{method} {path}"))?;
        let warnings = response.headers().get_all("Warning").iter();
        let warnings = warnings.map(|header| warning_text(&String::from_utf8_lossy(header.as_bytes()))).collect();
        let body = response.body_mut().with_config().limit(u64::MAX).read_to_string()?;
        Ok(Response { status: response.status().as_u16(), body, warnings })
    }
}

fn agent() -> ureq::Agent {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, which loopback can do without")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    // The server is our own child, with a certificate that it has just signed itself.
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).disable_verification(true);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(None)
        .max_redirects(0)
        .accept_encoding("identity")
        .http_status_as_error(false)
        .max_response_header_size(1 << 20)
        .input_buffer_size(1 << 20)
        .max_idle_connections(judge::CONNECTIONS)
        .max_idle_connections_per_host(judge::CONNECTIONS)
        .timeout_global(Some(Duration::from_secs(120)));
    config.build().new_agent()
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
