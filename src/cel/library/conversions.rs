//! From one type to another.

use super::operators::in_range;
use super::{Function, on};
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, Bool, Bytes, Double, Duration, Int, Timestamp, Uint};
use crate::go;

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["dyn(A) -> dyn"], on!(_ => [value] => value.clone())),
    Function(&["type(A) -> type"], on!(_ => [value] => Value::Type(value.type_name()))),
    Function(
        &["bool(bool) -> bool", "bool(string) -> bool"],
        on!(_ => [Bool(flag)] => Bool(*flag), [Value::String(text)] => Bool(parse_bool(text)?)),
    ),
    Function(
        &["bytes(bytes) -> bytes", "bytes(string) -> bytes"],
        on!(_ => [bytes @ Bytes(_)] => bytes.clone(), [Value::String(text)] => Bytes(text.as_bytes().into())),
    ),
    Function(
        &[
            "int(int) -> int",
            "int(uint) -> int",
            "int(double) -> int",
            "int(string) -> int",
            "int(duration) -> int",
            "int(timestamp) -> int",
        ],
        on!(_ =>
            [Int(number) | Duration(number)] => Int(*number),
            [Uint(number)] => Int(in_range((*number).try_into().ok())?),
            [Double(number)] => Int(in_range((number.abs() < i64::MAX as f64).then_some(*number as i64))?),
            [Value::String(text)] => Int(text.parse().map_err(|_| Stop::not_a("an integer", text))?),
            [Timestamp(time)] => Int(time.seconds()),
        ),
    ),
    Function(
        &["uint(uint) -> uint", "uint(int) -> uint", "uint(double) -> uint", "uint(string) -> uint"],
        on!(_ =>
            [Uint(number)] => Uint(*number),
            [Int(number)] => Uint(in_range((*number).try_into().ok())?),
            [Double(number)] => Uint(in_range((0.0..u64::MAX as f64).contains(number).then_some(*number as u64))?),
            [Value::String(text)] => {
                let number = text.parse().ok().filter(|_| !text.starts_with('+'));
                Uint(number.ok_or_else(|| Stop::not_a("an unsigned integer", text))?)
            },
        ),
    ),
    Function(
        &["double(double) -> double", "double(int) -> double", "double(uint) -> double", "double(string) -> double"],
        on!(_ =>
            [Double(number)] => Double(*number),
            [Int(number)] => Double(*number as f64),
            [Uint(number)] => Double(*number as f64),
            [Value::String(text)] => Double(parse_double(text)?),
        ),
    ),
    Function(&["string(Ordered) -> string"], on!(_ => [value] => Value::text(to_text(value)?))),
    Function(
        &["duration(duration) -> duration", "duration(string) -> duration"],
        on!(_ =>
            [Duration(span)] => Duration(*span),
            [Value::String(text)] => Duration(go::parse_duration(text).ok_or_else(|| Stop::not_a("a duration", text))?),
        ),
    ),
    Function(
        &["timestamp(timestamp) -> timestamp", "timestamp(string) -> timestamp", "timestamp(int) -> timestamp"],
        on!(_ =>
            [Timestamp(time)] => Timestamp(*time),
            [Int(seconds)] => Timestamp(in_range(go::Timestamp::from_seconds(*seconds))?),
            [Value::String(text)] => {
                let time = go::Timestamp::parse(text).ok_or_else(|| Stop::not_a("an RFC 3339 timestamp", text))?;
                Timestamp(in_range(time.plus(0))?)
            },
        ),
    ),
];

fn parse_bool(text: &str) -> Result<bool, Stop> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Ok(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Ok(false),
        _ => Err(Stop::not_a("a bool", text)),
    }
}

fn parse_double(text: &str) -> Result<f64, Stop> {
    if text.contains(['x', 'X']) && text.contains(['p', 'P']) {
        return Err(Stop::Unchecked("it converts a hexadecimal fraction".into()));
    }
    let is_spelled_out = !text.contains(|c: char| c.is_ascii_digit());
    let number = text.parse::<f64>().ok().filter(|number| match number.is_nan() {
        true => !text.starts_with(['+', '-']),
        false => number.is_finite() || is_spelled_out,
    });
    number.ok_or_else(|| Stop::not_a("a number", text))
}

/// What `string()` gives.
pub(super) fn to_text(value: &Value<'_>) -> Result<String, Stop> {
    Ok(match value {
        Value::String(text) => text.to_string(),
        Bool(flag) => flag.to_string(),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => go::spell_float(*number),
        Bytes(bytes) => str::from_utf8(bytes).map_err(|_| Stop::error("the bytes are not UTF-8"))?.to_owned(),
        Duration(span) => format!("{}s", (span / 1_000_000_000) as f64 + (span % 1_000_000_000) as f64 / 1e9),
        Timestamp(time) => time.to_string(),
        _ => return Err(Stop::NoOverload),
    })
}
