//! Between nodes and `serde_json` values.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::{Entry, Node, Span, Value};

impl<'a> Node<'a> {
    /// What kubectl would send.
    pub(crate) fn to_json(&self) -> Json {
        match &self.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::from(*flag),
            Value::Integer(number) => Json::from(*number),
            Value::Float(number) => Json::from(*number),
            Value::String(text) => Json::from(text.as_ref()),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|entry| (entry.key.as_ref(), entry.value.to_json())).collect(),
        }
    }

    /// A tree that borrows from `json`, with every node and key at `span`.
    pub(crate) fn from_json(json: &'a Json, span: Span) -> Self {
        let entry = |(key, value): (&'a String, &'a Json)| Entry {
            key: Cow::Borrowed(key),
            key_span: span,
            value: Self::from_json(value, span),
        };
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Value::number(number.as_f64().unwrap_or_default()), Value::Integer)
            }
            Json::String(text) => Value::String(Cow::Borrowed(text)),
            Json::Array(items) => Value::List(items.iter().map(|item| Self::from_json(item, span)).collect()),
            Json::Object(entries) => Value::Map(entries.iter().map(entry).collect()),
        };
        Self::new(value, span)
    }

    /// A copy that borrows nothing, with each span passed through `place`.
    pub(crate) fn to_owned_at(&self, place: &impl Fn(Span) -> Span) -> Node<'static> {
        let entry = |entry: &Entry| Entry {
            key: Cow::Owned(entry.key.to_string()),
            key_span: place(entry.key_span),
            value: entry.value.to_owned_at(place),
        };
        let value = match &self.value {
            Value::Null => Value::Null,
            Value::Bool(flag) => Value::Bool(*flag),
            Value::Integer(number) => Value::Integer(*number),
            Value::Float(number) => Value::Float(*number),
            Value::String(text) => Value::String(Cow::Owned(text.to_string())),
            Value::List(items) => Value::List(items.iter().map(|item| item.to_owned_at(place)).collect()),
            Value::Map(entries) => Value::Map(entries.iter().map(entry).collect()),
        };
        Node {
            value,
            span: place(self.span),
            style: self.style,
            origin: self.origin,
            anchored: self.anchored,
            is_open: self.is_open,
        }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Integer(number) => serializer.serialize_i64(*number),
            Value::Float(number) => serializer.serialize_f64(*number),
            Value::String(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|entry| (&entry.key, &entry.value))),
        }
    }
}
