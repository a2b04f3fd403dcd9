//! Reads a file of settings by the schema of its type, so that each mistake is told with its place and in our words.

use std::fmt::Display;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::base::{At, Error, Input, Result, Step, wording};
use crate::schema::type_of;
use crate::yaml::{self, Document, Node, Notice, Position, Span, Style, Value};

/// Most settings with no value are not set. No message quotes a value, which may be a password.
pub(super) fn read<T: JsonSchema + DeserializeOwned + Default>(input: &Input) -> Result<T> {
    // Only kubectl minds these.
    let text = yaml::decode(&input.bytes).text;
    let text = if text.starts_with("%YAML") { text.replacen('%', "#", 1).into() } else { text };
    let reader = Reader { file: &input.name, text: &text };
    let mut documents = yaml::documents(&text).map(|read| read.map_err(|error| error.locate(&input.name, &text)));
    let Some(Document { root, notices }) = documents.next().transpose()? else { return Ok(T::default()) };
    if let Some(second) = documents.next().transpose()? {
        return Err(reader.error(second.root.span, "the settings must be one document; remove the `---` before this"));
    }
    match notices.first() {
        Some(Notice::DuplicateKey { key, kept, .. }) => Err(reader.error(*kept, format_args!("`{key}` is set twice"))),
        Some(Notice::DroppedText { dropped, .. }) => {
            Err(reader.error(*dropped, "this stands outside the settings; check its indentation"))
        }
        Some(Notice::DroppedTag(tag)) => {
            Err(reader.error(*tag, "YAML drops a word that starts with `!`; put the value in quotes"))
        }
        None => {
            let generator = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).into_generator();
            let json = reader.value(&root, generator.into_root_schema_for::<T>().as_value(), "")?;
            serde_path_to_error::deserialize(json).at(&input.name)
        }
    }
}

struct Reader<'a> {
    file: &'a str,
    text: &'a str,
}

impl Reader<'_> {
    fn value(&self, node: &Node, schema: &Json, path: &str) -> Result<Json> {
        let takes =
            |name: &str| branches(schema).any(|it| it["type"] == name || listed(&it["type"]).any(|it| it == name));
        let flag = node.as_bool().or_else(|| node.as_str()?.parse().ok());
        match &node.value {
            Value::Map(_) if takes("object") => self.map(node, schema, path),
            Value::List(items) if takes("array") => {
                let item = |(at, item)| self.value(item, &schema["items"], &Step::Index(at).after(path));
                items.iter().enumerate().map(item).collect()
            }
            _ if takes("boolean") && flag.is_some() => Ok(flag.into()),
            Value::Integer(number) if takes("integer") && !takes("string") => Ok((*number).into()),
            Value::String(text) if takes("string") => Ok((**text).into()),
            // As it is written: `1.30` is not `1.3`.
            _ if takes("string") && node.is_scalar() => Ok(self.written(node.span, &node.to_json().to_string()).into()),
            _ => {
                let words = [("object", "a map"), ("array", "a list"), ("string", "a string"), ("integer", "a number")];
                let wanted = words.iter().find(|(name, _)| takes(name)).map_or("`true` or `false`", |it| it.1);
                let name = if path.is_empty() { "the settings".to_owned() } else { format!("`{path}`") };
                let help = if takes("array") && node.style == Style::Plain { "; put the value in `[ ]`" } else { "" };
                Err(self
                    .error(node.span, format_args!("{name} must be {wanted}, not {}{help}", type_of(node).in_words())))
            }
        }
    }

    fn map(&self, node: &Node, schema: &Json, path: &str) -> Result<Json> {
        let schema = branches(schema).find(|it| it.get("additionalProperties").is_some()).unwrap_or(schema);
        let mut map = Map::new();
        for entry in node.entries() {
            let key = self.written(entry.key_span, &entry.key);
            let below = Step::Field(key).after(path);
            let value = match (schema["properties"].get(key), &schema["additionalProperties"]) {
                (Some(_), _) if entry.value.is_null() && turns_a_check_on(&below) => {
                    return Err(
                        self.error(entry.key_span, format_args!("`{below}` has no value; give it one, or remove it"))
                    );
                }
                (Some(_), _) if entry.value.is_null() => continue,
                (Some(schema), _) | (None, schema @ Json::Object(_)) => self.value(&entry.value, schema, &below)?,
                (None, _) => {
                    let cause = format!("there is no setting `{below}`; {}", advice(key, schema));
                    return Err(self.error(entry.key_span, cause));
                }
            };
            map.insert(key.to_owned(), value);
        }
        Ok(map.into())
    }

    /// The text of a bare scalar, which YAML may have taken for a number or a boolean.
    fn written<'t>(&'t self, span: Span, read: &'t str) -> &'t str {
        Some(&self.text[span.range()]).filter(|text| !text.starts_with(['"', '\'', '*', '|', '>'])).unwrap_or(read)
    }

    fn error(&self, span: Span, cause: impl Display) -> Error {
        Error::at(format_args!("{}:{}", self.file, Position::of(self.text, span)), cause)
    }
}

/// To take such a setting for one that is not there would let pass what its author meant to fail.
fn turns_a_check_on(path: &str) -> bool {
    path.starts_with("validate.bounds[")
        || path.starts_with("validate.bounds.")
        || ["validate.deny-warnings", "diff.fail-on"].contains(&path)
}

fn listed(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn branches(schema: &Json) -> Box<dyn Iterator<Item = &Json> + '_> {
    Box::new(std::iter::once(schema).chain(listed(&schema["anyOf"]).chain(listed(&schema["oneOf"])).flat_map(branches)))
}

fn advice(key: &str, schema: &Json) -> String {
    let known = || schema["properties"].as_object().into_iter().flatten();
    let names = || known().map(|(name, _)| name.as_str());
    let section = known().find(|(_, section)| section["properties"].get(key).is_some());
    (section.map(|(name, _)| format!("it belongs under `{name}`")))
        .or_else(|| wording::did_you_mean(key, names()))
        .unwrap_or_else(|| format!("here may stand {}", wording::series(names(), "and")))
}
