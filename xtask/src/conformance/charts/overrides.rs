//! The overrides that a chart is tried with.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use serde_json::{Map, Value, json};

/// A larger chart gets an even sample.
const MAX_OVERRIDES: usize = 160;

pub struct Override {
    /// They turn on the sections around the value.
    pub switches: Value,
    /// The switches and the value.
    pub values: Value,
    /// What the chart prints with the switches alone, if it renders then.
    pub rendered_without: Arc<OnceLock<Option<String>>>,
}

pub fn of(chart: &Path) -> Result<Vec<Override>> {
    let table: Map<String, Value> = serde_saphyr::from_str(include_str!("overrides.yaml"))?;
    let read =
        |chart: &Path| anyhow::Ok(serde_saphyr::from_str::<Value>(&fs::read_to_string(chart.join("values.yaml"))?)?);
    let mut defaults = read(chart)?;
    for subchart in fs::read_dir(chart.join("charts")).into_iter().flatten().flatten() {
        let name = subchart.file_name().to_string_lossy().into_owned();
        if let (Some(given), Ok(Value::Object(own))) = (defaults[&name].as_object_mut(), read(&subchart.path())) {
            for (key, value) in own {
                given.entry(key).or_insert(value);
            }
        }
    }
    let mut all = Vec::new();
    let mut renders: HashMap<String, Arc<OnceLock<Option<String>>>> = HashMap::new();
    let mut pending = vec![(Vec::<&String>::new(), &defaults, json!({}))];
    while let Some((route, section, mut switches)) = pending.pop() {
        for switch in ["enabled", "create"].into_iter().filter(|switch| section[switch] == false) {
            place(&mut switches, &route)[switch] = true.into();
        }
        for (key, default) in section.as_object().into_iter().flatten() {
            let route = [&route[..], &[key]].concat();
            let name = key.to_lowercase();
            let row = table.iter().find(|(ends, _)| ends.split(' ').any(|end| name.ends_with(end)));
            for value in row.and_then(|(_, values)| values.as_array()).into_iter().flatten() {
                let mut values = switches.clone();
                *place(&mut values, &route) = value.clone();
                let rendered_without = Arc::clone(renders.entry(switches.to_string()).or_default());
                all.push(Override { switches: switches.clone(), values, rendered_without });
            }
            pending.push((route, default, switches.clone()));
        }
    }
    let count = all.len();
    let is_picked = |index: usize| (index + 1) * MAX_OVERRIDES / count > index * MAX_OVERRIDES / count;
    Ok(all.into_iter().enumerate().filter(|(index, _)| is_picked(*index)).map(|(_, one)| one).collect())
}

fn place<'v>(values: &'v mut Value, route: &[&String]) -> &'v mut Value {
    route.iter().fold(values, |value, key| &mut value[*key])
}
