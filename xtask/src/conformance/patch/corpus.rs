//! Every CRD of the corpus, as shipped and as patched.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;

use super::{CRDS, headline, kubectl, name_of, objects_in, patch, side_by_side};
use crate::project;
use crate::server::Server;

pub struct Corpus {
    pub source: PathBuf,
    work: tempfile::TempDir,
    /// Those that `--write` changed. The others are the same bytes, and need no server to say so.
    pub changed: Vec<Crd>,
}

pub struct Crd {
    /// Such as `keda/keda.sh_scaledjobs.yaml`.
    pub file: PathBuf,
    pub stock: Value,
    pub written: Value,
}

impl Corpus {
    /// Runs `--write` on a copy, and emits the component for what changed.
    pub fn patch() -> Result<Self> {
        let source = project::corpus()?.join("crds");
        let work = tempfile::tempdir()?;
        let copy = work.path().join("written");
        let mut files = Vec::new();
        for path in project::files_in(&source, &["yaml"])? {
            let file = path.strip_prefix(&source)?.to_owned();
            fs::create_dir_all(copy.join(file.parent().context("a file has a folder")?))?;
            fs::write(copy.join(&file), fs::read(&path)?)?;
            files.push(file);
        }
        patch(["--write"], &copy)?;
        ensure!(patch(["--check"], &copy)?.is_empty(), "a second run changes something");

        // Deeper folders hold samples and charts.
        files.retain(|file| {
            file.iter().count() == 2 && fs::read(source.join(file)).ok() != fs::read(copy.join(file)).ok()
        });
        let read = |folder: &Path| objects_in(files.iter().map(|file| folder.join(file)));
        let (stock, written) = rayon::join(|| read(&source), || read(&copy));
        let (stock, written) = (stock?, written?);
        ensure!(stock.len() == files.len() && written.len() == files.len(), "expected one CRD in each file");
        let mut emit = project::kubemend()?;
        emit.args(["patch", "--emit", "kustomize", "--output"]).arg(work.path().join("component"));
        project::succeed(emit.args(files.iter().map(|file| source.join(file))))?;
        let changed =
            files.into_iter().zip(stock).zip(written).map(|((file, stock), written)| Crd { file, stock, written });
        Ok(Self { source, work, changed: changed.collect() })
    }

    /// It holds `written`, the patched copy of the corpus, and `component`.
    pub fn work(&self) -> &Path {
        self.work.path()
    }

    pub fn count_fenced_fields(&self) -> Result<()> {
        let table = fs::read_to_string(self.source.join("quantity-fields.tsv"))?;
        let (mut all, mut allowed) = (0, 0);
        for row in table.lines().skip(1) {
            let [file, _, fields, needed] = row.split('\t').collect::<Vec<_>>()[..] else { continue };
            let (fields, needed): (usize, usize) = (fields.parse()?, needed.parse()?);
            let crd = self.changed.iter().find(|crd| crd.file == Path::new(file));
            let found = crd.map_or(0, |crd| fenced_fields(&crd.written));
            ensure!(found == fields - needed, "{file}: {found} fields are fenced, and {} can be", fields - needed);
            (all, allowed) = (all + fields, allowed + found);
        }
        let fenced: usize = self.changed.iter().map(|crd| fenced_fields(&crd.written)).sum();
        ensure!(fenced == allowed && fenced > 0, "{fenced} fields are fenced, and the table allows {allowed}");
        println!("{fenced} of {all} Quantity fields are fenced, and {} CRDs changed", self.changed.len());
        Ok(())
    }

    pub fn passes_the_gate(&self) -> Result<()> {
        self.changed.par_iter().try_for_each(|Crd { file, .. }| {
            let sides = [self.source.join(file), self.work().join("written").join(file)];
            project::succeed(project::kubemend()?.args(["diff", "--fail-on", "narrows"]).args(sides)).map(drop)
        })?;
        println!("each patched CRD passes `diff --fail-on narrows`");
        Ok(())
    }

    fn others(&self) -> impl ParallelIterator<Item = &Crd> {
        self.changed.par_iter().filter(|crd| name_of(&crd.stock) != headline::CRD)
    }

    /// Installs the CRDs as shipped, and returns the samples of their kinds that are then accepted.
    pub fn install(&self, server: &Server) -> Result<Vec<Value>> {
        let install = |crd: &Crd| Ok(usize::from(server.install_crd(&crd.stock)?.accepted));
        let installed: usize = side_by_side(|| self.others().map(install).sum())?;
        let files = project::files_in(&self.source, &["yaml"])?;
        let mut samples = objects_in(files.iter().filter(|file| file.iter().any(|part| part == "samples")))?;
        samples.retain(|sample| self.changed.iter().any(|crd| crd.stock["spec"]["names"]["kind"] == sample["kind"]));
        let judge = |sample: Value| Ok(server.verdict(&sample)?.accepted.then_some(sample));
        let accepted: Vec<Option<Value>> = side_by_side(|| samples.into_par_iter().map(judge).collect())?;
        let accepted: Vec<Value> = accepted.into_iter().flatten().collect();
        ensure!(installed > 0 && !accepted.is_empty(), "the server took nothing");
        println!("  {} of the CRDs install as shipped, and accept {} samples", installed + 1, accepted.len());
        Ok(accepted)
    }

    pub fn upgrade(&self, server: &Server) -> Result<()> {
        let is_installed = |crd: &&Crd| server.get(&format!("{CRDS}/{}", name_of(&crd.stock))).is_ok();
        self.others().filter(is_installed).try_for_each(|crd| self.upgrade_one(server, crd))
    }

    /// The server must take the written CRD as a new one, and `kubectl patch` must turn the stock one into it.
    pub fn upgrade_one(&self, server: &Server, crd: &Crd) -> Result<()> {
        let name = name_of(&crd.stock);
        let created = server.verdict(&crd.written)?;
        // Validation comes before the search for the name.
        ensure!(created.status == 409, "{name}: the server refuses it once patched: {}", created.message);
        let live: Value = serde_json::from_str(&project::succeed(&mut self.kubectl_patch(server, name)?)?)?;
        let path = format!("{CRDS}/{name}?dryRun=All");
        let replace = serde_json::json!([{"op": "replace", "path": "/spec", "value": crd.written["spec"]}]);
        let written = server.request("PATCH", &path, "application/json-patch+json", &replace.to_string())?.json()?;
        ensure!(live["spec"] == written["spec"], "{name}: `kubectl patch` and --write give different CRDs");
        Ok(())
    }

    pub fn kubectl_patch(&self, server: &Server, name: &str) -> Result<std::process::Command> {
        let mut command = kubectl(server)?;
        command.args([
            "patch",
            "customresourcedefinitions.v1.apiextensions.k8s.io",
            name,
            "--type=json",
            "--output=json",
        ]);
        command.arg("--patch-file").arg(self.work().join(format!("component/{name}.patch.json")));
        Ok(command)
    }
}

fn fenced_fields(value: &Value) -> usize {
    match value {
        Value::Object(_) if value["minProperties"] == 1 && value["maxProperties"] == 0 => 1,
        Value::Object(entries) => entries.values().map(fenced_fields).sum(),
        Value::Array(items) => items.iter().map(fenced_fields).sum(),
        _ => 0,
    }
}
