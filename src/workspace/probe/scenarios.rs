//! The sets of values under which a chart is probed: its defaults, all turned on, and what its templates compare with.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::batches::Prober;
use super::copy::merged_values;
use super::values::{list, place_at};
use super::{ChartCopy, ChartValue, markers, value_at};
use crate::base::{Error, Result, Route};

/// How many of its literals each value is set to.
const MAX_VARIANTS: usize = 2;
/// For finding the settings that a chart refuses, in one scenario.
const MAX_RENDERS: usize = 16;

pub(super) struct Scenario {
    pub values: Value,
    /// The numbers that the chart prints then.
    pub numbers: FxHashSet<i64>,
}

impl Scenario {
    fn new(values: Value, rendered: &str) -> Self {
        Self { values, numbers: markers::numbers_in(rendered).collect() }
    }
}

pub(super) struct Search<'c> {
    chart: &'c ChartCopy,
    /// With those of the subcharts that are off by default.
    pub defaults: Value,
    found: Vec<Scenario>,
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
            let Some((values, rendered)) = search.with_most_of(start, &settings)? else { break };
            if let Some(merged) = merged_values(&rendered) {
                add_missing(&mut search.defaults, &merged);
            }
            search.found.truncate(1);
            let mut values = values;
            add_missing(&mut values, &search.defaults);
            search.found.push(Scenario::new(values, &rendered));
        }
        Ok(search)
    }

    pub(super) fn with_variants(mut self, values: &[ChartValue], prober: &mut Prober) -> Result<Vec<Scenario>> {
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
                self.found.push(Scenario::new(values, &rendered));
            }
        }
        prober.catch_up();
        Ok(self.found)
    }

    /// `values` with as many of `settings` as the chart renders with. `None` if that is none.
    fn with_most_of(&self, mut values: Value, settings: &[(Route, Value)]) -> Result<Option<(Value, String)>> {
        let mut rendered = None;
        let mut pending = vec![Vec::from_iter(settings)];
        for _ in 0..MAX_RENDERS {
            let Some(group) = pending.pop().filter(|group| !group.is_empty()) else { break };
            let mut attempt = values.clone();
            for (route, setting) in &group {
                place_at(&mut attempt, route).into_iter().for_each(|place| *place = setting.clone());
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
