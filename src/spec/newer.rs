//! What the built-in releases of Kubernetes have that an older one lacks.
//!
//! Their specs have a line for each definition and sorted keys, so these questions need no catalog.

use memchr::memmem;
use serde_json::Value;

use super::registry::{Project, Registry, built_in_spec};
use crate::base::Gvk;
use crate::releases::Gates;

/// The text of each built-in spec after `release`, oldest first.
fn specs_after(release: Gates) -> impl Iterator<Item = (Gates, &'static [u8])> {
    let releases = Registry::load().into_iter().flat_map(|registry| registry.built_in(Project::Kubernetes));
    releases.filter_map(move |newer| {
        Some((Gates::of(newer.version).filter(|gates| *gates > release)?, built_in_spec(newer).ok()??.as_bytes()))
    })
}

/// What stands between each `start` and the next `end`.
fn after<'a>(text: &'a [u8], start: &str, end: u8) -> Vec<&'a [u8]> {
    let rests = memmem::find_iter(text, start).map(|at| &text[at + start.len()..]);
    rests.filter_map(|rest| rest.split(|byte| *byte == end).next()).collect()
}

/// Each version of the kind in each release after `release`, oldest release first.
pub(crate) fn versions(release: Gates, gvk: &Gvk) -> Vec<(Gates, Gvk)> {
    let marker = format!(r#""group":"{}","kind":"{}","version":""#, gvk.group, gvk.kind);
    let in_spec = |(gates, text)| after(text, &marker, b'"').into_iter().map(move |version| (gates, version));
    let with_version = |version| Gvk::new(&gvk.group, &String::from_utf8_lossy(version), &gvk.kind);
    specs_after(release).flat_map(in_spec).map(|(gates, version)| (gates, with_version(version))).collect()
}

/// The first release after `release` in which the definition has the field.
pub(crate) fn first_with_field(release: Gates, definition: &str, field: &str) -> Option<Gates> {
    let has_field = |line: &&[u8]| {
        let read = || serde_json::Deserializer::from_slice(line).into_iter::<Value>().next()?.ok();
        memmem::find(line, field.as_bytes()).is_some() && read().is_some_and(|it| it["properties"].get(field).is_some())
    };
    let start = format!("\n\"{definition}\":");
    specs_after(release).find(|(_, text)| after(text, &start, b'\n').iter().any(has_field)).map(|(gates, _)| gates)
}
