//! A chart's `values.schema.json`, from where its values land.

mod comments;
mod field;
mod flat;
mod layout;
mod leniency;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::ValuesSchema;
use crate::base::{Gvk, Result, Route, Step};
use crate::catalog::Catalog;
use crate::workspace::probe::{ChartValue, Landing, Probe};
use field::Types;

/// The names of all definitions that this writes start so.
const PREFIX: &str = "kubemend.";

pub(crate) struct ChartFacts<'a> {
    pub probe: &'a Probe,
    /// The text of its `values.yaml`.
    pub values_text: &'a str,
    /// Its `ci/` files and the like, each with its name.
    pub examples: &'a [(String, Value)],
    /// Repaired. Each has the schema of a kind that a value lands in.
    pub catalogs: &'a BTreeMap<Gvk, Arc<Catalog>>,
}

#[derive(Default)]
pub(crate) struct Typing {
    /// Each with where it lands.
    pub typed: Vec<(Route, Vec<Landing>)>,
    /// The author's schema has its own say of these.
    pub left_to_author: usize,
    pub open: Vec<Route>,
    pub warnings: Vec<String>,
}

/// One value's schema.
struct Typed<'a> {
    route: &'a Route,
    /// It holds only while each of these is on.
    switches: Vec<&'a Route>,
    schema: Value,
}

impl ValuesSchema {
    /// What an earlier run wrote is replaced, and all else stays.
    pub(crate) fn with_chart(&self, facts: &ChartFacts) -> Result<(Vec<u8>, Typing)> {
        let mut json = self.json.clone();
        layout::remove_ours(&mut json);
        let mut types = Types::new(facts.catalogs);
        let mut typing = Typing::default();
        let mut all = Vec::new();
        // The keys of a typed value that its type has, and so need no schema of their own.
        let mut covered: FxHashSet<Route> = FxHashSet::default();
        for value in &facts.probe.values {
            let mut holders = (1..=value.route.0.len()).map(|length| Route(value.route.0[..length].to_vec()));
            if holders.any(|holder| covered.contains(&holder)) {
                continue;
            }
            let Some(found) = leniency::schema_of(value, facts, &mut types, &mut typing.warnings) else {
                if !value.is_section && !value.is_switch() {
                    typing.open.push(value.route.clone());
                }
                continue;
            };
            covered.insert(value.route.clone());
            if layout::is_authors(&json, &value.route) {
                typing.left_to_author += 1;
                continue;
            }
            typing.typed.push((value.route.clone(), found.landings));
            all.push(Typed { route: &value.route, switches: switches_of(value), schema: found.schema });
        }
        let descriptions = comments::descriptions(facts.values_text);
        let mut definitions = layout::write(&mut json, all, &descriptions);
        definitions.extend(types.definitions_for(&definitions));
        if !definitions.is_empty() {
            definitions.insert(leniency::TEMPLATED.to_owned(), leniency::templated());
        }
        let plain = definitions.clone();
        for definition in definitions.values_mut() {
            flat::flatten(definition, &plain);
        }
        layout::drop_unused(&json, &mut definitions);
        for (name, definition) in self.in_own_draft(definitions, &mut typing.warnings)? {
            json["definitions"][name] = definition;
        }
        let has_no_definitions = |schema: &Value| schema["definitions"] == json!({});
        if has_no_definitions(&json)
            && !has_no_definitions(&self.json)
            && let Some(keywords) = json.as_object_mut()
        {
            keywords.shift_remove("definitions");
        }
        Ok((self.rewritten_as(&json)?, typing))
    }
}

/// Those without which it was never seen.
fn switches_of(value: &ChartValue) -> Vec<&Route> {
    let lands_despite =
        |switch: &Route| value.sightings.iter().any(|it| !it.landings.is_empty() && it.despite.contains(switch));
    let is_in_a_section = |switch: &Route| !switch.holder().contains(&Step::Items);
    value.switches.iter().filter(|switch| is_in_a_section(switch) && !lands_despite(switch)).collect()
}
