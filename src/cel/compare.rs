//! Equality and order.

use std::cmp::Ordering;

use super::Meter;
use super::document::Object;
use super::value::{ListKind, Stop, Value};
use crate::yaml::Node;

/// Values of different types are unequal, except for numbers. The left side says whether a list's order counts.
pub(super) fn equal<'a>(left: &Value<'a>, right: &Value<'a>, meter: &mut Meter) -> Result<bool, Stop> {
    use Value::*;
    meter.charge(1)?;
    Ok(match (left, right) {
        (Null, Null) | (Optional(None), Optional(None)) => true,
        (Optional(Some(left)), Optional(Some(right))) => equal(left, right, meter)?,
        (Type(left), Type(right)) => left == right,
        (String(a), String(b)) => a.len() == b.len() && meter.charge_bytes(a.len()).map(|()| **a == **b)?,
        (List(left, kind), List(right, _)) => left.len() == right.len() && equal_lists(left, right, *kind, meter)?,
        (Object(left), Object(right)) => equal_objects(*left, *right, meter)?,
        (Map(_) | Object(_), Map(_) | Object(_)) => equal_maps(left, right, meter)?,
        (Untyped(left), Untyped(right)) => meter.charge(weight_of(left) + weight_of(right)).map(|()| left == right)?,
        (Untyped(_), _) | (_, Untyped(_)) => {
            return Err(Stop::Unchecked("it compares a field that has no type".into()));
        }
        (Url(a), Url(b)) => meter.charge(left.weight()).map(|()| a == b)?,
        (Ip(left), Ip(right)) => left == right,
        (Cidr(left), Cidr(right)) => left == right,
        (Quantity(left), Quantity(right)) => left.value == right.value,
        (Format(left), Format(right)) => left.name == right.name,
        (Semver(a), Semver(b)) => meter.charge(left.weight()).map(|()| a.cmp_precedence(b).is_eq())?,
        _ => meter.charge(left.weight()).map(|()| order(left, right).is_ok_and(Ordering::is_eq))?,
    })
}

fn equal_lists<'a>(
    left: &[Value<'a>],
    right: &[Value<'a>],
    kind: ListKind<'_>,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    for (own, item) in left.iter().zip(right) {
        let found =
            equal(own, item, meter)? || (!matches!(kind, ListKind::Atomic) && position(left, item, meter)?.is_some());
        if !found {
            return Ok(false);
        }
    }
    Ok(true)
}

fn equal_objects<'a>(left: Object<'a>, right: Object<'a>, meter: &mut Meter) -> Result<bool, Stop> {
    if left.all_entries()?.len() != right.all_entries()?.len() {
        return Ok(false);
    }
    for entry in left.entries() {
        meter.charge(right.entries().len() / 8)?;
        let Some(other) = right.entries().iter().find(|other| other.key == entry.key) else { return Ok(false) };
        if !equal(&left.value_of(entry, meter)?, &right.value_of(other, meter)?, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn equal_maps<'a>(left: &Value<'a>, right: &Value<'a>, meter: &mut Meter) -> Result<bool, Stop> {
    let keys = left.keys(meter)?;
    if keys.len() != right.keys(meter)?.len() {
        return Ok(false);
    }
    for key in &keys {
        match (left.lookup(key, meter)?, right.lookup(key, meter)?) {
            (Some(left), Some(right)) if equal(&left, &right, meter)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// The steps that one pass over it takes.
pub(super) fn weight_of(node: &Node<'_>) -> usize {
    1 + node.as_str().map_or(0, str::len) / 16 + node.children().map(weight_of).sum::<usize>()
}

pub(super) fn position<'v, 'a: 'v>(
    items: impl IntoIterator<Item = &'v Value<'a>>,
    wanted: &Value<'a>,
    meter: &mut Meter,
) -> Result<Option<usize>, Stop> {
    for (index, item) in items.into_iter().enumerate() {
        if equal(item, wanted, meter)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

pub(super) fn position_of_key<'a>(
    map: &[(Value<'a>, Value<'a>)],
    key: &Value<'a>,
    meter: &mut Meter,
) -> Result<Option<usize>, Stop> {
    position(map.iter().map(|(key, _)| key), key, meter)
}

pub(super) fn order(left: &Value<'_>, right: &Value<'_>) -> Result<Ordering, Stop> {
    use Value::*;
    let as_double = |value: &Value<'_>| match *value {
        Int(number) => Ok(number as f64),
        Uint(number) => Ok(number as f64),
        Double(number) => Ok(number),
        _ => Err(Stop::NoOverload),
    };
    Ok(match (left, right) {
        (Bool(left), Bool(right)) => left.cmp(right),
        (Int(left), Int(right)) | (Duration(left), Duration(right)) => left.cmp(right),
        (Uint(left), Uint(right)) => left.cmp(right),
        (Int(left), Uint(right)) => i128::from(*left).cmp(&i128::from(*right)),
        (Uint(left), Int(right)) => i128::from(*left).cmp(&i128::from(*right)),
        (String(left), String(right)) => (**left).cmp(&**right),
        (Bytes(left), Bytes(right)) => left.cmp(right),
        (Timestamp(left), Timestamp(right)) => left.since_epoch.cmp(&right.since_epoch),
        _ => as_double(left)?.partial_cmp(&as_double(right)?).ok_or(Stop::error("NaN has no order"))?,
    })
}

/// Sorts items by their keys, which must be of one ordered type.
pub(super) fn sort<'a>(mut keyed: Vec<(Value<'a>, Value<'a>)>, meter: &mut Meter) -> Result<Value<'a>, Stop> {
    for (key, _) in &keyed {
        meter.charge((1 + key.weight()) * (1 + keyed.len().ilog2() as usize))?;
        if key.type_name() != keyed[0].0.type_name() {
            return Err(Stop::error("only items of one type can be sorted"));
        }
        order(key, key).map_err(|stop| if let Stop::Error(why) = stop { Stop::Unchecked(why) } else { stop })?;
    }
    keyed.sort_by(|(left, _), (right, _)| order(left, right).unwrap_or(Ordering::Equal));
    Ok(Value::list(keyed.into_iter().map(|(_, item)| item)))
}
