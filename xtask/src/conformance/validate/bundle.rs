//! Wherever a finding comes from the schema, the `jsonschema` crate must agree on the strict bundle.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};
use kubemend::{Catalog, Repairs};
use serde_json::Value;

use super::super::builtin::{damage, ours};
use super::{Options, manifests};
use crate::project;

const SCHEMA_RULES: [&str; 4] = ["unknown-field", "wrong-type", "missing-field", "invalid-value"];

pub fn run(options: &Options) -> Result<Vec<String>> {
    let validator = super::validator()?;
    let mut seen = BTreeSet::new();
    let mut objects: Vec<Value> = Vec::new();
    for (file, _) in manifests::verdicts()? {
        let content = fs::read(project::corpus()?.join("manifests").join(file))?;
        // Reading a CRD's thousands of nodes for each of their damages would take minutes.
        for object in super::objects(&validator, &content)?.into_iter().filter(|it| it.to_string().len() < 3000) {
            let damages =
                damage::all(&object).into_iter().filter(|it| it.is_sampled(if options.quick { 16 } else { 1 }));
            objects.extend(damages.filter(|it| seen.insert(it.fingerprint)).map(|it| it.object));
            objects.push(object);
        }
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("all.json"), objects.iter().map(|it| format!("{it}\n")).collect::<String>())?;
    let mut errors = super::errors(folder.path(), &["all.json"], &["--skip-repair", "memory-unit"])?;
    let is_repair = |rule: &str| Repairs::default().only(rule).apply(&mut Catalog::default()).is_ok();
    let rules: BTreeSet<String> = errors.iter().map(|error| error.rule.clone()).collect();
    let from_schema: Vec<_> =
        rules.iter().filter(|rule| SCHEMA_RULES.contains(&rule.as_str()) || is_repair(rule)).collect();
    // Some constraints carry the id of a rule, so any error may be the bundle's objection.
    let refused_lines: BTreeSet<usize> = errors.iter().map(|error| error.line).collect();
    errors.retain(|error| from_schema.contains(&&error.rule));
    ensure!(!errors.is_empty(), "no damage gave a finding");

    let objections = ours::strict_bundle(&["-k", "1.34"], &objects.iter().collect::<Vec<_>>())?;
    let compare = |(index, objection): (usize, &Option<String>)| match (
        errors.binary_search_by_key(&(index + 1), |error| error.line),
        objection,
    ) {
        (Ok(found), None) => Some(format!("only validate refuses: {}", errors[found])),
        (_, Some(_)) if refused_lines.contains(&(index + 1)) => None,
        (_, Some(objection)) => Some(format!("only the bundle refuses a {}: {objection}", objects[index]["kind"])),
        _ => None,
    };
    let problems: Vec<String> = objections.iter().enumerate().filter_map(compare).collect();
    let refused = objections.iter().flatten().count();
    println!("strict bundle: {} objects, {refused} refused, {} verdicts differ", objects.len(), problems.len());
    Ok(problems)
}
