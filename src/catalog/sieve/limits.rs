//! What a schema asks of a value's own size and spelling.

use std::ops::{Bound as Edge, RangeBounds, RangeInclusive};

use crate::go::names::Form;
use crate::go::quantity;
use crate::go::regexp::SharedPattern;
use crate::schema::{Bound, Scalar, Schema};
use crate::yaml::{Node, Value};

const ANY_SIZE: RangeInclusive<u64> = 0..=u64::MAX;

#[derive(Debug)]
pub(super) struct Limits {
    characters: RangeInclusive<u64>,
    spelling: Option<Spelling>,
    items: RangeInclusive<u64>,
    entries: RangeInclusive<u64>,
    number: (Edge<i64>, Edge<i64>),
}

#[derive(Debug)]
enum Spelling {
    Form(Form),
    Quantity,
    Pattern(SharedPattern),
}

impl Limits {
    /// `None` if a bound is no integer.
    pub(super) fn of(schema: &Schema) -> Option<Self> {
        let sizes = |least: Option<u64>, most: Option<u64>| least.unwrap_or(0)..=most.unwrap_or(u64::MAX);
        let edge = |bound: &Option<Bound>| match bound {
            Some(Bound { value, exclusive: true }) => value.as_i64().map(Edge::Excluded),
            Some(Bound { value, exclusive: false }) => value.as_i64().map(Edge::Included),
            None => Some(Edge::Unbounded),
        };
        let spelling = |pattern: &str| match schema.shortcuts.form {
            Some(form) => Spelling::Form(form),
            None if schema.scalar == Some(Scalar::Quantity) && pattern == quantity::PATTERN => Spelling::Quantity,
            None => Spelling::Pattern(SharedPattern::of(pattern)),
        };
        Some(Self {
            characters: sizes(schema.min_length, schema.max_length),
            spelling: schema.pattern.as_deref().map(spelling),
            items: sizes(schema.min_items, schema.max_items),
            entries: sizes(schema.min_properties, schema.max_properties),
            number: (edge(&schema.minimum)?, edge(&schema.maximum)?),
        })
    }

    pub(super) fn are_none(&self) -> bool {
        [&self.characters, &self.items, &self.entries] == [&ANY_SIZE; 3]
            && self.spelling.is_none()
            && self.number == (Edge::Unbounded, Edge::Unbounded)
    }

    /// `None` if they cannot tell.
    #[inline(never)]
    pub(super) fn admit(&self, node: &Node) -> Option<bool> {
        match &node.value {
            Value::String(text) => self.admit_text(text),
            Value::List(items) => Some(self.items.contains(&(items.len() as u64))),
            Value::Map(entries) => (!node.is_open).then(|| self.entries.contains(&(entries.len() as u64))),
            Value::Integer(number) => Some(self.number.contains(number)),
            Value::Float(number) if number.fract() == 0.0 => None,
            Value::Float(number) => {
                let (least, most) = self.number;
                Some((least.map(|edge| edge as f64), most.map(|edge| edge as f64)).contains(number))
            }
            Value::Null | Value::Bool(_) => Some(true),
        }
    }

    #[inline(always)]
    fn admit_text(&self, text: &str) -> Option<bool> {
        // A character has one to four bytes, so most texts need no counting.
        let bytes = text.len() as u64;
        let is_well_within = self.characters.contains(&bytes) && self.characters.contains(&bytes.div_ceil(4));
        if !is_well_within && !self.characters.contains(&(text.chars().count() as u64)) {
            return Some(false);
        }
        match &self.spelling {
            None => Some(true),
            Some(Spelling::Form(form)) => Some(form.matches(text)),
            Some(Spelling::Quantity) => Some(quantity::is_valid(text)),
            Some(Spelling::Pattern(pattern)) => pattern.is_match(text),
        }
    }
}
