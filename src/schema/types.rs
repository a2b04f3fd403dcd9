//! The `type` keyword, as a set.

use std::fmt;
use std::ops::BitOr;

use serde_json::Value;

use crate::base::wording;
use crate::yaml;

/// The JSON types that a schema admits. `NUMBER` includes `INTEGER`, so set operations are exact.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Types(u8);

impl Types {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const NULL: Self = Self(1);
    pub(crate) const BOOLEAN: Self = Self(2);
    pub(crate) const INTEGER: Self = Self(4);
    /// The numbers that are not integers.
    pub(crate) const FRACTION: Self = Self(8);
    pub(crate) const NUMBER: Self = Self(4 | 8);
    pub(crate) const STRING: Self = Self(16);
    pub(crate) const ARRAY: Self = Self(32);
    pub(crate) const OBJECT: Self = Self(64);
    /// No `type` keyword.
    pub(crate) const ANY: Self = Self(127);

    const NAMES: [(&'static str, Self); 7] = [
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("null", Self::NULL),
    ];

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, types)| *types)
    }

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.as_f64().is_some_and(|n| n.fract() != 0.0) => Self::FRACTION,
            Value::Number(_) => Self::INTEGER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    /// The names for a `type` keyword, in a fixed order.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        let fractions = self.overlaps(Self::FRACTION);
        Self::NAMES.into_iter().filter_map(move |(name, types)| {
            let listed = match types {
                Self::NUMBER => fractions,
                Self::INTEGER => !fractions && self.contains(types),
                _ => self.contains(types),
            };
            listed.then_some(name)
        })
    }

    /// "an integer or a string". Null goes without saying.
    pub(crate) fn in_words(self) -> String {
        let nouns = self.without(Self::NULL).names().map(|name| match name {
            "object" => "a map".to_owned(),
            "array" => "a list".to_owned(),
            "integer" => "an integer".to_owned(),
            _ => format!("a {name}"),
        });
        Some(wording::alternatives(nouns)).filter(|nouns| !nouns.is_empty()).unwrap_or_else(|| "null".to_owned())
    }

    pub(crate) const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether this is exactly `other`, null aside.
    pub(crate) fn is(self, other: Self) -> bool {
        self.without(Self::NULL) == other
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::ANY
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

pub(crate) fn type_of(node: &yaml::Node) -> Types {
    match node.value {
        yaml::Value::Null => Types::NULL,
        yaml::Value::Bool(_) => Types::BOOLEAN,
        yaml::Value::Float(number) => type_of_float(number),
        yaml::Value::Integer(_) => Types::INTEGER,
        yaml::Value::String(_) => Types::STRING,
        yaml::Value::List(_) => Types::ARRAY,
        yaml::Value::Map(_) => Types::OBJECT,
    }
}

/// Inlined, it would be worked out ahead for values of every type.
#[cold]
#[inline(never)]
fn type_of_float(number: f64) -> Types {
    if number.fract() == 0.0 { Types::INTEGER } else { Types::FRACTION }
}
