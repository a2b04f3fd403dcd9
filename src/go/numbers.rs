//! Numbers that identify something, most with a check digit.

use super::formats::is_decimal;

fn without_separators(text: &str) -> String {
    text.chars().filter(|c| !c.is_ascii_whitespace() && *c != '-').collect()
}

fn digits(text: &str) -> impl DoubleEndedIterator<Item = u32> {
    text.chars().map(|c| c.to_digit(10).unwrap_or(10))
}

pub(super) fn is_isbn10(text: &str) -> bool {
    let text = without_separators(text);
    text.len() == 10
        && is_decimal(text.strip_suffix('X').unwrap_or(&text))
        && digits(&text).zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>().is_multiple_of(11)
}

pub(super) fn is_isbn13(text: &str) -> bool {
    let text = without_separators(text);
    let weights = [1, 3].into_iter().cycle();
    text.len() == 13
        && is_decimal(&text)
        && digits(&text).zip(weights).map(|(digit, weight)| digit * weight).sum::<u32>().is_multiple_of(10)
}

/// The prefixes and lengths that the server knows, and the Luhn sum. Anything may stand between the digits.
pub(super) fn is_credit_card(text: &str) -> bool {
    let number: String = text.chars().filter(char::is_ascii_digit).collect();
    let prefixes: &[&str] = match number.len() {
        13 => &["4"],
        14 => &["300", "301", "302", "303", "304", "305", "36", "38"],
        15 => &["34", "37", "2131", "1800"],
        16 => &["4", "51", "52", "53", "54", "55", "6011", "65", "35"],
        _ => return false,
    };
    let weighted = digits(&number).rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    prefixes.iter().any(|prefix| number.starts_with(prefix))
        && weighted.map(|n| n / 10 + n % 10).sum::<u32>().is_multiple_of(10)
}

pub(super) fn is_social_security_number(text: &str) -> bool {
    text.split(['-', ' ']).map(|group| is_decimal(group).then_some(group.len())).eq([3, 2, 4].map(Some))
}
