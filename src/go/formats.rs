//! Kubernetes' meaning of each string `format`, which the schema and CEL's libraries share.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use regex::Regex;

use super::names::{DNS_LABEL, DNS_SUBDOMAIN};
use super::{email, is_date, is_date_time, is_request_uri, network, numbers, parse_loose_duration};

pub(crate) struct Format {
    /// Without dashes, which do not count.
    name: &'static str,
    pub accepts: fn(&str) -> bool,
    /// Reads after "must be".
    pub expected: &'static str,
    /// For other validators, which disagree with the server on formats: a pattern that refuses nothing that the server
    /// accepts, and what to say when it fails.
    pub stand_in: Option<(&'static str, &'static str)>,
}

const fn format(name: &'static str, accepts: fn(&str) -> bool, expected: &'static str) -> Format {
    Format { name, accepts, expected, stand_in: None }
}

const UUID: &str = r"^[0-9A-Fa-f]{8}(-?[0-9A-Fa-f]{4}){3}-?[0-9A-Fa-f]{12}$";

static FORMATS: &[Format] = &[
    format("byte", is_base64, "base64, on one line and not empty").like(r"^[A-Za-z0-9+/=\r\n]*$", "must be base64"),
    format("date", is_date, "a date such as 2024-03-09")
        .like(r"^\d{4}-\d{2}-\d{2}$", "must be a date such as 2024-03-09"),
    // The server takes any character before a fraction, and reads no further than a second `T`.
    format("datetime", is_date_time, "a date and time such as 2024-03-09T12:30:00Z").like(
        r"^\d{4}-\d{2}-\d{2}[Tt]\d{2}:\d{2}:\d{2}([^\n]\d+)?([Zz]|[+-]\d{2}:\d{2})([Tt]|$)",
        "must be a time such as 2024-03-09T12:30:00Z",
    ),
    format("duration", |text| parse_loose_duration(text).is_some(), "a duration such as 90s or 1h30m")
        .like(r"\d", "must be a duration such as 90s"),
    format("uri", is_request_uri, "an absolute URL or path"),
    format("email", email::is_address, "an e-mail address"),
    format("hostname", network::is_hostname, "a host name"),
    format("ipv4", |text| text.contains('.') && network::parse_padded_ip(text).is_some(), "an IPv4 address")
        .like(r"^([0-9A-Fa-f:]*:)?\d+(\.\d+){3}$", "must be an IPv4 address"),
    format("ipv6", |text| text.parse::<Ipv6Addr>().is_ok(), "an IPv6 address")
        .like(r"^[0-9A-Fa-f]*:[0-9A-Fa-f:.]+$", "must be an IPv6 address"),
    format("cidr", network::is_padded_cidr, "a CIDR range such as 10.0.0.0/16")
        .like(r"^[0-9A-Fa-f:.]+/\d+$", "must be a range of addresses such as 10.0.0.0/16"),
    format("mac", network::is_mac, "a MAC address"),
    format("uuid", |text| is_uuid(text, None), "a UUID").like(UUID, "must be a UUID"),
    format("uuid3", |text| is_uuid(text, Some(b'3')), "a version 3 UUID").like(UUID, "must be a UUID"),
    format("uuid4", |text| is_uuid(text, Some(b'4')), "a version 4 UUID").like(UUID, "must be a UUID"),
    format("uuid5", |text| is_uuid(text, Some(b'5')), "a version 5 UUID").like(UUID, "must be a UUID"),
    format("bsonobjectid", |text| is_hex(text, 24), "24 hexadecimal digits"),
    format("isbn", |text| numbers::is_isbn10(text) || numbers::is_isbn13(text), "an ISBN"),
    format("isbn10", numbers::is_isbn10, "an ISBN of 10 digits"),
    format("isbn13", numbers::is_isbn13, "an ISBN of 13 digits"),
    format("creditcard", numbers::is_credit_card, "a credit card number"),
    format("ssn", numbers::is_social_security_number, "a number such as 123-45-6789"),
    format("hexcolor", is_hex_color, "a colour such as #1a2b3c"),
    format("rgbcolor", is_rgb_color, "a colour such as rgb(0,128,255)"),
    format("password", |_| true, "a string"),
    format("k8sshortname", |text| DNS_LABEL.accepts(text), DNS_LABEL.noun),
    format("k8slongname", |text| DNS_SUBDOMAIN.accepts(text), DNS_SUBDOMAIN.noun),
];

impl Format {
    /// `None` for a format that the server ignores in a string.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| name.bytes().filter(|byte| *byte != b'-').eq(format.name.bytes()))
    }

    const fn like(self, pattern: &'static str, message: &'static str) -> Self {
        Self { stand_in: Some((pattern, message)), ..self }
    }
}

pub(super) fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Go passes over line ends, and over the spare bits of the last character.
pub(crate) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    use base64::Engine;
    use base64::engine::general_purpose::{GeneralPurpose, PAD};
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
    engine.decode(text.replace(['\r', '\n'], "")).ok()
}

pub(crate) fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    !digits.is_empty() && text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit)
}

/// Each dash may be left out.
pub(crate) fn is_uuid(mut text: &str, version: Option<u8>) -> bool {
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

pub(super) fn is_letter(character: char, or_symbol: bool) -> bool {
    static CLASSES: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [r"\pL", r"[\pL\pS]"].map(|class| Regex::new(class).expect("a valid class")));
    if character.is_ascii() {
        return character.is_ascii_alphabetic() || (or_symbol && "$+<=>^`|~".contains(character));
    }
    CLASSES[usize::from(or_symbol)].is_match(character.encode_utf8(&mut [0; 4]))
}
