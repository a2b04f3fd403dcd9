//! `kubemend generate --chart`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Outcome, merge, output};
use crate::base::{At, Error, Gvk, Input, Result, files, folders, wording};
use crate::catalog::Catalog;
use crate::emit::values_schema::{ChartFacts, Request, Typing, ValuesSchema};
use crate::manifest::Parameters;
use crate::source::cleanup;
use crate::validate::{Locations, without_secrets};
use crate::workspace::probe::{self, ChartCopy, Probe};
use crate::workspace::{CHART_FILE, Piece, VALUES_FILE, VALUES_SCHEMA_FILE};
use crate::{crd, yaml};

pub(super) struct Job<'a> {
    /// Repaired.
    pub catalog: Catalog,
    pub locations: Locations,
    /// For the Kubernetes types that the author's own schema refers to.
    pub request: &'a Request<'a>,
    pub values_files: &'a [PathBuf],
    pub is_offline: bool,
    pub only_checks: bool,
    pub is_verbose: bool,
}

/// A commit hook names the files that have changed, so a file stands for the chart around it.
fn charts_of(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut charts = BTreeSet::new();
    for path in paths {
        if is_chart(path) {
            charts.insert(path.clone());
        } else if !path.is_file() {
            return Err(Error::at(path.display(), format_args!("there is no {CHART_FILE} here")));
        } else if let Some(chart) = chart_around(path) {
            charts.insert(if chart.as_os_str().is_empty() { ".".into() } else { chart.to_owned() });
        } else {
            output::note(format_args!("{}: skipped, since it is in no chart", path.display()));
        }
    }
    Ok(charts)
}

fn is_chart(folder: &Path) -> bool {
    folder.join(CHART_FILE).is_file()
}

/// A subchart may not render alone, and its parent's schema covers it.
fn chart_around(file: &Path) -> Option<&Path> {
    let chart = file.ancestors().find(|folder| is_chart(folder))?;
    let parent = chart.parent().filter(|folder| folder.ends_with("charts")).and_then(Path::parent);
    match parent {
        Some(parent) if is_chart(parent) => chart_around(parent),
        _ => Some(chart),
    }
}

impl Job<'_> {
    pub(super) fn run(&self, paths: &[PathBuf]) -> Result<Outcome> {
        cleanup::clean_up_on_signals().at("cannot watch for signals")?;
        let mut outcome = Outcome::Clean;
        for chart in charts_of(paths)? {
            if self.run_on(&chart)? != Outcome::Clean {
                outcome = Outcome::Findings;
            }
        }
        Ok(outcome)
    }

    fn run_on(&self, folder: &Path) -> Result<Outcome> {
        let path = folder.join(VALUES_SCHEMA_FILE);
        let schema = merge::with_referenced_types(&path, self.request)?;
        let own_values = folder.join(VALUES_FILE);
        let values_text = if own_values.exists() {
            yaml::decode(&Input::read(&own_values)?.bytes).text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            String::new()
        };
        let examples = self.examples(folder)?;
        let copy = ChartCopy::of(folder, &self.catalog, self.is_offline)?;
        let defaults = json!({});
        let all_values = Vec::from_iter([&defaults].into_iter().chain(examples.iter().map(|(_, values)| values)));
        let piece = Piece::whole(VALUES_FILE, values_text.clone());
        let masked = |said: &str| without_secrets([&piece].into_iter(), &Parameters::default(), said);
        let (base, rendered) = probe::first_that_renders(&copy, folder, &all_values, &masked)?;
        let probe = probe::probe(&copy, base, rendered, all_values.len())?;
        let catalogs = self.catalogs_for(&probe)?;
        let facts = ChartFacts { probe: &probe, values_text: &values_text, examples: &examples, catalogs: &catalogs };
        let (bytes, typing) = schema.with_chart(&facts)?;
        typing.warnings.iter().for_each(output::warning);

        // The author's own part may refuse them, as it does when it demands a value.
        let ours_alone = ValuesSchema::empty(String::new()).with_chart(&facts)?.0;
        let names = [own_values.display().to_string()].into_iter().chain(examples.iter().map(|(name, _)| name.clone()));
        for (name, refusal) in names.zip(copy.refusals(&ours_alone, &all_values)?) {
            if let Some(said) = refusal.filter(|said| said.contains("schema")) {
                return Err(Error::at(
                    name,
                    format_args!(
                        "Helm would refuse this under the new schema, so none was written: {}",
                        without_values(&said)
                    ),
                ));
            }
        }
        self.report(&path, &typing, copy.renders())?;
        let is_fresh = std::fs::read(&path).is_ok_and(|old| old == bytes);
        if !is_fresh && self.only_checks {
            output::note(format_args!(
                "{} is {}; run this without --check",
                path.display(),
                if path.exists() { "stale" } else { "missing" }
            ));
            return Ok(Outcome::Findings);
        } else if !is_fresh {
            files::write_atomically(&path, &bytes)?;
        }
        Ok(Outcome::Clean)
    }

    /// Those of `--values`, and chart-testing's.
    fn examples(&self, folder: &Path) -> Result<Vec<(String, Value)>> {
        let mut of_ci = folders::all_below(&folder.join("ci"));
        of_ci.retain(|file| file.extension().is_some_and(|it| it == "yaml" || it == "yml"));
        of_ci.sort();
        let mut examples = Vec::new();
        for file in self.values_files.iter().chain(&of_ci) {
            let Input { name, bytes } = Input::read(file)?;
            let text = yaml::decode(&bytes).text;
            let document = yaml::documents(&text).next().transpose().map_err(|error| error.locate(&name, &text))?;
            examples.extend(document.map(|it| it.root.to_json()).filter(Value::is_object).map(|values| (name, values)));
        }
        Ok(examples)
    }

    /// A kind's schema is the release's or a named CRD's, else that of the chart's own CRD, else a location's.
    fn catalogs_for(&self, probe: &Probe) -> Result<BTreeMap<Gvk, Arc<Catalog>>> {
        let sightings = probe.values.iter().flat_map(|value| &value.sightings);
        let kinds: BTreeSet<&Gvk> = sightings.flat_map(|it| &it.landings).map(|landing| &landing.kind).collect();
        let mut catalog = self.catalog.clone();
        if kinds.iter().any(|kind| !catalog.kinds.contains_key(kind)) {
            let rendered = Input { name: "the chart's CRDs".to_owned(), bytes: probe.rendered.clone().into_bytes() };
            if let Ok((mut crds, _)) = crd::pack(&[rendered], true) {
                crds.retain(|crd| {
                    crd.unpack().is_ok_and(|crd| {
                        !self.catalog.kinds.keys().any(|it| it.kind == crd.kind && it.group == crd.group)
                    })
                });
                crd::add_packed(&mut catalog, &Vec::from_iter(&crds), crd::Purpose::Checking)?;
            }
        }
        let catalog = Arc::new(catalog);
        let mut catalogs = BTreeMap::new();
        let mut unknown = Vec::new();
        for kind in kinds {
            let found = if catalog.kinds.contains_key(kind) {
                Some(Arc::clone(&catalog))
            } else {
                self.locations.catalog_of(kind, &catalog)?.map(Arc::new)
            };
            match found {
                Some(found) => _ = catalogs.insert(kind.clone(), found),
                None => unknown.push(kind),
            }
        }
        if !unknown.is_empty() {
            let kinds = wording::series(unknown, "and");
            output::note(format_args!(
                "there is no schema for {kinds}; to type what lands there, pass --crd or --schema-location"
            ));
        }
        Ok(catalogs)
    }

    fn report(&self, path: &Path, typing: &Typing, renders: usize) -> Result<()> {
        let mut lines = Vec::new();
        if self.is_verbose {
            for (route, landings) in &typing.typed {
                let places = landings.iter().map(|landing| format!("{} {}", landing.kind.kind, landing.route));
                lines.push(format!("{route}: {}", Vec::from_iter(places).join(", ")));
            }
            lines.extend(typing.open.iter().map(|route| format!("{route}: open")));
        }
        let all = wording::count(typing.typed.len() + typing.left_to_author + typing.open.len(), "value");
        let left = match typing.left_to_author {
            0 => String::new(),
            count => format!(", and {count} left to your own schema"),
        };
        lines.push(format!(
            "{}: {} of {all} typed{left}, in {}",
            path.display(),
            typing.typed.len(),
            wording::count(renders, "render")
        ));
        output::print(String::from_iter(
            lines.iter().map(|line| format!("{}\n", wording::inert_line(&wording::printable(line)))),
        ))
    }
}

/// Helm quotes the value that it refuses, which may be a credential. The places are enough.
fn without_values(said: &str) -> String {
    let places = said.split(" - ").skip(1).filter_map(|fault| Some(fault.split_once(": ")?.0));
    wording::series(places.collect::<indexmap::IndexSet<_>>(), "and")
}
