//! `cargo package` and `cargo install`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex::Regex;

use crate::project;

/// The limit of crates.io.
const MAX_BYTES: u64 = 10_000_000;

/// Packages the checkout, and returns the unpacked result.
pub fn check(scratch: &Path) -> Result<PathBuf> {
    let flags = ["package", "--package", "kubemend", "--no-verify", "--allow-dirty", "--offline", "--target-dir"];
    project::succeed(project::cargo().args(flags).arg(scratch))?;
    let package = project::files_in(&scratch.join("package"), &["crate"])?.into_iter().next().context("no package")?;
    let size = fs::metadata(&package)?.len();
    ensure!(size < MAX_BYTES, "the package has {size} bytes, and the limit is {MAX_BYTES}");

    let unpacked = super::unpack(&package, &scratch.join("unpacked"))?;
    let needed = files_of_the_build()?;
    let missing: Vec<_> = needed.iter().filter(|path| !unpacked.join(path).is_file()).collect();
    ensure!(missing.is_empty(), "the package lacks {missing:?}; add them to `include` in Cargo.toml");
    println!("the package has {} kB, and all {} files that the build reads", size / 1000, needed.len());
    Ok(unpacked)
}

/// The sources, what they include outside their tests, and what `build.rs` embeds; relative to the checkout.
fn files_of_the_build() -> Result<Vec<PathBuf>> {
    let root = project::root().canonicalize()?;
    let include = Regex::new(r#"include(?:_str|_bytes)?!\(\s*"([^"]+)""#)?;
    let mut files = project::files_in(&root.join("upstream-specs"), &["json"])?;
    files.extend(["build.rs", "Cargo.lock"].map(|name| root.join(name)));
    for source in project::files_in(&root.join("src"), &["rs"])? {
        if source.strip_prefix(&root)?.with_extension("").iter().any(|part| part == "tests") {
            continue;
        }
        let text = fs::read_to_string(&source)?;
        for found in include.captures_iter(text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default()) {
            files.push(source.with_file_name(&found[1]).canonicalize()?);
        }
        files.push(source);
    }
    files.iter().map(|file| Ok(file.strip_prefix(&root)?.to_owned())).collect()
}

/// From the unpacked package and from a `file://` git URL, offline and away from the checkout.
pub fn install_both_ways(unpacked: &Path, scratch: &Path) -> Result<()> {
    let install = |name: &str, source: &[&str]| -> Result<()> {
        let prefix = scratch.join(format!("from-{name}"));
        let mut cargo = project::cargo();
        cargo.current_dir(scratch).args(["install", "--debug", "--locked", "--offline", "--quiet"]).args(source);
        // The dependencies are built once for both, and kept for the next run.
        cargo.arg("--root").arg(&prefix).arg("--target-dir").arg(project::target_dir().join("install"));
        project::succeed(&mut cargo)?;
        super::try_out(&prefix.join("bin/kubemend"))?;
        println!("cargo install from the {name} works");
        Ok(())
    };
    install("package", &["--path", &unpacked.to_string_lossy()])?;
    // Under --offline cargo will not clone, even from this machine. Asking for a package that is not there only clones.
    let url = format!("file://{}", project::root().display());
    let cloning =
        project::output(project::cargo().current_dir(scratch).args(["install", "--git", &url, "clone-only"]))?;
    ensure!(String::from_utf8_lossy(&cloning.stderr).contains("could not find `clone-only`"), "{cloning:?}");
    install("repository", &["--git", &url, "kubemend"])
}
