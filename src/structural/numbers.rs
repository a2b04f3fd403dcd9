//! Limits on numbers. The server holds each as a double, and cuts it to an integer when the value is one.

use serde_json::Number;

use super::written::Written;
use crate::schema::{Bound, Schema, Types};

/// From here on, the server's conversion of a limit overflows.
const TOO_LARGE: f64 = i64::MAX as f64;

#[derive(Clone, Copy, PartialEq)]
enum End {
    Minimum,
    Maximum,
}

impl End {
    fn of(self, bound: Bound) -> Written {
        Written::exact(match self {
            Self::Minimum => Schema { minimum: Some(bound), ..Schema::default() },
            Self::Maximum => Schema { maximum: Some(bound), ..Schema::default() },
        })
    }

    fn inwards(self) -> f64 {
        if self == Self::Minimum { 1.0 } else { -1.0 }
    }
}

pub(super) fn write(demand: &Schema, takes_fractions: bool) -> Vec<Written> {
    let mut parts = Vec::new();
    for (end, bound) in [(End::Minimum, &demand.minimum), (End::Maximum, &demand.maximum)] {
        parts.extend(bound.as_ref().map(|bound| write_bound(bound, end, takes_fractions)));
    }
    if let Some(step) = &demand.multiple_of {
        parts.push(match whole_step(step).filter(|_| step.is_i64() || !takes_fractions) {
            Some(1) if !takes_fractions => Written::exact(Schema::default()),
            Some(step) => Written::exact(Schema { multiple_of: Some(step.into()), ..Schema::default() }),
            None => Written::lost(),
        });
    }
    parts
}

fn write_bound(bound: &Bound, end: End, takes_fractions: bool) -> Written {
    let limit = bound.value.as_f64().unwrap_or_default();
    let at = |value: f64, exclusive| end.of(Bound { value: (value as i64).into(), exclusive });
    if limit.abs() >= TOO_LARGE {
        let takes_all = limit * end.inwards() < 0.0 && (!takes_fractions || limit.abs() == f64::MAX);
        return if takes_all { Written::exact(Schema::default()) } else { Written::lost() };
    }
    if bound.value.as_i64().is_some_and(|whole| whole != limit as i64) {
        let outside = if end == End::Minimum { limit.next_down() } else { limit.next_up() };
        let near = (outside.abs() < TOO_LARGE).then(|| at(outside, false));
        return Written::all_of(near.into_iter().chain([Written::lost()]).collect());
    }
    if limit.fract() == 0.0 {
        return at(limit, bound.exclusive);
    }
    if !takes_fractions {
        return at(if end == End::Minimum { limit.ceil() } else { limit.floor() }, false);
    }
    let cut = limit.trunc();
    let is_cut_inside = (cut - limit) * end.inwards() > 0.0;
    let plain = end.of(bound.clone());
    match (bound.exclusive, is_cut_inside) {
        (false, false) => Written::all_of(vec![plain, at(cut, true)]),
        (true, true) => Written::any_of(vec![plain, at(cut, false)]),
        _ => plain,
    }
}

/// The least integer that is a multiple of `step`.
fn whole_step(step: &Number) -> Option<i64> {
    let decimal = step.as_f64()?.to_string();
    let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
    let mut numerator: i64 = format!("{whole}{fraction}").parse().ok()?;
    for factor in [2, 5] {
        for _ in 0..fraction.len() {
            if numerator % factor == 0 {
                numerator /= factor;
            }
        }
    }
    Some(numerator)
}

/// The values of the integer types that formats name, less those that the server knows. It holds none past 64 bits.
pub(crate) fn integer_range(format: &str) -> Option<(i64, Option<i64>)> {
    Some(match format {
        "int8" => (i8::MIN.into(), Some(i8::MAX.into())),
        "int16" => (i16::MIN.into(), Some(i16::MAX.into())),
        "uint8" => (0, Some(u8::MAX.into())),
        "uint16" => (0, Some(u16::MAX.into())),
        "uint32" => (0, Some(u32::MAX.into())),
        "uint" | "uint64" | "uint128" => (0, None),
        _ => return None,
    })
}

/// From 1.36 on, a limit beyond its format refuses every value.
pub(crate) fn fits_int32(limit: f64) -> bool {
    (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&limit)
}

/// The format that the skeleton keeps for a number.
pub(super) fn format_of(schema: &Schema) -> Option<&'static str> {
    let limits = [&schema.minimum, &schema.maximum].into_iter().flatten().filter_map(|bound| bound.value.as_f64());
    match schema.format.as_deref()? {
        "int32" if schema.types.is(Types::INTEGER) && limits.clone().all(fits_int32) => Some("int32"),
        "int32" | "int64" if schema.types.is(Types::INTEGER) => Some("int64"),
        "float" if schema.types.is(Types::NUMBER) && limits.clone().all(|it| it.abs() <= f32::MAX.into()) => {
            Some("float")
        }
        "float" | "double" if schema.types.is(Types::NUMBER) => Some("double"),
        _ => None,
    }
}
