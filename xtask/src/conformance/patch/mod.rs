//! Patched CRDs, and schemas from CRDs, on real servers and with the real clients.

mod cases;
mod clients;
mod corpus;
mod headline;
mod policies;
mod specimen;

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::server::Server;
use crate::{project, tools};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

pub fn run(options: &super::Options) -> Result<()> {
    let corpus = corpus::Corpus::patch()?;
    corpus.count_fenced_fields()?;
    corpus.passes_the_gate()?;
    clients::kustomize(&corpus)?;
    clients::helm(&corpus)?;
    let derived = cases::derived_crd()?;
    for version in &options.kubernetes {
        let server = Server::start(version)?;
        println!("kube-apiserver {}", server.version());
        let questions = cases::install(&server, &derived)?;
        let stored = headline::refused_as_shipped(&server, &corpus)?;
        clients::client_side_apply(&server, &corpus)?;
        let samples = corpus.install(&server)?;
        cases::ask(&server, &questions)?;
        corpus.upgrade(&server)?;
        // The server takes up changed CRDs in order, so once this last one is in force all are.
        headline::accepted_once_patched(&server, &corpus, &stored)?;
        let questions: Vec<(Value, bool)> = samples.into_iter().map(|sample| (sample, true)).collect();
        cases::ask(&server, &questions)?;
    }
    let has_policies = |version: &&String| version.split('.').nth(1).and_then(|it| it.parse().ok()) >= Some(34);
    match options.kubernetes.iter().rfind(has_policies) {
        Some(version) => policies::run(version, &corpus, options.quick)?,
        None => println!("policies are left out, since they need a server of 1.34 or later"),
    }
    Ok(())
}

fn patch<const N: usize>(flags: [&str; N], path: &Path) -> Result<String> {
    project::succeed(project::kubemend()?.arg("patch").args(flags).arg(path))
}

fn kubectl(server: &Server) -> Result<Command> {
    let kubeconfig = server.kubeconfig()?;
    let mut command = Command::new(tools::find("kubectl")?);
    command.arg("--cache-dir").arg(kubeconfig.with_file_name("cache")).env("KUBECONFIG", kubeconfig);
    Ok(command)
}

/// The objects in these files, as kubectl reads them.
fn objects_in(paths: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<Value>> {
    let mut command = Command::new(tools::find("kubectl")?);
    command.args(["patch", "--local", "--type=merge", "--patch={}", "--output=json"]);
    for path in paths {
        command.arg("--filename").arg(path);
    }
    let text = project::succeed(&mut command)?;
    Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
}

fn objects_of(text: &str) -> Result<Vec<Value>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, text)?;
    objects_in([file.path()])
}

fn name_of(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}

fn install(server: &Server, crd: &Value) -> Result<()> {
    let verdict = server.install_crd(crd)?;
    ensure!(verdict.accepted, "the server refuses {}: {}", name_of(crd), verdict.message);
    Ok(())
}

/// The server holds back the first creates of a new kind, so questions are put side by side.
fn side_by_side<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(8).build()?.install(work)
}
