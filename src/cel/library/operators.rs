//! Arithmetic, comparison, indexing and membership.

use super::{Function, on};
use crate::cel::Meter;
use crate::cel::compare::{equal, order, position};
use crate::cel::value::Value::{self, *};
use crate::cel::value::{Evaluation, ListKind, Stop, Text};

macro_rules! comparison {
    ($name:literal, $holds:ident) => {
        Function(
            &[
                concat!($name, "(Ordered, Ordered) -> bool"),
                concat!($name, "(int, uint) -> bool"),
                concat!($name, "(int, double) -> bool"),
                concat!($name, "(uint, int) -> bool"),
                concat!($name, "(uint, double) -> bool"),
                concat!($name, "(double, int) -> bool"),
                concat!($name, "(double, uint) -> bool"),
            ],
            on!(_ => [left, right] => order(left, right)?.$holds().into()),
        )
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["!_(bool) -> bool"], on!(_ => [Bool(flag)] => Bool(!flag))),
    Function(&["_==_(A, A) -> bool"], on!(meter => [left, right] => Bool(equal(left, right, meter)?))),
    Function(&["_!=_(A, A) -> bool"], on!(meter => [left, right] => Bool(!equal(left, right, meter)?))),
    comparison!("_<_", is_lt),
    comparison!("_<=_", is_le),
    comparison!("_>_", is_gt),
    comparison!("_>=_", is_ge),
    Function(
        &["-_(int) -> int", "-_(double) -> double"],
        on!(_ => [Int(number)] => Int(in_range(number.checked_neg())?), [Double(number)] => Double(-number)),
    ),
    Function(
        &[
            "_+_(int, int) -> int",
            "_+_(uint, uint) -> uint",
            "_+_(double, double) -> double",
            "_+_(string, string) -> string",
            "_+_(bytes, bytes) -> bytes",
            "_+_(list<A>, list<A>) -> list<A>",
            "_+_(duration, duration) -> duration",
            "_+_(timestamp, duration) -> timestamp",
            "_+_(duration, timestamp) -> timestamp",
        ],
        on!(meter => [left, right] => add(left, right, meter)?),
    ),
    Function(
        &[
            "_-_(int, int) -> int",
            "_-_(uint, uint) -> uint",
            "_-_(double, double) -> double",
            "_-_(duration, duration) -> duration",
            "_-_(timestamp, duration) -> timestamp",
            "_-_(timestamp, timestamp) -> duration",
        ],
        on!(_ =>
            [Int(left), Int(right)] => Int(in_range(left.checked_sub(*right))?),
            [Uint(left), Uint(right)] => Uint(in_range(left.checked_sub(*right))?),
            [Double(left), Double(right)] => Double(left - right),
            [Duration(left), Duration(right)] => Duration(in_range(left.checked_sub(*right))?),
            [Timestamp(time), Duration(span)] => Timestamp(in_range(span.checked_neg().and_then(|span| time.plus(span)))?),
            [Timestamp(left), Timestamp(right)] => Duration(in_range((left.since_epoch - right.since_epoch).as_nanos().try_into().ok())?),
        ),
    ),
    Function(
        &["_*_(int, int) -> int", "_*_(uint, uint) -> uint", "_*_(double, double) -> double"],
        on!(_ =>
            [Int(left), Int(right)] => Int(in_range(left.checked_mul(*right))?),
            [Uint(left), Uint(right)] => Uint(in_range(left.checked_mul(*right))?),
            [Double(left), Double(right)] => Double(left * right),
        ),
    ),
    Function(
        &["_/_(int, int) -> int", "_/_(uint, uint) -> uint", "_/_(double, double) -> double"],
        on!(_ =>
            [Int(left), Int(right)] => Int(divided(left.checked_div(*right), *right == 0)?),
            [Uint(left), Uint(right)] => Uint(divided(left.checked_div(*right), true)?),
            [Double(left), Double(right)] => Double(left / right),
        ),
    ),
    Function(
        &["_%_(int, int) -> int", "_%_(uint, uint) -> uint"],
        on!(_ =>
            [Int(left), Int(right)] => Int(divided(left.checked_rem(*right), *right == 0)?),
            [Uint(left), Uint(right)] => Uint(divided(left.checked_rem(*right), true)?),
        ),
    ),
    Function(
        &[
            "_[_](list<A>, int) -> A",
            "_[_](map<A,B>, A) -> B",
            "_[_](optional<list<A>>, int) -> optional<A>",
            "_[_](optional<map<A,B>>, A) -> optional<B>",
        ],
        on!(meter => [holder, key] => holder.index(key, false, meter)?),
    ),
    Function(
        &["@in(A, list<A>) -> bool", "@in(A, map<A,B>) -> bool"],
        on!(meter =>
            [item, List(items, _)] => Bool(position(items.iter(), item, meter)?.is_some()),
            [key, map @ (Map(_) | Object(_))] => Bool(map.has(key, meter)?),
        ),
    ),
    Function(
        &[
            "size(string) -> int",
            "size(bytes) -> int",
            "size(list<A>) -> int",
            "size(map<A,B>) -> int",
            "string.size() -> int",
            "bytes.size() -> int",
            "list<A>.size() -> int",
            "map<A,B>.size() -> int",
        ],
        on!(_ =>
            [String(text)] => Value::count(text.chars().count()),
            [Bytes(bytes)] => Value::count(bytes.len()),
            [List(items, _)] => Value::count(items.len()),
            [Map(entries)] => Value::count(entries.len()),
            [Object(object)] => Value::count(object.all_entries()?.len()),
        ),
    ),
];

pub(super) fn in_range<T>(result: Option<T>) -> Result<T, Stop> {
    result.ok_or_else(Stop::overflow)
}

fn divided<T>(result: Option<T>, by_zero: bool) -> Result<T, Stop> {
    result.ok_or_else(|| if by_zero { Stop::error("division by zero") } else { Stop::overflow() })
}

pub(super) fn add<'a>(left: &Value<'a>, right: &Value<'a>, meter: &mut Meter) -> Evaluation<'a> {
    Ok(match (left, right) {
        (Int(left), Int(right)) => Int(in_range(left.checked_add(*right))?),
        (Uint(left), Uint(right)) => Uint(in_range(left.checked_add(*right))?),
        (Double(left), Double(right)) => Double(left + right),
        (String(left), String(right)) => Value::text([&**left, &**right].concat()),
        (Bytes(left), Bytes(right)) => Bytes([&**left, &**right].concat().into()),
        (Duration(left), Duration(right)) => Duration(in_range(left.checked_add(*right))?),
        (Timestamp(time), Duration(span)) | (Duration(span), Timestamp(time)) => Timestamp(in_range(time.plus(*span))?),
        (List(left, kind), List(right, _)) => List(concatenate(left, right, *kind, meter)?.into(), *kind),
        _ => return Err(Stop::NoOverload),
    })
}

/// Adding to a set is a union, and adding to a list map replaces the items that have the same keys.
fn concatenate<'a>(
    left: &[Value<'a>],
    right: &[Value<'a>],
    kind: ListKind<'a>,
    meter: &mut Meter,
) -> Result<Vec<Value<'a>>, Stop> {
    let mut items = left.to_vec();
    let mut identities = Vec::new();
    if let ListKind::Map(list) = kind {
        identities = left.iter().map(|item| identity(item, &list.list_map_keys, meter)).collect::<Result<_, _>>()?;
    }
    for item in right {
        let existing = match kind {
            ListKind::Atomic => None,
            ListKind::Set => position(&items, item, meter)?,
            ListKind::Map(list) => position(&identities, &identity(item, &list.list_map_keys, meter)?, meter)?,
        };
        match existing {
            Some(index) => items[index] = item.clone(),
            None => items.push(item.clone()),
        }
    }
    Ok(items)
}

fn identity<'a>(item: &Value<'a>, keys: &'a [std::string::String], meter: &mut Meter) -> Evaluation<'a> {
    let parts = keys.iter().map(|key| item.index(&String(Text::Borrowed(key)), true, meter));
    Ok(Value::list(parts.collect::<Result<Vec<_>, _>>()?))
}
