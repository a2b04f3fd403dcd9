//! Reads `branches/` and `updates/`. Each document has a valid `base`, and lists of patches that are merged into it.

use std::path::Path;

use serde_json::Value;

/// Each case's place, and its object.
pub fn read(folder: &Path) -> Vec<(String, Value)> {
    let mut cases = Vec::new();
    for group in groups(folder) {
        let patches = group["cases"].as_array().unwrap();
        cases.extend([&serde_json::json!({})].into_iter().chain(patches).map(|patch| patched(&group["base"], patch)));
    }
    cases
}

pub struct Update {
    pub name: String,
    pub old: Value,
    pub new: Value,
    /// By both kinds of apply.
    pub is_refused: bool,
}

/// Those whose base a server of `version` can store.
pub fn updates(folder: &Path, version: &str) -> Vec<Update> {
    let is_for_version = |group: &Value| {
        group["since"].as_str() <= Some(version) && group["before"].as_str().is_none_or(|end| version < end)
    };
    let mut updates = Vec::new();
    for group in groups(folder).into_iter().filter(is_for_version) {
        for (list, is_refused) in [("accepted", false), ("refused", true)] {
            for (name, new) in group[list].as_array().into_iter().flatten().map(|it| patched(&group["base"], it)) {
                updates.push(Update { name, old: group["base"].clone(), new, is_refused });
            }
        }
    }
    updates
}

pub fn groups(folder: &Path) -> Vec<Value> {
    let mut files = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    let read = |file| serde_saphyr::from_multiple(&std::fs::read_to_string(file).unwrap()).unwrap();
    files.iter().flat_map(read).collect()
}

fn patched(base: &Value, patch: &Value) -> (String, Value) {
    let mut object = base.clone();
    merge(&mut object, patch);
    (format!("{} {patch}", object["kind"].as_str().unwrap()), object)
}

/// A JSON Merge Patch, but a map that meets a list goes into its first item.
pub fn merge(target: &mut Value, patch: &Value) {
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
