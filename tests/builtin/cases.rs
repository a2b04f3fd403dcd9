//! Reads `branches/`. Each document has a valid `base`, and `cases` that are merged into it.

use std::path::Path;

use serde_json::Value;

/// Each case's place, and its object.
pub fn read(folder: &Path) -> Vec<(String, Value)> {
    let mut files = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    let mut cases = Vec::new();
    for file in files {
        for group in serde_saphyr::from_multiple::<Value>(&std::fs::read_to_string(&file).unwrap()).unwrap() {
            for patch in [&serde_json::json!({})].into_iter().chain(group["cases"].as_array().unwrap()) {
                let mut object = group["base"].clone();
                merge(&mut object, patch);
                cases.push((format!("{} {patch}", object["kind"].as_str().unwrap()), object));
            }
        }
    }
    cases
}

/// A JSON Merge Patch, but a map that meets a list goes into its first item.
fn merge(target: &mut Value, patch: &Value) {
    match (&mut *target, patch) {
        (Value::Array(items), Value::Object(_)) => merge(&mut items[0], patch),
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, change) in changes {
                match change {
                    Value::Null => _ = fields.shift_remove(key),
                    _ => merge(fields.entry(key).or_insert(Value::Null), change),
                }
            }
        }
        _ => *target = patch.clone(),
    }
}
