//! A file of schemas, and the names that it gives to its parts.

use std::fmt::Display;

use serde_json::Value;
use url::Url;

use super::dialect::Dialect;
use crate::base::{Error, Input, Result, pointer_below, pointer_keys};
use crate::yaml::{self, Node, Notice, Position};

/// The keywords whose value is a map of schemas, in which any key may stand.
const MAPS_OF_SCHEMAS: [&str; 7] =
    ["properties", "patternProperties", "definitions", "$defs", "dependentSchemas", "dependencies", "schemas"];
const DATA: [&str; 5] = ["const", "default", "enum", "example", "examples"];

pub(crate) struct Document {
    pub(super) name: String,
    /// Where it was read from.
    pub(super) url: Url,
    text: String,
    pub(super) json: Value,
    pub(super) dialect: Dialect,
    /// Each `$id`, after the pointer to its schema. An outer one comes first.
    pub(super) ids: Vec<(String, Url)>,
    pub(super) anchors: Vec<Anchor>,
}

pub(super) struct Anchor {
    /// With the anchor as its fragment.
    pub url: Url,
    pub pointer: String,
    pub is_dynamic: bool,
}

impl Document {
    pub(crate) fn read(input: &Input, url: Url) -> Result<Self> {
        let text = yaml::decode(&input.bytes).text.into_owned();
        let at = |span, cause: &str| Error::at(format_args!("{}:{}", input.name, Position::of(&text, span)), cause);
        let mut documents = yaml::documents(&text).map(|read| read.map_err(|error| error.locate(&input.name, &text)));
        let first = documents.next().ok_or_else(|| Error::at(&input.name, "it is empty, and holds no schema"))??;
        if let Some(second) = documents.next().transpose()? {
            return Err(at(second.root.span, "a schema is one document; remove the `---` before this"));
        }
        match first.notices.first() {
            Some(Notice::DuplicateKey { key, kept, .. }) => return Err(at(*kept, &format!("`{key}` stands twice"))),
            Some(Notice::DroppedText { dropped, .. }) => return Err(at(*dropped, "this stands outside the schema")),
            Some(Notice::DroppedTag(tag)) => {
                return Err(at(*tag, "YAML drops a word that starts with `!`; put the value in quotes"));
            }
            None => {}
        }
        let json = with_keys_as_written(&first.root, &text);
        drop(documents);
        let mut document = Self::new(input.name.clone(), url, json, Dialect::Unnamed);
        document.text = text;
        document.dialect = Dialect::of(&document.json).map_err(|cause| document.error("/$schema", cause))?;
        document.find_names();
        Ok(document)
    }

    /// A CRD's `openAPIV3Schema`.
    pub(crate) fn of_crd(json: Value, url: Url) -> Self {
        Self::new(String::new(), url, json, Dialect::Crd)
    }

    fn new(name: String, url: Url, json: Value, dialect: Dialect) -> Self {
        Self { name, url, text: String::new(), json, dialect, ids: Vec::new(), anchors: Vec::new() }
    }

    pub(super) fn error(&self, pointer: &str, cause: impl Display) -> Error {
        if self.dialect == Dialect::Crd {
            return Error::new(cause);
        }
        let root = yaml::documents(&self.text).flatten().next().map(|document| document.root);
        let mut node = root.as_ref();
        for token in pointer_keys(pointer) {
            let below =
                node.and_then(|node| node.get(&token).or_else(|| node.items().get(token.parse::<usize>().ok()?)));
            node = below.or(node);
        }
        let position = Position::of(&self.text, node.map(|node| node.span).unwrap_or_default());
        Error::at(format_args!("{}:{position}: #{pointer}", self.name), cause)
    }

    /// What a reference at `pointer` is relative to.
    pub(super) fn base_at(&self, pointer: &str) -> &Url {
        let is_around =
            |own: &str| pointer.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        self.ids.iter().rev().find(|(own, _)| is_around(own)).map_or(&self.url, |(_, id)| id)
    }

    fn find_names(&mut self) {
        let json = self.json.take();
        self.find_names_in(&json, "", &self.url.clone());
        self.json = json;
    }

    fn find_names_in(&mut self, value: &Value, pointer: &str, base: &Url) {
        let Value::Object(keywords) = value else {
            for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                self.find_names_in(item, &pointer_below(pointer, index), base);
            }
            return;
        };
        let mut base = base.clone();
        let is_ignored =
            self.dialect.ignores_siblings_of_references() && keywords.contains_key("$ref") && !pointer.is_empty();
        let id = value[self.dialect.id_keyword()].as_str().filter(|_| !is_ignored);
        if let Some(mut id) = id.and_then(|id| base.join(id).ok()) {
            if id.fragment().is_some_and(|name| !name.is_empty()) {
                self.anchors.push(Anchor { url: id.clone(), pointer: pointer.to_owned(), is_dynamic: false });
            }
            id.set_fragment(None);
            if id != base {
                self.ids.push((pointer.to_owned(), id.clone()));
                base = id;
            }
        }
        let recursive = value["$recursiveAnchor"].as_bool().filter(|is_set| *is_set).map(|_| "");
        for (name, is_dynamic) in
            [(value["$anchor"].as_str(), false), (value["$dynamicAnchor"].as_str().or(recursive), true)]
        {
            if let Some(url) = name.and_then(|name| base.join(&format!("#{name}")).ok()) {
                self.anchors.push(Anchor { url, pointer: pointer.to_owned(), is_dynamic });
            }
        }
        for (keyword, inner) in keywords.iter().filter(|(keyword, _)| !DATA.contains(&keyword.as_str())) {
            let pointer = pointer_below(pointer, keyword);
            match inner {
                Value::Object(schemas) if MAPS_OF_SCHEMAS.contains(&keyword.as_str()) => {
                    for (name, schema) in schemas {
                        self.find_names_in(schema, &pointer_below(&pointer, name), &base);
                    }
                }
                _ => self.find_names_in(inner, &pointer, &base),
            }
        }
    }
}

/// Kubernetes' YAML takes a field named `y` or `on` for a boolean, and its author does not.
fn with_keys_as_written(node: &Node, text: &str) -> Value {
    match &node.value {
        yaml::Value::Map(entries) => Value::from_iter(entries.iter().map(|entry| {
            let written = text.get(entry.key_span.range()).filter(|key| key.chars().all(|c| c.is_ascii_alphabetic()));
            let key = written.filter(|_| matches!(&*entry.key, "true" | "false")).unwrap_or(&entry.key);
            (key.to_owned(), with_keys_as_written(&entry.value, text))
        })),
        yaml::Value::List(items) => items.iter().map(|item| with_keys_as_written(item, text)).collect(),
        // The same goes for `enum: [on, off]`.
        yaml::Value::Bool(flag) => match text.get(node.span.range()) {
            Some(word)
                if word.chars().all(|c| c.is_ascii_alphabetic()) && !word.eq_ignore_ascii_case(&flag.to_string()) =>
            {
                word.into()
            }
            _ => (*flag).into(),
        },
        _ => node.to_json(),
    }
}
