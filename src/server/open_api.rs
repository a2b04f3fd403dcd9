//! The keywords as the server reads them in a CRD, which is not always as JSON Schema does.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

use super::Server;
use crate::catalog::Keywords;
use crate::go::Format;
use crate::releases::Gate;
use crate::schema::{Schema, Types, type_of};
use crate::yaml::{Node, Value};

#[derive(Clone, Copy)]
pub(super) struct OpenApi {
    checks_names: bool,
    /// Only a string has a string's format.
    has_typed_formats: bool,
}

impl OpenApi {
    pub(super) fn of(server: &Server) -> Self {
        let has = |gate| server.catalog.has_rules() && server.catalog.gates().has(gate);
        Self { checks_names: has(Gate::KubernetesNameFormats), has_typed_formats: has(Gate::NumberFormats) }
    }
}

pub(super) fn allowed_types(schema: &Schema) -> Types {
    if schema.int_or_string { Types::INTEGER | Types::STRING } else { schema.types }
}

impl<'a> Keywords<'a> for OpenApi {
    const IS_STRUCTURAL: bool = true;

    fn definition(self, _: &Schema) -> Option<&'a Schema> {
        None
    }

    fn format(self, schema: &Schema) -> Option<&'static Format> {
        let name = schema.format.as_deref().filter(|name| self.checks_names || !name.starts_with("k8s"))?;
        Format::named(name).filter(|_| !self.has_typed_formats || allowed_types(schema).overlaps(Types::STRING))
    }

    fn has_type(self, node: &Node, schema: &Schema) -> bool {
        let (allowed, has_format) = (allowed_types(schema), self.format(schema).is_some());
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

    /// The server holds limits as doubles, and cuts off their fractions when the value is an integer.
    fn compare(number: &Node, bound: &Number) -> Option<Ordering> {
        match number.value {
            Value::Float(number) => number.partial_cmp(&bound.as_f64()?),
            _ => Some(number.as_i64()?.cmp(&(bound.as_f64()? as i64))),
        }
    }

    fn is_multiple(number: &Node, step: &Number) -> bool {
        match (&number.value, step.as_f64().unwrap_or_default()) {
            (Value::Float(number), step) => {
                step > 0.0 && is_nearly_whole(if step < 1.0 { 1.0 / step * number } else { number / step })
            }
            (_, step) => step >= 1.0 && number.as_i64().is_some_and(|number| number % step as i64 == 0),
        }
    }
}

/// The server's test for an integer, which forgives an error of a billionth in positive numbers.
fn is_nearly_whole(number: f64) -> bool {
    const MAX_EXACT: f64 = ((1u64 << 53) - 1) as f64;
    number.abs() <= MAX_EXACT
        && (number.fract() == 0.0 || (number > 1.0 && number.fract() / (number + number.trunc()) < 1e-9))
}
