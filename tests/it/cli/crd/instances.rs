//! What generators made of our models, and values around one that is valid. `cargo xtask conformance crd` asks about the same.

use std::path::Path;

use serde_json::{Value, json};

pub struct Case {
    pub name: String,
    pub schema: Value,
    /// Each with what the `jsonschema` crate says of it.
    pub instances: Vec<(Value, bool)>,
}

pub fn generated(folder: &Path) -> Vec<Case> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let read = |file: &std::path::PathBuf| {
        let mut case: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        // TypeBox names no draft, and writes tuples as they were before 2020.
        let options = jsonschema::options().should_validate_formats(true);
        let judge = options
            .build(&case["schema"])
            .or_else(|_| options.with_draft(jsonschema::Draft::Draft201909).build(&case["schema"]))
            .unwrap();
        assert!(judge.is_valid(&case["valid"]), "{}", file.display());
        let values = [case["valid"].clone()].into_iter().chain(variants(&case["valid"]));
        let instances = values.map(|value| (value.clone(), judge.is_valid(&value))).collect();
        Case {
            name: file.file_stem().unwrap().to_string_lossy().into_owned(),
            schema: case["schema"].take(),
            instances,
        }
    };
    files.iter().map(read).collect()
}

/// With one part replaced, taken out, repeated or moved.
fn variants(value: &Value) -> Vec<Value> {
    let others = json!([0, 1, -1, 11, 0.3, 1.5, "", "a", "A", "x y", true, [], [1, 1], ["a"], {}]);
    let mut found = others.as_array().unwrap().clone();
    for (name, field) in value.as_object().into_iter().flatten() {
        let mut changed = value.clone();
        for variant in variants(field) {
            changed[name] = variant;
            found.push(changed.clone());
        }
        changed.as_object_mut().unwrap().shift_remove(name);
        found.push(changed);
    }
    if let Some(items @ [.., last]) = value.as_array().map(Vec::as_slice) {
        found.extend([
            items[1..].into(),
            items.iter().chain([last]).cloned().collect(),
            items.iter().rev().cloned().collect(),
        ]);
        for (index, item) in items.iter().enumerate() {
            for variant in variants(item) {
                let mut changed = value.clone();
                changed[index] = variant;
                found.push(changed);
            }
        }
    }
    found
}
