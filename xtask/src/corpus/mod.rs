//! Makes the corpus: other projects' files, and what a real server says of them. kubemend itself has no part in it.

mod crd_tests;
pub mod download;
mod manifests;
mod quantities;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use crate::sources::sha256_hex;
use crate::{project, tools};

const SOURCES: &str = include_str!("sources.toml");
/// The server whose verdicts are the labels.
const SERVER: &str = "1.34";

#[derive(clap::Args)]
#[command(after_help = "\
It goes beside the tools, and needs git and `cargo xtask tools`. An interrupted run keeps what it has downloaded.")]
pub struct Args {
    /// Fetch each repository from URL/OWNER/NAME
    #[arg(long, value_name = "URL", default_value = "https://github.com")]
    mirror: String,
    /// Make it even if a corpus is at hand
    #[arg(long)]
    force: bool,
}

/// Where the task puts the corpus once it is whole. The name changes with the list, so a stale one is never read.
pub fn folder() -> Result<PathBuf> {
    Ok(tools::home()?.join("corpus").join(&sha256_hex(SOURCES.as_bytes())[..12]))
}

pub fn run(args: &Args) -> Result<()> {
    let is_at_hand = std::env::var_os("KUBEMEND_CORPUS").is_some() || project::corpus().is_ok();
    if is_at_hand && !args.force {
        println!("the corpus is in {}", project::corpus()?.display());
        return Ok(());
    }
    // Before the downloads, which take a while.
    tools::control_plane(SERVER).and(tools::find("kubectl"))?;
    let finished = std::path::absolute(folder()?)?;
    let [lock, downloads, unfinished] = ["lock", "downloads", "unfinished"].map(|name| finished.with_file_name(name));
    write(&lock, "")?;
    let lock = File::open(lock)?;
    lock.try_lock().context("another `cargo xtask corpus` may be running")?;

    remove(&unfinished)?;
    for source in download::parse(SOURCES)? {
        for (name, content) in source.files(&args.mirror, &downloads)? {
            write(&unfinished.join(name), content)?;
        }
    }
    label(&unfinished, "manifests", manifests::label)?;
    label(&unfinished, "crds", quantities::count)?;
    label(&unfinished, "custom-resources", crd_tests::label_creates)?;
    label(&unfinished, "custom-resource-updates", crd_tests::label_updates)?;

    // In two steps, so that no moment leaves a part of a corpus under that name.
    let replaced = finished.with_file_name("replaced");
    if finished.exists() {
        remove(&replaced)?;
        fs::rename(&finished, &replaced)?;
    }
    fs::rename(&unfinished, &finished)?;
    remove(&replaced)?;
    println!("the corpus is in {}", finished.display());
    if project::corpus().ok() != finished.canonicalize().ok() {
        println!("another copy comes first; set KUBEMEND_CORPUS to use this one");
    }
    Ok(())
}

fn label(corpus: &Path, part: &str, step: fn(&Path) -> Result<()>) -> Result<()> {
    eprintln!("asking kube-apiserver {SERVER} about {part}");
    step(&corpus.join(part)).with_context(|| format!("cannot label {part}"))
}

fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || Ok(serde_saphyr::from_str(&fs::read_to_string(path)?)?);
    read().map_err(|error: anyhow::Error| error.context(path.display().to_string()))
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn remove(folder: &Path) -> Result<()> {
    match folder.exists() {
        true => fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display())),
        false => Ok(()),
    }
}
