//! Reads `admission/ways/`. A document has a `base`, and `cases` that are merged into it: one patch for a new object,
//! or two for an update. In a patch, `NULL` stands for a null that is written out.

use std::path::Path;

use serde_json::Value;

use super::cases::{groups, merge};

pub const WAYS: [&str; 2] = ["client", "server"];

pub struct Case {
    pub name: String,
    pub old: Option<Value>,
    pub new: Value,
}

/// The CRDs, and the cases. Each object has a name of its own.
pub fn read(folder: &Path) -> (Vec<Value>, Vec<Case>) {
    let (mut crds, mut cases) = (Vec::new(), Vec::new());
    for group in groups(folder) {
        crds.extend(group.get("crd").cloned());
        for patches in group["cases"].as_array().unwrap() {
            let mut objects = Vec::from_iter(patches.as_array().unwrap().iter().map(|patch| {
                let mut object = group["base"].clone();
                merge(&mut object, patch);
                object["metadata"]["name"] = format!("w{}", cases.len()).into();
                serde_json::from_str(&object.to_string().replace("\"NULL\"", "null")).unwrap()
            }));
            let new = objects.pop().unwrap();
            cases.push(Case {
                name: format!("{} {patches}", group["base"]["kind"].as_str().unwrap()),
                old: objects.pop(),
                new,
            });
        }
    }
    (crds, cases)
}

/// The files for [`ARGUMENTS`], with one object on each line.
pub fn files(crds: &[Value], cases: &[Case]) -> [(&'static str, String); 3] {
    [
        ("crds.json", super::scenes::lines(crds)),
        ("old.json", super::scenes::lines(cases.iter().filter_map(|case| case.old.as_ref()))),
        ("objects.json", super::scenes::lines(cases.iter().map(|case| &case.new))),
    ]
}

pub const ARGUMENTS: [&str; 5] = ["validate", "--format=json", "--crd=crds.json", "--base=old.json", "objects.json"];
