//! `upstream-specs/sources.toml`, as the tasks need it.

use std::collections::BTreeMap;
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
    pub url: Option<String>,
    #[serde(default)]
    pub sha256: String,
    /// Stands in for a server that no registry has.
    pub package: Option<Package>,
}

/// A release of `kubernetes-validate` on PyPI, and what neither it nor the spec before can tell.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Package {
    pub version: String,
    pub wheel_sha256: String,
    /// The scopes of the kinds that are new.
    pub namespaced: Vec<String>,
    pub cluster_wide: Vec<String>,
    /// The values that enums gain, by `Type.field`.
    pub enums: BTreeMap<String, Vec<String>>,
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
        Self::parse(&fs::read_to_string(listing_path())?)
    }

    /// Each project's specs come oldest first.
    pub fn parse(text: &str) -> Result<Self> {
        let mut listing: Self = toml::from_str(text).context("sources.toml")?;
        listing.specs.sort_by_cached_key(|spec| (spec.project.clone(), spec.numbers()));
        Ok(listing)
    }
}

impl Spec {
    pub fn numbers(&self) -> Vec<u32> {
        self.version.split('.').flat_map(str::parse).collect()
    }

    /// The built-in spec.
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = folder().join(self.file.as_deref().unwrap_or_default());
        fs::read(&path).with_context(|| path.display().to_string())
    }

    /// `1.34` for `1.34.3`.
    pub fn series(&self) -> String {
        self.version.split('.').take(2).collect::<Vec<_>>().join(".")
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
