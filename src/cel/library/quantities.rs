//! Quantities.

use super::{Function, on};
use crate::cel::value::Value::{self, Bool, Double, Int, Quantity};
use crate::cel::value::{Evaluation, Stop};
use crate::go::quantity::{self, scale_of, split_suffix};

const BILLION: i128 = 1_000_000_000;
const MAX_LENGTH: usize = 1000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["isQuantity(string) -> bool"], on!(_ => [Value::String(text)] => Bool(Amount::parse(text)?.is_some()))),
    Function(
        &["quantity(string) -> Quantity"],
        on!(_ => [Value::String(text)] => Quantity(Amount::parse(text)?.ok_or_else(|| Stop::not_a("a quantity", text))?.into())),
    ),
    Function(&["sign(Quantity) -> int"], on!(_ => [Quantity(amount)] => Int(amount.value.signum().into()))),
    Function(
        &["Quantity.isLessThan(Quantity) -> bool"],
        on!(_ => [Quantity(a), Quantity(b)] => Bool(a.value < b.value)),
    ),
    Function(
        &["Quantity.isGreaterThan(Quantity) -> bool"],
        on!(_ => [Quantity(a), Quantity(b)] => Bool(a.value > b.value)),
    ),
    Function(
        &["Quantity.compareTo(Quantity) -> int"],
        on!(_ => [Quantity(a), Quantity(b)] => Int(a.value.cmp(&b.value) as i64)),
    ),
    Function(&["Quantity.isInteger() -> bool"], on!(_ => [Quantity(amount)] => Bool(amount.as_integer().is_some()))),
    Function(
        &["Quantity.asInteger() -> int"],
        on!(_ => [Quantity(amount)] => Int(amount.as_integer().ok_or(Stop::error("the quantity is not held as an integer"))?)),
    ),
    Function(&["Quantity.asApproximateFloat() -> double"], on!(_ => [Quantity(amount)] => Double(amount.as_double()))),
    Function(
        &["Quantity.add(Quantity) -> Quantity", "Quantity.add(int) -> Quantity"],
        on!(_ => [Quantity(amount), other] => amount.plus(other, 1)?),
    ),
    Function(
        &["Quantity.sub(Quantity) -> Quantity", "Quantity.sub(int) -> Quantity"],
        on!(_ => [Quantity(amount), other] => amount.plus(other, -1)?),
    ),
];

/// A quantity, and how the server holds it. That shows: to `isInteger`, neither `1000m` nor `1.5Gi` is one.
#[derive(Debug)]
pub(in crate::cel) struct Amount {
    pub value: quantity::Quantity,
    /// The power of ten that a 64-bit integer is scaled by; `None` for a decimal of any size.
    scale: Option<i32>,
}

impl Amount {
    fn parse(text: &str) -> Result<Option<Self>, Stop> {
        if text.len() > MAX_LENGTH {
            return Err(Stop::Unchecked("it reads a very long quantity".into()));
        }
        let Some(value) = quantity::Quantity::parse(text).filter(|_| text.trim() == text) else { return Ok(None) };
        let (number, suffix) = split_suffix(text);
        let scale = scale(number, suffix);
        let cap = if suffix.ends_with('i') { i128::from(i64::MAX) * BILLION } else { i128::MAX };
        Ok(Some(match value.nanos() {
            Some(nanos) if value.is_integer() && nanos.abs() <= cap => Self::held(value, scale),
            Some(nanos) => Self::from_nanos(nanos.clamp(-cap, cap), scale),
            None => Self { value, scale },
        }))
    }

    fn from_nanos(nanos: i128, scale: Option<i32>) -> Self {
        Self::held(quantity::Quantity::parse(&format!("{nanos}n")).unwrap_or_default(), scale)
    }

    /// It loses its scale if it does not fit 64 bits by that.
    fn held(value: quantity::Quantity, scale: Option<i32>) -> Self {
        let amount = Self { value, scale };
        Self { scale: amount.unscaled().and(scale), ..amount }
    }

    fn unscaled(&self) -> Option<i64> {
        let unit = 10i128.checked_pow(self.scale?.checked_add(9)?.try_into().ok()?)?;
        (self.value.nanos()? / unit).try_into().ok()
    }

    fn as_integer(&self) -> Option<i64> {
        self.scale.filter(|scale| *scale >= 0).and_then(|_| (self.value.nanos()? / BILLION).try_into().ok())
    }

    /// Rounds where the server does.
    fn as_double(&self) -> f64 {
        let power = |scale: i32| if scale < 0 { 1.0 / 10f64.powi(-scale) } else { 10f64.powi(scale) };
        match (self.unscaled().zip(self.scale), self.value.nanos()) {
            (Some((digits, scale)), _) => digits as f64 * power(scale),
            (None, Some(nanos)) => nanos as f64 * power(-9),
            (None, None) => self.value.to_string().parse().unwrap_or(f64::INFINITY),
        }
    }

    fn plus<'a>(&self, other: &Value<'_>, sign: i128) -> Evaluation<'a> {
        let (nanos, other_scale) = match other {
            Quantity(other) => (other.value.nanos(), other.scale),
            Int(number) => (Some(i128::from(*number) * BILLION), Some(0)),
            _ => return Err(Stop::NoOverload),
        };
        let total = self.value.nanos().zip(nanos).and_then(|(own, other)| own.checked_add(other.checked_mul(sign)?));
        let scale = self.scale.zip(other_scale).map(|(own, other)| match (self.value.signum(), nanos) {
            (_, Some(0)) => own,
            (0, _) => other,
            _ => own.min(other),
        });
        let total = total.ok_or(Stop::Unchecked("it adds quantities beyond 1e29".into()))?;
        Ok(Quantity(Self::from_nanos(total, scale).into()))
    }
}

/// The server keeps a quantity in 64 bits if the count of its digits promises that it will fit.
fn scale(number: &str, suffix: &str) -> Option<i32> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let whole = whole.trim_start_matches(['+', '-', '0']).len().max(1);
    let (power_of_ten, power_of_1024) = scale_of(suffix)?;
    if power_of_1024 > 0 {
        return (fraction.is_empty() && whole + 3 * power_of_1024 < 15).then_some(0);
    }
    i32::try_from(power_of_ten)
        .ok()?
        .checked_sub(fraction.len() as i32)
        .filter(|scale| *scale >= -9 && whole + fraction.len() <= 18)
}
