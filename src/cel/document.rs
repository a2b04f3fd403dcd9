//! The document's values, typed by the schema, and looking things up in them.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

use super::compare::position_of_key;
use super::place::{escape, unescape};
use super::value::{Evaluation, ListKind, Stop, Text, Value};
use super::{Meter, Place, Read};
use crate::go;
use crate::schema::Types;
use crate::yaml::{self, Entry, Node};

/// The server checks `format: byte` with the standard alphabet, and hands it to rules through the other.
const URL_BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, PAD.with_decode_allow_trailing_bits(true));

/// Its fields become values only when a rule asks for them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Object<'a> {
    pub node: &'a Node<'a>,
    place: Place<'a>,
}

fn unknown_value() -> Stop {
    Stop::Unchecked("it reads a value that only the cluster knows".into())
}

impl<'a> Object<'a> {
    pub(super) fn schemaless(node: &'a Node<'a>) -> Self {
        Self { node, place: Place::schemaless() }
    }

    pub(super) fn entries(self) -> &'a [Entry<'a>] {
        self.node.entries()
    }

    /// For a result that turns on which keys there are.
    pub(super) fn all_entries(self) -> Result<&'a [Entry<'a>], Stop> {
        if self.place.is_schemaless && self.node.may_gain_keys() { Err(unknown_value()) } else { Ok(self.entries()) }
    }

    /// The node under `key`, as a rule spells it. A struct's null field is absent; a map's null value is not.
    #[inline]
    pub(super) fn find(self, key: &str, meter: &mut Meter) -> Result<Option<(&'a Node<'a>, Place<'a>)>, Stop> {
        meter.charge(self.entries().len() / 8)?;
        if self.place.is_schemaless {
            let found = self.node.get(key);
            meter.note(|| match found {
                Some(node) => Read::Selected(node.address()),
                None => Read::Missing(self.node.address(), key.to_owned()),
            });
            if found.is_none() && self.node.may_gain_keys() {
                return Err(unknown_value());
            }
            return Ok(found.map(|node| (node, self.place)));
        }
        Ok(self.find_by_schema(key))
    }

    fn find_by_schema(self, key: &str) -> Option<(&'a Node<'a>, Place<'a>)> {
        if let Some(values) = self.place.values() {
            return Some((self.node.get(key)?, values));
        }
        let name = unescape(key);
        Some((self.node.get(&name).filter(|node| !node.is_null())?, self.place.field(&name)?))
    }

    /// `self.key`.
    #[inline]
    pub(super) fn select(self, key: &str, meter: &mut Meter) -> Evaluation<'a> {
        let (node, place) = self.find(key, meter)?.ok_or_else(|| Stop::no_such_key(key))?;
        read(node, place, meter)
    }

    /// The entry's value, typed if the schema knows the field.
    pub(super) fn value_of(self, entry: &'a Entry<'a>, meter: &mut Meter) -> Evaluation<'a> {
        match self.place.values().or_else(|| self.place.field(&entry.key)) {
            Some(place) => read(&entry.value, place, meter),
            None => Ok(Value::Untyped(&entry.value)),
        }
    }

    fn keys(self) -> Vec<Value<'a>> {
        if self.place.values().is_some() {
            return self.entries().iter().map(|entry| Value::String(Text::Borrowed(&entry.key))).collect();
        }
        let declared = self.entries().iter().filter(|entry| self.place.field(&entry.key).is_some());
        declared.map(|entry| Value::text(escape(&entry.key))).collect()
    }
}

pub(super) fn read<'a>(node: &'a Node<'a>, place: Place<'a>, meter: &mut Meter) -> Evaluation<'a> {
    let schema = place.schema;
    meter.note(|| Read::Passed(node.address()));
    Ok(match &node.value {
        yaml::Value::Null => Value::Null,
        _ if place.is_schemaless && node.is_unknown() => return Err(unknown_value()),
        _ if !place.is_schemaless && schema.types == Types::ANY && !schema.int_or_string => Value::Untyped(node),
        yaml::Value::Bool(flag) => Value::Bool(*flag),
        yaml::Value::Integer(number) if schema.types == Types::NUMBER => Value::Double(*number as f64),
        yaml::Value::Integer(number) => Value::Int(*number),
        yaml::Value::Float(number) => Value::Double(*number),
        yaml::Value::String(text) if schema.int_or_string => Value::String(Text::Borrowed(text)),
        yaml::Value::String(text) => read_string(text, schema.format.as_deref(), meter)?,
        yaml::Value::Map(_) => Value::Object(Object { node, place }),
        yaml::Value::List(nodes) => {
            meter.charge(nodes.len() / 2)?;
            let items = place.items().ok_or(Stop::NoOverload)?;
            // The server would fail only if the rule came to use the item.
            let values = nodes
                .iter()
                .map(|node| read(node, items, meter))
                .collect::<Result<_, _>>()
                .map_err(|stop| if let Stop::Error(why) = stop { Stop::Unchecked(why) } else { stop });
            let kind = match schema.list_type.as_deref() {
                Some("set") => ListKind::Set,
                Some("map") => ListKind::Map(schema),
                _ => ListKind::Atomic,
            };
            Value::List(values?, kind)
        }
    })
}

fn read_string<'a>(text: &'a str, format: Option<&str>, meter: &mut Meter) -> Evaluation<'a> {
    let (value, what) = match format {
        Some("duration") => (go::parse_loose_duration(text).map(Value::Duration), "a duration"),
        Some("date") => (go::Timestamp::parse_date(text).map(Value::Timestamp), "a date"),
        Some("date-time") => (go::Timestamp::parse_field(text).map(Value::Timestamp), "a date and time"),
        Some("byte") => (URL_BASE64.decode(text).ok().map(|bytes| Value::Bytes(bytes.into())), "URL-safe base64"),
        _ => return Ok(Value::String(Text::Borrowed(text))),
    };
    meter.charge_bytes(text.len())?;
    value.ok_or_else(|| Stop::not_a(what, text))
}

impl<'a> Value<'a> {
    /// A map's value or a list's item; `None` if there is none.
    pub(super) fn lookup(&self, key: &Self, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        match (self, key) {
            (Self::Object(object), Self::String(key)) => {
                object.find(key, meter)?.map(|(node, place)| read(node, place, meter)).transpose()
            }
            (Self::Map(entries), _) => Ok(position_of_key(entries, key, meter)?.map(|at| entries[at].1.clone())),
            (Self::List(items, _), _) => {
                let index = match *key {
                    Self::Int(index) => index,
                    Self::Uint(index) => index.try_into().map_err(|_| Stop::overflow())?,
                    Self::Double(index) if index.fract() == 0.0 => index as i64,
                    _ => return Err(Stop::NoOverload),
                };
                Ok(usize::try_from(index).ok().and_then(|index| items.get(index)).cloned())
            }
            (Self::Object(_), _) => Err(Stop::NoOverload),
            (Self::Untyped(_), _) => Err(Stop::Unchecked("it looks into a field that has no type".into())),
            _ => Ok(None),
        }
    }

    /// `self[key]`, or with `optional` `self[?key]`. Once a chain of lookups is optional, it stays so.
    pub(super) fn index(&self, key: &Self, optional: bool, meter: &mut Meter) -> Evaluation<'a> {
        match self {
            Self::Optional(None) => Ok(Self::Optional(None)),
            Self::Optional(Some(inner)) => inner.lookup(key, meter).map(Self::optional),
            _ if optional => self.lookup(key, meter).map(Self::optional),
            _ => self.lookup(key, meter)?.ok_or_else(|| match key {
                Self::String(name) => Stop::no_such_key(name),
                Self::Int(index) if matches!(self, Self::List(..)) => {
                    Stop::error(format!("index {index} is out of range"))
                }
                _ => Stop::error("no such key"),
            }),
        }
    }

    pub(super) fn has(&self, key: &Self, meter: &mut Meter) -> Result<bool, Stop> {
        match (self, key) {
            (Self::Optional(inner), _) => inner.as_ref().map_or(Ok(false), |inner| inner.has(key, meter)),
            (Self::Object(object), Self::String(key)) => Ok(object.find(key, meter)?.is_some()),
            _ => Ok(self.lookup(key, meter)?.is_some()),
        }
    }

    /// A map's keys.
    pub(super) fn keys(&self, meter: &mut Meter) -> Result<Vec<Self>, Stop> {
        let keys = match self {
            Self::Map(entries) => entries.iter().map(|(key, _)| key.clone()).collect(),
            Self::Object(object) => meter.charge(object.all_entries()?.len()).map(|()| object.keys())?,
            _ => return Err(Stop::NoOverload),
        };
        meter.charge(keys.len()).map(|()| keys)
    }
}
