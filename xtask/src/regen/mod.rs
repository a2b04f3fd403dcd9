//! Runs the whole pipeline on the listed sources, and keeps the committed files true.

mod flags;
mod reports;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kubemend::diff::Effect;
use kubemend::emit::{Bundle, Flavor};
use kubemend::patch::{self, Patcher};
use kubemend::{Catalog, Repairs, Sources};
use rayon::prelude::*;

use crate::project;
use crate::sources::{self, Crd, Listing, Spec};

/// The two folders that git ignores.
const BUNDLES: &str = "generated/bundles";
const DOWNLOADS: &str = "generated/downloads";

#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if a committed file is stale
    #[arg(long)]
    check: bool,
    /// Also do the sources that must be downloaded, into generated/downloads
    #[arg(long, conflicts_with = "check")]
    downloads: bool,
    /// Download from this base URL [default: $KUBEMEND_MIRROR, else the projects' own host]
    #[arg(long, value_name = "URL", requires = "downloads")]
    mirror: Option<String>,
}

/// Content by relative path.
type Files = BTreeMap<PathBuf, String>;

pub fn run(args: &Args) -> Result<()> {
    let (listing, root) = (Listing::read()?, project::root());
    let bundles = root.join(BUNDLES);
    let (offline, downloaded): (Vec<&Spec>, Vec<&Spec>) = listing.specs.iter().partition(|spec| spec.file.is_some());
    for spec in &offline {
        let is_whole = sources::sha256_hex(&spec.read()?) == spec.sha256;
        ensure!(is_whole, "the file of {} {} does not have the digest in sources.toml", spec.project, spec.version);
    }
    println!("{:<20} {:>6} {:>7} {:>8} {:>5}", "source", "files", "widens", "narrows", "both");
    let mut files = versions(&offline, &Sources::default().offline(), (!args.check).then_some(&bundles))?;
    for crd in &listing.crds {
        files.extend(
            crd.path.as_ref().map(|path| of_crd(crd, &sources::folder().join(path))).transpose()?.into_iter().flatten(),
        );
    }
    let files = files.into_iter().map(|(path, text)| (Path::new("generated").join(path), text));
    settle(&files.chain(from_the_code()).collect(), args.check)?;
    if !args.downloads {
        return Ok(());
    }

    let mirror = args.mirror.clone().or_else(|| std::env::var("KUBEMEND_MIRROR").ok()).filter(|url| !url.is_empty());
    let mut files = versions(&downloaded, &mirror.iter().fold(Sources::default(), Sources::mirror), Some(&bundles))?;
    for crd in listing.crds.iter().filter(|crd| crd.path.is_none()) {
        let mut fetch = project::kubemend()?;
        fetch.env_remove("KUBEMEND_OFFLINE").envs(mirror.iter().map(|url| ("KUBEMEND_MIRROR", url)));
        let cached = project::succeed(fetch.args(["fetch", &format!("crd:{}", crd.name)]))?;
        files.extend(of_crd(crd, cached.trim().as_ref())?);
    }
    // What an earlier run left may be of a source that is listed no more.
    _ = fs::remove_dir_all(root.join(DOWNLOADS));
    write(&root.join(DOWNLOADS), &files)?;
    println!("{} files on downloaded sources are in {DOWNLOADS}", files.len());
    Ok(())
}

/// The digests and reports of `specs`, which are in order. Their bundles go to `bundles`.
fn versions(specs: &[&Spec], sources: &Sources, bundles: Option<&Path>) -> Result<Files> {
    let load = |spec: &&Spec| -> Result<[Catalog; 2]> {
        let name = if spec.project == "kubernetes" { Sources::kubernetes } else { Sources::openshift };
        let upstream = name(sources.clone(), &spec.version).load()?;
        let lack = upstream.notes().iter().find(|note| note.contains("kubemend fetch"));
        ensure!(lack.is_none(), "{}", lack.cloned().unwrap_or_default());
        let mut repaired = upstream.clone();
        Repairs::default().apply(&mut repaired)?;
        Ok([upstream, repaired])
    };
    // One by one: two releases may need the same download.
    let catalogs: Vec<[Catalog; 2]> = specs.iter().map(load).collect::<Result<_>>()?;
    let regenerate = |index: usize| {
        let before = index.checked_sub(1).filter(|&before| specs[before].project == specs[index].project);
        version(specs[index], &catalogs[index], before.map(|before| &catalogs[before][1]), bundles)
    };
    let done: Vec<(String, Files)> = (0..specs.len()).into_par_iter().map(regenerate).collect::<Result<_>>()?;
    Ok(done.into_iter().inspect(|(row, _)| println!("{row}")).flat_map(|(_, files)| files).collect())
}

/// The table's row and the files. `before` is the previous version, repaired.
fn version(
    spec: &Spec,
    [upstream, repaired]: &[Catalog; 2],
    before: Option<&Catalog>,
    bundles: Option<&Path>,
) -> Result<(String, Files)> {
    let bundle = Bundle::new(repaired)?;
    ensure!(bundle.omissions().is_empty(), "{}", bundle.omissions().join("\n"));
    bundles.into_iter().try_for_each(|folder| bundle.write(folder, Flavor::ALL))?;

    let folder = PathBuf::from(format!("{}-{}", spec.project, spec.series()));
    let digests = Flavor::ALL.iter().map(|&flavor| format!("{}  {}\n", bundle.digest(flavor), flavor.id())).collect();
    let (report, text) = reports::against_upstream(upstream, repaired)?;
    let mut files = Files::from([(folder.join("digests.txt"), digests), (folder.join("against-upstream.md"), text)]);
    if let Some(before) = before {
        files.insert(folder.join("against-previous.md"), reports::against_previous(before, repaired)?);
    }
    let [widens, narrows, both] = [Effect::Widens, Effect::Narrows, Effect::Both].map(|effect| report.count(effect));
    let source = format!("{} {}", spec.project, upstream.name());
    Ok((format!("{source:<20} {:>6} {widens:>7} {narrows:>8} {both:>5}", bundle.file_names().len()), files))
}

/// A kustomize component, whose files are the JSON Patches, and the schemas for a cluster without and with them.
fn of_crd(crd: &Crd, path: &Path) -> Result<Files> {
    let original = fs::read(path).with_context(|| path.display().to_string())?;
    let patched = Patcher::default().patch(&crd.name, &original)?;
    let component = patch::kustomize_component(std::slice::from_ref(&patched))?;
    let mut files: Files = component.into_iter().map(|(name, text)| (name.into(), text)).collect();
    files.insert("changes.diff".into(), patched.diff());
    for (folder, text) in [("schemas", &original[..]), ("schemas-patched", patched.bytes())] {
        let scratch = tempfile::tempdir()?;
        fs::write(scratch.path().join("crd.yaml"), text)?;
        let generate = ["generate", "--crd", "crd.yaml", "--layout", "group", "-o", folder];
        project::succeed(project::kubemend()?.args(generate).current_dir(&scratch))?;
        for schema in project::files_in(scratch.path(), &["json"])? {
            files.insert(schema.strip_prefix(&scratch)?.to_owned(), fs::read_to_string(&schema)?);
        }
    }
    println!("{:<20} {:>6}", format!("crd {}", crd.name), files.len());
    Ok(files.into_iter().map(|(path, text)| (Path::new("crds").join(&crd.name).join(path), text)).collect())
}

fn write<'a>(root: &Path, files: impl IntoIterator<Item = (&'a PathBuf, &'a String)>) -> Result<()> {
    for (path, text) in files {
        fs::create_dir_all(root.join(path).parent().unwrap_or(root))?;
        fs::write(root.join(path), text)?;
    }
    Ok(())
}

fn from_the_code() -> Files {
    let schemas =
        kubemend::cli::own_schemas().into_iter().map(|(name, text)| (Path::new("docs/schemas").join(name), text));
    schemas.chain([("docs/reference.md".into(), kubemend::cli::reference_page() + &flags::markdown())]).collect()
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
        .filter(|entry| ![BUNDLES, DOWNLOADS].map(|ignored| root.join(ignored)).contains(&entry.path()))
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
    write(root, stale.iter().copied())?;
    left_over.iter().try_for_each(fs::remove_file)?;
    println!("the bundles are in {BUNDLES}; {} committed files changed", stale.len() + left_over.len());
    Ok(())
}
