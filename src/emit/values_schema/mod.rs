//! Writes into a chart's `values.schema.json`, which can refer to no other file.
//!
//! The edits are spliced into the text, so all else in the file stays byte for byte.

mod chart;
mod plan;
mod readable;
mod references;

use serde_json::{Map, Value, json};

use super::draft::{Downgrade, Draft};
use super::render::{DEFINITIONS, DRAFT_07};
use crate::base::credentials::without_credentials;
use crate::base::{At, Error, Input, Result};
use crate::schema::Style;
use crate::yaml::splice::{self, Edit, Splice, Splicer};
use crate::yaml::{self, Node};
pub(crate) use chart::{ChartFacts, Typing};
pub(crate) use plan::{Plan, Request};
use references::{TypeReference, is_bundled_spec};

pub(crate) struct ValuesSchema {
    input: Input,
    json: Value,
    is_new: bool,
}

impl ValuesSchema {
    pub(crate) fn empty(name: String) -> Self {
        let json = json!({"$schema": DRAFT_07, "type": "object"});
        Self { input: Input { name, bytes: format!("{json:#}\n").into_bytes() }, json, is_new: true }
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
        Ok(Self { input, json, is_new: false })
    }

    /// The file with the plan's definitions in it, and with remote `$ref`s to them made internal.
    pub(crate) fn merged_with(&self, plan: &mut Plan) -> Result<Vec<u8>> {
        let Plan { definitions, types, warnings, .. } = plan;
        // What is already there keeps its layout.
        definitions.retain(|name, definition| self.json["definitions"][name.as_str()] != *definition);
        let localized = |reference: &str| {
            let TypeReference { file, name, rest } = TypeReference::parse(reference)?;
            let is_here = types.contains(name) || definitions.contains_key(name);
            (is_here && !file.is_empty()).then(|| format!("{}{name}{rest}", Style::INTERNAL_PREFIX))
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
        for (name, schema) in definitions.iter() {
            intended["definitions"][name] = schema.clone();
        }
        self.rewritten_as(&intended)
    }

    fn rewritten_as(&self, intended: &Value) -> Result<Vec<u8>> {
        let decoded = yaml::decode(&self.input.bytes);
        let text = match self.json == json!({}) || self.is_new {
            // It shows no layout to follow.
            true => format!("{intended:#}\n"),
            false => self.splice(&decoded.text, |splicer, root| changes(splicer, root, &self.json, intended))?,
        };
        if serde_json::from_str::<Value>(&text).ok().as_ref() != Some(intended) {
            let cause = "cannot be edited without changing something else; it was left as it is";
            return Err(Error::at(&self.input.name, cause));
        }
        Ok(decoded.encoding.encode(&text))
    }

    fn in_own_draft(
        &self,
        mut definitions: Map<String, Value>,
        warnings: &mut Vec<String>,
    ) -> Result<Map<String, Value>> {
        let mut downgrade = Downgrade::to(Draft::declared_by(&self.json));
        for schema in definitions.values_mut() {
            readable::explain_patterns(schema);
            downgrade.apply(schema, false);
        }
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
        _ if is_bundled_spec(json) => {}
        Value::Array(items) => items.iter_mut().for_each(|item| visit_references(item, visitor)),
        Value::Object(entries) => entries.iter_mut().for_each(|(key, value)| match value {
            Value::String(reference) if key == "$ref" => visitor(reference),
            _ => visit_references(value, visitor),
        }),
        _ => {}
    }
}

/// `node` is `old` as it stands in the text. Only what differs from `new` is touched.
fn changes(splicer: &Splicer, node: &Node<'_>, old: &Value, new: &Value) -> Vec<Splice> {
    let mut splices = Vec::new();
    if let (Value::Array(old), Value::Array(new)) = (old, new) {
        for (item, (old, new)) in node.items().iter().zip(old.iter().zip(new)) {
            splices.extend(changes(splicer, item, old, new));
        }
    }
    let (Value::Object(old), Value::Object(new)) = (old, new) else { return splices };
    let mut edits = Vec::from_iter(old.keys().filter(|key| !new.contains_key(*key)).map(|key| Edit::remove(key)));
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match old.get(key).zip(node.get(key)).filter(|(old, _)| can_be_edited(old, value)) {
            Some((old, inner)) => splices.extend(changes(splicer, inner, old, value)),
            None => edits.push(Edit::set(key, value.clone())),
        }
    }
    if !edits.is_empty() {
        splices.extend(splicer.splices(node, &Vec::from_iter(&edits)));
    }
    splices
}

fn can_be_edited(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.keys().any(|key| new.contains_key(key)),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old == new || can_be_edited(old, new))
        }
        _ => false,
    }
}
