//! `crds/quantity-fields.tsv`: each CRD's Quantity fields, and how many of them the server will not let go untyped.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::project;
use crate::server::Judge;

pub fn count(folder: &Path) -> Result<()> {
    let mut judge = Judge::new(super::SERVER)?;
    let mut table = String::from("file\tcrd\tquantity_fields\tof_which_needed_by_cel\n");
    for path in project::files_in(folder, &["yaml"])? {
        let file = path.strip_prefix(folder)?;
        // Deeper folders hold samples and charts.
        if file.iter().count() != 2 {
            continue;
        }
        let crd: Value = super::read_yaml(&path)?;
        let fields = quantities(&crd, "");
        if fields.is_empty() {
            continue;
        }
        let mut needed = 0;
        if !judge.verdicts([&untyped(&crd, &fields)])?[0].accepted {
            let stock = judge.verdicts([&crd])?.remove(0);
            ensure!(stock.accepted, "the server refuses {}: {}", file.display(), stock.message);
            let singly = Vec::from_iter(fields.chunks(1).map(|field| untyped(&crd, field)));
            needed = judge.verdicts(&singly)?.iter().filter(|verdict| !verdict.accepted).count();
        }
        let name = crd["metadata"]["name"].as_str().unwrap_or_default();
        table += &format!("{}\t{name}\t{}\t{needed}\n", file.display(), fields.len());
    }
    super::write(&folder.join("quantity-fields.tsv"), table)
}

/// The JSON Pointers of the integers-or-strings whose pattern has a Quantity's binary suffixes.
fn quantities(value: &Value, at: &str) -> Vec<String> {
    let has_suffixes = value["pattern"].as_str().is_some_and(|pattern| pattern.contains("[KMGTPE]i"));
    match value {
        _ if has_suffixes && value["x-kubernetes-int-or-string"] == true => vec![at.to_owned()],
        Value::Object(entries) => {
            let escape = |key: &str| key.replace('~', "~0").replace('/', "~1");
            entries.iter().flat_map(|(key, value)| quantities(value, &format!("{at}/{}", escape(key)))).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| quantities(item, &format!("{at}/{index}"))).collect()
        }
        _ => Vec::new(),
    }
}

fn untyped(crd: &Value, fields: &[String]) -> Value {
    let mut crd = crd.clone();
    for field in fields {
        if let Some(Value::Object(keywords)) = crd.pointer_mut(field) {
            keywords.retain(|keyword, _| !["anyOf", "x-kubernetes-int-or-string"].contains(&keyword.as_str()));
            keywords.insert("x-kubernetes-preserve-unknown-fields".to_owned(), true.into());
        }
    }
    crd
}
