//! json-schema-org/JSON-Schema-Test-Suite: a CRD for each file, with each of its schemas under a field.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Question, Trial};
use crate::{consumer_tools, project};

const DRAFTS: [(&str, &str); 5] = [
    ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
    ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
    ("draft7", "http://json-schema.org/draft-07/schema#"),
    ("draft6", "http://json-schema.org/draft-06/schema#"),
    ("draft4", "http://json-schema.org/draft-04/schema#"),
];

#[derive(Deserialize)]
struct Group {
    description: String,
    schema: Value,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    data: Value,
    valid: bool,
}

pub fn trials(quick: bool) -> Result<Vec<Trial>> {
    let tests = consumer_tools::json_schema_test_suite()?;
    let mut files = Vec::new();
    for (folder, draft) in &DRAFTS[..if quick { 1 } else { DRAFTS.len() }] {
        let folder = tests.join(folder);
        let required = project::files_in(&folder, &["json"])?.into_iter().filter(|file| file.parent() == Some(&folder));
        files.extend(required.map(|file| (file, *draft)));
    }
    ensure!(!files.is_empty(), "{} has no tests", tests.display());
    let trial = |(index, (file, draft)): (usize, &(std::path::PathBuf, &str))| {
        of_file(file, draft, &format!("Suite{index}")).with_context(|| file.display().to_string())
    };
    let (trials, remote): (Vec<Trial>, Vec<usize>) = files.par_iter().enumerate().map(trial).collect::<Result<_>>()?;
    println!("{} schemas of the test suite need another document, and are left out", remote.iter().sum::<usize>());
    Ok(trials)
}

/// Also returns how many schemas were left out.
fn of_file(file: &Path, draft: &str, kind: &str) -> Result<(Trial, usize)> {
    let groups: Vec<Group> = serde_json::from_slice(&fs::read(file)?)?;
    let folder = tempfile::tempdir()?;
    let mut fields = json!({});
    for (index, group) in groups.iter().enumerate() {
        let mut schema = group.schema.clone();
        if schema.is_object() && schema.get("$schema").is_none() {
            schema["$schema"] = draft.into();
        }
        fs::write(folder.path().join(format!("f{index}.json")), schema.to_string())?;
        // The server would drop a null from an optional field.
        let holder =
            json!({"type": "object", "required": ["it"], "properties": {"it": {"$ref": format!("f{index}.json")}}});
        fields[format!("f{index}")] = holder;
    }
    let needs_another = Regex::new(r"\b(f\d+)\.json:.*(reference is remote|dialect is unknown|No such file)")?;
    let (crd, told) = loop {
        let root = folder.path().join("root.json");
        fs::write(&root, json!({"type": "object", "properties": fields}).to_string())?;
        match super::generate(&root, kind) {
            Ok(generated) => break generated,
            Err(error) => {
                let message = error.to_string();
                let field = needs_another.captures(&message);
                field.and_then(|found| fields.as_object_mut()?.shift_remove(&found[1])).ok_or(error)?;
            }
        }
    };
    let mut questions = Vec::new();
    for (index, group) in groups.iter().enumerate().filter(|(index, _)| fields.get(format!("f{index}")).is_some()) {
        let has_loss = told.lines().any(|line| line.contains("loss at") && line.contains(&format!("spec.f{index}.")));
        for Test { data, valid } in &group.tests {
            let spec = json!({format!("f{index}"): {"it": data}});
            questions.push(Question {
                name: format!("{}: {}", file.display(), group.description),
                spec,
                is_valid: *valid,
                has_loss,
            });
        }
    }
    let left_out = groups.len() - fields.as_object().map_or(0, |fields| fields.len());
    Ok((Trial { crd, questions }, left_out))
}
