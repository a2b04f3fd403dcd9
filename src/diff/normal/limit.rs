//! Bounds on numbers, lengths and counts, as one thing.

use std::cmp::Ordering;

use serde_json::Number;

use super::Part;
use crate::schema::{Reason, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::diff) enum End {
    Lower,
    Upper,
}

#[derive(Clone)]
pub(in crate::diff) struct Limit<'a> {
    pub value: Number,
    pub exclusive: bool,
    pub reason: Option<&'a Reason>,
}

pub(in crate::diff) fn compare_numbers(a: &Number, b: &Number) -> Ordering {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal),
    }
}

impl End {
    pub(crate) const BOTH: [Self; 2] = [Self::Lower, Self::Upper];

    pub(crate) fn keyword(self, of: Types) -> &'static str {
        let (lower, upper) = match of {
            Types::STRING => ("minLength", "maxLength"),
            Types::ARRAY => ("minItems", "maxItems"),
            Types::OBJECT => ("minProperties", "maxProperties"),
            _ => ("minimum", "maximum"),
        };
        self.pick(lower, upper)
    }

    pub(crate) fn pick<T>(self, lower: T, upper: T) -> T {
        if self == Self::Lower { lower } else { upper }
    }

    /// `Greater` if `a` admits fewer values of the type than `b`.
    pub(crate) fn tightness(self, of: Types, a: Option<&Limit<'_>>, b: Option<&Limit<'_>>) -> Ordering {
        let (Some(a), Some(b)) = (a, b) else { return a.is_some().cmp(&b.is_some()) };
        let inwards = |order: Ordering| self.pick(order, order.reverse());
        match (a.last_integer(self), b.last_integer(self)) {
            (Some(a), Some(b)) if of != Types::FRACTION => inwards(a.cmp(&b)),
            _ => inwards(compare_numbers(&a.value, &b.value)).then(a.exclusive.cmp(&b.exclusive)),
        }
    }
}

impl<'a> Limit<'a> {
    pub(super) fn of(part: Part<'a>, of: Types, end: End) -> Option<Self> {
        let Part { schema, reason, .. } = part;
        let count = match of {
            Types::STRING => end.pick(schema.min_length, schema.max_length),
            Types::ARRAY => end.pick(schema.min_items, schema.max_items),
            Types::OBJECT => end.pick(schema.min_properties, schema.max_properties),
            Types::INTEGER | Types::FRACTION => {
                let bound = end.pick(&schema.minimum, &schema.maximum).as_ref()?;
                return Some(Self { value: bound.value.clone(), exclusive: bound.exclusive, reason });
            }
            _ => None,
        };
        let count = count.filter(|count| *count > 0 || end == End::Upper)?;
        Some(Self { value: count.into(), exclusive: false, reason })
    }

    /// The outermost integer that it admits.
    pub(crate) fn last_integer(&self, end: End) -> Option<i128> {
        let inwards = i128::from(self.exclusive) * end.pick(1, -1);
        if let Some(whole) = self.value.as_i128() {
            return Some(whole + inwards);
        }
        let value = self.value.as_f64().filter(|value| value.abs() < 1e30)?;
        Some(end.pick(value.ceil(), value.floor()) as i128 + if value.fract() == 0.0 { inwards } else { 0 })
    }
}

impl std::fmt::Display for Limit<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.value, if self.exclusive { " (exclusive)" } else { "" })
    }
}
