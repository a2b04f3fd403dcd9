//! An independent count of the kinds and fields that come and go, from the specs' raw JSON.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Change;

pub fn check([old, new]: &[Value; 2], changes: &[Change]) -> Result<()> {
    let (old_kinds, new_kinds) = (kinds(old), kinds(new));
    let only_in = |a: &BTreeMap<String, &str>, b: &BTreeMap<String, &str>| -> BTreeSet<String> {
        a.keys().filter(|kind| !b.contains_key(*kind)).cloned().collect()
    };
    let told = |aspects: [&str; 2]| {
        let changes = changes.iter().filter(|change| aspects.contains(&change.aspect.as_str()));
        changes.flat_map(|change| change.kinds.clone()).collect()
    };
    agree("kinds added", only_in(&new_kinds, &old_kinds), told(["kind-added", "version-added"]))?;
    agree("kinds removed", only_in(&old_kinds, &new_kinds), told(["kind-removed", "version-removed"]))?;

    let (mut added, mut removed) = (Reach::new(), Reach::new());
    for (kind, definition) in new_kinds.iter().filter(|(kind, _)| old_kinds.contains_key(*kind)) {
        for name in &reached(old, old_kinds[kind]) & &reached(new, definition) {
            let (before, after) = (fields(old, name), fields(new, name));
            for (reach, fields) in [(&mut added, &after - &before), (&mut removed, &before - &after)] {
                fields
                    .iter()
                    .for_each(|field| _ = reach.entry(format!("{name}.{field}")).or_default().insert(kind.clone()));
            }
        }
    }
    for (aspect, counted) in [("field-added", added), ("field-removed", removed)] {
        let told = changes.iter().filter(|change| change.aspect == aspect);
        let told = told
            .map(|change| (format!("{}.{}", change.definition, change.path), change.kinds.iter().cloned().collect()));
        agree(&format!("{aspect}, each with its kinds"), counted.into_iter().collect(), told.collect())?;
    }
    Ok(())
}

/// The kinds that reach each field.
type Reach = BTreeMap<String, BTreeSet<String>>;

fn agree<T: Ord + std::fmt::Debug>(what: &str, counted: BTreeSet<T>, told: Vec<T>) -> Result<()> {
    let missed: Vec<&T> = counted.iter().filter(|item| !told.contains(item)).collect();
    let extra: Vec<&T> = told.iter().filter(|item| !counted.contains(item)).collect();
    ensure!(!counted.is_empty(), "{what}: the count found none, so it checks nothing");
    ensure!(
        missed.is_empty() && told.len() == counted.len(),
        "{what}: missed {missed:?}, told without cause {extra:?}"
    );
    println!("{what}: {} in both counts", counted.len());
    Ok(())
}

/// The definition of each `apps/v1 Deployment`.
fn kinds(spec: &Value) -> BTreeMap<String, &str> {
    let mut kinds = BTreeMap::new();
    for (name, definition) in spec["definitions"].as_object().into_iter().flatten() {
        for marker in definition["x-kubernetes-group-version-kind"].as_array().into_iter().flatten() {
            let [group, version, kind] =
                ["group", "version", "kind"].map(|key| marker[key].as_str().unwrap_or_default());
            kinds.insert(format!("{group}/{version} {kind}").trim_start_matches('/').to_owned(), name.as_str());
        }
    }
    kinds
}

fn fields<'a>(spec: &'a Value, definition: &str) -> BTreeSet<&'a str> {
    spec["definitions"][definition]["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name.as_str())
        .collect()
}

fn reached<'a>(spec: &'a Value, root: &'a str) -> BTreeSet<&'a str> {
    let (mut names, mut pending) = (BTreeSet::from([root]), vec![&spec["definitions"][root]]);
    while let Some(value) = pending.pop() {
        let target = value["$ref"].as_str().and_then(|target| target.strip_prefix("#/definitions/"));
        pending.extend(target.filter(|name| names.insert(name)).map(|name| &spec["definitions"][name]));
        pending.extend(value.as_object().into_iter().flat_map(|fields| fields.values()));
    }
    names
}
