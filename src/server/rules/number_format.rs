//! The formats of a custom resource's numbers. Newer servers hold a value to them, and its schema's limits too.

use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::schema::{Schema, Types};
use crate::server::{Faults, Server};
use crate::yaml::{Node, Value};

/// What a number of this type and format must be, if `number` is not.
fn demand(is_integer: bool, format: &str, number: f64, gates: Gates) -> Option<&'static str> {
    let has_formats = gates.has(Gate::NumberFormats);
    let is_whole_within = |bound: f64| number.fract() == 0.0 && (-bound..bound).contains(&number);
    match format {
        "int32" if is_integer && has_formats => (!is_whole_within(2f64.powi(31))).then_some("a 32-bit integer"),
        "float" if !is_integer && has_formats => (number as f32).is_infinite().then_some("a 32-bit float"),
        _ if is_integer && gates.has(Gate::TypedNumberLimits) => {
            (!is_whole_within(2f64.powi(63))).then_some("a 64-bit integer")
        }
        _ => None,
    }
}

fn as_f64(node: &Node) -> Option<f64> {
    match node.value {
        Value::Integer(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

pub(in crate::server) fn check_value(node: &Node, schema: &Schema, server: &Server, faults: &mut Faults) {
    let Some(number) = as_f64(node).filter(|_| server.catalog.has_rules()) else { return };
    let is_integer = schema.types.is(Types::INTEGER);
    if !is_integer && !schema.types.is(Types::NUMBER) {
        return;
    }
    let format = schema.format.as_deref().unwrap_or_default();
    let demand = |number| demand(is_integer, format, number, server.catalog.gates());
    let limits = [
        ("minimum", schema.minimum.as_ref().map(|bound| &bound.value)),
        ("maximum", schema.maximum.as_ref().map(|bound| &bound.value)),
        ("multipleOf", schema.multiple_of.as_ref()),
    ];
    if let Some(demand) = demand(number).filter(|_| format == "int32" || format == "float") {
        let range = if is_integer { format!(", from {} to {}", i32::MIN, i32::MAX) } else { String::new() };
        faults.must(Rule::InvalidValue, node, format_args!("must be {demand}{range}"));
    } else if let Some((keyword, demand)) =
        limits.into_iter().find_map(|(keyword, limit)| Some((keyword, demand(limit?.as_f64()?)?)))
    {
        let message =
            format!("the server refuses every value of {}, since its `{keyword}` is not {demand}", faults.name(node));
        faults.error(Rule::InvalidValue, node, message).help("`kubemend patch` mends the CRD");
    }
}

/// The server stores such a CRD without a word.
pub(in crate::server) fn check_limits(schema: &Node, gates: Gates, faults: &mut Faults) {
    let is_integer = schema.text("type") == "integer";
    if gates == Gates::ALL || (!is_integer && schema.text("type") != "number") {
        return;
    }
    for keyword in ["minimum", "maximum", "multipleOf"] {
        if let Some(limit) = schema.find(keyword)
            && let Some(demand) =
                as_f64(limit).and_then(|number| demand(is_integer, schema.text("format"), number, gates))
        {
            let message = format!("`{keyword}` is not {demand}, so the server refuses every value of the field");
            faults.warning(Rule::CrdSchema, limit, message).help("`kubemend patch` mends it");
        }
    }
}
