//! Kubernetes' names. Each constant reads after "must be".

use std::borrow::Cow;

pub(crate) const DNS_LABEL: &str = "at most 63 lower-case letters, digits and `-`, with no `-` at either end";
pub(crate) const DNS_1035_LABEL: &str =
    "at most 63 lower-case letters, digits and `-`, starting with a letter and not ending with `-`";
pub(crate) const DNS_SUBDOMAIN: &str =
    "at most 253 lower-case letters, digits, `-` and `.`, each part starting and ending with a letter or digit";
pub(crate) const LABEL_VALUE: &str =
    "empty, or at most 63 letters, digits, `-`, `_` and `.`, starting and ending with a letter or digit";
pub(crate) const QUALIFIED_NAME: &str = "at most 63 letters, digits, `-`, `_` and `.`, starting and ending with a letter \
    or digit, after an optional prefix such as `example.com/`";

fn is_word(text: &str, is_edge: fn(char) -> bool, punctuation: &str) -> bool {
    text.starts_with(is_edge) && text.ends_with(is_edge) && text.chars().all(|c| is_edge(c) || punctuation.contains(c))
}

fn is_dns_word(text: &str) -> bool {
    is_word(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-")
}

pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_dns_word(text)
}

pub(crate) fn is_dns_1035_label(text: &str) -> bool {
    is_dns_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase())
}

pub(crate) fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_word)
}

pub(crate) fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= 63 && is_word(text, |c| c.is_ascii_alphanumeric(), "-_."))
}

pub(crate) fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

/// What the server checks in place of a prefix: a final `-`, and the byte before it, become a letter.
pub(crate) fn complete_prefix(prefix: &str) -> Cow<'_, str> {
    let stem = prefix.strip_suffix('-').and_then(|rest| rest.get(..rest.len().checked_sub(1)?));
    stem.map_or(prefix.into(), |stem| format!("{stem}a").into())
}
