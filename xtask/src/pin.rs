//! Pins an OpenShift release from clones of its repositories. Only addresses, digests and names of fields are written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::sources::{self, sha256_hex};
use crate::{later_fields, project};

const HOST: &str = "https://raw.githubusercontent.com";
const SPEC: &str = "openapi/openapi.json";
const OLM_KINDS: [&str; 3] = ["catalogsources", "operatorgroups", "subscriptions"];
/// OpenShift validates a Route in Go, and fills in the fields that the CRD of a SecurityContextConstraints requires.
const LOOSER_THAN_THEIR_CRDS: [&str; 2] = ["Route", "SecurityContextConstraints"];

#[derive(clap::Args)]
pub struct Args {
    /// The release, such as 4.20
    version: String,
    /// A clone of openshift/api with the branch release-VERSION
    #[arg(long, value_name = "DIR")]
    api: PathBuf,
    /// A clone of openshift/operator-framework-olm with that branch
    #[arg(long, value_name = "DIR")]
    olm: PathBuf,
    /// The branch to take there, if that one is not yet made
    #[arg(long, value_name = "BRANCH")]
    olm_branch: Option<String>,
    /// Up to 4.14: a clone of openshift/machine-config-operator, which had its own CRDs then
    #[arg(long, value_name = "DIR")]
    mco: Option<PathBuf>,
}

struct Commit<'a> {
    clone: &'a Path,
    id: String,
    url: String,
}

pub fn run(Args { version, api, olm, olm_branch, mco }: &Args) -> Result<()> {
    let branch = format!("release-{version}");
    let api = Commit::find(api, "openshift/api", &branch)?;
    let olm = Commit::find(olm, "openshift/operator-framework-olm", olm_branch.as_ref().unwrap_or(&branch))?;
    let olm_paths = OLM_KINDS.map(|plural| format!("manifests/0000_50_olm_00-{plural}.crd.yaml"));
    let mut sets = vec![api.set("api", &default_crds(&api, "*.yaml")?)?, olm.set("olm", &olm_paths)?];
    if let Some(mco) = mco {
        let mco = Commit::find(mco, "openshift/machine-config-operator", &branch)?;
        sets.push(mco.set("mco", &default_crds(&mco, "install/*_01_*.yaml")?)?);
    }
    let file = format!("openshift-{version}-crds.toml");
    let head = format!("# Written by `cargo xtask pin {version}`. The repositories are Apache-2.0.\n");
    fs::write(sources::folder().join(&file), head + &sets.concat())?;

    let start = format!("[[spec]]\nproject = \"openshift\"\nversion = \"{version}.0\"\n");
    let entry = format!(
        "{start}url = \"{}/{SPEC}\"\ncrds = \"{file}\"\norigin = \"openshift/api, branch {branch}\"\n\
         licence = \"Apache-2.0\"\nsha256 = \"{}\"",
        api.url,
        sha256_hex(api.read(SPEC)?.as_bytes())
    );
    let listing = fs::read_to_string(sources::listing_path())?;
    let mut entries: Vec<&str> = listing.split("\n\n").collect();
    match entries.iter().position(|old| old.starts_with(&start)) {
        Some(position) if entries[position].starts_with(&entry) => {}
        Some(position) => entries[position] = &entry,
        None => entries
            .insert(entries.iter().rposition(|old| old.starts_with("[[spec]]")).map_or(0, |last| last + 1), &entry),
    }
    fs::write(sources::listing_path(), entries.join("\n\n"))?;
    later_fields::write(api.clone)
}

/// Those that a self-managed cluster with the default feature set gets.
fn default_crds(commit: &Commit, among: &str) -> Result<Vec<String>> {
    let copies = regex::Regex::new("^(vendor|tools|tests|payload-manifests)/|featuregated|manual-override|/tests/")?;
    let paths = commit.git(&["grep", "-lE", r#"^"?kind"?: "?CustomResourceDefinition"#, &commit.id, "--", among])?;
    let mut by_versions = BTreeMap::new();
    for path in paths.lines().filter_map(|line| Some(line.split_once(':')?.1)).filter(|path| !copies.is_match(path)) {
        if path.contains("Preview") || path.contains("CustomNoUpgrade") {
            continue;
        }
        let crd: Value = serde_saphyr::from_str(&commit.read(path)?).with_context(|| path.to_owned())?;
        let annotations = crd["metadata"]["annotations"].as_object().cloned().unwrap_or_default();
        let feature_sets = annotations.get("release.openshift.io/feature-set").and_then(Value::as_str);
        let is_default = feature_sets.is_none_or(|sets| sets.split(',').any(|set| set == "Default"));
        if is_default && !LOOSER_THAN_THEIR_CRDS.iter().any(|kind| crd["spec"]["names"]["kind"] == *kind) {
            let is_self_managed =
                annotations.contains_key("include.release.openshift.io/self-managed-high-availability");
            let key = (crd["metadata"]["name"].to_string(), crd["spec"]["versions"][0]["name"].to_string());
            let candidate = (is_self_managed, feature_sets.is_some(), path.to_owned());
            by_versions.entry(key).or_insert_with(Vec::new).push(candidate);
        }
    }
    let mut chosen: Vec<String> = by_versions.into_values().filter_map(|all| Some(all.into_iter().max()?.2)).collect();
    chosen.sort();
    ensure!(!chosen.is_empty(), "{} has no CRD", commit.url);
    Ok(chosen)
}

impl<'a> Commit<'a> {
    fn find(clone: &'a Path, repository: &str, reference: &str) -> Result<Self> {
        let resolve = ["rev-parse", "--verify", &format!("{reference}^{{commit}}")];
        let id = project::succeed(Command::new("git").arg("-C").arg(clone).args(resolve))?.trim().to_owned();
        Ok(Self { clone, url: format!("{HOST}/{repository}/{id}"), id })
    }

    fn git(&self, args: &[&str]) -> Result<String> {
        project::succeed(Command::new("git").arg("-C").arg(self.clone).args(args))
    }

    fn read(&self, path: &str) -> Result<String> {
        self.git(&["cat-file", "blob", &format!("{}:{path}", self.id)])
    }

    fn set(&self, name: &str, paths: &[String]) -> Result<String> {
        let whole: String =
            paths.iter().map(|path| Ok(format!("\n---\n{}", self.read(path)?))).collect::<Result<_>>()?;
        let (digest, lines) = (sha256_hex(whole.as_bytes()), paths.iter().map(|path| format!("  \"{path}\",\n")));
        let lines: String = lines.collect();
        Ok(format!(
            "\n[[set]]\nname = \"{name}\"\nurl = \"{}\"\nsha256 = \"{digest}\"\npaths = [\n{lines}]\n",
            self.url
        ))
    }
}
