//! The built-in specs that come from a package, against the published ones.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::sources::Listing;
use crate::{capture, project};

pub fn check() -> Result<()> {
    let (folder, listing) = (project::corpus()?.join("specs/kubernetes"), Listing::read()?);
    for (version, file) in
        [("1.35", "v1.35.0-swagger.json"), ("1.36", "v1.36.0-swagger.json"), ("1.36", "v1.36-with-enums.json")]
    {
        let listed = listing.specs.iter().find(|spec| spec.series() == version).context(version)?;
        let mut ours: Value = serde_json::from_slice(&listed.read()?)?;
        let mut theirs: Value = serde_json::from_slice(&fs::read(folder.join(file))?)?;
        let (ours_paths, theirs_paths) = (ours["paths"].take(), capture::one_path_per_kind(&theirs)?);
        ensure!(ours_paths == Value::from_iter(theirs_paths), "{file} has other plurals or scopes");

        let [ours, theirs] = [&mut ours, &mut theirs].map(|spec| spec["definitions"].as_object_mut());
        let (ours, theirs) = ours.zip(theirs).context("no definitions")?;
        ensure!(ours.len() == theirs.len(), "{file} has {} definitions, and we have {}", theirs.len(), ours.len());
        let (mut same, mut lacking) = (0, 0);
        for (name, published) in theirs.iter_mut() {
            capture::drop_descriptions(published);
            let built_in = ours.get_mut(name).with_context(|| format!("we lack {name} of {file}"))?;
            for ((field, ours), (_, theirs)) in take_enums(built_in).into_iter().zip(take_enums(published)) {
                ensure!(
                    ours == theirs || ours.is_none() || !file.contains("enums"),
                    "{name}.{field} has another enum in {file}"
                );
                (same, lacking) = (
                    same + usize::from(theirs.is_some() && ours.is_some()),
                    lacking + usize::from(theirs.is_some() && ours.is_none()),
                );
            }
            ensure!(built_in == published, "{name} differs from that of {file}");
        }
        println!(
            "{file}: {} definitions and all paths are as built in; {same} enums are, and {lacking} are not built in",
            theirs.len()
        );
    }
    Ok(())
}

/// By the field's name, in order.
fn take_enums(definition: &mut Value) -> Vec<(String, Option<Value>)> {
    definition.sort_all_objects();
    let take = |field: &mut Value| {
        ["", "/items", "/additionalProperties"]
            .iter()
            .find_map(|at| field.pointer_mut(at)?.as_object_mut()?.remove("enum"))
    };
    let fields = definition.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    fields.map(|(name, field)| (name.clone(), take(field))).collect()
}
