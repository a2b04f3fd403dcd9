//! The keywords as a JSON Schema validator reads them in our strict bundle.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

use super::{Catalog, Fit, Judge, Keywords};
use crate::base::are_same;
use crate::go::Format;
use crate::schema::{Schema, type_of};
use crate::yaml::{Node, Span, Value};

#[derive(Clone, Copy)]
pub(crate) struct JsonSchema<'a>(pub &'a Catalog);

impl Catalog {
    pub(crate) fn accepts(&self, schema: &Schema, value: &Json, closed: bool) -> bool {
        let judge = Judge { keywords: JsonSchema(self), has_unknowns: false };
        judge.fit(&Node::from_json(value, Span::default()), schema, closed, 0) != Fit::No
    }
}

impl<'a> Keywords<'a> for JsonSchema<'a> {
    const IS_STRUCTURAL: bool = false;

    fn definition(self, schema: &Schema) -> Option<&'a Schema> {
        match schema.shortcuts.target {
            Some(index) => self.0.definitions.get_index(index as usize).map(|(_, target)| target),
            None => self.0.definitions.get(schema.reference.as_ref()?),
        }
    }

    fn format(self, _: &Schema) -> Option<&'static Format> {
        None
    }

    fn has_type(self, node: &Node, schema: &Schema) -> bool {
        schema.types.overlaps(type_of(node))
    }

    fn is_listed(node: &Node, listed: &Json) -> bool {
        match listed {
            Json::String(text) => node.as_str().is_some_and(|own| are_same(own, text)),
            Json::Null => node.is_null(),
            _ => *node == Node::from_json(listed, node.span),
        }
    }

    fn compare(number: &Node, bound: &Number) -> Option<Ordering> {
        match (integers(number, bound), float(number)) {
            (Some((value, bound)), _) => Some(value.cmp(&bound)),
            // A whole float is beyond every 64-bit integer, though it may round to the same float.
            (None, value) if bound.is_i64() && value.fract() == 0.0 => Some(value.total_cmp(&0.0)),
            (None, value) => value.partial_cmp(&bound.as_f64()?),
        }
    }

    fn is_multiple(number: &Node, step: &Number) -> bool {
        if let Some((value, step)) = integers(number, step) {
            return step == 0 || value % step == 0;
        }
        let quotient = float(number) / step.as_f64().unwrap_or(1.0);
        !quotient.is_finite() || (quotient - quotient.round()).abs() <= quotient.abs() * 4.0 * f64::EPSILON
    }
}

fn integers(number: &Node, other: &Number) -> Option<(i128, i128)> {
    number.as_i64().map(i128::from).zip(other.as_i128())
}

fn float(number: &Node) -> f64 {
    if let Value::Float(number) = number.value { number } else { number.as_i64().unwrap_or_default() as f64 }
}
