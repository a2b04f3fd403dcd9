//! `upstream-specs/sources.toml`, as the tasks need it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::project;

#[derive(Deserialize)]
pub struct Listing {
    #[serde(rename = "spec")]
    pub specs: Vec<Spec>,
    #[serde(rename = "crd", default)]
    pub crds: Vec<Crd>,
}

#[derive(Deserialize)]
pub struct Spec {
    pub project: String,
    pub version: String,
    pub file: Option<String>,
    pub sha256: String,
}

/// By `path`, or else by address, which `kubemend fetch crd:NAME` resolves.
#[derive(Deserialize)]
pub struct Crd {
    pub name: String,
    pub path: Option<String>,
}

pub fn folder() -> PathBuf {
    project::root().join("upstream-specs")
}

pub fn listing_path() -> PathBuf {
    folder().join("sources.toml")
}

impl Listing {
    pub fn read() -> Result<Self> {
        toml::from_str(&fs::read_to_string(listing_path())?).context("sources.toml")
    }
}

impl Spec {
    /// `1.34` for `1.34.3`.
    pub fn series(&self) -> String {
        self.version.split('.').take(2).collect::<Vec<_>>().join(".")
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
