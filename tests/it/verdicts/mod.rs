//! Agreement with what real servers said.

mod admission;
mod builtin;
mod custom;
mod openshift;
mod versions;

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::support::fixture;

/// The valid objects that recorded verdicts start from.
struct Originals {
    folder: &'static str,
    files: HashMap<String, Vec<Value>>,
}

impl Originals {
    fn of(folder: &'static str) -> Self {
        Self { folder, files: HashMap::new() }
    }

    /// The object at `FILE#POSITION` after one JSON Patch operation.
    fn patched(&mut self, origin: &str, operation: &str) -> Value {
        let (file, position) = origin.split_once('#').unwrap();
        let objects = self.files.entry(file.to_owned()).or_insert_with(|| {
            let text = fs::read_to_string(fixture(&format!("{}/{file}", self.folder))).unwrap();
            serde_saphyr::from_multiple(&text).unwrap()
        });
        let mut object = objects[position.parse::<usize>().unwrap()].clone();
        json_patch::patch(&mut object, &[serde_json::from_str(operation).unwrap()]).unwrap();
        object
    }
}
