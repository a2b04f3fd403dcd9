//! What `generate` writes, judged by real servers and by the tools that read it.

mod cluster;
mod corpus;
mod documents;
mod published;
mod scalars;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use jsonschema::Validator;
use serde_json::Value;
use tempfile::TempDir;

use super::Options;
use super::builtin::ours::file_name;
use crate::project;
use crate::server::Server;

pub fn run(options: &Options) -> Result<()> {
    let kubeconform = options.kubeconform()?;
    for version in &options.kubernetes {
        let server = Server::start(version)?;
        scalars::check(&server, if options.quick { 300 } else { 3000 })?;
        cluster::check(&server)?;
    }
    published::check()?;
    corpus::check(options.quick, kubeconform.as_deref())?;
    documents::check(options.quick)
}

/// A strict bundle in a temporary folder.
struct Strict(TempDir);

impl Strict {
    fn generate(sources: &[impl AsRef<OsStr>]) -> Result<Self> {
        Self::generate_with(project::kubemend()?, sources)
    }

    fn generate_with(mut kubemend: std::process::Command, sources: &[impl AsRef<OsStr>]) -> Result<Self> {
        let output = tempfile::tempdir()?;
        kubemend.args(["generate", "--flavor", "standalone-strict", "--name", "ours"]);
        project::succeed(kubemend.args(sources).arg("-o").arg(output.path()))?;
        Ok(Self(output))
    }

    fn folder(&self) -> PathBuf {
        self.0.path().join("ours-standalone-strict")
    }

    fn validator(&self, file: &str) -> Result<Validator> {
        compile(&self.folder().join(file))
    }

    fn objection(&self, object: &Value) -> Result<Option<String>> {
        Ok(objection(&self.validator(&file_name(object))?, object))
    }
}

/// Compiling also checks the file against draft-07's own schema.
fn compile(path: &Path) -> Result<Validator> {
    let schema: Value = serde_json::from_slice(&fs::read(path).with_context(|| path.display().to_string())?)?;
    jsonschema::draft7::new(&schema).map_err(|error| anyhow!("{}: {error}", path.display()))
}

fn objection(validator: &Validator, value: &Value) -> Option<String> {
    validator.validate(value).err().map(|error| format!("{}: {error}", error.instance_path()))
}
