//! A private copy of a chart, without what would refuse a marker.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use flate2::read::GzDecoder;
use rayon::prelude::*;
use serde_json::Value;
use walkdir::WalkDir;

use super::templates::{self, Templates};
use crate::base::files::MAX_INPUT_BYTES;
use crate::base::{At, Error, Result};
use crate::catalog::Catalog;
use crate::source::cleanup::PrivateFolder;
use crate::workspace::builds::{self, helm};
use crate::workspace::chart;
use crate::yaml;

/// A template of ours, which prints the values as Helm has merged them with the subcharts'.
const VALUES_TEMPLATE: &str = "templates/zz-kubemend-values.yaml";
const VALUES_KEY: &str = "kubemendValues";
/// Charts within charts.
const MAX_DEPTH: usize = 8;

pub(crate) struct ChartCopy {
    pub name: String,
    work: PrivateFolder,
    flags: Vec<String>,
    is_offline: bool,
    renders: AtomicUsize,
    pub(super) templates: Templates,
    /// The keys under which its subcharts have their values.
    pub(super) subcharts: Vec<String>,
}

impl ChartCopy {
    /// It is rendered for the release and the kinds of `catalog`.
    pub(crate) fn of(folder: &Path, catalog: &Catalog, is_offline: bool) -> Result<Self> {
        let entry = folder.join(chart::FILE);
        let description = yaml::decode(&fs::read(&entry).at(entry.display())?).text.into_owned();
        let work = PrivateFolder::new().at("cannot make a temporary folder")?;
        let root = work.path().join("chart");
        copy(folder, &root).at(folder.display())?;
        let mut templates = Templates::default();
        prepare(&root, true, 0, &mut templates).at(folder.display())?;
        fs::create_dir_all(root.join("templates")).at(folder.display())?;
        let printer =
            format!("{{{{- if .Values.{VALUES_KEY} }}}}\n{VALUES_KEY}: {{{{ toJson .Values }}}}\n{{{{- end }}}}\n");
        fs::write(root.join(VALUES_TEMPLATE), printer).at(folder.display())?;

        let mut subcharts = Vec::new();
        for document in yaml::documents(&description).flatten() {
            if document.root.text("type") == "library" {
                return Err(Error::at(folder.display(), "a library chart renders nothing, so its values land nowhere"));
            }
            for dependency in document.root.list("dependencies") {
                subcharts
                    .extend(["alias", "name"].iter().find_map(|key| dependency.find(key)?.as_str()).map(str::to_owned));
            }
        }
        subcharts.extend(
            fs::read_dir(root.join("charts")).into_iter().flatten().flatten().filter_map(|it| name_of(&it.path())),
        );
        let mut flags = helm::capabilities(catalog);
        flags.extend(templates.custom_api_versions().map(|name| format!("--api-versions={name}")));
        let name = folder.display().to_string();
        Ok(Self { name, work, flags, is_offline, renders: AtomicUsize::new(0), templates, subcharts })
    }

    fn root(&self) -> PathBuf {
        self.work.path().join("chart")
    }

    /// From now on the chart's own checks of its values let all pass.
    pub(super) fn disarm(&self) -> Result<()> {
        for entry in WalkDir::new(self.root()).into_iter().flatten() {
            let within = entry.path().strip_prefix(self.work.path()).unwrap_or(entry.path());
            if within.iter().any(|part| part == "templates")
                && let Ok(text) = fs::read_to_string(entry.path())
                && text.contains("fail")
            {
                fs::write(entry.path(), templates::without_failing(&text)).at("cannot write the chart's copy")?;
            }
        }
        Ok(())
    }

    pub(crate) fn renders(&self) -> usize {
        self.renders.load(Ordering::Relaxed)
    }

    /// The inner error is what Helm said.
    pub(super) fn render(&self, values: &Value) -> Result<Result<String, String>> {
        self.run(values, &[])
    }

    /// With the chart's CRDs, and with a document for [`merged_values`].
    pub(super) fn render_all(&self, values: &Value) -> Result<Result<String, String>> {
        self.run(values, &["--include-crds", "--set", &format!("{VALUES_KEY}=true")])
    }

    fn run(&self, values: &Value, flags: &[&str]) -> Result<Result<String, String>> {
        self.renders.fetch_add(1, Ordering::Relaxed);
        let mut file = tempfile::NamedTempFile::new_in(self.work.path()).at("cannot write the values")?;
        file.write_all(yaml::to_text(values).as_bytes()).at("cannot write the values")?;
        let mut command = builds::tool("helm", self.is_offline);
        command.env("HELM_NO_PLUGINS", "1").arg("template").args(&self.flags).args(flags);
        command.arg(self.root()).arg("--values").arg(file.path());
        let outcome =
            builds::run([command], Path::new(&self.name), "--chart").map_err(|it| Error::at(it.file, it.message))?;
        Ok(outcome.map(|printed| String::from_utf8_lossy(&printed).into_owned()))
    }

    /// What Helm says of each set of values under this `values.schema.json`, if it refuses them. No render follows this.
    pub(crate) fn refusals(&self, schema: &[u8], all_values: &[&Value]) -> Result<Vec<Option<String>>> {
        for entry in WalkDir::new(self.root())
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_name() == "templates")
            .collect::<Vec<_>>()
        {
            // One within another is gone already.
            let _ = fs::remove_dir_all(entry.path());
        }
        fs::write(self.root().join(chart::VALUES_SCHEMA), schema).at("cannot write the schema")?;
        all_values.par_iter().map(|values| Ok(self.render(values)?.err())).collect()
    }
}

/// From the text of [`ChartCopy::render_all`].
pub(super) fn merged_values(rendered: &str) -> Option<Value> {
    let line = rendered.lines().find_map(|line| line.strip_prefix(VALUES_KEY)?.strip_prefix(": "))?;
    let mut values: Value = serde_json::from_str(line).ok()?;
    values.as_object_mut()?.shift_remove(VALUES_KEY);
    Some(values)
}

fn name_of(subchart: &Path) -> Option<String> {
    let text = fs::read_to_string(subchart.join(chart::FILE)).ok()?;
    Some(yaml::documents(&text).next()?.ok()?.root.text("name").to_owned())
}

/// Helm follows links, and so does this.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let mut bytes = 0;
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.map_err(Error::new)?;
        let target = to.join(entry.path().strip_prefix(from).map_err(Error::new)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target).map_err(Error::new)?;
        } else if entry.file_type().is_file() {
            let mut source = fs::File::open(entry.path()).at(entry.path().display())?.take(MAX_INPUT_BYTES + 1);
            bytes +=
                std::io::copy(&mut source, &mut fs::File::create(&target).map_err(Error::new)?).map_err(Error::new)?;
        }
        if bytes > MAX_INPUT_BYTES {
            return Err(Error::new(format_args!(
                "the chart is larger than the limit of {} MiB",
                MAX_INPUT_BYTES >> 20
            )));
        }
    }
    Ok(())
}

/// Removes the schemas, and the notes, in which charts check their values. Unpacks the subcharts, to do the same.
fn prepare(root: &Path, is_top: bool, depth: usize, templates: &mut Templates) -> Result<()> {
    for unwanted in [chart::VALUES_SCHEMA, "templates/NOTES.txt"].map(|name| root.join(name)) {
        if unwanted.is_file() {
            fs::remove_file(unwanted).map_err(Error::new)?;
        }
    }
    for entry in WalkDir::new(root.join("templates")).sort_by_file_name().into_iter().flatten() {
        if let (Ok(bytes), Ok(name)) = (fs::read(entry.path()), entry.path().strip_prefix(root)) {
            templates.add(&name.to_string_lossy(), &String::from_utf8_lossy(&bytes), is_top);
        }
    }
    let subcharts = WalkDir::new(root.join("charts")).min_depth(1).max_depth(1).sort_by_file_name();
    for mut subchart in
        Vec::from_iter(subcharts.into_iter().flatten().map(|it| it.into_path()).filter(|_| depth < MAX_DEPTH))
    {
        if subchart.extension().is_some_and(|extension| extension == "tgz") {
            subchart = unpack(&subchart).at(subchart.file_name().unwrap_or_default().display())?;
        }
        prepare(&subchart, false, depth + 1, templates)?;
    }
    Ok(())
}

fn unpack(archive: &Path) -> std::io::Result<PathBuf> {
    let around = archive.with_extension("unpacking");
    let mut entries = tar::Archive::new(GzDecoder::new(fs::File::open(archive)?).take(MAX_INPUT_BYTES));
    fs::create_dir(&around)?;
    // Helm reads no link from an archive.
    for entry in entries.entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() {
            entry.unpack_in(&around)?;
        }
    }
    let folder = archive.with_extension("unpacked");
    let top = fs::read_dir(&around)?.next().ok_or_else(|| std::io::Error::other("the archive is empty"))??;
    fs::rename(top.path(), &folder)?;
    fs::remove_dir_all(around)?;
    fs::remove_file(archive)?;
    Ok(folder)
}
