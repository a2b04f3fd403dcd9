//! Lists, and lists taken as sets.

use std::cmp::Ordering;

use super::operators::add;
use super::{Function, on};
use crate::cel::Meter;
use crate::cel::compare::{order, position, sort};
use crate::cel::value::Value::{self, Bool, Double, Duration, Int, List, Uint};
use crate::cel::value::{Evaluation, Stop};

pub(super) const KUBERNETES: &[Function] = &[
    Function(&["list<int>.sum() -> int"], on!(meter => [List(items, _)] => sum(Int(0), items, meter)?)),
    Function(&["list<uint>.sum() -> uint"], on!(meter => [List(items, _)] => sum(Uint(0), items, meter)?)),
    Function(&["list<double>.sum() -> double"], on!(meter => [List(items, _)] => sum(Double(0.0), items, meter)?)),
    Function(&["list<duration>.sum() -> duration"], on!(meter => [List(items, _)] => sum(Duration(0), items, meter)?)),
    Function(
        &["list<Ordered>.min() -> Ordered"],
        on!(meter => [List(items, _)] => extreme(items, Ordering::Less, meter)?),
    ),
    Function(
        &["list<Ordered>.max() -> Ordered"],
        on!(meter => [List(items, _)] => extreme(items, Ordering::Greater, meter)?),
    ),
    Function(
        &["list<Ordered>.isSorted() -> bool"],
        on!(meter => [List(items, _)] => {
            meter.charge(items.iter().map(Value::weight).sum())?;
            Bool(!items.windows(2).any(|pair| order(&pair[0], &pair[1]).is_ok_and(Ordering::is_gt)))
        }),
    ),
    Function(
        &["list<A>.indexOf(A) -> int"],
        on!(meter => [List(items, _), item] => position(items.iter(), item, meter)?.map_or(Int(-1), Value::count)),
    ),
    Function(
        &["list<A>.lastIndexOf(A) -> int"],
        on!(meter => [List(items, _), item] => {
            position(items.iter().rev(), item, meter)?.map_or(Int(-1), |index| Value::count(items.len() - 1 - index))
        }),
    ),
];

pub(super) const INCLUDES: &[Function] = &[Function(
    &["dyn.includes(dyn) -> bool"],
    on!(meter =>
        [List(items, _), item] => Bool(position(items.iter(), item, meter)?.is_some()),
        [only, item] => Bool(position([only], item, meter)?.is_some()),
    ),
)];

pub(super) const SETS: &[Function] = &[
    Function(
        &["sets.contains(list<A>, list<A>) -> bool"],
        on!(meter => [List(all, _), List(some, _)] => Bool(shared(all, some, meter)? == some.len())),
    ),
    Function(
        &["sets.intersects(list<A>, list<A>) -> bool"],
        on!(meter => [List(left, _), List(right, _)] => Bool(shared(left, right, meter)? > 0)),
    ),
    Function(
        &["sets.equivalent(list<A>, list<A>) -> bool"],
        on!(meter => [List(left, _), List(right, _)] => {
            Bool(shared(left, right, meter)? == right.len() && shared(right, left, meter)? == left.len())
        }),
    ),
];

pub(super) const EXTENSIONS: &[Function] = &[
    Function(&["list<A>.reverse() -> list<A>"], on!(_ => [List(items, _)] => Value::list(items.iter().rev().cloned()))),
    Function(&["list<A>.distinct() -> list<A>"], on!(meter => [List(items, _)] => distinct(items, meter)?)),
    Function(
        &["list<Ordered>.sort() -> list<Ordered>"],
        on!(meter => [List(items, _)] => sort(items.iter().map(|item| (item.clone(), item.clone())).collect(), meter)?),
    ),
    Function(
        &["list<A>.slice(int, int) -> list<A>"],
        on!(_ => [List(items, _), Int(start), Int(end)] => {
            let range = usize::try_from(*start).ok().zip(usize::try_from(*end).ok());
            let part = range.and_then(|(start, end)| items.get(start..end));
            Value::list(part.ok_or(Stop::error("the slice is out of range"))?.iter().cloned())
        }),
    ),
    Function(
        &["list<list<A>>.flatten() -> list<A>", "list<dyn>.flatten(int) -> list<dyn>"],
        on!(meter =>
            [List(items, _)] => Value::list(flatten(items, 1, meter)?),
            [List(items, _), Int(depth)] => Value::list(flatten(items, *depth, meter)?),
        ),
    ),
    Function(
        &["lists.range(int) -> list<int>"],
        on!(meter => [Int(end)] => meter.charge((*end).try_into().unwrap_or(0)).map(|()| Value::list((0..*end).map(Int)))?),
    ),
];

fn sum<'a>(zero: Value<'a>, items: &[Value<'a>], meter: &mut Meter) -> Evaluation<'a> {
    items.iter().try_fold(zero, |total, item| add(&total, item, meter))
}

fn extreme<'a>(items: &[Value<'a>], wanted: Ordering, meter: &mut Meter) -> Evaluation<'a> {
    meter.charge(items.iter().map(Value::weight).sum())?;
    let best = items
        .iter()
        .reduce(|best, item| if order(item, best).is_ok_and(|found| found == wanted) { item } else { best });
    best.cloned().ok_or(Stop::error("an empty list has no least or greatest item"))
}

/// How many of `some` are in `all`.
fn shared<'a>(all: &[Value<'a>], some: &[Value<'a>], meter: &mut Meter) -> Result<usize, Stop> {
    some.iter().map(|item| Ok(usize::from(position(all, item, meter)?.is_some()))).sum()
}

fn distinct<'a>(items: &[Value<'a>], meter: &mut Meter) -> Evaluation<'a> {
    let mut kept = Vec::new();
    for item in items {
        if position(&kept, item, meter)?.is_none() {
            kept.push(item.clone());
        }
    }
    Ok(Value::list(kept))
}

fn flatten<'a>(items: &[Value<'a>], depth: i64, meter: &mut Meter) -> Result<Vec<Value<'a>>, Stop> {
    if depth < 0 {
        return Err(Stop::error("the depth must not be negative"));
    }
    meter.charge(items.len())?;
    let mut flat = Vec::new();
    for item in items {
        match item {
            List(inner, _) if depth > 0 => flat.extend(flatten(inner, depth - 1, meter)?),
            _ => flat.push(item.clone()),
        }
    }
    Ok(flat)
}
