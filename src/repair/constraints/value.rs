//! What one value must be, and the keywords that say so.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::base::wording;
use crate::go::names::Name;
use crate::schema::{Bound, Schema, Types};

/// Each part holds only for the JSON type that it is about, so one value can cover a number or a name.
#[derive(Debug, Clone, Copy)]
pub(super) struct Value {
    /// Completes "must be ...". Empty if the other parts speak for themselves.
    noun: &'static str,
    types: Types,
    /// It admits the empty string, which `min_length` then rules on, so that each format is one regular expression.
    pattern: Option<&'static str>,
    excluded_pattern: Option<&'static str>,
    min_length: Option<u64>,
    max_length: Option<u64>,
    minimum: Option<i64>,
    exclusive: bool,
    maximum: Option<i64>,
    min_count: Option<u64>,
    max_count: Option<u64>,
    distinct: bool,
    /// A list must hold one of these.
    holds: &'static [&'static str],
    choices: &'static [&'static str],
    flag: Option<bool>,
    /// The server reads an empty string or a zero as "not set".
    or_empty: bool,
}

const ANY: Value = Value {
    noun: "",
    types: Types::ANY,
    pattern: None,
    excluded_pattern: None,
    min_length: None,
    max_length: None,
    minimum: None,
    exclusive: false,
    maximum: None,
    min_count: None,
    max_count: None,
    distinct: false,
    holds: &[],
    choices: &[],
    flag: None,
    or_empty: false,
};

/// Anything but null. In Go, a pointer that is not nil.
pub(super) const SET: Value = Value { noun: "set", ..ANY };
pub(super) const OBJECT: Value = Value { types: Types::OBJECT, ..SET };
pub(super) const NUMBER: Value = Value { noun: "a number", types: Types::INTEGER, ..ANY };
pub(super) const UNSET: Value = Value { noun: "left out", types: Types::NULL, ..ANY };
/// Go's zero value, of whatever type.
pub(super) const EMPTY: Value =
    Value { noun: "left out", max_length: Some(0), minimum: Some(0), maximum: Some(0), max_count: Some(0), ..ANY };
/// A string or a list that is not empty, or a number above zero.
pub(super) const FILLED: Value = Value { min_length: Some(1), minimum: Some(1), min_count: Some(1), ..SET };
pub(super) const TEXT: Value = Value { noun: "a non-empty string", types: Types::STRING, min_length: Some(1), ..ANY };
pub(super) const LIST: Value = items(1, u64::MAX);
pub(super) const DISTINCT: Value = Value { noun: "a list without repeats", types: Types::ARRAY, distinct: true, ..ANY };
pub(super) const TRUE: Value = Value { noun: "true", flag: Some(true), ..ANY };
pub(super) const FALSE: Value = Value { noun: "false", flag: Some(false), ..ANY };

pub(super) const fn one_of(choices: &'static [&'static str]) -> Value {
    Value { types: Types::STRING, choices, ..ANY }
}

/// A non-empty string. `pattern` must be valid in RE2 and in JavaScript.
pub(super) const fn text(pattern: &'static str, noun: &'static str) -> Value {
    Value { noun, pattern: Some(pattern), ..TEXT }
}

pub(super) const fn named(name: Name) -> Value {
    Value { or_empty: name.may_be_empty, max_length: name.max_length, ..text(name.pattern, name.noun) }
}

pub(super) const fn at_least(minimum: i64) -> Value {
    Value { types: Types::INTEGER, minimum: Some(minimum), ..ANY }
}

pub(super) const fn range(minimum: i64, maximum: i64) -> Value {
    Value { maximum: Some(maximum), ..at_least(minimum) }
}

pub(super) const fn items(min: u64, max: u64) -> Value {
    let (min_count, max_count) =
        (if min > 0 { Some(min) } else { None }, if max < u64::MAX { Some(max) } else { None });
    Value { types: Types::ARRAY, min_count, max_count, ..ANY }
}

pub(super) const fn entries(min: u64, max: u64) -> Value {
    Value { types: Types::OBJECT, ..items(min, max) }
}

/// A list with at least one of `values`.
pub(super) const fn holding(values: &'static [&'static str]) -> Value {
    Value { types: Types::ARRAY, holds: values, ..ANY }
}

impl Value {
    pub(super) const fn or_empty(self) -> Self {
        Self { or_empty: true, ..self }
    }

    pub(super) const fn not_empty(self) -> Self {
        Self { or_empty: false, ..self }
    }

    pub(super) const fn up_to(self, length: u64) -> Self {
        Self { max_length: Some(length), ..self }
    }

    pub(super) const fn but_not(self, pattern: &'static str) -> Self {
        Self { excluded_pattern: Some(pattern), ..self }
    }

    pub(super) const fn called(self, noun: &'static str) -> Self {
        Self { noun, ..self }
    }

    /// For an IntOrString: this string, or a number of that range.
    pub(super) const fn or_number(self, number: Self) -> Self {
        Self { types: Types::ANY, minimum: number.minimum, maximum: number.maximum, ..self }
    }

    pub(super) const fn exclusive(self) -> Self {
        Self { exclusive: true, ..self }
    }

    pub(super) fn choices(&self) -> impl Iterator<Item = &'static str> {
        self.choices.iter().copied().chain((self.or_empty && !self.choices.is_empty()).then_some(""))
    }

    /// Whether it admits what Go makes of null.
    pub(super) fn admits_zero(&self) -> bool {
        self.or_empty
            || (self.min_length.is_none()
                && !self.is_presence()
                && self.choices.is_empty()
                && self.minimum.is_none_or(|minimum| minimum <= 0 && !self.exclusive))
    }

    pub(super) fn is_unset(&self) -> bool {
        self.types == Types::NULL
    }

    /// Whether it comes to an `enum`, beside which a `type` says nothing.
    pub(super) fn is_listed(&self) -> bool {
        !self.choices.is_empty() || self.flag.is_some()
    }

    pub(super) fn forbids_items(&self) -> bool {
        self.types == Types::ARRAY && self.max_count == Some(0)
    }

    /// Whether it asks for nothing but presence.
    pub(super) fn is_presence(&self) -> bool {
        self.noun == SET.noun && self.min_length.is_none()
    }

    pub(super) fn types(&self) -> Types {
        self.types
    }

    /// Narrows a range to what a Go `int32` holds, so that the message is true of every number that it refuses.
    pub(super) fn as_int32(self) -> Self {
        Self { maximum: self.maximum.or(self.minimum.and(Some(i32::MAX.into()))), ..self }
    }

    pub(super) fn noun(&self) -> Cow<'static, str> {
        if !self.noun.is_empty() {
            return self.noun.into();
        }
        let collection = if self.types == Types::ARRAY { "list" } else { "map" };
        Cow::Owned(match (self.minimum, self.maximum, self.min_count, self.max_count) {
            (Some(min), Some(max), ..) if min == max => min.to_string(),
            (Some(min), Some(max), ..) => format!("a number from {min} to {max}"),
            (Some(min), ..) => format!("{min} or more"),
            (.., Some(min), Some(max)) if min == max => format!("a {collection} of exactly {min}"),
            (.., Some(min), Some(max)) => format!("a {collection} of {min} to {max} items"),
            (.., Some(1), None) => format!("a non-empty {collection}"),
            (.., Some(min), None) => format!("a {collection} of at least {min}"),
            (.., Some(max)) => format!("a {collection} of at most {max}"),
            _ if self.holds.is_empty() => enumerate(self.choices, "or"),
            _ => format!("a list with {}", enumerate(self.holds, "or")),
        })
    }

    /// Sets the keywords, all but `type`.
    pub(super) fn write(&self, node: &mut Schema, admits_null: bool) {
        let lowest = |bound: Option<u64>| bound.filter(|_| !self.or_empty);
        node.pattern = self.pattern.map(Cow::Borrowed).or(node.pattern.take());
        node.min_length = lowest(self.min_length).or(node.min_length);
        node.max_length = self.max_length.or(node.max_length);
        if let Some(minimum) = self.minimum {
            let value = if self.or_empty { minimum.min(0) } else { minimum };
            node.minimum = Some(Bound { value: value.into(), exclusive: self.exclusive });
        }
        node.maximum = self.maximum.map(Bound::inclusive).or(node.maximum.take());
        if self.types.overlaps(Types::ARRAY) {
            node.min_items = lowest(self.min_count).or(node.min_items);
            node.max_items = self.max_count.or(node.max_items);
        }
        if self.types.overlaps(Types::OBJECT) {
            node.min_properties = self.min_count.filter(|_| self.types == Types::OBJECT).or(node.min_properties);
            node.max_properties = self.max_count.or(node.max_properties);
        }
        node.unique_items |= self.distinct;
        if let Some(pattern) = self.excluded_pattern {
            node.not = Some(Box::new(Schema { pattern: Some(pattern.into()), ..Schema::of(Types::STRING) }));
        }
        if !self.holds.is_empty() {
            let enumeration = Some(self.holds.iter().copied().map(Json::from).collect());
            node.contains = Some(Box::new(Schema { enumeration, ..Schema::default() }));
        }
        if self.is_listed() {
            let values = self.choices().map(Json::from).chain(self.flag.map(Json::from));
            node.enumeration = Some(values.chain(admits_null.then_some(Json::Null)).collect());
        }
    }
}

/// "`a`, `b` or `c`".
pub(super) fn enumerate(words: &[&str], conjunction: &str) -> String {
    wording::series(words.iter().map(|word| format!("`{word}`")), conjunction)
}
