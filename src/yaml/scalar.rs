//! What a scalar means to kubectl, whose YAML is neither 1.1 nor 1.2.

use std::borrow::Cow;

use base64::Engine;

use super::Value;
use crate::go;

/// The value of a scalar with neither quotes nor a tag. It may be infinite, which only a key can be.
#[inline]
pub(super) fn plain(text: Cow<'_, str>) -> Value<'_> {
    typed(&text).unwrap_or(Value::String(text))
}

/// `None` for a string.
#[inline(always)]
pub(super) fn typed(text: &str) -> Option<Value<'static>> {
    match text.as_bytes().first() {
        None => Some(Value::Null),
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text),
        Some(b'y' | b'Y' | b'o' | b'O' | b't' | b'T' | b'n' | b'N' | b'f' | b'F' | b'~') if text.len() <= 5 => {
            word(text)
        }
        Some(_) => None,
    }
}

fn word(text: &str) -> Option<Value<'static>> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Value::Bool(false))
        }
        "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value<'static>> {
    // Most are ports and counts.
    if !text.starts_with(['0', '+', '-'])
        && let Ok(number) = text.parse()
    {
        return Some(Value::Integer(number));
    }
    match text {
        ".nan" | ".NaN" | ".NAN" => return Some(Value::Float(f64::NAN)),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => return Some(Value::Float(f64::INFINITY)),
        "-.inf" | "-.Inf" | "-.INF" => return Some(Value::Float(f64::NEG_INFINITY)),
        // As an amount with a unit does.
        _ if text.ends_with(|last: char| last.is_ascii_alphabetic() && !last.is_ascii_hexdigit()) => return None,
        _ => {}
    }
    let mut digits = Cow::Borrowed(text);
    if text.contains('_') {
        // After a leading point Go's own rule holds: an underscore stands between digits.
        let between_digits = |(at, _): (usize, &str)| {
            text[..at].ends_with(|c: char| c.is_ascii_digit())
                && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        if text.starts_with('.') && !text.match_indices('_').all(between_digits) {
            return None;
        }
        digits = Cow::Owned(text.replace('_', ""));
    }
    integer(&digits).or_else(|| digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float))
}

fn integer(text: &str) -> Option<Value<'static>> {
    if let Some(number) = text.strip_prefix("0b").and_then(|digits| i64::from_str_radix(digits, 2).ok()) {
        return Some(Value::Integer(number));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    match i64::try_from(if text.starts_with('-') { -i128::from(size) } else { i128::from(size) }) {
        Ok(number) => Some(Value::Integer(number)),
        Err(_) => (unsigned.len() == text.len()).then_some(Value::Float(size as f64)),
    }
}

/// The value of a scalar tagged `!!name`. With a tag that kubectl does not know, it is a string.
pub(super) fn tagged<'a>(name: &str, text: Cow<'a, str>) -> Result<Value<'a>, String> {
    match (name, typed(&text)) {
        ("binary", _) => match base64::prelude::BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")) {
            Ok(bytes) => Ok(Value::String(String::from_utf8_lossy(&bytes).into_owned().into())),
            Err(_) => Err("the value of !!binary is not base64".to_owned()),
        },
        ("float", Some(Value::Integer(number))) => Ok(Value::Float(number as f64)),
        ("null", Some(value @ Value::Null))
        | ("bool", Some(value @ Value::Bool(_)))
        | ("int", Some(value @ Value::Integer(_)))
        | ("float", Some(value @ Value::Float(_))) => Ok(value),
        ("null" | "bool" | "int" | "float", _) => Err(format!("the value does not fit its tag !!{name}")),
        _ => Ok(Value::String(text)),
    }
}

/// JSON's keys are strings, so kubectl spells out the others.
pub(super) fn key(value: Value<'_>) -> Result<Cow<'_, str>, &'static str> {
    match value {
        Value::String(text) => Ok(text),
        Value::Bool(flag) => Ok(flag.to_string().into()),
        Value::Integer(number) => Ok(number.to_string().into()),
        Value::Float(number) => Ok(float_key(number as f32).into()),
        Value::Null => Err("a key must not be null; put it in quotes"),
        Value::List(_) | Value::Map(_) => Err("a key must not be a list or a map"),
    }
}

/// At single precision.
fn float_key(number: f32) -> String {
    match number {
        f32::INFINITY => ".inf".to_owned(),
        f32::NEG_INFINITY => "-.inf".to_owned(),
        _ if number.is_nan() => ".nan".to_owned(),
        _ => go::spell_float(number),
    }
}

/// Whether kubectl takes `text`, written without quotes, for a string. It says nothing of YAML's punctuation.
#[inline]
pub(crate) fn reads_as_string(text: &str) -> bool {
    typed(text).is_none()
}
