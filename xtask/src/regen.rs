//! Runs the whole pipeline on every offline source, and keeps the committed files true.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kubemend::diff::{self, Effect, Format};
use kubemend::emit::{Bundle, Flavor};
use kubemend::patch::{self, Patcher};
use kubemend::{Catalog, Repairs, Sources};
use rayon::prelude::*;

use crate::project;
use crate::sources::{self, Crd, Listing, Spec};

const BUNDLES: &str = "generated/bundles";

#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if a committed file is stale
    #[arg(long)]
    check: bool,
}

/// Content by path from the checkout's root.
type Files = BTreeMap<PathBuf, String>;

pub fn run(args: &Args) -> Result<()> {
    let listing = Listing::read()?;
    let mut offline: Vec<&Spec> = listing.specs.iter().filter(|spec| spec.file.is_some()).collect();
    offline
        .sort_by_cached_key(|spec| (&spec.project, spec.version.split('.').flat_map(str::parse).collect::<Vec<u32>>()));
    let upstream: Vec<Catalog> = offline.par_iter().map(|spec| load(spec)).collect::<Result<_>>()?;
    let regenerate = |index: usize| {
        let before = index.checked_sub(1).filter(|&before| offline[before].project == offline[index].project);
        version(offline[index], &upstream[index], before.map(|before| &upstream[before]), args.check)
    };
    let versions: Vec<(String, Files)> = (0..offline.len()).into_par_iter().map(regenerate).collect::<Result<_>>()?;

    println!("{:<20} {:>6} {:>7} {:>8} {:>5}", "source", "files", "widens", "narrows", "both");
    let mut files = from_the_code();
    for (row, committed) in versions {
        println!("{row}");
        files.extend(committed);
    }
    for crd in &listing.crds {
        files.extend(crd_patches(crd).with_context(|| format!("CRD {}", crd.name))?);
    }
    settle(&files, args.check)
}

fn load(spec: &Spec) -> Result<Catalog> {
    let file = sources::folder().join(spec.file.as_deref().unwrap_or_default());
    ensure!(
        sources::sha256_hex(&fs::read(&file)?) == spec.sha256,
        "{} does not have the digest in sources.toml",
        file.display()
    );
    let sources = Sources::default().offline();
    Ok(if spec.project == "kubernetes" { sources.kubernetes(&spec.version) } else { sources.openshift(&spec.version) }
        .load()?)
}

/// Writes the bundle unless `check`, and returns the table's row and the files to commit.
fn version(spec: &Spec, upstream: &Catalog, before: Option<&Catalog>, check: bool) -> Result<(String, Files)> {
    let mut repaired = upstream.clone();
    Repairs::default().apply(&mut repaired)?;
    let bundle = Bundle::new(&repaired)?;
    ensure!(bundle.omissions().is_empty(), "{}", bundle.omissions().join("\n"));
    if !check {
        bundle.write(project::root().join(BUNDLES), Flavor::ALL)?;
    }

    let name = upstream.name();
    let folder = Path::new("generated").join(format!("{}-{}", spec.project, spec.series()));
    let digests = Flavor::ALL.iter().map(|&flavor| format!("{}  {}\n", bundle.digest(flavor), flavor.id())).collect();
    let report = diff::repairs(
        upstream,
        &Repairs::default(),
        &diff::Options::default().labels(format!("upstream {name}"), "repaired"),
    )?;
    let mut files = Files::from([
        (folder.join("digests.txt"), digests),
        (folder.join("against-upstream.md"), report.render(Format::Markdown)),
    ]);
    if let Some(before) = before {
        let report = diff::compare(before, upstream, &diff::Options::default().labels(before.name(), name))?;
        files.insert(folder.join("against-previous.md"), report.render(Format::Markdown));
    }
    let [widens, narrows, both] = [Effect::Widens, Effect::Narrows, Effect::Both].map(|effect| report.count(effect));
    let source = format!("{} {name}", spec.project);
    Ok((format!("{source:<20} {:>6} {widens:>7} {narrows:>8} {both:>5}", bundle.file_names().len()), files))
}

/// A kustomize component, whose files are the JSON Patches.
fn crd_patches(crd: &Crd) -> Result<Files> {
    let path = match &crd.path {
        Some(path) => sources::folder().join(path),
        None => {
            let mut fetch = project::kubemend()?;
            project::succeed(fetch.env_remove("KUBEMEND_OFFLINE").args(["fetch", &format!("crd:{}", crd.name)]))?
                .trim()
                .into()
        }
    };
    let patched = Patcher::default().patch(&crd.name, &fs::read(path)?)?;
    let folder = Path::new("generated/crds").join(&crd.name);
    let mut files: Files = patch::kustomize_component(std::slice::from_ref(&patched))?
        .into_iter()
        .map(|(name, text)| (folder.join(name), text))
        .collect();
    files.insert(folder.join("changes.diff"), patched.diff());
    println!("{:<20} {:>6}", format!("crd {}", crd.name), files.len());
    Ok(files)
}

fn from_the_code() -> Files {
    let schemas =
        kubemend::cli::own_schemas().into_iter().map(|(name, text)| (Path::new("docs/schemas").join(name), text));
    schemas.chain([("docs/reference.md".into(), kubemend::cli::reference_page())]).collect()
}

/// Writes what differs and removes what is left over in `generated/`; under `check`, fails instead.
fn settle(files: &Files, check: bool) -> Result<()> {
    let root = project::root();
    let stale: Vec<(&PathBuf, &String)> =
        files.iter().filter(|(path, text)| fs::read_to_string(root.join(path)).ok().as_ref() != Some(text)).collect();
    let mut left_over = Vec::new();
    for folder in fs::read_dir(root.join("generated"))
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path() != root.join(BUNDLES))
    {
        left_over.extend(project::files_in(&folder.path(), &["md", "txt", "json", "yaml", "diff"])?);
    }
    left_over.retain(|path| path.strip_prefix(root).is_ok_and(|path| !files.contains_key(path)));
    if check {
        let names: Vec<String> =
            stale.iter().map(|(path, _)| *path).chain(&left_over).map(|path| path.display().to_string()).collect();
        ensure!(names.is_empty(), "stale; run `cargo xtask regen`:\n  {}", names.join("\n  "));
        println!("{} committed files are up to date", files.len());
        return Ok(());
    }
    for (path, text) in &stale {
        fs::create_dir_all(root.join(path).parent().unwrap_or(root))?;
        fs::write(root.join(path), text)?;
    }
    left_over.iter().try_for_each(fs::remove_file)?;
    println!("the bundles are in {BUNDLES}; {} committed files changed", stale.len() + left_over.len());
    Ok(())
}
