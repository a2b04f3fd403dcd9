//! Renders markers in batches, and finds those that break a render or hide others, within a budget.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use serde_json::Value;

use super::markers::{self, Marking};
use super::scenarios::Scenario;
use super::{ChartCopy, ChartValue, Marker, Sighting, value_at};
use crate::base::progress::Advance;
use crate::base::{Result, Route, Step};

/// Each later scenario, and the trial of other types, keeps this many renders for itself.
const RESERVED: usize = 14;

const SWALLOWED: &str = "Error: 'error converting YAML";

type Batch = Vec<(usize, Marker)>;

/// How many renders a chart may take.
pub(super) fn budget(values: &[ChartValue], reserved: usize) -> usize {
    let leaves = values.iter().filter(|value| !value.is_section).count();
    145.max(leaves / 4) - reserved.min(30)
}

pub(super) struct Prober<'c> {
    chart: &'c ChartCopy,
    budget: usize,
    advance: Advance,
    shown: usize,
}

impl<'c> Prober<'c> {
    pub(super) fn new(chart: &'c ChartCopy, budget: usize, advance: Advance) -> Self {
        Self { chart, budget, advance, shown: 0 }
    }

    /// For one more scenario, beside `later` ones.
    pub(super) fn has_room(&self, later: usize) -> bool {
        self.chart.renders() + RESERVED * (later + 2) <= self.budget
    }

    fn catch_up(&mut self) {
        let done = self.chart.renders();
        (self.advance)((done - std::mem::replace(&mut self.shown, done)) as u64);
    }

    pub(super) fn explore(
        &mut self,
        values: &mut [ChartValue],
        scenario: &Scenario,
        index: usize,
        later: usize,
    ) -> Result<()> {
        // The scenario with all turned on shows the most, so the first leaves it a third.
        let reserved = RESERVED * (later + 1);
        let limit = if index == 0 && later > 0 {
            self.budget.saturating_sub(reserved) * 2 / 3
        } else {
            self.budget.saturating_sub(reserved)
        };
        for choice in 0..4 {
            let mut batches: [Batch; 5] = Default::default();
            for (at, value) in values.iter().enumerate() {
                if let Some(marker) =
                    next_marker(value, choice, scenario, values).filter(|_| is_worth_marking(value, scenario, index))
                {
                    batches[group_of(value, marker)].push((at, marker));
                }
            }
            self.run(values, scenario, index, batches.into(), limit, true)?;
        }
        Ok(())
    }

    /// Shows what becomes of a number where a string has landed, of a string where a number has, and of zero.
    pub(super) fn try_other_types(&mut self, values: &mut [ChartValue], scenarios: &[&Scenario]) -> Result<()> {
        for (index, scenario) in scenarios.iter().enumerate().filter(|(_, it)| !it.is_variant).rev() {
            let untried = |marker, after: &[Marker]| {
                let is_due = |value: &ChartValue| {
                    let has_landed_here =
                        |it: &Sighting| it.scenario == index && after.contains(&it.marker) && !it.landings.is_empty();
                    value.sightings.iter().any(has_landed_here)
                        && !value.default.is_boolean()
                        && value.mentions.literals.iter().all(|literal| !literal.is_string())
                        && !value.refused.contains(&marker)
                        && !value.sightings.iter().any(|sighting| sighting.marker == marker)
                };
                Vec::from_iter(values.iter().enumerate().filter(|(_, value)| is_due(value)).map(|(at, _)| (at, marker)))
            };
            let batches = vec![
                untried(Marker::Text, &[Marker::Number]),
                untried(Marker::Zero, &[Marker::Number]),
                untried(Marker::Number, &[Marker::Text]),
            ];
            self.run(values, scenario, index, batches, self.budget, false)?;
        }
        Ok(())
    }

    /// In waves, so that the result does not depend on which render ends first.
    fn run(
        &mut self,
        values: &mut [ChartValue],
        scenario: &Scenario,
        index: usize,
        mut wave: Vec<Batch>,
        limit: usize,
        retries: bool,
    ) -> Result<()> {
        loop {
            wave.retain(|batch| !batch.is_empty());
            wave.sort_by_key(|batch| std::cmp::Reverse(batch.len()));
            wave.truncate(limit.saturating_sub(self.chart.renders()));
            if wave.is_empty() {
                return Ok(());
            }
            let render = |batch: &Batch| {
                let marking = Marking::new(batch, values, &scenario.values, &scenario.numbers);
                let rendered = self.chart.render(&marking.values)?;
                // `fromYaml` prints its error in place of all that it was given.
                let whole =
                    rendered.and_then(|text| if text.contains(SWALLOWED) { Err(String::new()) } else { Ok(text) });
                Ok(whole.map(|text| marking.find(&text, values)))
            };
            let outcomes: Vec<_> = wave.par_iter().map(render).collect::<Result<_>>()?;
            self.catch_up();
            let mut next = Vec::new();
            for (mut batch, outcome) in wave.into_iter().zip(outcomes) {
                let mut found = match outcome {
                    Ok(found) => found,
                    Err(said) => {
                        next.extend(self.without_culprits(values, batch, &said));
                        continue;
                    }
                };
                let size = batch.len();
                batch.retain(|&(at, marker)| {
                    let Some(landings) = found.remove(&at) else { return true };
                    let despite =
                        values[at].switches.iter().filter(|switch| is_off(switch, scenario)).cloned().collect();
                    values[at].sightings.push(Sighting { marker, scenario: index, despite, landings });
                    false
                });
                // One that has shown may have hidden the others, as `existingClaim` hides a claim's size.
                if retries && batch.len() < size {
                    next.push(batch);
                }
            }
            wave = next;
        }
    }

    fn without_culprits(&self, values: &mut [ChartValue], mut batch: Batch, said: &str) -> Vec<Batch> {
        let named = markers::named_in(said);
        let mut culprits: Batch = batch.extract_if(.., |(at, _)| named.contains(at)).collect();
        // The innermost line that names any of them has the fault.
        for (file, line) in Vec::from_iter(places_in(said).filter(|(_, line)| line.is_some())).into_iter().rev() {
            if culprits.is_empty() {
                culprits
                    .extend(batch.extract_if(.., |(at, _)| self.chart.templates.names(file, line, &values[*at].route)));
            }
        }
        if batch.len() == 1 && culprits.is_empty() {
            culprits.append(&mut batch);
        }
        if culprits.is_empty() {
            let (suspects, others) = split(self.chart, said, batch, |(at, _)| &values[*at].route);
            return vec![suspects, others];
        }
        for (at, marker) in culprits {
            values[at].refused.push(marker);
        }
        vec![batch]
    }
}

fn is_off(switch: &Route, scenario: &Scenario) -> bool {
    value_at(&scenario.values, switch) == Some(&false.into())
}

fn is_worth_marking(value: &ChartValue, scenario: &Scenario, index: usize) -> bool {
    let is_seen = value.sightings.iter().any(|sighting| sighting.scenario == index && !sighting.landings.is_empty());
    // Whether it lands in a section that is off is learnt from the defaults.
    value.route.0.starts_with(&scenario.section.0)
        && !is_seen
        && !value.is_switch()
        && (index == 0 || !value.switches.iter().any(|switch| is_off(switch, scenario)))
}

/// The marker that has landed before, or else the `choice`th that suits the default.
fn next_marker(value: &ChartValue, choice: usize, scenario: &Scenario, all: &[ChartValue]) -> Option<Marker> {
    let suitable: &[Marker] = match &value.default {
        // Its keys are names that the user chooses, and each value is a section.
        Value::Object(fields) if value.mentions.is_looped_over && fields.values().any(Value::is_object) => &[],
        Value::Object(_) => &[Marker::Map],
        Value::String(_) => &[Marker::Text],
        Value::Number(_) => &[Marker::Number],
        // It comes last, since a string turns on whatever turns on it.
        Value::Bool(_) if !scenario.is_variant => {
            return Some(Marker::Text).filter(|it| choice == 3 && !value.refused.contains(it));
        }
        Value::Bool(_) => &[],
        Value::Array(items) if items.first().is_some_and(|item| !item.is_object()) => &[Marker::ListOfTexts],
        Value::Array(items) if !items.is_empty() => &[Marker::ListOfMaps],
        Value::Array(_) => &[Marker::ListOfMaps, Marker::ListOfTexts],
        Value::Null => &[Marker::Text, Marker::Map, Marker::ListOfMaps],
    };
    let marker = match suitable.iter().find(|marker| value.has_landed(**marker)) {
        Some(known) => Some(known).filter(|_| choice == 0),
        None => suitable.get(choice).filter(|_| !scenario.is_variant || choice == 0),
    };
    // Within what has landed whole, there is nothing more to learn.
    let is_within = |outer: &ChartValue| {
        outer.is_section
            && outer.route != value.route
            && value.route.0.starts_with(&outer.route.0)
            && (outer.has_landed(Marker::ListOfMaps) || outer.has_landed(Marker::Map))
    };
    marker.copied().filter(|marker| !value.refused.contains(marker) && (choice == 0 || !all.iter().any(is_within)))
}

/// Markers of different groups would hide each other.
fn group_of(value: &ChartValue, marker: Marker) -> usize {
    let is_empty = value.default.is_null()
        || value.default == ""
        || value.default.as_array().is_some_and(Vec::is_empty)
        || value.default.as_object().is_some_and(|it| it.is_empty());
    match marker {
        Marker::Text if value.mentions.literals.iter().any(Value::is_string) => 0,
        // A loop often asks more of an item than a marker has.
        Marker::Map | Marker::ListOfMaps | Marker::ListOfTexts if value.mentions.is_looped_over => 4,
        Marker::ListOfMaps if value.is_section => 1,
        Marker::Text if is_empty => 1,
        _ if is_empty => 2,
        _ => 3,
    }
}

/// Each template that a message names, with its line if it has one.
fn places_in(said: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"/(templates/[^\s:"()]+)(?::(\d+))?"#).expect("a valid pattern"));
    PLACE
        .captures_iter(said)
        .filter_map(|found| Some((found.get(1)?.as_str(), found.get(2).and_then(|it| it.as_str().parse().ok()))))
}

/// In two parts, neither empty: those that the message points to, and the others.
pub(super) fn split<'r, T>(
    chart: &ChartCopy,
    said: &str,
    mut all: Vec<T>,
    route_of: impl Fn(&T) -> &'r Route,
) -> (Vec<T>, Vec<T>) {
    let is_quoted = |route: &Route| {
        let holder = Route(route.holder().to_vec());
        let has_word = |text: String| !text.is_empty() && said.contains(&text);
        has_word(route.to_string())
            || (route.0.last() != Some(&Step::Items) && holder.0.len() > 1 && has_word(holder.to_string()))
    };
    let is_in_file = |route: &Route| places_in(said).any(|(file, _)| chart.templates.names(file, None, route));
    for is_suspect in [&is_quoted as &dyn Fn(&Route) -> bool, &is_in_file] {
        let count = all.iter().filter(|one| is_suspect(route_of(one))).count();
        if count > 0 && count < all.len() {
            return all.into_iter().partition(|one| is_suspect(route_of(one)));
        }
    }
    let second = all.split_off(all.len() / 2);
    (all, second)
}
