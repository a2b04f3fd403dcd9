//! `catalog.json`, in SchemaStore's format.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::bundles::Published;
use super::layout;
use crate::base::Gvk;

pub(super) fn catalog(base_url: &str, bundles: &[Published], grouped: &BTreeSet<Gvk>) -> String {
    let all_of = |bundle: &Published| format!("{base_url}/{}", bundle.path_of(layout::ALL));
    let everything = json!({
        "name": "Kubernetes",
        "description": "Any kind of the newest version on this site, custom resources included",
        "url": format!("{base_url}/{}", layout::ALL),
        // No name says that a file is a manifest, and a wider pattern would put errors on other YAML.
        "fileMatch": ["*.k8s.yaml", "*.k8s.yml"],
        "versions": bundles.iter().map(|bundle| (bundle.name.clone(), all_of(bundle).into())).collect::<Map<_, _>>(),
    });
    let of_bundle = |bundle: &Published| json!({"name": format!("Kubernetes {}", bundle.name), "description": bundle.describe(), "url": all_of(bundle)});
    let of_kind = |gvk: &Gvk| {
        json!({
            "name": format!("{} ({})", gvk.kind, gvk.api_version()),
            "description": format!("The kind {} of {}", gvk.kind, gvk.api_version()),
            "url": format!("{base_url}/{}", layout::group_file(gvk)),
        })
    };
    let schemas = [everything].into_iter().chain(bundles.iter().map(of_bundle)).chain(grouped.iter().map(of_kind));
    let catalog = json!({
        "$schema": "https://www.schemastore.org/schema-catalog.json",
        "version": 1,
        "schemas": schemas.collect::<Value>(),
    });
    format!("{catalog:#}\n")
}
