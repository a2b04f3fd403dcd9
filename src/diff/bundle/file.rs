//! One file of a bundle.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::base::{At, Gvk, Input, Result};
use crate::rule::Rule;
use crate::schema::{Map, Reason, Schema};
use crate::yaml;

pub(super) struct SchemaFile {
    pub root: Schema,
    pub definitions: Map<Schema>,
}

/// Whether it is a JSON Schema, rather than a spec or a manifest.
pub(in crate::diff) fn is_schema(input: &Input) -> bool {
    let Ok(keys) = serde_json::from_str::<Map<IgnoredAny>>(&yaml::decode(&input.bytes).text) else { return false };
    let has_any = |wanted: &[&str]| wanted.iter().any(|key| keys.contains_key(*key));
    has_any(&["type", "properties", "allOf", "anyOf", "oneOf", "$ref"])
        && !has_any(&["apiVersion", "swagger", "openapi"])
}

/// The messages that we write for editors were the reasons of constraints.
pub(super) fn adopt_messages(schema: &mut Schema) {
    let message = |node: &Schema, keyword: &str| {
        node.unknown.iter().find(|(key, _)| key == keyword).and_then(|(_, text)| Some(text.as_str()?.to_owned()))
    };
    schema.visit_mut(&mut |node| {
        // A `not` is written as an `if` whose `then` demands the message itself.
        let refusal =
            node.then.as_deref().filter(|_| node.not.is_none() && node.otherwise.is_none()).and_then(|then| {
                message(then, "errorMessage").filter(|text| then.enumeration == Some(vec![text.as_str().into()]))
            });
        if refusal.is_some() {
            (node.not, node.then) = (node.condition.take(), None);
        }
        if let Some(text) = refusal.or_else(|| message(node, "patternErrorMessage")) {
            node.reason = Some(Box::new(Reason { rule: Rule::ServerConstraints, message: text.into() }));
        }
    });
}

impl SchemaFile {
    pub(super) fn parse(input: &Input) -> Result<Self> {
        let mut root: Schema = serde_json::from_str(&yaml::decode(&input.bytes).text).at(&input.name)?;
        let mut definitions = Map::default();
        for (keyword, value) in std::mem::take(&mut root.unknown) {
            match keyword.as_str() {
                "definitions" | "$defs" => {
                    let more: Map<Schema> =
                        serde_path_to_error::deserialize(value).at(format_args!("{}: {keyword}", input.name))?;
                    definitions.extend(more);
                }
                "$schema" | "$comment" => {}
                _ => root.unknown.push((keyword, value)),
            }
        }
        definitions.values_mut().chain([&mut root]).for_each(adopt_messages);
        Ok(Self { root, definitions })
    }

    /// From its pinned `apiVersion` and `kind`, else from its markers, else from its path.
    pub(super) fn kinds(&self, path: &Path) -> Vec<Gvk> {
        let pinned = |field: &str| {
            let mut values =
                self.root.properties.get(field)?.enumeration.iter().flatten().filter_map(|value| value.as_str());
            values.next().filter(|_| values.next().is_none())
        };
        let by_path = || {
            let (kind, version) = path.file_stem()?.to_str()?.rsplit_once('_')?;
            let group = path.parent()?.file_name()?.to_str().filter(|group| group.contains('.'))?;
            let is_version = version.strip_prefix('v')?.starts_with(|c: char| c.is_ascii_digit());
            is_version.then(|| Gvk::new(group, version, kind))
        };
        match pinned("apiVersion").zip(pinned("kind")) {
            Some((api_version, kind)) => vec![Gvk::from_api_version(api_version, kind)],
            None if self.root.kind_markers.is_empty() => by_path().into_iter().collect(),
            None => self.root.kind_markers.clone(),
        }
    }
}
