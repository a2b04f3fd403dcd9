//! Whether a value fits a schema, as a JSON Schema validator would judge our strict bundle. It explains nothing.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

use super::{patterns, unknown};
use crate::catalog::Catalog;
use crate::quantity::{self, Quantity};
use crate::schema::{Bound, Scalar, Schema, Types};
use crate::yaml::{Entry, Node, Span, Value};

/// More references than this in a row, for one value, can only be a cycle.
pub(super) const MAX_HOPS: u8 = 8;

/// `Maybe` is for what turns on a Template's unknown values, or on a pattern that does not compile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Maybe,
    Yes,
}

/// The keyword that a value breaks by itself, whatever its fields and items are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Broken {
    Type,
    Enum,
    Pattern,
    TooFew(u64),
    TooMany(u64),
    Minimum,
    Maximum,
    MultipleOf,
    /// The index of the repeat.
    Unique(usize),
    Contains,
    AnyOf,
    NoneOfOne,
    SeveralOfOne,
    Not,
}

/// Whether `value` fits `schema`. Structs refuse unknown fields if `closed`, which a branch's never do.
pub(crate) fn accepts(catalog: &Catalog, schema: &Schema, value: &Json, closed: bool) -> bool {
    Judge { catalog, has_unknowns: false }.fit(&Node::from_json(value, Span::default()), schema, closed, 0) != Fit::No
}

#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub catalog: &'a Catalog,
    pub has_unknowns: bool,
}

impl<'a> Judge<'a> {
    pub fn fit(self, node: &Node, schema: &Schema, closed: bool, hops: u8) -> Fit {
        self.conjunction(node, schema, closed, hops).unwrap_or(Fit::No)
    }

    /// `None` at the first part that does not fit.
    fn conjunction(self, node: &Node, schema: &Schema, closed: bool, hops: u8) -> Option<Fit> {
        if self.has_unknowns && node.could_be_anything() && !schema.is_never() {
            return Some(Fit::Maybe);
        }
        let mut overall = self.own_keywords(node, schema, hops).ok()?;
        let mut and = |fit: Fit| (fit != Fit::No).then(|| overall = overall.min(fit));
        match &node.value {
            Value::Map(entries) => {
                schema.required.iter().try_for_each(|field| and(self.has_field(node, field)))?;
                let refuses_others = closed && schema.is_struct();
                if refuses_others || constrains_entries(schema) {
                    entries.iter().try_for_each(|entry| and(self.entry(entry, schema, closed, refuses_others)))?;
                }
            }
            Value::List(items) => {
                if let Some(each) = &schema.items {
                    items.iter().try_for_each(|item| and(self.fit(item, each, closed, 0)))?;
                }
            }
            _ => {}
        }
        if let Some(name) = &schema.reference {
            and(self.target(name, hops).map_or(Fit::Maybe, |target| self.fit(node, target, true, hops + 1)))?;
        }
        schema.all_of.iter().try_for_each(|branch| and(self.fit(node, branch, false, hops)))?;
        if let Some(condition) = &schema.condition {
            let outcome = |branch: &Option<Box<Schema>>| {
                branch.as_ref().map_or(Fit::Yes, |branch| self.fit(node, branch, false, hops))
            };
            and(match self.fit(node, condition, false, hops) {
                Fit::Yes => outcome(&schema.then),
                Fit::No => outcome(&schema.otherwise),
                Fit::Maybe => match (outcome(&schema.then), outcome(&schema.otherwise)) {
                    (then, otherwise) if then == otherwise => then,
                    _ => Fit::Maybe,
                },
            })?;
        }
        Some(overall)
    }

    fn entry(self, entry: &Entry, schema: &Schema, closed: bool, refuses_others: bool) -> Fit {
        if self.is_unknown(&entry.key) {
            return Fit::Maybe;
        }
        let mut fit = schema.property_names.as_ref().map_or(Fit::Yes, |names| self.key(entry, names));
        let mut is_known = false;
        for_each_schema_of(schema, &entry.key, |field| {
            (is_known, fit) = (true, fit.min(self.fit(&entry.value, field, closed, 0)));
        });
        if refuses_others && !is_known { Fit::No } else { fit }
    }

    pub fn key(self, entry: &Entry, names: &Schema) -> Fit {
        self.fit(&Node::new(Value::String(entry.key.as_ref().into()), entry.key_span), names, false, 0)
    }

    pub fn target(self, name: &str, hops: u8) -> Option<&'a Schema> {
        self.catalog.definitions.get(name).filter(|_| hops < MAX_HOPS)
    }

    pub fn is_unknown(self, text: &str) -> bool {
        self.has_unknowns && unknown::is_unknown(text)
    }

    pub fn has_field(self, node: &Node, field: &str) -> Fit {
        match node.get(field) {
            Some(_) => Fit::Yes,
            None if self.has_unknowns && node.entries().iter().any(|entry| self.is_unknown(&entry.key)) => Fit::Maybe,
            None => Fit::No,
        }
    }

    /// Never `Ok(Fit::No)`.
    pub fn own_keywords(self, node: &Node, schema: &Schema, hops: u8) -> Result<Fit, Broken> {
        require(schema.types.overlaps(type_of(node)), Broken::Type)?;
        let is_unknown = || self.has_unknowns && node.holds_unknown();
        let mut fit = Fit::Yes;
        if let Some(allowed) = &schema.enumeration
            && !allowed.iter().any(|allowed| equals(node, allowed))
        {
            require(is_unknown(), Broken::Enum)?;
            fit = Fit::Maybe;
        }
        match &node.value {
            Value::String(_) if is_unknown() => fit = Fit::Maybe,
            Value::String(text) => fit = fit.min(string(text, schema)?),
            Value::Integer(_) | Value::Float(_) => number(node, schema)?,
            Value::List(items) => fit = fit.min(self.list(items, schema)?),
            Value::Map(entries) => size(|| entries.len(), schema.min_properties, schema.max_properties)?,
            Value::Null | Value::Bool(_) => {}
        }
        let branch_fit = |branch| self.fit(node, branch, false, hops);
        if !schema.any_of.is_empty() {
            fit = fit.min(best(schema.any_of.iter().map(branch_fit)).ok_or(Broken::AnyOf)?);
        }
        if !schema.one_of.is_empty() {
            let (sure, possible) = (schema.one_of.iter().map(branch_fit)).fold((0, 0), |(sure, possible), fit| {
                (sure + usize::from(fit == Fit::Yes), possible + usize::from(fit != Fit::No))
            });
            require(possible > 0, Broken::NoneOfOne)?;
            require(sure < 2, Broken::SeveralOfOne)?;
            fit = fit.min(if sure == possible { Fit::Yes } else { Fit::Maybe });
        }
        match schema.not.as_deref().map(branch_fit) {
            Some(Fit::Yes) => Err(Broken::Not),
            Some(Fit::Maybe) => Ok(Fit::Maybe),
            Some(Fit::No) | None => Ok(fit),
        }
    }

    fn list(self, items: &[Node], schema: &Schema) -> Result<Fit, Broken> {
        size(|| items.len(), schema.min_items, schema.max_items)?;
        if schema.unique_items {
            let mut seen = rustc_hash::FxHashSet::default();
            let canonical = |item: &Node| {
                let mut json = item.to_json();
                json.sort_all_objects();
                json.to_string()
            };
            if let Some(index) = items.iter().position(|item| !seen.insert(canonical(item))) {
                return Err(Broken::Unique(index));
            }
        }
        let Some(wanted) = &schema.contains else { return Ok(Fit::Yes) };
        best(items.iter().map(|item| self.fit(item, wanted, false, 0))).ok_or(Broken::Contains)
    }
}

/// `None` if nothing fits.
fn best(fits: impl Iterator<Item = Fit>) -> Option<Fit> {
    let mut best = None;
    for fit in fits {
        match fit {
            Fit::Yes => return Some(fit),
            Fit::Maybe => best = Some(fit),
            Fit::No => {}
        }
    }
    best
}

pub(super) fn constrains_entries(schema: &Schema) -> bool {
    !schema.properties.is_empty()
        || schema.additional_properties.is_some()
        || schema.property_names.is_some()
        || !schema.pattern_properties.is_empty()
}

/// Calls `visit` with each schema that the value at `key` must fit.
pub(super) fn for_each_schema_of<'s>(map: &'s Schema, key: &str, mut visit: impl FnMut(&'s Schema)) {
    let mut is_known = false;
    let by_pattern =
        map.pattern_properties.iter().filter(|(pattern, _)| patterns::is_match(pattern, key) == Some(true));
    for schema in map.properties.get(key).into_iter().chain(by_pattern.map(|(_, schema)| schema)) {
        is_known = true;
        visit(schema);
    }
    if let Some(others) = map.additional_properties.as_deref().filter(|_| !is_known) {
        visit(others);
    }
}

pub(crate) fn type_of(node: &Node) -> Types {
    match node.value {
        Value::Null => Types::NULL,
        Value::Bool(_) => Types::BOOLEAN,
        Value::Float(number) if number.fract() != 0.0 => Types::FRACTION,
        Value::Integer(_) | Value::Float(_) => Types::INTEGER,
        Value::String(_) => Types::STRING,
        Value::List(_) => Types::ARRAY,
        Value::Map(_) => Types::OBJECT,
    }
}

fn equals(node: &Node, json: &Json) -> bool {
    match json {
        Json::String(text) => node.as_str() == Some(text),
        Json::Null => node.is_null(),
        _ => *node == Node::from_json(json, node.span),
    }
}

fn require(holds: bool, broken: Broken) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err(broken) }
}

fn size(size: impl Fn() -> usize, min: Option<u64>, max: Option<u64>) -> Result<(), Broken> {
    min.map_or(Ok(()), |min| require(size() as u64 >= min, Broken::TooFew(min)))?;
    max.map_or(Ok(()), |max| require(size() as u64 <= max, Broken::TooMany(max)))
}

fn string(text: &str, schema: &Schema) -> Result<Fit, Broken> {
    size(|| text.chars().count(), schema.min_length, schema.max_length)?;
    let matches = match &schema.pattern {
        None => Some(true),
        // The parser agrees with the pattern, and needs no compiling.
        Some(pattern) if schema.scalar == Some(Scalar::Quantity) && pattern == quantity::PATTERN => {
            Some(Quantity::parse(text).is_some())
        }
        Some(pattern) => patterns::is_match(pattern, text),
    };
    matches.map_or(Ok(Fit::Maybe), |matches| require(matches, Broken::Pattern).map(|()| Fit::Yes))
}

fn number(node: &Node, schema: &Schema) -> Result<(), Broken> {
    let float = if let Value::Float(number) = node.value { number } else { node.as_i64().unwrap_or_default() as f64 };
    let integers = |other: &Number| node.as_i64().map(i128::from).zip(other.as_i128());
    let is_within = |bound: &Bound, side: Ordering| {
        let order = match (integers(&bound.value), bound.value.as_i64()) {
            (Some((value, bound)), _) => value.cmp(&bound),
            // A whole float is beyond every 64-bit integer, though it may round to the same float.
            (None, Some(_)) if float.fract() == 0.0 => float.total_cmp(&0.0),
            _ => float.partial_cmp(&bound.value.as_f64().unwrap_or_default()).unwrap_or(side),
        };
        order == side || (order.is_eq() && !bound.exclusive)
    };
    require(schema.minimum.as_ref().is_none_or(|bound| is_within(bound, Ordering::Greater)), Broken::Minimum)?;
    require(schema.maximum.as_ref().is_none_or(|bound| is_within(bound, Ordering::Less)), Broken::Maximum)?;
    let is_multiple = |step: &Number| match integers(step) {
        Some((value, step)) => step == 0 || value % step == 0,
        None => {
            let quotient = float / step.as_f64().unwrap_or(1.0);
            !quotient.is_finite() || (quotient - quotient.round()).abs() <= quotient.abs() * 4.0 * f64::EPSILON
        }
    };
    require(schema.multiple_of.as_ref().is_none_or(is_multiple), Broken::MultipleOf)
}
