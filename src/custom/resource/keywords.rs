//! Each keyword with the meaning that the server gives it, which is not always JSON Schema's.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

use super::Compiled;
use crate::cel::Problem;
use crate::cel::strfmt::Format;
use crate::schema::{Bound, Schema, Types};
use crate::validate::{Broken, type_of};
use crate::yaml::{Node, Value};

/// The minor version from which the server checks `k8s-short-name` and `k8s-long-name`.
const KUBERNETES_FORMATS_SINCE: u32 = 35;

/// What is wrong with a value itself, whatever its fields and items are.
pub(super) enum Breach<'a> {
    Keyword(Broken),
    /// With what the format expects.
    Format(&'static str),
    /// The pattern cannot be used, so the value may be fine.
    Unchecked(&'a Problem),
}

impl Breach<'_> {
    /// The server evaluates no rule after these: a rule counts on its types and on the limits behind its cost.
    pub fn stops_rules(&self) -> bool {
        matches!(self, Self::Format(_) | Self::Keyword(Broken::Type | Broken::Enum | Broken::TooMany(_)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Keywords<'a> {
    pub compiled: &'a Compiled,
    pub kubernetes_minor: Option<u32>,
}

pub(super) fn allowed_types(schema: &Schema) -> Types {
    if schema.int_or_string { Types::INTEGER | Types::STRING } else { schema.types }
}

fn require(holds: bool, broken: Broken) -> Result<(), Breach<'static>> {
    if holds { Ok(()) } else { Err(Breach::Keyword(broken)) }
}

impl<'a> Keywords<'a> {
    /// Everything but `allOf`, `required` and the schemas of the children.
    pub fn check(self, node: &Node, schema: &Schema) -> Result<(), Breach<'a>> {
        if node.could_be_anything() {
            return Ok(());
        }
        let format = schema.format.as_deref().and_then(|name| self.format(name));
        require(has_allowed_type(node, schema, format.is_some()), Broken::Type)?;
        if node.is_unknown() {
            return Ok(());
        }
        require(
            schema.enumeration.as_ref().is_none_or(|all| all.iter().any(|one| is_listed(node, one))),
            Broken::Enum,
        )?;
        match &node.value {
            Value::Null => return Ok(()),
            Value::Bool(_) => {}
            Value::String(text) => self.string(text, schema, format)?,
            Value::Integer(_) | Value::Float(_) => number(node, schema)?,
            Value::List(items) => count(items.len(), schema.min_items, schema.max_items)?,
            Value::Map(entries) => count(entries.len(), schema.min_properties, schema.max_properties)?,
        }
        self.branches(node, schema)
    }

    fn format(self, name: &str) -> Option<Format> {
        let is_too_new =
            name.starts_with("k8s") && self.kubernetes_minor.is_none_or(|minor| minor < KUBERNETES_FORMATS_SINCE);
        Format::named(name).filter(|_| !is_too_new)
    }

    fn string(self, text: &str, schema: &Schema, format: Option<Format>) -> Result<(), Breach<'a>> {
        if let Some(format) = format.filter(|format| !(format.accepts)(text)) {
            return Err(Breach::Format(format.expected));
        }
        count(text.chars().count(), schema.min_length, schema.max_length)?;
        let Some(source) = &schema.pattern else { return Ok(()) };
        require(self.compiled.pattern(source).regex().map_err(Breach::Unchecked)?.is_match(text), Broken::Pattern)
    }

    fn branches(self, node: &Node, schema: &Schema) -> Result<(), Breach<'a>> {
        let fitting = |branches: &[Schema]| -> Result<usize, Breach<'a>> {
            branches.iter().map(|branch| self.fits(node, branch).map(usize::from).map_err(Breach::Unchecked)).sum()
        };
        require(schema.any_of.is_empty() || fitting(&schema.any_of)? > 0, Broken::AnyOf)?;
        if !schema.one_of.is_empty() {
            let fitting = fitting(&schema.one_of)?;
            require(fitting == 1, if fitting == 0 { Broken::NoneOfOne } else { Broken::SeveralOfOne })?;
        }
        require(fitting(schema.not.as_deref().map_or(&[], std::slice::from_ref))? == 0, Broken::Not)
    }

    fn fits(self, node: &Node, branch: &Schema) -> Result<bool, &'a Problem> {
        match self.check(node, branch) {
            Ok(()) if node.is_null() => return Ok(true),
            Ok(()) if !node.is_map() || branch.required.iter().all(|field| node.get(field).is_some()) => {}
            Err(Breach::Unchecked(problem)) => return Err(problem),
            _ => return Ok(false),
        }
        let fields =
            node.entries().iter().filter_map(|entry| Some((&entry.value, branch.properties.get(&*entry.key)?)));
        let items = node.items().iter().filter_map(|item| Some((item, branch.items.as_deref()?)));
        let mut parts = branch.all_of.iter().map(|inner| (node, inner)).chain(fields).chain(items);
        parts.try_fold(true, |so_far, (node, schema)| Ok(so_far && self.fits(node, schema)?))
    }
}

fn has_allowed_type(node: &Node, schema: &Schema, has_format: bool) -> bool {
    let allowed = allowed_types(schema);
    let is_numeric = allowed != Types::ANY && allowed.overlaps(Types::INTEGER);
    match node.value {
        Value::Null => schema.nullable || allowed == Types::ANY,
        // Beside a string format, the server takes any string or list whatever the type, and nothing else without one.
        Value::String(_) | Value::List(_) if has_format && !is_numeric => true,
        _ if has_format && allowed == Types::ANY => false,
        Value::Float(number) => allowed.contains(Types::NUMBER) || (is_numeric && is_nearly_whole(number)),
        _ => allowed.overlaps(type_of(node)),
    }
}

/// The server's test for an integer, which forgives an error of a billionth in positive numbers.
fn is_nearly_whole(number: f64) -> bool {
    const MAX_EXACT: f64 = ((1u64 << 53) - 1) as f64;
    number.abs() <= MAX_EXACT
        && (number.fract() == 0.0 || (number > 1.0 && number.fract() / (number + number.trunc()) < 1e-9))
}

/// The server converts the value to the type of the listed one as Go would, and finds null in no list.
fn is_listed(node: &Node, listed: &Json) -> bool {
    match (&node.value, listed) {
        (Value::Null, _) => false,
        (Value::String(text), Json::String(listed)) => text == listed,
        (Value::Float(number), Json::Number(listed)) if listed.is_i64() => listed.as_i64() == Some(*number as i64),
        (Value::Integer(code), Json::String(listed)) => listed.chars().map(|c| i64::from(u32::from(c))).eq([*code]),
        _ => *node == Node::from_json(listed, node.span),
    }
}

fn count(found: usize, min: Option<u64>, max: Option<u64>) -> Result<(), Breach<'static>> {
    max.map_or(Ok(()), |max| require(found as u64 <= max, Broken::TooMany(max)))?;
    min.map_or(Ok(()), |min| require(found as u64 >= min, Broken::TooFew(min)))
}

/// The server holds limits as doubles, and cuts off their fractions when the value is an integer.
fn number(node: &Node, schema: &Schema) -> Result<(), Breach<'static>> {
    let double = |limit: &Number| limit.as_f64().unwrap_or_default();
    let is_within = |bound: &Bound, side: Ordering| {
        let order = match node.value {
            Value::Float(number) => number.partial_cmp(&double(&bound.value)),
            _ => node.as_i64().map(|number| number.cmp(&(double(&bound.value) as i64))),
        };
        order == Some(side) || (order == Some(Ordering::Equal) && !bound.exclusive)
    };
    let is_multiple = |step: f64| match node.value {
        Value::Float(number) => {
            step > 0.0 && is_nearly_whole(if step < 1.0 { 1.0 / step * number } else { number / step })
        }
        _ => step >= 1.0 && node.as_i64().is_some_and(|number| number % step as i64 == 0),
    };
    require(schema.minimum.as_ref().is_none_or(|bound| is_within(bound, Ordering::Greater)), Broken::Minimum)?;
    require(schema.maximum.as_ref().is_none_or(|bound| is_within(bound, Ordering::Less)), Broken::Maximum)?;
    require(schema.multiple_of.as_ref().map(double).is_none_or(is_multiple), Broken::MultipleOf)
}
