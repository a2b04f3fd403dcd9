//! Installs and finds the real servers and clients.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::project;

/// The release that stands for each series.
const SERVERS: [&str; 6] = ["1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3"];

const SERVER_FOLDER: &str = "kubernetes-server-";

/// Each program, and its conda-forge package.
const CLIENTS: [(&str, &str); 6] = [
    ("etcd", "etcd=3.4.16"),
    ("kubectl", "kubernetes-client=1.34.3"),
    ("oc", "openshift-cli=4.20.2"),
    ("kustomize", "kustomize=5.8.1"),
    ("helm", "kubernetes-helm=4.2.0"),
    ("actionlint", "actionlint=1.7.12"),
];

#[derive(clap::Args)]
#[command(after_help = "\
Everything goes to $KUBEMEND_TOOLS, or else ~/.cache/kubemend-tools. It needs micromamba on PATH.

Examples:
  cargo xtask tools
  cargo xtask tools -k 1.31 -k 1.25.16")]
pub struct Args {
    /// The server versions to install; repeats
    #[arg(short, long, value_name = "VERSION", default_values = ["1.29", "1.33", "1.34"])]
    kubernetes: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let clients = home()?.join("clients");
    let missing = CLIENTS.iter().filter(|(program, _)| !clients.join("bin").join(program).is_file());
    install(&clients, &missing.map(|(_, package)| *package).collect::<Vec<_>>())?;
    for version in &args.kubernetes {
        let release = release(version)?;
        let prefix = server_prefix(release)?;
        if !prefix.join("bin/kube-apiserver").is_file() {
            install(&prefix, &[&format!("kubernetes-server={release}")])?;
        }
    }
    println!("the tools are in {}", home()?.display());
    Ok(())
}

fn install(prefix: &Path, packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    eprintln!("installing {}", packages.join(", "));
    let micromamba = on_path("micromamba").context("micromamba is not on PATH; it installs the tools")?;
    let verb = if prefix.join("conda-meta").is_dir() { "install" } else { "create" };
    let flags = [verb, "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
    project::succeed(Command::new(micromamba).args(flags).arg(prefix).args(packages)).map(drop)
}

/// A program that `cargo xtask tools` installed, or else one on `PATH`.
pub fn find(program: &str) -> Result<PathBuf> {
    let installed = home()?.join("clients/bin").join(program);
    match installed.is_file().then_some(installed).or_else(|| on_path(program)) {
        Some(path) => Ok(path),
        None if CLIENTS.iter().any(|(known, _)| *known == program) => {
            bail!("{program} is not installed; run `cargo xtask tools`")
        }
        None => bail!("{program} is not on PATH"),
    }
}

/// The two programs that make an API server.
pub struct ControlPlane {
    pub api_server: PathBuf,
    pub etcd: PathBuf,
    /// Such as `1.34.3`, as the program itself reports it.
    pub version: String,
}

/// The programs for `1.34` or `1.34.3`: those in `KUBEBUILDER_ASSETS` if they are of that version, else ours.
pub fn control_plane(version: &str) -> Result<ControlPlane> {
    let wanted = version.trim_start_matches('v');
    if let Some(assets) = std::env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from) {
        let api_server = assets.join("kube-apiserver");
        let version = reported_version(&api_server).context("KUBEBUILDER_ASSETS names no usable server")?;
        if is_release_of(&version, wanted) {
            return Ok(ControlPlane { api_server, etcd: assets.join("etcd"), version });
        }
    }
    let own = own_build(wanted)?;
    let release = own.as_deref().map_or_else(|| release(wanted), Ok)?;
    let api_server = server_prefix(release)?.join("bin/kube-apiserver");
    if !api_server.is_file() {
        bail!("kube-apiserver {release} is not installed; run `cargo xtask tools -k {wanted}`");
    }
    Ok(ControlPlane { api_server, etcd: find("etcd")?, version: release.to_owned() })
}

/// For a series that no registry has: the release of a server that was put among the tools by hand.
fn own_build(series: &str) -> Result<Option<String>> {
    if release(series).is_ok() {
        return Ok(None);
    }
    let names = std::fs::read_dir(home()?).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let releases = names.filter_map(|name| Some(name.to_str()?.strip_prefix(SERVER_FOLDER)?.to_owned()));
    Ok(releases.filter(|release| is_release_of(release, series)).max())
}

fn reported_version(api_server: &Path) -> Result<String> {
    let line = project::succeed(Command::new(api_server).arg("--version"))?;
    Ok(line.trim().trim_start_matches("Kubernetes v").to_owned())
}

fn release(version: &str) -> Result<&str> {
    let version = version.trim_start_matches('v');
    match SERVERS.into_iter().find(|release| is_release_of(release, version)) {
        Some(release) => Ok(release),
        None if version.split('.').count() == 3 => Ok(version),
        None => bail!("no release of {version} is pinned; name one in full, or one of {}", SERVERS.join(", ")),
    }
}

fn is_release_of(release: &str, version: &str) -> bool {
    release.strip_prefix(version).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn server_prefix(release: &str) -> Result<PathBuf> {
    Ok(home()?.join(format!("{SERVER_FOLDER}{release}")))
}

/// Where the tools are installed.
pub fn home() -> Result<PathBuf> {
    let default = || Some(std::env::home_dir()?.join(".cache/kubemend-tools"));
    std::env::var_os("KUBEMEND_TOOLS").map(PathBuf::from).or_else(default).context("set KUBEMEND_TOOLS or HOME")
}

fn on_path(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_names_its_pinned_release() {
        assert_eq!(release("v1.34").unwrap(), "1.34.3");
        assert_eq!(release("1.25.16").unwrap(), "1.25.16");
        assert!(release("1.3").is_err());
    }
}
