//! Strings. Positions count characters.

use super::{Function, on};
use crate::cel::Meter;
use crate::cel::value::Value::{self, Bool, Int, List, String};
use crate::cel::value::{Evaluation, Stop};

pub(super) const FUNCTIONS: &[Function] = &[
    Function(
        &["string.contains(string) -> bool"],
        on!(_ => [String(text), String(part)] => Bool(text.contains(&**part))),
    ),
    Function(
        &["string.startsWith(string) -> bool"],
        on!(_ => [String(text), String(part)] => Bool(text.starts_with(&**part))),
    ),
    Function(
        &["string.endsWith(string) -> bool"],
        on!(_ => [String(text), String(part)] => Bool(text.ends_with(&**part))),
    ),
    Function(&["string.lowerAscii() -> string"], on!(_ => [String(text)] => Value::text(text.to_ascii_lowercase()))),
    Function(&["string.upperAscii() -> string"], on!(_ => [String(text)] => Value::text(text.to_ascii_uppercase()))),
    Function(&["string.trim() -> string"], on!(_ => [String(text)] => Value::text(text.trim()))),
    Function(
        &["string.charAt(int) -> string"],
        on!(_ => [String(text), Int(index)] => {
            let rest = &text[offset(text, *index)?..];
            Value::text(&rest[..rest.chars().next().map_or(0, char::len_utf8)])
        }),
    ),
    Function(
        &["string.substring(int) -> string", "string.substring(int, int) -> string"],
        on!(_ =>
            [String(text), Int(start)] => Value::text(&text[offset(text, *start)?..]),
            [String(text), Int(start), Int(end)] => {
                let part = text.get(offset(text, *start)?..offset(text, *end)?);
                Value::text(part.ok_or(Stop::error("the substring starts after its end"))?)
            },
        ),
    ),
    Function(
        &["string.indexOf(string) -> int", "string.indexOf(string, int) -> int"],
        on!(_ =>
            [String(text), String(part)] => search(text, part, 0, first_from)?,
            [String(text), String(part), Int(from)] => search(text, part, *from, first_from)?,
        ),
    ),
    Function(
        &["string.lastIndexOf(string) -> int", "string.lastIndexOf(string, int) -> int"],
        on!(_ =>
            [String(text), String(part)] => position(text, text.rfind(&**part)),
            [String(text), String(part), Int(from)] => search(text, part, *from, last_up_to)?,
        ),
    ),
    Function(
        &["string.replace(string, string) -> string", "string.replace(string, string, int) -> string"],
        on!(meter =>
            [String(text), String(old), String(new)] => replace(text, old, new, -1, meter)?,
            [String(text), String(old), String(new), Int(limit)] => replace(text, old, new, *limit, meter)?,
        ),
    ),
    Function(
        &["string.split(string) -> list<string>", "string.split(string, int) -> list<string>"],
        on!(meter =>
            [String(text), String(separator)] => split(text, separator, -1, meter)?,
            [String(text), String(separator), Int(limit)] => split(text, separator, *limit, meter)?,
        ),
    ),
    Function(
        &["list<string>.join() -> string", "list<string>.join(string) -> string"],
        on!(meter =>
            [List(items, _)] => join(items, "", meter)?,
            [List(items, _), String(separator)] => join(items, separator, meter)?,
        ),
    ),
];

/// A negative limit is no limit.
pub(super) fn at_most(limit: i64) -> usize {
    usize::try_from(limit).unwrap_or(usize::MAX)
}

fn out_of_range(index: i64) -> Stop {
    Stop::error(format!("index {index} is out of range"))
}

/// The byte at which a character starts. The end of the text counts.
fn offset(text: &str, index: i64) -> Result<usize, Stop> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    usize::try_from(index).ok().and_then(|index| offsets.nth(index)).ok_or_else(|| out_of_range(index))
}

fn position<'a>(text: &str, offset: Option<usize>) -> Value<'a> {
    offset.map_or(Int(-1), |offset| Value::count(text[..offset].chars().count()))
}

fn first_from(text: &str, part: &str, start: usize) -> Option<usize> {
    text[start..].find(part).map(|found| start + found)
}

fn last_up_to(text: &str, part: &str, start: usize) -> Option<usize> {
    text[..text.floor_char_boundary(start + part.len())].rfind(part)
}

fn search<'a>(text: &str, part: &str, from: i64, find: fn(&str, &str, usize) -> Option<usize>) -> Evaluation<'a> {
    match offset(text, from) {
        _ if part.is_empty() => Ok(Int(from)),
        Err(stop) if from < 0 => Err(stop),
        Ok(start) if start < text.len() => Ok(position(text, find(text, part, start))),
        _ => Ok(Int(-1)),
    }
}

fn replace<'a>(text: &str, old: &str, new: &str, limit: i64, meter: &mut Meter) -> Evaluation<'a> {
    let count = text.matches(old).take(at_most(limit)).count();
    meter.charge_bytes(count.saturating_mul(4 + new.len()))?;
    Ok(Value::text(text.replacen(old, new, count)))
}

fn split<'a>(text: &str, separator: &str, limit: i64, meter: &mut Meter) -> Evaluation<'a> {
    if !separator.is_empty() {
        meter.charge(text.splitn(at_most(limit), separator).count())?;
        return Ok(Value::list(text.splitn(at_most(limit), separator).map(Value::text)));
    }
    meter.charge(text.len())?;
    let starts: Vec<usize> = text.char_indices().map(|(offset, _)| offset).take(at_most(limit)).collect();
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    Ok(Value::list(starts.iter().zip(ends).map(|(start, end)| Value::text(&text[*start..end]))))
}

fn join<'a>(items: &[Value<'_>], separator: &str, meter: &mut Meter) -> Evaluation<'a> {
    let parts = items.iter().map(|item| match item {
        String(text) => meter.charge_bytes(16 + text.len() + separator.len()).map(|()| &**text),
        _ => Err(Stop::NoOverload),
    });
    Ok(Value::text(parts.collect::<Result<Vec<_>, _>>()?.join(separator)))
}
