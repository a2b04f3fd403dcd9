//! Optional values. `or`, `orValue`, `optMap` and `optFlatMap` are lazy, and so belong to the evaluator.

use super::{Function, on};
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, *};

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["optional.none() -> optional<A>"], on!(_ => [] => Optional(None))),
    Function(&["optional.of(A) -> optional<A>"], on!(_ => [value] => Value::optional(Some(value.clone())))),
    Function(
        &["optional.ofNonZeroValue(A) -> optional<A>"],
        on!(_ => [value] => Value::optional((!is_zero(value)?).then(|| value.clone()))),
    ),
    Function(&["optional<A>.hasValue() -> bool"], on!(_ => [Optional(inner)] => Bool(inner.is_some()))),
    Function(
        &["optional<A>.value() -> A"],
        on!(_ => [Optional(inner)] => inner.as_deref().cloned().ok_or(Stop::error("the optional has no value"))?),
    ),
    Function(
        &[
            "_[?_](list<A>, int) -> optional<A>",
            "_[?_](map<A,B>, A) -> optional<B>",
            "_[?_](optional<list<A>>, int) -> optional<A>",
            "_[?_](optional<map<A,B>>, A) -> optional<B>",
        ],
        on!(meter => [holder, key] => holder.index(key, true, meter)?),
    ),
];

pub(super) const ON_LISTS: &[Function] = &[
    Function(
        &["list<A>.first() -> optional<A>"],
        on!(_ => [List(items, _)] => Value::optional(items.first().cloned())),
    ),
    Function(&["list<A>.last() -> optional<A>"], on!(_ => [List(items, _)] => Value::optional(items.last().cloned()))),
    Function(
        &["optional.unwrap(list<optional<A>>) -> list<A>", "list<optional<A>>.unwrapOpt() -> list<A>"],
        on!(_ => [List(items, _)] => {
            let present = items.iter().filter_map(|item| item.as_optional().transpose());
            Value::list(present.collect::<Result<Vec<_>, _>>()?.into_iter().cloned())
        }),
    ),
];

fn is_zero(value: &Value<'_>) -> Result<bool, Stop> {
    Ok(match value {
        Null | Bool(false) | Int(0) | Uint(0) | Double(0.0) | Duration(0) => true,
        String(text) => text.is_empty(),
        Bytes(bytes) => bytes.is_empty(),
        Map(entries) => entries.is_empty(),
        Timestamp(time) => time.plus(0).is_some() && time.plus(-1).is_none(),
        // On the server, an empty list of the document is not zero, and one that the rule built is.
        List(items, _) if items.is_empty() => {
            return Err(Stop::Unchecked("it asks whether an empty list is zero".into()));
        }
        _ => false,
    })
}
