//! Which definitions a merge writes, and how it makes them. Types that it is not asked about stay as they are.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::ValuesSchema;
use super::references::{TypeReference, local_name, references_in};
use crate::base::{At, Error, Result, Version, wording};
use crate::catalog::Catalog;
use crate::emit::Excerpt;
use crate::repair::{Choice, Repairs};

/// The keyword under which a merged type says how it was made.
const MAKING: &str = "x-kubemend";

pub(crate) struct Request<'a> {
    /// As `--definition` names them.
    pub definitions: &'a [String],
    /// `None` if no flavour is named.
    pub strict: Option<bool>,
    pub repairs: &'a Repairs,
    pub flags_name_a_spec: bool,
    pub settings_name_a_spec: bool,
    /// The unrepaired catalog of a release, or else of the flags and settings.
    pub load: &'a dyn Fn(Option<Version>) -> Result<Catalog>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(super) definitions: Map<String, Value>,
    /// The types that were named or that the chart refers to.
    pub types: BTreeSet<String>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Making {
    #[serde(skip_serializing_if = "Option::is_none")]
    kubernetes: Option<String>,
    strict: bool,
    #[serde(flatten)]
    repairs: Choice,
}

impl Making {
    fn release(&self) -> Option<Version> {
        self.kubernetes.as_ref()?.parse().ok()
    }
}

struct Planner<'a> {
    chart: &'a ValuesSchema,
    request: &'a Request<'a>,
    /// Repaired, each with the release and the repairs that were asked for.
    catalogs: Vec<(Option<Version>, Choice, Catalog)>,
    plan: Plan,
}

impl ValuesSchema {
    pub(crate) fn plan(&self, request: &Request<'_>) -> Result<Plan> {
        let mut planner = Planner { chart: self, request, catalogs: Vec::new(), plan: Plan::default() };
        planner.run()?;
        Ok(planner.plan)
    }

    pub(crate) fn refers_to_kubernetes_types(&self) -> bool {
        !self.type_references().is_empty()
    }

    fn definition(&self, name: &str) -> Option<&Value> {
        self.json.get("definitions")?.get(name)
    }

    fn making_of(&self, name: &str) -> Option<Making> {
        Making::deserialize(self.definition(name)?.get(MAKING)?).ok()
    }

    fn definition_names(&self) -> impl Iterator<Item = &str> {
        self.json["definitions"].as_object().into_iter().flat_map(Map::keys).map(String::as_str)
    }

    /// Those in the chart's own part of the file.
    fn type_references(&self) -> Vec<TypeReference<'_>> {
        let mut own = Vec::new();
        for (keyword, value) in self.json.as_object().into_iter().flatten() {
            match value {
                Value::Object(definitions) if keyword == "definitions" => {
                    let authors = definitions.iter().filter(|(name, _)| !name.starts_with("io.k8s."));
                    own.extend(authors.flat_map(|(_, definition)| references_in(definition)));
                }
                Value::String(reference) if keyword == "$ref" => own.push(reference),
                _ => own.extend(references_in(value)),
            }
        }
        own.into_iter().filter_map(TypeReference::parse).collect()
    }

    /// A definition of the file, and those that it uses.
    fn used_by<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str> {
        let mut used = BTreeSet::new();
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            if let Some(definition) = self.definition(name)
                && used.insert(name)
            {
                pending.extend(references_in(definition).into_iter().filter_map(local_name));
            }
        }
        used
    }
}

impl Planner<'_> {
    fn run(&mut self) -> Result<()> {
        let (chart, request) = (self.chart, self.request);
        let references = chart.type_references();
        let named_release = if request.flags_name_a_spec { None } else { self.release_in(&references)? };
        let is_release_asked = request.flags_name_a_spec || request.settings_name_a_spec || named_release.is_some();
        let recorded = chart.definition_names().filter_map(|name| chart.making_of(name)?.release());
        let newest = recorded.max_by_key(|release| release.series());
        let release = if is_release_asked { named_release } else { newest };

        let catalog = self.catalog(release, &request.repairs.choice)?;
        let mut wanted: BTreeSet<String> =
            Excerpt::new(catalog, request.definitions, false)?.named.into_iter().map(str::to_owned).collect();
        let mut earlier: BTreeSet<&str> = chart.definition_names().filter(|it| chart.making_of(it).is_some()).collect();
        let mut types = wanted.clone();
        for TypeReference { file, name, .. } in &references {
            let is_present = chart.definition(name).is_some();
            // A spec's type may be unknown to us, and then the `$ref` stays.
            if !(file.is_empty() || file.ends_with(super::DEFINITIONS) || catalog.definitions.contains_key(*name)) {
                continue;
            }
            if is_present {
                earlier.insert(name);
            }
            if !is_present || !file.is_empty() {
                wanted.insert((*name).to_owned());
            }
            types.insert((*name).to_owned());
        }
        let asks_for_change = is_release_asked || request.strict.is_some() || !request.repairs.is_default();
        if request.definitions.is_empty() && asks_for_change {
            let known = earlier.iter().filter(|name| catalog.definitions.contains_key(**name));
            wanted.extend(known.map(|name| (*name).to_owned()));
        }
        if types.is_empty() && earlier.is_empty() {
            return Err(Error::at(&chart.input.name, "refers to no Kubernetes type; name one with --definition"));
        }
        self.plan.types = types;

        let mut makings = BTreeMap::new();
        for name in &wanted {
            let before = match chart.making_of(name) {
                Some(making) => making,
                None if chart.definition(name).is_none() => {
                    let strict = references.iter().any(|reference| reference.name == name && reference.is_strict());
                    Making { strict, ..Making::default() }
                }
                None if asks_for_change => self.making_by_content(name, release)?,
                // Nothing tells which release it is of.
                None => {
                    earlier.insert(name);
                    continue;
                }
            };
            let release = if is_release_asked { release } else { before.release().or(release) };
            let strict = request.strict.unwrap_or(before.strict);
            makings.insert(name.as_str(), (release, strict, request.repairs.clone().or(&before.repairs).choice));
        }
        earlier.retain(|name| !makings.contains_key(name));
        for (name, (release, strict, repairs)) in makings {
            self.add(name, release, Making { kubernetes: None, strict, repairs }, &earlier)?;
        }
        Ok(())
    }

    fn release_in(&self, references: &[TypeReference<'_>]) -> Result<Option<Version>> {
        let mut releases: Vec<Version> = references.iter().filter_map(TypeReference::release).collect();
        releases.sort_by_key(|release| release.series());
        releases.dedup();
        if releases.len() > 1 {
            let cause = format!("its $refs name Kubernetes {}; choose one with -k", wording::series(releases, "and"));
            return Err(Error::at(&self.chart.input.name, cause));
        }
        Ok(releases.pop())
    }

    fn catalog(&mut self, release: Option<Version>, repairs: &Choice) -> Result<&Catalog> {
        let known = self.catalogs.iter().position(|(of, with, _)| *of == release && with == repairs);
        if known.is_none() {
            let loaded = (self.request.load)(release);
            let mut catalog = match release {
                Some(release) => loaded.at(format_args!("{} is for Kubernetes {release}", self.chart.input.name))?,
                None => loaded?,
            };
            let notes = Repairs { choice: repairs.clone() }.apply(&mut catalog)?;
            if self.catalogs.is_empty() {
                self.plan.notes = [catalog.notes.clone(), notes].concat();
            }
            self.catalogs.push((release, repairs.clone(), catalog));
        }
        Ok(&self.catalogs[known.unwrap_or(self.catalogs.len() - 1)].2)
    }

    /// A type and all that it uses.
    fn render(&mut self, name: &str, release: Option<Version>, making: &Making) -> Result<Map<String, Value>> {
        let chart = self.chart;
        let mut warnings = Vec::new();
        let excerpt = Excerpt::new(self.catalog(release, &making.repairs)?, &[name.to_owned()], making.strict)?;
        let mut definitions = chart.in_own_draft(
            excerpt.definitions().map(|(name, schema)| (name.to_owned(), schema)).collect(),
            &mut warnings,
        )?;
        for (name, definition) in &mut definitions {
            if let Some(existing) = chart.definition(name) {
                keep_descriptions(existing, definition);
            }
        }
        warnings.retain(|warning| !self.plan.warnings.contains(warning));
        self.plan.warnings.extend(warnings);
        Ok(definitions)
    }

    /// For a type that does not say how it was made.
    fn making_by_content(&mut self, name: &str, release: Option<Version>) -> Result<Making> {
        let chart = self.chart;
        let strict = chart.used_by(name).into_iter().filter_map(|name| chart.definition(name)).any(is_closed);
        let narrow = Making { strict, ..Making::default() };
        let wide = Making { repairs: Repairs::default().without_narrowing().choice, ..narrow.clone() };
        let mut matches = |making: &Making| -> Result<usize> {
            let definitions = self.render(name, release, making)?;
            Ok(definitions.iter().filter(|(name, definition)| chart.definition(name) == Some(definition)).count())
        };
        Ok(if matches(&wide)? > matches(&narrow)? { wide } else { narrow })
    }

    /// What one of the `staying` types uses is not changed.
    fn add(
        &mut self,
        name: &str,
        release: Option<Version>,
        mut making: Making,
        staying: &BTreeSet<&str>,
    ) -> Result<()> {
        let chart = self.chart;
        let users: BTreeMap<&str, &str> =
            staying.iter().flat_map(|user| chart.used_by(user).into_iter().map(move |used| (used, *user))).collect();
        let kubernetes = self.catalog(release, &making.repairs)?.kubernetes;
        making.kubernetes = kubernetes.map(|version| Version { patch: None, ..version }.to_string());
        let mut differing = Vec::new();
        for (used, mut definition) in self.render(name, release, &making)? {
            let existing = chart.definition(&used);
            if used == name {
                if let Some(keywords) = definition.as_object_mut() {
                    keywords.insert(MAKING.to_owned(), json!(making));
                }
            } else if let Some(user) = users.get(used.as_str()) {
                if existing.map(without_making) != Some(definition) {
                    differing.push((used, *user));
                }
                continue;
            } else if let Some(planned) = self.plan.definitions.get(&used)
                && (planned.get(MAKING).is_some() || existing.is_none_or(|it| is_closed(it) == is_closed(planned)))
            {
                continue;
            }
            self.plan.definitions.insert(used, definition);
        }
        if let Some((used, user)) = differing.first() {
            let (file, count) = (&chart.input.name, wording::count(differing.len(), "type"));
            let warning = format!("{file}: {name} takes {count} as the file has them, such as {used} of {user}");
            self.plan.warnings.push(format!("{warning}; to make all alike, merge without --definition"));
        }
        Ok(())
    }
}

fn is_closed(definition: &Value) -> bool {
    // Draft-04 spells `false` as a schema.
    [json!(false), json!({"not": {}})].contains(&definition["additionalProperties"])
}

fn without_making(definition: &Value) -> Value {
    let mut definition = definition.clone();
    if let Some(keywords) = definition.as_object_mut() {
        keywords.shift_remove(MAKING);
    }
    definition
}

fn keep_descriptions(from: &Value, to: &mut Value) {
    let Some(keywords) = to.as_object_mut() else { return };
    if let Some(description) = from.get("description")
        && !keywords.contains_key("description")
    {
        keywords.shift_insert(0, "description".to_owned(), description.clone());
    }
    for (name, field) in keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        keep_descriptions(&from["properties"][name.as_str()], field);
    }
}
