//! Kubernetes' `resource.Quantity`, read as the API server reads it and compared exactly.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::base::Error;

/// The strings that the server decodes, for RE2 and JavaScript alike. Digits may be missing (`Gi` is stored as
/// 0), except before `Pi`, `Ei` and exponents below -9. The class holds the spaces that reach Go's `TrimSpace`.
pub(crate) const PATTERN: &str = concat!(
    "^[ \u{85}\u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}]*(?:",
    r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[KMGTPE]i|[numkMGTPE]|[eE][+-]?0*[0-9]{1,19})?",
    r"|[+-]?\.?(?:[KMGT]i|[numkMGTPE]|[eE](?:\+?0*[0-9]{1,19}|-0*[0-9]))|[+-]\.?|\.",
    ")[ \u{85}\u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}]*$",
);

/// What is no whole number of bytes, and under a million: at most 6 digits before the point, or 9, 12 and 15 before `m`, `u` and `n`.
pub(crate) const FRACTION_OF_A_BYTE: &str = concat!(
    r"^ *\+?0*(?:(?:[1-9][0-9]{0,8}(?:\.[0-9]*)?|\.0*[1-9][0-9]*)[mun]",
    r"|[1-9][0-9]{9,11}(?:\.[0-9]*)?[un]|[1-9][0-9]{12,14}(?:\.[0-9]*)?n",
    r"|(?:[1-9][0-9]{0,5})?\.0*[1-9][0-9]*) *$",
);

/// An amount such as `1.5`, `250m` or `2Gi`. Equality and order go by the exact value.
///
/// ```
/// use kubemend::Quantity;
///
/// assert_eq!("1.5Gi".parse::<Quantity>()?, "1536Mi".parse()?);
/// assert!("400m".parse::<Quantity>()? < "1".parse()?);
/// assert!("1GB".parse::<Quantity>().is_err());
/// # Ok::<(), kubemend::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Quantity {
    negative: bool,
    /// Most significant first, with no zero at either end; empty for zero.
    digits: Vec<u8>,
    /// The value is `digits` times ten to this power.
    exponent: i64,
}

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// A quantity's text, split: `-1.5` and `Gi`. The number may have no digits.
pub(crate) fn split_suffix(text: &str) -> (&str, &str) {
    // The server trims before it unescapes JSON, so a tab or a line break is not trimmed.
    let text = text.trim_matches(|c: char| c.is_whitespace() && c >= ' ');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    text.split_at(text.len() - suffix.len())
}

/// The powers of ten and of 1024 that a suffix stands for.
pub(crate) fn scale_of(suffix: &str) -> Option<(i64, usize)> {
    if let Some(index) = DECIMAL.iter().position(|known| *known == suffix) {
        return Some((3 * index as i64 - 9, 0));
    }
    if let Some(index) = BINARY.iter().position(|known| *known == suffix) {
        return Some((0, index + 1));
    }
    let exponent: i128 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    let limit = i128::from(i32::MAX);
    (exponent.unsigned_abs() < 10u128.pow(19)).then_some((exponent.clamp(-limit, limit) as i64, 0))
}

impl Quantity {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (number, suffix) = split_suffix(text);
        let (power_of_ten, power_of_1024) = scale_of(suffix)?;
        let unsigned = number.trim_start_matches(['+', '-']);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let mut digits = Vec::with_capacity(unsigned.len() + 4 * power_of_1024);
        digits.extend(whole.bytes().chain(fraction.bytes()).map(|digit| digit.wrapping_sub(b'0')));
        let needs_digits = power_of_1024 > 4 || power_of_ten < -9 || (number.is_empty() && suffix.is_empty());
        if fraction.contains('.') || (digits.is_empty() && needs_digits) {
            return None;
        }
        if power_of_1024 > 0 {
            multiply(&mut digits, 1 << (10 * power_of_1024));
        }
        Some(Self::normalized(number.starts_with('-'), digits, power_of_ten - fraction.len() as i64))
    }

    fn normalized(negative: bool, mut digits: Vec<u8>, mut exponent: i64) -> Self {
        while digits.pop_if(|digit| *digit == 0).is_some() {
            exponent += 1;
        }
        let Some(first) = digits.iter().position(|digit| *digit != 0) else { return Self::default() };
        digits.drain(..first);
        Self { negative, digits, exponent }
    }

    /// The value in billionths, rounded away from zero as the server stores it. `None` if it does not fit.
    pub(crate) fn nanos(&self) -> Option<i128> {
        let whole_digits = usize::try_from(self.magnitude() + 9).unwrap_or(0);
        let mut nanos: i128 = 0;
        for digit in self.digits.iter().take(whole_digits) {
            nanos = nanos.checked_mul(10)?.checked_add((*digit).into())?;
        }
        let zeros = whole_digits.saturating_sub(self.digits.len());
        nanos = nanos.checked_mul(10i128.checked_pow(zeros.try_into().ok()?)?)?;
        nanos = nanos.checked_add((self.exponent < -9).into())?;
        Some(if self.negative { -nanos } else { nanos })
    }

    /// In steps of so many billionths, rounded up. `None` if it does not fit.
    pub(crate) fn in_steps_of(&self, nanos: i128) -> Option<i128> {
        Some(self.nanos()?.checked_add(nanos - 1)?.div_euclid(nanos))
    }

    /// The server rounds a resource's amount up to these before it stores or compares it.
    pub(crate) fn thousandths(&self) -> Option<i128> {
        self.in_steps_of(1_000_000)
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    pub(crate) fn signum(&self) -> i8 {
        match (self.digits.is_empty(), self.negative) {
            (true, _) => 0,
            (_, true) => -1,
            _ => 1,
        }
    }

    /// How many digits stand before the decimal point; negative for zeros after it.
    fn magnitude(&self) -> i64 {
        self.digits.len() as i64 + self.exponent
    }
}

/// Whether it matches [`PATTERN`].
pub(crate) fn is_valid(text: &str) -> bool {
    is_plainly_canonical(text) || Quantity::parse(text).is_some()
}

/// True of most quantities that people write, such as `250m` and `512Mi`.
pub(crate) fn is_plainly_canonical(text: &str) -> bool {
    plain_thousandths(text).is_some()
}

/// The same as [`Quantity::thousandths`], and quicker. `None` unless the text [`is_plainly_canonical`].
pub(crate) fn plain_thousandths(text: &str) -> Option<i128> {
    let (number, suffix) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let unit: i128 = match suffix {
        "m" => 1,
        "" => 1000,
        "M" => 1000 * 1_000_000,
        "G" => 1000 * 1_000_000_000,
        "Ki" => 1000 << 10,
        "Mi" => 1000 << 20,
        "Gi" => 1000 << 30,
        _ => return None,
    };
    let number: u16 = number.parse().ok().filter(|_| number.len() <= 3 && !number.starts_with('0'))?;
    Some(i128::from(number) * unit)
}

/// How the server writes a quantity that it read from `text`, rounded up to steps of so many billionths.
pub(crate) fn canonical(text: &str, step: i128) -> Option<String> {
    let (number, suffix) = split_suffix(text);
    let exact = Quantity::parse(text)?;
    let nanos = exact.in_steps_of(step)?.checked_mul(step)?;
    let (power_of_ten, power_of_1024) = scale_of(suffix)?;
    // Go keeps a text that looks canonical to it, such as `1.500`.
    let digits = number.trim_start_matches(['+', '-']).replace('.', "");
    let decimals = number.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i64);
    let looks_canonical = power_of_1024 == 0
        && (power_of_ten - decimals) % 3 == 0
        && (1..=18).contains(&digits.len())
        && !(digits.starts_with('0') || digits.ends_with("000") || number.starts_with('.'));
    if looks_canonical && exact.nanos() == Some(nanos) {
        return Some(format!("{number}{suffix}"));
    }
    let has_exponent = suffix.len() > 1 && power_of_1024 == 0;
    Some(spell(nanos, power_of_1024 > 0, has_exponent))
}

/// So many billionths, with the largest suffix that leaves a whole number.
pub(crate) fn spell(nanos: i128, is_binary: bool, has_exponent: bool) -> String {
    const BILLION: i128 = 1_000_000_000;
    let is_binary = is_binary && nanos % BILLION == 0 && nanos.abs() >= 1024 * BILLION;
    let (mut number, base, suffixes): (_, _, &[&str]) =
        if is_binary { (nanos / BILLION, 1024, &BINARY) } else { (nanos, 1000, &DECIMAL[1..]) };
    let mut steps = 0;
    while number != 0 && number % base == 0 && steps < suffixes.len() {
        number /= base;
        steps += 1;
    }
    match steps {
        _ if number == 0 => "0".to_owned(),
        0 if is_binary => number.to_string(),
        _ if is_binary => format!("{number}{}", BINARY[steps - 1]),
        _ if has_exponent && steps != 3 => format!("{number}e{}", 3 * steps as i64 - 9),
        _ => format!("{number}{}", DECIMAL[steps]),
    }
}

/// `factor` is at most that of `Ei`, which times ten still fits.
fn multiply(digits: &mut Vec<u8>, factor: u64) {
    let mut carry = 0;
    for digit in digits.iter_mut().rev() {
        carry += u64::from(*digit) * factor;
        *digit = (carry % 10) as u8;
        carry /= 10;
    }
    let earlier = digits.len();
    while carry > 0 {
        digits.push((carry % 10) as u8);
        carry /= 10;
    }
    digits[earlier..].reverse();
    digits.rotate_left(earlier);
}

impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| Error::new(format_args!("`{text}` is not a quantity such as 1.5, 250m or 2Gi")))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = (self.magnitude(), &self.digits).cmp(&(other.magnitude(), &other.digits));
        self.signum().cmp(&other.signum()).then(if self.negative { size.reverse() } else { size })
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The exact value without a suffix: `0.4` for `400m`.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.negative { "-" } else { "" };
        let digits: String = self.digits.iter().map(|digit| char::from(b'0' + digit)).collect();
        let zeros = |count: i64| "0".repeat(count.unsigned_abs() as usize);
        match (self.exponent, self.magnitude()) {
            _ if digits.is_empty() => f.write_str("0"),
            (31.., _) | (_, ..-30) => write!(f, "{sign}{digits}e{}", self.exponent),
            (0.., _) => write!(f, "{sign}{digits}{}", zeros(self.exponent)),
            (_, magnitude @ ..=0) => write!(f, "{sign}0.{}{digits}", zeros(magnitude)),
            (_, magnitude) => {
                let (whole, fraction) = digits.split_at(magnitude as usize);
                write!(f, "{sign}{whole}.{fraction}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn quantity(text: &str) -> Quantity {
        text.parse().unwrap()
    }

    #[test]
    fn reads_what_the_server_reads() {
        let values = [
            ("1.5", "1.5"),
            (".5", "0.5"),
            ("5.", "5"),
            ("+1", "1"),
            ("1e+3", "1000"),
            ("1e-3", "0.001"),
            ("1E", "1000000000000000000"),
            ("1Ei", "1152921504606846976"),
            ("5n", "0.000000005"),
            (" 1Gi ", "1073741824"),
            ("0.1Gi", "107374182.4"),
            ("-400m", "-0.4"),
            ("1e99", "1e99"),
            ("Gi", "0"),
            ("m", "0"),
            (".", "0"),
            ("+", "0"),
            ("e3", "0"),
        ];
        for (text, value) in values {
            assert_eq!(quantity(text).to_string(), value, "{text}");
        }
        for text in [
            "", " ", "1K", "1ki", "1mi", "1GB", "5KiB", "1 Gi", "1e", "1e1.5", "5e3Mi", "1_000", "1,5", "0x10", "1..2",
            "Ei", "1\n",
        ] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }

    #[test]
    fn nanos_round_away_from_zero() {
        assert_eq!(quantity("1.5").nanos(), Some(1_500_000_000));
        assert_eq!(quantity("-1e-30").nanos(), Some(-1));
        assert_eq!(quantity("1.1n").nanos(), Some(2));
        assert_eq!(quantity("0").nanos(), Some(0));
        assert_eq!(quantity("1e2000000000").nanos(), None);
    }

    #[test]
    fn pattern_and_parser_agree() {
        let pattern = regex::Regex::new(PATTERN).unwrap();
        let near_misses = "[ \t\u{a0}\u{2028}]?[+-]{0,2}[0-9]{0,3}\\.{0,2}[0-9]{0,2}([KMGTPEkmnuB]i?|[eE][+-]?[0-9]{0,2}|[eE]-?[019]{18,21})?[ \n]?";
        proptest!(seeded(4000), |(text in prop_oneof![near_misses, "[0-9eEiKmG.+ -]{0,5}"])| {
            prop_assert_eq!(pattern.is_match(&text), Quantity::parse(&text).is_some());
        });
    }

    #[test]
    fn order_is_that_of_the_values() {
        let units = || {
            proptest::sample::select(vec![
                ("m", 1i128),
                ("", 1000),
                ("k", 1_000_000),
                ("Ki", 1_024_000),
                ("e2", 100_000),
            ])
        };
        proptest!(seeded(1000), |(a in -2000i128..2000, a_unit in units(), b in -2000i128..2000, b_unit in units())| {
            let (left, right) = (quantity(&format!("{a}{}", a_unit.0)), quantity(&format!("{b}{}", b_unit.0)));
            prop_assert_eq!(left.cmp(&right), (a * a_unit.1).cmp(&(b * b_unit.1)));
            prop_assert_eq!(quantity(&left.to_string()), left);
        });
    }

    #[test]
    fn the_quick_way_to_thousandths_gives_the_same() {
        for text in ["1", "250m", "999M", "7G", "12Ki", "512Mi", "999Gi"] {
            assert_eq!(
                plain_thousandths(text).unwrap(),
                Quantity::parse(text).unwrap().thousandths().unwrap(),
                "{text}"
            );
        }
        assert_eq!(plain_thousandths("1.5"), None);
    }
}
