//! The values of a chart: those that it declares, and those that only its templates name.

use serde_json::{Value, json};

use super::{ChartCopy, Marker, Mentions, Sighting};
use crate::base::{Route, Step};

const MAX_DEPTH: usize = 16;
/// Charts turn a section on and off with one of these.
const SWITCHES: [&str; 3] = ["enabled", "enable", "create"];

pub(crate) struct ChartValue {
    /// A list's first item stands for all.
    pub route: Route,
    pub default: Value,
    pub mentions: Mentions,
    /// The switches of the sections that it is part of, the outermost first.
    pub switches: Vec<Route>,
    pub sightings: Vec<Sighting>,
    /// These broke a render.
    pub refused: Vec<Marker>,
    /// Other values lie within it.
    pub is_section: bool,
}

impl ChartValue {
    pub(crate) fn is_switch(&self) -> bool {
        self.default.is_boolean()
            && matches!(self.route.0.last(), Some(Step::Field(key)) if SWITCHES.contains(&key.as_str()))
    }

    pub(super) fn has_landed(&self, marker: Marker) -> bool {
        self.sightings.iter().any(|sighting| sighting.marker == marker && !sighting.landings.is_empty())
    }
}

pub(crate) fn value_at<'v>(values: &'v Value, route: &Route) -> Option<&'v Value> {
    route.steps().try_fold(values, |value, step| match step {
        Step::Field(key) => value.get(key),
        _ => value.get(0),
    })
}

/// Makes the maps on the way. `None` where something else stands there.
pub(super) fn place_at<'v>(values: &'v mut Value, route: &Route) -> Option<&'v mut Value> {
    route.steps().try_fold(values, |value, step| match step {
        Step::Field(key) if value.is_null() || value.is_object() => Some(&mut value[key]),
        Step::Field(_) => None,
        _ => value.get_mut(0),
    })
}

pub(super) fn list(defaults: &Value, chart: &ChartCopy) -> Vec<ChartValue> {
    let mut all = defaults.clone();
    for subchart in &chart.subcharts {
        let globals = all.get_mut(subchart).and_then(Value::as_object_mut).and_then(|own| own.shift_remove("global"));
        for (key, value) in globals.and_then(|it| it.as_object().cloned()).unwrap_or_default() {
            let place = place_at(&mut all, &Route(vec![Step::Field("global".into()), Step::Field(key)]));
            if let Some(place) = place.filter(|place| place.is_null()) {
                *place = value;
            }
        }
    }
    let declared = all.clone();
    for keys in &chart.templates.read {
        place_at(&mut all, &keys.iter().map(|key| Step::Field(key.as_str())).collect());
    }
    let mut values = Vec::new();
    add(&all, &mut Route::default(), &mut Vec::new(), &mut |route, switches, is_section| {
        let default = value_at(&declared, route).cloned().unwrap_or_default();
        values.push(ChartValue {
            route: route.clone(),
            default: if is_section && default.is_null() { json!({}) } else { default },
            mentions: chart.templates.mentions_of(route),
            switches: switches.to_vec(),
            sightings: Vec::new(),
            refused: Vec::new(),
            is_section,
        });
    });
    values
}

fn add(holder: &Value, route: &mut Route, switches: &mut Vec<Route>, found: &mut dyn FnMut(&Route, &[Route], bool)) {
    let outer = switches.len();
    for key in SWITCHES.into_iter().filter(|key| holder[*key].is_boolean() && !route.0.contains(&Step::Items)) {
        switches.push(route.steps().chain([Step::Field(key)]).collect());
    }
    let fields = holder.as_object().into_iter().flatten().map(|(key, value)| (Step::Field(key.clone()), value));
    let item = holder.get(0).filter(|item| item.is_object()).map(|item| (Step::Items, item));
    for (step, value) in fields.chain(item).filter(|_| route.0.len() < MAX_DEPTH).collect::<Vec<_>>() {
        let is_item = step == Step::Items;
        route.0.push(step);
        if !is_item {
            found(route, switches, value.as_object().is_some_and(|fields| !fields.is_empty()) || value[0].is_object());
        }
        add(value, route, switches, found);
        route.0.pop();
    }
    switches.truncate(outer);
}
