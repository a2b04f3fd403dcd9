//! The sets of values under which a chart is probed: its defaults, all turned on, and what its templates compare with.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::copy::merged_values;
use super::values::{list, place_at};
use super::{ChartCopy, ChartValue, markers, value_at};
use crate::base::{Error, Result, Route};

/// How many of its literals each value is set to.
const MAX_VARIANTS: usize = 2;
/// How many sections are turned on alone.
const MAX_ALONE: usize = 5;
/// For finding the settings that a chart refuses, in one scenario.
const MAX_RENDERS: usize = 16;

pub(super) struct Scenario {
    pub values: Value,
    /// The numbers that the chart prints then.
    pub numbers: FxHashSet<i64>,
    /// It is for where known values go. To search anew in each such would take too many renders.
    pub is_variant: bool,
    /// Only the values within this section are marked.
    pub section: Route,
}

impl Scenario {
    fn new(values: Value, rendered: &str) -> Self {
        Self { values, numbers: markers::numbers_in(rendered).collect(), is_variant: false, section: Route::default() }
    }
}

pub(super) struct Search<'c> {
    chart: &'c ChartCopy,
    /// With those of the subcharts that are off by default.
    pub defaults: Value,
    /// The defaults, and then all turned on, if that differs.
    pub found: Vec<Scenario>,
}

impl<'c> Search<'c> {
    pub(super) fn new(chart: &'c ChartCopy, base: &Value, rendered: &str) -> Result<Self> {
        let merged = merged_values(rendered);
        let mut defaults = merged.ok_or_else(|| Error::at(&chart.name, "helm did not print the chart's values"))?;
        add_missing(&mut defaults, base);
        let mut search = Self { chart, found: vec![Scenario::new(defaults.clone(), rendered)], defaults };
        // A subchart's own switches show only once it is on.
        for _ in 0..2 {
            let latest = &search.found[search.found.len() - 1];
            let mut start = latest.values.clone();
            add_missing(&mut start, &search.defaults);
            let is_off =
                |value: &ChartValue| value.is_switch() && value_at(&start, &value.route) == Some(&false.into());
            let mut off = list(&search.defaults, chart);
            off.retain(|value| {
                is_off(value) && (search.found.len() == 1 || value_at(&search.found[0].values, &value.route).is_none())
            });
            let settings: Vec<(Route, Value)> = off.into_iter().map(|value| (value.route, true.into())).collect();
            let Some((mut values, rendered)) = search.with_most_of(start, &settings)? else { break };
            if let Some(merged) = merged_values(&rendered) {
                add_missing(&mut search.defaults, &merged);
            }
            search.found.truncate(1);
            add_missing(&mut values, &search.defaults);
            search.found.push(Scenario::new(values, &rendered));
        }
        Ok(search)
    }

    /// Two switches may exclude each other. So each section of which little has shown is turned on alone, the largest first.
    pub(super) fn lone_sections(&self, values: &[ChartValue]) -> Result<Vec<Scenario>> {
        let defaults = &self.found[0].values;
        let is_off = |value: &&ChartValue| value.is_switch() && value_at(defaults, &value.route) == Some(&false.into());
        let mut unseen = Vec::new();
        for switch in values.iter().filter(is_off) {
            let section = switch.route.holder();
            let within =
                Vec::from_iter(values.iter().filter(|value| value.route.0.starts_with(section) && !value.is_section));
            let is_in_unseen = unseen.iter().any(|(outer, _): &(Route, _)| section.starts_with(&outer.0));
            let seen = within.iter().filter(|value| !value.sightings.is_empty()).count();
            if within.len() > 1 && !is_in_unseen && seen * 4 <= within.len() {
                unseen.push((Route(section.to_vec()), within));
            }
        }
        unseen.sort_by_key(|(_, within)| std::cmp::Reverse(within.len()));
        let mut scenarios = Vec::new();
        for (section, within) in unseen.into_iter().take(MAX_ALONE) {
            let switches = within.iter().flat_map(|value| &value.switches).collect::<indexmap::IndexSet<_>>();
            let mut values = defaults.clone();
            add_missing(&mut values, &self.defaults);
            for switch in switches {
                if let Some(place) = place_at(&mut values, switch) {
                    *place = true.into();
                }
            }
            if let Ok(rendered) = self.chart.render(&values)? {
                scenarios.push(Scenario { section, ..Scenario::new(values, &rendered) });
            }
        }
        Ok(scenarios)
    }

    pub(super) fn variants(&self, values: &[ChartValue]) -> Result<Vec<Scenario>> {
        let mut scenarios = Vec::new();
        let all_on = self.found[self.found.len() - 1].values.clone();
        for variant in 0..MAX_VARIANTS {
            let mut settings = Vec::new();
            for value in values.iter().filter(|value| value.default.is_string()) {
                let is_other =
                    |literal: &&Value| literal.as_str().is_some_and(|it| !it.is_empty()) && **literal != value.default;
                let other = value.mentions.literals.iter().filter(is_other).nth(variant);
                settings.extend(other.map(|literal| (value.route.clone(), literal.clone())));
            }
            if let Some((values, rendered)) = self.with_most_of(all_on.clone(), &settings)? {
                scenarios.push(Scenario { is_variant: true, ..Scenario::new(values, &rendered) });
            }
        }
        Ok(scenarios)
    }

    /// `values` with as many of `settings` as the chart renders with. `None` if that is none.
    fn with_most_of(&self, mut values: Value, settings: &[(Route, Value)]) -> Result<Option<(Value, String)>> {
        let mut rendered = None;
        let mut pending = vec![Vec::from_iter(settings)];
        for _ in 0..MAX_RENDERS {
            let Some(group) = pending.pop().filter(|group| !group.is_empty()) else { break };
            let mut attempt = values.clone();
            for (route, setting) in &group {
                if let Some(place) = place_at(&mut attempt, route) {
                    *place = setting.clone();
                }
            }
            match self.chart.render_all(&attempt)? {
                Ok(text) => {
                    values = attempt;
                    rendered = Some(text);
                }
                Err(_) if group.len() == 1 => {}
                Err(said) => {
                    let (suspects, others) = super::batches::split(self.chart, &said, group, |&(route, _)| route);
                    pending.insert(0, suspects);
                    pending.push(others);
                }
            }
        }
        Ok(rendered.map(|rendered| (values, rendered)))
    }
}

fn add_missing(values: &mut Value, more: &Value) {
    if let (Value::Object(own), Value::Object(more)) = (values, more) {
        for (key, value) in more {
            add_missing(own.entry(key).or_insert_with(|| value.clone()), value);
        }
    }
}
