//! Merges definitions into a chart's `values.schema.json`, which can refer to no other file.
//!
//! The edits are spliced into the text, so all else in the file stays byte for byte.

mod plan;
mod references;

use serde_json::{Map, Value, json};

use super::Excerpt;
use super::draft::{Downgrade, Draft};
use super::render::{DEFINITIONS, DRAFT_07};
use crate::base::credentials::without_credentials;
use crate::base::{At, Error, Input, Result};
use crate::yaml::splice::{self, Edit, Splice, Splicer};
use crate::yaml::{self, Node};
pub(crate) use plan::{Plan, Request};
use references::TypeReference;

pub(crate) struct ValuesSchema {
    input: Input,
    json: Value,
}

impl ValuesSchema {
    pub(crate) fn empty(name: String) -> Self {
        let json = json!({"$schema": DRAFT_07, "type": "object"});
        Self { input: Input { name, bytes: format!("{json:#}\n").into_bytes() }, json }
    }

    pub(crate) fn read(input: Input) -> Result<Self> {
        let decoded = yaml::decode(&input.bytes);
        let json: Value = serde_json::from_str(&decoded.text).at(&input.name)?;
        if decoded.lossy
            || !json.is_object()
            || json.get("definitions").is_some_and(|definitions| !definitions.is_object())
        {
            let cause = "not a JSON Schema: it must be text, and it and its `definitions` must be objects";
            return Err(Error::at(&input.name, cause));
        }
        if Draft::declared_by(&json) == Draft::Three {
            return Err(Error::at(&input.name, "draft-03 cannot hold these schemas; declare draft-07 in `$schema`"));
        }
        Ok(Self { input, json })
    }

    /// The file with the plan's definitions in it, and with remote `$ref`s to them made internal.
    pub(crate) fn merged_with(&self, plan: &mut Plan) -> Result<Vec<u8>> {
        let Plan { definitions, types, warnings, .. } = plan;
        // What is already there keeps its layout.
        definitions.retain(|name, definition| self.json["definitions"][name.as_str()] != *definition);
        let localized = |reference: &str| {
            let TypeReference { file, name } = TypeReference::parse(reference)?;
            let is_here = types.contains(name) || definitions.contains_key(name);
            (is_here && !file.is_empty()).then(|| reference[file.len()..].to_owned())
        };
        let mut intended = self.json.clone();
        visit_references(&mut intended, &mut |reference| {
            *reference = localized(reference).unwrap_or_else(|| reference.clone());
            let (file, address) = (&self.input.name, without_credentials(reference));
            let warning = format!("{file}: the $ref to {address} stays, and Helm cannot follow it offline");
            if !reference.starts_with('#') && !warnings.contains(&warning) {
                warnings.push(warning);
            }
        });
        definitions.iter().for_each(|(name, schema)| intended["definitions"][name] = schema.clone());

        let decoded = yaml::decode(&self.input.bytes);
        // Two passes, as a reference may stand inside a definition that is replaced.
        let text = self.splice(&decoded.text, |splicer, root| localize(splicer, root, &localized))?;
        let text = match self.json == json!({}) {
            // It shows no layout to follow.
            true => format!("{intended:#}\n"),
            false if definitions.is_empty() => text,
            false => self.splice(&text, |splicer, root| define(splicer, root, definitions))?,
        };
        if serde_json::from_str::<Value>(&text).ok() != Some(intended) {
            let cause = "cannot be edited without changing something else; it was left as it is";
            return Err(Error::at(&self.input.name, cause));
        }
        Ok(decoded.encoding.encode(&text))
    }

    fn in_own_draft(&self, excerpt: &Excerpt<'_>, warnings: &mut Vec<String>) -> Result<Map<String, Value>> {
        let mut definitions = Map::from_iter(excerpt.definitions().map(|(name, schema)| (name.to_owned(), schema)));
        let mut downgrade = Downgrade::to(Draft::declared_by(&self.json));
        definitions.values_mut().for_each(|schema| downgrade.apply(schema, false));
        let advice = "declare draft-07 in `$schema`";
        if downgrade.is_unsound {
            return Err(Error::at(&self.input.name, format_args!("draft-04 cannot hold these schemas; {advice}")));
        } else if downgrade.dropped_key_checks {
            warnings.push(format!("{}: draft-04 cannot check the keys of maps; for that, {advice}", self.input.name));
        }
        Ok(definitions)
    }

    fn splice(&self, text: &str, plan: impl Fn(&Splicer, &Node<'_>) -> Vec<Splice>) -> Result<String> {
        let mut splices = Vec::new();
        for document in yaml::documents(text) {
            let root = document.map_err(|error| error.locate(&self.input.name, text))?.root;
            splices.extend(plan(&Splicer::new(text, &root), &root));
        }
        Ok(splice::apply(text, splices).unwrap_or_default())
    }
}

fn visit_references(json: &mut Value, visitor: &mut impl FnMut(&mut String)) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_references(item, visitor)),
        Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| match value {
            Value::String(reference) if key == "$ref" => visitor(reference),
            _ => visit_references(value, visitor),
        }),
        _ => {}
    }
}

fn localize(splicer: &Splicer, node: &Node<'_>, localized: &impl Fn(&str) -> Option<String>) -> Vec<Splice> {
    let edit = localized(node.text("$ref")).map(|local| Edit::set("$ref", local));
    let own = edit.into_iter().flat_map(|edit| splicer.splices(node, &[&edit]));
    own.chain(node.children().flat_map(|child| localize(splicer, child, localized))).collect()
}

fn define(splicer: &Splicer, root: &Node<'_>, definitions: &Map<String, Value>) -> Vec<Splice> {
    let (map, edits) = match root.non_zero("definitions") {
        Some(existing) => {
            (existing, definitions.iter().map(|(name, schema)| Edit::set(name, schema.clone())).collect())
        }
        None => (root, vec![Edit::set("definitions", definitions.clone())]),
    };
    splicer.splices(map, &edits.iter().collect::<Vec<_>>())
}
