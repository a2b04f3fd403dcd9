//! What a chart's `$ref`s to Kubernetes types say.

use serde_json::Value;

use crate::base::Version;
use crate::emit::Flavor;
use crate::emit::render::DEFINITIONS;
use crate::schema::Style;

/// A `$ref` into a published bundle's `_definitions.json`, or to a Kubernetes type in this file or any other.
pub(super) struct TypeReference<'a> {
    /// Empty for this file's own `definitions`.
    pub file: &'a str,
    pub name: &'a str,
    /// The pointer within the type.
    pub rest: &'a str,
}

impl<'a> TypeReference<'a> {
    pub(super) fn parse(reference: &'a str) -> Option<Self> {
        // helm-values-schema-json bundles a file under its name in `$defs`.
        let bundled = || reference.split_once("/definitions/").filter(|(file, _)| file.starts_with("#/$defs/"));
        let (file, pointer) = reference.split_once(Style::INTERNAL_PREFIX).or_else(bundled)?;
        let (name, rest) = pointer.split_at(pointer.find('/').unwrap_or(pointer.len()));
        (file.ends_with(DEFINITIONS) || name.starts_with("io.k8s.")).then_some(Self { file, name, rest })
    }

    /// The last one in its address: `v1.35.0`, `v1.35.0-standalone` or Kubernetes' branch `release-1.35`.
    pub(super) fn release(&self) -> Option<Version> {
        let version_in = |folder: &str| match folder.strip_prefix("release-") {
            Some(series) => series.parse().ok(),
            None => Version::of_build(folder),
        };
        let version = self.file.rsplit('/').filter_map(version_in).find(|version| version.major == 1)?;
        // The API does not change within a series, and the patch release that is built in needs no download.
        Some(Version { patch: None, ..version })
    }

    pub(super) fn is_strict(&self) -> bool {
        self.file.ends_with(&format!("{}/{DEFINITIONS}", Flavor::StandaloneStrict.folder("")))
    }
}

/// A copy of a published bundle's definitions, whose references are its own business.
pub(super) fn is_bundled_spec(schema: &Value) -> bool {
    let names = schema.get("definitions").and_then(Value::as_object).filter(|names| !names.is_empty());
    let is_spec = names.is_some_and(|names| names.keys().all(|name| name.starts_with("io.k8s.")));
    is_spec && ["properties", "type", "$ref", "allOf"].iter().all(|keyword| schema.get(keyword).is_none())
}

pub(super) fn local_name(reference: &str) -> Option<&str> {
    reference.strip_prefix(Style::INTERNAL_PREFIX)?.split('/').next()
}

pub(super) fn references_in(json: &Value) -> Vec<&str> {
    let mut references = Vec::new();
    let mut pending = vec![json];
    while let Some(value) = pending.pop() {
        match value {
            _ if is_bundled_spec(value) => {}
            Value::Array(items) => pending.extend(items),
            Value::Object(entries) => {
                references.extend(entries.get("$ref").and_then(Value::as_str));
                pending.extend(entries.values());
            }
            _ => {}
        }
    }
    references
}
