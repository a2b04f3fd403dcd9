//! A private copy of a chart, without what would refuse a marker.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde_json::Value;
use walkdir::WalkDir;

use super::templates::{self, Templates};
use crate::base::{At, Error, Result};
use crate::catalog::Catalog;
use crate::source::cleanup::PrivateFolder;
use crate::workspace::builds::helm::{self, tree};
use crate::workspace::builds::tools;
use crate::workspace::chart;
use crate::yaml;

/// A template of ours, which prints the values as Helm has merged them with the subcharts'.
const VALUES_TEMPLATE: &str = "templates/zz-kubemend-values.yaml";
const VALUES_KEY: &str = "kubemendValues";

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
        tree::copy(folder, &root).at(folder.display())?;
        let mut templates = Templates::default();
        let mut texts: Vec<Arc<str>> = Vec::new();
        for chart in tree::unpacked(&root).at(folder.display())? {
            // A schema would refuse markers, and so would the notes, in which charts check their values.
            for unwanted in [chart::VALUES_SCHEMA, "templates/NOTES.txt"].map(|name| chart.join(name)) {
                if unwanted.is_file() {
                    fs::remove_file(unwanted).at(folder.display())?;
                }
            }
            for file in tree::templates_of(&chart) {
                let text = String::from_utf8_lossy(&fs::read(&file).at(folder.display())?).into_owned();
                templates.add(&file.strip_prefix(&chart).unwrap_or(&file).to_string_lossy(), &text, chart == root);
                texts.push(text.into());
            }
        }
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
        let entries = WalkDir::new(root.join("charts")).min_depth(1).max_depth(1).sort_by_file_name();
        subcharts.extend(entries.into_iter().flatten().filter_map(|entry| name_of(entry.path())));
        let mut flags = helm::Capabilities::of(catalog).flags();
        flags.extend(helm::asked_for(texts.into_iter()).iter().map(|name| format!("--api-versions={name}")));
        let name = folder.display().to_string();
        Ok(Self { name, work, flags, is_offline, renders: AtomicUsize::new(0), templates, subcharts })
    }

    fn root(&self) -> PathBuf {
        self.work.path().join("chart")
    }

    /// From now on the chart's own checks of its values let all pass.
    pub(super) fn disarm(&self) -> Result<()> {
        // It takes the same arguments, and prints nothing.
        let change =
            |text: &str| text.contains("fail").then(|| templates::with_function_replaced(text, "fail", r#"and """#));
        tree::rewrite_templates(&self.root(), &change).at("cannot write the chart's copy")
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
        let mut command = tools::tool("helm", self.is_offline);
        command.arg("template").args(&self.flags).args(flags);
        command.arg(self.root()).arg("--values").arg(file.path());
        let outcome = tools::run([command], "--chart").at(&self.name)?;
        Ok(outcome.map(|printed| printed.to_string()))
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

#[test]
fn subcharts_are_in_the_order_of_their_names() {
    let chart = tempfile::tempdir().unwrap();
    fs::write(chart.path().join(chart::FILE), "name: shop").unwrap();
    let names = ["a", "b", "c", "d", "e", "f"];
    for name in names {
        let folder = chart.path().join("charts").join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(chart::FILE), format!("name: {name}")).unwrap();
    }
    assert_eq!(ChartCopy::of(chart.path(), &Catalog::default(), true).unwrap().subcharts, names);
}
