//! Finds where a chart's values land, by rendering a copy of it with markers in their place.

mod batches;
mod copy;
mod markers;
mod scenarios;
mod templates;
mod values;

use std::path::Path;

use serde_json::Value;

use crate::base::{Error, Gvk, Result, Route, progress};
use batches::Prober;
pub(crate) use copy::ChartCopy;
pub(crate) use markers::Marker;
use templates::Mentions;
pub(super) use templates::{Templates, with_function_replaced};
pub(crate) use values::{ChartValue, value_at};

/// What was seen of one value under one set of the others.
#[derive(Debug, Clone)]
pub(crate) struct Sighting {
    pub marker: Marker,
    pub scenario: usize,
    /// The switches around the value that were off.
    pub despite: Vec<Route>,
    /// Empty if it stands only within a text, or in what is no object.
    pub landings: Vec<Landing>,
}

/// A field that has become the value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Landing {
    pub kind: Gvk,
    pub route: Route,
    pub manner: Manner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Numbers and strings have kept their types, and a map has no key more or less.
    Whole,
    /// A map, with keys added or taken out.
    Mixed,
    /// Numbers have become strings.
    Quoted,
    /// Strings may have become numbers.
    Bare,
}

pub(crate) struct Probe {
    /// Parents first.
    pub values: Vec<ChartValue>,
    /// The chart's own text that was rendered with its defaults.
    pub rendered: String,
}

/// `base` is a set of values under which the chart renders. The caller needs `reserved` more runs of Helm.
pub(crate) fn probe(chart: &ChartCopy, base: &Value, rendered: String, reserved: usize) -> Result<Probe> {
    chart.disarm()?;
    let scenarios = scenarios::Search::new(chart, base, &rendered)?;
    let mut values = values::list(&scenarios.defaults, chart);
    let budget = batches::budget(&values, reserved);
    let advance = progress::start(format!("probing {}", chart.name), progress::Total::Items(budget));
    let mut prober = Prober::new(chart, budget, advance);
    let variants = scenarios.variants(&values)?;
    let usual = scenarios.found.len();
    for (index, scenario) in scenarios.found.iter().enumerate() {
        prober.explore(&mut values, scenario, index, usual - index - 1 + variants.len())?;
    }
    let mut more = if prober.has_room(variants.len()) { scenarios.lone_sections(&values)? } else { Vec::new() };
    let first_variant = more.len();
    more.extend(variants);
    for (index, scenario) in more.iter().enumerate() {
        prober.explore(&mut values, scenario, usual + index, more.len() - first_variant.max(index + 1))?;
    }
    prober.try_other_types(&mut values, &Vec::from_iter(scenarios.found.iter().chain(&more)))?;
    Ok(Probe { values, rendered })
}

/// Values with a marker at each of `routes`.
pub(super) fn marked(routes: &[Route]) -> Value {
    let mut values = Value::Null;
    for (index, route) in routes.iter().enumerate() {
        if let Some(place) = values::place_at(&mut values, route) {
            *place = markers::name(index).into();
        }
    }
    values
}

/// The first of `candidates` under which the chart renders, with the text. The error is that of the first, and `masked`
/// takes the secrets out of it.
pub(crate) fn first_that_renders<'v>(
    chart: &ChartCopy,
    folder: &Path,
    candidates: &[&'v Value],
    masked: &dyn Fn(&str) -> String,
) -> Result<(&'v Value, String)> {
    let mut first_error = None;
    for values in candidates {
        match chart.render_all(values)? {
            Ok(rendered) => return Ok((values, rendered)),
            Err(said) => _ = first_error.get_or_insert(said),
        }
    }
    let said = first_error.unwrap_or_default();
    let help = super::builds::helm::help_for(&said).unwrap_or("if it needs values, name a file of them with --values");
    Err(Error::at(folder.display(), format_args!("the chart does not render: {}; {help}", masked(&said))))
}
