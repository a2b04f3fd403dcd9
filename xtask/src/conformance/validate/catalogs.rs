//! `--schema-location` on the corpus's CRDs, converted as two public catalogs convert theirs.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use crate::conformance::Options;
use crate::conformance::builtin::{damage, ours};
use crate::conformance::custom::corpus;

pub fn run(options: &Options) -> Result<Vec<String>> {
    let (crds, samples) = corpus::read()?;
    let crds: BTreeMap<_, _> = crds.iter().map(|crd| (crd["metadata"]["name"].to_string(), crd)).collect();
    let mut seen = HashSet::new();
    let damages = samples.iter().flat_map(damage::all).filter(|it| it.is_sampled(if options.quick { 16 } else { 1 }));
    let damages: Vec<_> = damages.filter(|it| seen.insert((it.object["kind"].clone(), it.fingerprint))).collect();
    let objects: Vec<&Value> = samples.iter().chain(damages.iter().map(|damage| &damage.object)).collect();

    let folder = tempfile::tempdir()?;
    let list = folder.path().join("crds.json");
    fs::write(&list, json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(crds.values())}).to_string())?;
    let by_crds = ours::validate(&["--crd".as_ref(), list.as_os_str()], &objects)?;
    let mut problems = Vec::new();
    for (name, convert) in [("CRDs-catalog", as_crds_catalog as fn(&mut Value)), ("flux-schema", as_flux_schema)] {
        let catalog = folder.path().join(name);
        for spec in crds.values().map(|crd| &crd["spec"]) {
            let group = catalog.join(spec["group"].as_str().unwrap_or_default());
            fs::create_dir_all(&group)?;
            for version in spec["versions"].as_array().into_iter().flatten() {
                let mut schema = version["schema"]["openAPIV3Schema"].clone();
                schema.as_object_mut().into_iter().flatten().for_each(|(keyword, value)| match &**keyword {
                    "properties" => value.as_object_mut().into_iter().flatten().for_each(|(_, field)| convert(field)),
                    _ => convert(value),
                });
                let file =
                    format!("{}_{}.json", spec["names"]["kind"], version["name"]).replace('"', "").to_lowercase();
                fs::write(group.join(file), schema.to_string())?;
            }
        }
        let by_catalog = ours::validate(&["--schema-location".as_ref(), catalog.as_os_str()], &objects)?;
        let verdicts = || by_crds.iter().zip(&by_catalog);
        let wrong: Vec<&String> =
            verdicts().filter(|(own, _)| own.is_none()).filter_map(|(_, other)| other.as_ref()).collect();
        let (refused, caught) =
            (by_crds.iter().flatten().count(), verdicts().filter(|it| it.0.is_some() && it.1.is_some()).count());
        let accepted = objects.len() - refused;
        println!(
            "converted as {name}: {} of {accepted} valid objects refused, {caught} of {refused} refusals kept",
            wrong.len()
        );
        problems.extend(wrong.into_iter().map(|objection| format!("as {name}: {objection}")));
        problems.extend((caught * 10 < refused * 9).then(|| format!("as {name}, under 90% of the refusals are kept")));
    }
    Ok(problems)
}

/// It takes any map with a key `properties` for a struct, wherever that stands outside a list.
fn as_crds_catalog(value: &mut Value) {
    let Some(map) = value.as_object_mut() else { return };
    if map.get("format").is_some_and(|format| format == "int-or-string") {
        return *value = json!({"oneOf": [{"type": "string"}, {"type": "integer"}]});
    }
    map.values_mut().for_each(as_crds_catalog);
    if map.contains_key("properties") {
        map.entry("additionalProperties").or_insert(false.into());
    }
}

/// It closes nothing below a node that keeps unknown fields, and keeps only the annotations of an int-or-string.
fn as_flux_schema(schema: &mut Value) {
    fn convert(schema: &mut Value, closes: bool) {
        let Some(keywords) = schema.as_object_mut() else { return };
        if keywords.shift_remove("x-kubernetes-int-or-string").is_some() {
            keywords.retain(|keyword, _| {
                keyword.starts_with("x-") || ["description", "default", "nullable"].contains(&&**keyword)
            });
            return schema["oneOf"] = json!([{"type": "string"}, {"type": "integer"}]);
        }
        let closes = closes && !keywords.contains_key("x-kubernetes-preserve-unknown-fields");
        for (keyword, value) in keywords.iter_mut() {
            match &**keyword {
                "properties" => {
                    value.as_object_mut().into_iter().flatten().for_each(|(_, field)| convert(field, closes))
                }
                "items" | "additionalProperties" => convert(value, closes),
                _ => {}
            }
        }
        if closes && keywords.contains_key("properties") {
            keywords.entry("additionalProperties").or_insert(false.into());
        }
    }
    convert(schema, true);
}
