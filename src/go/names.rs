//! Kubernetes' forms of names, for the schemas, the metadata of custom resources and CEL alike.

use std::borrow::Cow;

use super::regexp;

/// An anchored pattern that admits the empty string too.
macro_rules! whole {
    ($($part:expr),+) => { concat!("^(", $($part),+, ")?$") };
}
macro_rules! label {
    () => {
        "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
    };
}
macro_rules! subdomain {
    () => {
        concat!(label!(), r"(\.", label!(), ")*")
    };
}
/// What follows the slash in a qualified name.
macro_rules! name {
    () => {
        r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?"
    };
}
pub(crate) use {label, name, subdomain, whole};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Name {
    /// Valid in RE2 and in JavaScript.
    pub pattern: &'static str,
    pub max_length: Option<u64>,
    pub may_be_empty: bool,
    /// Reads after "must be".
    pub noun: &'static str,
}

const fn form(pattern: &'static str, max_length: Option<u64>, noun: &'static str) -> Name {
    Name { pattern, max_length, may_be_empty: false, noun }
}

pub(crate) const DNS_LABEL: Name = form(
    whole!(label!()),
    Some(63),
    "a DNS label (up to 63 lower-case letters, digits and `-`, with a letter or digit at each end)",
);
pub(crate) const DNS_1035_LABEL: Name = form(
    whole!("[a-z]([-a-z0-9]*[a-z0-9])?"),
    Some(63),
    "a DNS label that starts with a letter (up to 63 lower-case letters, digits and `-`, with no `-` at the end)",
);
pub(crate) const DNS_SUBDOMAIN: Name = form(
    whole!(subdomain!()),
    Some(253),
    "a DNS name (up to 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each end of each part)",
);
/// What [`complete_prefix`] makes a DNS subdomain of.
pub(crate) const DNS_SUBDOMAIN_PREFIX: Name = form(
    whole!(subdomain!(), "|(", label!(), r"\.)*([a-z0-9][-a-z0-9]*)?[\s\S]-"),
    Some(254),
    "the start of a DNS name (lower-case letters, digits, `-` and `.`, with a letter or digit at the start of each part)",
)
.or_empty();
pub(crate) const PATH_SEGMENT: Name = form(
    whole!(r"[^/%.][^/%]*|\.[^/%.][^/%]*|\.\.[^/%]+"),
    None,
    "a name without `/` and `%`, other than `.` and `..`",
);
pub(crate) const PATH_SEGMENT_PREFIX: Name = form("^[^/%]*$", None, "the start of a name without `/` and `%`");
pub(crate) const QUALIFIED_NAME: Name = form(
    whole!("(", subdomain!(), "/)?", name!()),
    Some(317),
    "a name such as `app` or `example.com/app` (after the optional lower-case domain, up to 63 letters, digits, `-`, \
     `_` and `.`, with a letter or digit at each end)",
);
pub(crate) const LABEL_VALUE: Name = form(
    whole!(r"[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?"),
    Some(63),
    "a label value (up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end)",
)
.or_empty();

impl Name {
    const fn or_empty(self) -> Self {
        Self { may_be_empty: true, ..self }
    }

    pub(crate) fn accepts(&self, text: &str) -> bool {
        (self.may_be_empty || !text.is_empty())
            && self.max_length.is_none_or(|most| text.len() as u64 <= most)
            && regexp::is_match(self.pattern, text) == Some(true)
    }
}

/// What the server checks in place of a prefix: a final `-`, and the byte before it, become a letter.
pub(crate) fn complete_prefix(prefix: &str) -> Cow<'_, str> {
    let stem = prefix.strip_suffix('-').and_then(|rest| rest.get(..rest.len().checked_sub(1)?));
    stem.map_or(prefix.into(), |stem| format!("{stem}a").into())
}
