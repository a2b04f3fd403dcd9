//! Kubernetes' meaning of each string `format`, which the schema and CEL's libraries share.

mod email;
pub(crate) mod names;
mod network;
mod numbers;
mod time;
mod url;

use std::net::Ipv6Addr;
use std::sync::LazyLock;

pub(super) use network::Cidr;
use regex::Regex;
pub(crate) use time::parse_duration;
pub(super) use time::{Timestamp, is_date, is_date_time, parse_loose_duration};
pub(crate) use url::{Url, is_request_uri};

pub(crate) struct Format {
    pub accepts: fn(&str) -> bool,
    /// Reads after "must be".
    pub expected: &'static str,
}

impl Format {
    /// `None` for a format that the server ignores. Dashes in the name do not count.
    pub fn named(name: &str) -> Option<Self> {
        let (accepts, expected): (fn(&str) -> bool, _) = match name.replace('-', "").as_str() {
            "byte" => (is_base64, "base64, on one line and not empty"),
            "date" => (is_date, "a date such as 2024-03-09"),
            "datetime" => (is_date_time, "a date and time such as 2024-03-09T12:30:00Z"),
            "duration" => (|text| parse_loose_duration(text).is_some(), "a duration such as 90s or 1h30m"),
            "uri" => (is_request_uri, "an absolute URL or path"),
            "email" => (email::is_address, "an e-mail address"),
            "hostname" => (network::is_hostname, "a host name"),
            "ipv4" => (|text| text.contains('.') && network::parse_padded_ip(text).is_some(), "an IPv4 address"),
            "ipv6" => (|text| text.parse::<Ipv6Addr>().is_ok(), "an IPv6 address"),
            "cidr" => (network::is_padded_cidr, "a CIDR range such as 10.0.0.0/16"),
            "mac" => (network::is_mac, "a MAC address"),
            "uuid" => (|text| is_uuid(text, None), "a UUID"),
            "uuid3" => (|text| is_uuid(text, Some(b'3')), "a version 3 UUID"),
            "uuid4" => (|text| is_uuid(text, Some(b'4')), "a version 4 UUID"),
            "uuid5" => (|text| is_uuid(text, Some(b'5')), "a version 5 UUID"),
            "bsonobjectid" => (|text| is_hex(text, 24), "24 hexadecimal digits"),
            "isbn" => (|text| numbers::is_isbn10(text) || numbers::is_isbn13(text), "an ISBN"),
            "isbn10" => (numbers::is_isbn10, "an ISBN of 10 digits"),
            "isbn13" => (numbers::is_isbn13, "an ISBN of 13 digits"),
            "creditcard" => (numbers::is_credit_card, "a credit card number"),
            "ssn" => (numbers::is_social_security_number, "a number such as 123-45-6789"),
            "hexcolor" => (is_hex_color, "a colour such as #1a2b3c"),
            "rgbcolor" => (is_rgb_color, "a colour such as rgb(0,128,255)"),
            "password" => (|_| true, "a string"),
            "k8sshortname" => (names::is_dns_label, names::DNS_LABEL),
            "k8slongname" => (names::is_dns_subdomain, names::DNS_SUBDOMAIN),
            _ => return None,
        };
        Some(Self { accepts, expected })
    }
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    !digits.is_empty() && text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit)
}

/// Each dash may be left out.
pub(super) fn is_uuid(mut text: &str, version: Option<u8>) -> bool {
    for (index, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        if index > 0 {
            text = text.strip_prefix('-').unwrap_or(text);
        }
        let Some((group, rest)) = text.split_at_checked(length).filter(|(group, _)| is_hex(group, length)) else {
            return false;
        };
        let is_marked = match (index, version) {
            (2, Some(version)) => group.as_bytes()[0] == version,
            (3, Some(b'4' | b'5')) => group.starts_with(['8', '9', 'a', 'b', 'A', 'B']),
            _ => true,
        };
        if !is_marked {
            return false;
        }
        text = rest;
    }
    text.is_empty()
}

fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

fn is_rgb_color(text: &str) -> bool {
    let is_channel =
        |part: &str| part.trim_ascii().parse::<u8>().is_ok_and(|level| level.to_string() == part.trim_ascii());
    let channels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')'));
    channels.is_some_and(|channels| channels.split(',').count() == 3 && channels.split(',').all(is_channel))
}

fn is_letter(character: char, or_symbol: bool) -> bool {
    static CLASSES: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [r"\pL", r"[\pL\pS]"].map(|class| Regex::new(class).expect("a valid class")));
    if character.is_ascii() {
        return character.is_ascii_alphabetic() || (or_symbol && "$+<=>^`|~".contains(character));
    }
    CLASSES[usize::from(or_symbol)].is_match(character.encode_utf8(&mut [0; 4]))
}
