//! Equality and order.

use std::cmp::Ordering;

use super::Meter;
use super::document::Object;
use super::value::{ListKind, Stop, Value};
use crate::yaml::{self, Node};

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
        (Untyped(left), Untyped(right)) => equal_nodes(left, right, meter)?,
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
    if left.entries.len() != right.entries.len() {
        return Ok(false);
    }
    for entry in left.entries {
        meter.charge(right.entries.len() / 8)?;
        let Some(other) = right.entries.iter().find(|other| other.key == entry.key) else { return Ok(false) };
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

fn equal_nodes(left: &Node<'_>, right: &Node<'_>, meter: &mut Meter) -> Result<bool, Stop> {
    use yaml::Value::*;
    meter.charge(1 + left.entries().len().pow(2) / 8)?;
    let pairs: Option<Vec<_>> = match (&left.value, &right.value) {
        (Null, Null) => return Ok(true),
        (Bool(a), Bool(b)) => return Ok(a == b),
        (Integer(a), Integer(b)) => return Ok(a == b),
        (Float(a), Float(b)) => return Ok(a == b),
        (String(a), String(b)) => return meter.charge_bytes(a.len()).map(|()| a == b),
        (List(a), List(b)) if a.len() == b.len() => meter.charge(a.len()).map(|()| Some(a.iter().zip(b).collect()))?,
        (Map(a), Map(b)) if a.len() == b.len() => {
            a.iter().map(|entry| Some((&entry.value, right.get(&entry.key)?))).collect()
        }
        _ => None,
    };
    let Some(pairs) = pairs else { return Ok(false) };
    pairs.into_iter().try_fold(true, |same, (left, right)| Ok(same && equal_nodes(left, right, meter)?))
}

pub(super) fn position<'a>(items: &[Value<'a>], wanted: &Value<'a>, meter: &mut Meter) -> Result<Option<usize>, Stop> {
    for (index, item) in items.iter().enumerate() {
        if equal(item, wanted, meter)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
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
