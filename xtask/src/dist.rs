//! The release archive. The same binary always gives the same bytes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap_complete::{Generator, Shell};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{project, sources};

const NAME: &str = "kubemend";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask dist
  cargo xtask dist --output /tmp/release --binary target/release/kubemend")]
pub struct Args {
    /// The folder to write into [default: dist in the checkout]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Pack this binary, rather than building one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let binary = args.binary.clone().map_or_else(project::release_binary, Ok)?;
    let archive = write(&binary, &args.output.clone().unwrap_or_else(|| project::root().join("dist")))?;
    println!("{}", archive.display());
    Ok(())
}

/// Writes the archive and its `.sha256` into `output`, and returns the archive's path.
pub fn write(binary: &Path, output: &Path) -> Result<PathBuf> {
    let version = kubemend::cli::command().get_version().context("the command has no version")?.to_owned();
    let host = project::succeed(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let stem = format!("{NAME}-{version}-{}", host.trim());
    let program = format!("{NAME}{}", std::env::consts::EXE_SUFFIX);

    let mut files = BTreeMap::from([(program.clone(), read(binary)?)]);
    files.extend(completions());
    files.extend(man_pages()?);
    files.extend(documents()?);
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, bytes) in &files {
        let mut header = tar::Header::new_gnu();
        header.set_metadata_in_mode(&fs::metadata(binary)?, tar::HeaderMode::Deterministic);
        header.set_size(bytes.len() as u64);
        header.set_mode(if *path == program { 0o755 } else { 0o644 });
        archive.append_data(&mut header, format!("{stem}/{path}"), &bytes[..])?;
    }
    let (name, bytes) = (format!("{stem}.tar.gz"), archive.into_inner()?.finish()?);

    let digest = sources::sha256_hex(&bytes);
    fs::create_dir_all(output).with_context(|| format!("cannot create {}", output.display()))?;
    fs::write(output.join(&name), bytes)?;
    fs::write(output.join(format!("{name}.sha256")), format!("{digest}  {name}\n"))?;
    Ok(output.join(name))
}

fn completions() -> impl Iterator<Item = (String, Vec<u8>)> {
    Shell::value_variants().iter().map(|&shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut kubemend::cli::command(), NAME, &mut script);
        (format!("completions/{}", shell.file_name(NAME)), script)
    })
}

fn man_pages() -> Result<Vec<(String, Vec<u8>)>> {
    let folder = tempfile::tempdir()?;
    clap_mangen::generate_to(kubemend::cli::command(), folder.path())?;
    under("man/man1/", folder.path(), project::files_in(folder.path(), &["1"])?)
}

fn documents() -> Result<Vec<(String, Vec<u8>)>> {
    let root = project::root();
    let mut paths = project::files_in(&root.join("docs"), &["md"])?;
    paths.extend(["README.md", "LICENSE", "NOTICE"].map(|name| root.join(name)));
    under("", root, paths)
}

/// The files of `folder`, named by `prefix` and their path in it.
fn under(prefix: &str, folder: &Path, paths: Vec<PathBuf>) -> Result<Vec<(String, Vec<u8>)>> {
    paths.iter().map(|path| Ok((format!("{prefix}{}", path.strip_prefix(folder)?.display()), read(path)?))).collect()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
