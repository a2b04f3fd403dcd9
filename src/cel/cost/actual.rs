//! What the server charges while it evaluates a rule.

use super::{NEW_LIST, NEW_MAP, containment, listing, loop_step, loop_test, price, scaled, scan, search, sum};
use crate::cel::expr::{Expr, Form, Loop, LoopKind, Selection};
use crate::cel::library::{CONVERSIONS, Overload};
use crate::cel::types::Type;
use crate::cel::value::Value;
use crate::releases::{Gate, Gates};

/// What a node costs whatever its values are. It also takes off its children what the server spares them here.
pub(in crate::cel) fn toll(form: &mut Form) -> i64 {
    let spare = |expr: &mut Expr| expr.toll -= chain_toll(expr).unwrap_or(0);
    let starts_chain = |operand: &Expr| i64::from(chain_toll(operand).is_none());
    match form {
        Form::Variable(_) => 1,
        Form::Select(operand, _, selection) => starts_chain(operand) - i64::from(*selection == Selection::Presence),
        Form::Call(overloads, arguments) if is_index(overloads[0]) => {
            spare(&mut arguments[1]);
            starts_chain(&arguments[0])
        }
        Form::Conditional(parts) => {
            parts[1..].iter_mut().for_each(spare);
            0
        }
        Form::OptionalMap { .. } => 2,
        Form::List(items) if !items.iter().all(|item| is_constant(&item.value)) => NEW_LIST.cast_signed(),
        Form::Map(entries) if !entries.iter().all(|(key, it)| is_constant(key) && is_constant(&it.value)) => {
            NEW_MAP.cast_signed()
        }
        Form::Loop(each) => match each.kind {
            LoopKind::ExistsOne => 2,
            LoopKind::SortBy => 3,
            _ => 1,
        },
        _ => 0,
    }
}

/// A chain of lookups such as `a.b[0]` costs a unit for each, and this much for itself. `None` if it is no chain.
fn chain_toll(expr: &Expr) -> Option<i64> {
    match &expr.form {
        Form::Variable(_) => Some(1),
        Form::Select(.., Selection::Presence) | Form::Conditional(_) | Form::OptionalMap { .. } => Some(0),
        Form::Select(operand, ..) => chain_toll(operand).or(Some(1)),
        Form::Call(overloads, arguments) if is_index(overloads[0]) => chain_toll(&arguments[0]).or(Some(1)),
        _ => None,
    }
}

fn is_index(overload: &Overload) -> bool {
    matches!(overload.name.as_str(), "_[_]" | "_[?_]")
}

/// The server works these out once, for nothing.
fn is_constant(expr: &Expr) -> bool {
    match &expr.form {
        Form::Literal(_) | Form::Pattern(_) | Form::TypeName(_) => true,
        Form::List(_) | Form::Map(_) => expr.children().into_iter().all(is_constant),
        Form::Call(overloads, arguments) => is_constant_conversion(overloads[0], arguments),
        _ => false,
    }
}

fn is_constant_conversion(overload: &Overload, arguments: &[Expr]) -> bool {
    matches!(arguments, [only] if is_constant(only)) && CONVERSIONS.contains(&overload.name.as_str())
}

/// The server makes a set of it.
fn is_list_of_plain_constants(list: &Expr) -> bool {
    let is_plain = |item: &Expr| matches!(item.gives, Type::Simple("bool" | "int" | "uint" | "double" | "string"));
    matches!(&list.form, Form::List(items) if items.iter().all(|item| is_constant(&item.value) && is_plain(&item.value)))
}

pub(in crate::cel) fn of_lookup(found: &Value<'_>) -> u64 {
    u64::from(!matches!(found, Value::Optional(None)))
}

/// `result` is `None` for a turn that the filter leaves out.
pub(in crate::cel) fn of_turn(each: &Loop, result: Option<&Value<'_>>) -> u64 {
    match (each.kind, result) {
        (LoopKind::All | LoopKind::Exists, _) => loop_test(each.kind) + loop_step(each.kind),
        (LoopKind::ExistsOne, Some(Value::Bool(false))) | (_, None) => 0,
        (LoopKind::ToList, _) if is_constant(&each.body) => loop_step(each.kind) - NEW_LIST,
        _ => loop_step(each.kind),
    }
}

pub(in crate::cel) fn of_sorting(items: usize, first: Option<&Value<'_>>) -> u64 {
    // Unlike the estimate, this rounds down.
    let pairs = (items as u64).saturating_pow(2);
    let is_text = matches!(first, Some(Value::String(_) | Value::Bytes(_)));
    sum([listing(pairs, 2.0), if is_text { pairs / 10 } else { 0 }])
}

pub(in crate::cel) fn of_call(
    overloads: &[&Overload],
    written: &[Expr],
    arguments: &[Value<'_>],
    result: &Value<'_>,
    gates: Gates,
) -> u64 {
    let overload = overloads[0];
    let size = |index: usize| size(&arguments[index], gates);
    match (overload.name.as_str(), arguments) {
        _ if is_index(overload) => of_lookup(result),
        _ if is_constant_conversion(overload, written) => 0,
        ("@in", _) if is_list_of_plain_constants(&written[1]) => 0,
        ("isSorted" | "sum" | "max" | "min" | "indexOf" | "lastIndexOf", [target, ..]) => traversal(target),
        ("sort" | "distinct", [Value::List(items, _)]) => of_sorting(items.len(), items.first()),
        // Where the types leave the overload open, the server does not know what to charge.
        _ if overloads.len() > 1 => 1,
        ("startsWith" | "endsWith", _) => scan(size(0)),
        ("join", _) => scaled(self::size(result, gates), 0.2),
        ("containsIP" | "containsCIDR", _) => containment(overload, size(0), size(1)),
        ("validate", [Value::Format(format), _]) => search(size(1), pattern_length(format.name)),
        ("slice" | "lists.range", _) => listing(self::size(result, gates), 1.0),
        ("flatten", [_, Value::Int(depth)]) => listing(size(0), *depth as f64),
        ("flatten", _) => listing(size(0), 1.0),
        ("_==_", [Value::Cidr(_), _]) => 1,
        _ => price(overload, gates, size),
    }
}

/// A named format is priced as a regular expression of this length.
fn pattern_length(format: &str) -> u64 {
    match format.trim_end_matches("Prefix") {
        "dns1123Subdomain" | "qualifiedName" => 60,
        "labelValue" => 40,
        "uri" => 1103,
        "uuid" | "date" | "datetime" => 70,
        "byte" => 84,
        _ => 30,
    }
}

fn size(value: &Value<'_>, gates: Gates) -> u64 {
    let characters = |text: &str| if text.is_ascii() { text.len() } else { text.chars().count() };
    let size = match value {
        Value::String(text) => characters(text),
        Value::Pattern(pattern) => characters(&pattern.source),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items, _) => items.len(),
        Value::Map(entries) => entries.len(),
        Value::Object(object) => object.entries().len(),
        Value::Cidr(range) => usize::from(range.prefix).div_ceil(8),
        Value::Optional(Some(inner)) if gates.has(Gate::CelCostOfElements) => return size(inner, gates),
        _ => 1,
    };
    size as u64
}

/// One pass over a string or a list. What is nested in a list goes free here, though not on the server.
fn traversal(value: &Value<'_>) -> u64 {
    let of_item = |item: &Value<'_>| match item {
        Value::String(text) => text.len() as u64 / 10,
        Value::Bytes(bytes) => bytes.len() as u64 / 10,
        Value::List(..) | Value::Map(_) | Value::Object(_) => 0,
        _ => 1,
    };
    if let Value::List(items, _) = value { sum(items.iter().map(of_item)) } else { of_item(value) }
}
