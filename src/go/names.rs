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
macro_rules! subdomain_of_any_case {
    () => {
        r"[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?(\.[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?)*"
    };
}
pub(crate) use {label, name, subdomain, subdomain_of_any_case, whole};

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
pub(crate) const QUALIFIED_NAME_OF_ANY_CASE: Name = form(
    whole!("(", subdomain_of_any_case!(), "/)?", name!()),
    Some(317),
    "a name such as `note` or `example.com/note` (after the optional domain, up to 63 letters, digits, `-`, `_` and \
     `.`, with a letter or digit at each end)",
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
            && Form::of_pattern(self.pattern)
                .map_or_else(|| regexp::is_match(self.pattern, text) == Some(true), |form| form.matches(text))
    }
}

/// The patterns that nearly every object meets. They are matched by hand, which needs no compiling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Label,
    LabelFromLetter,
    Subdomain,
    Qualified,
    QualifiedOfAnyCase,
    LabelValue,
}

impl Form {
    const ALL: [(Self, Name); 6] = [
        (Self::Label, DNS_LABEL),
        (Self::LabelFromLetter, DNS_1035_LABEL),
        (Self::Subdomain, DNS_SUBDOMAIN),
        (Self::Qualified, QUALIFIED_NAME),
        (Self::QualifiedOfAnyCase, QUALIFIED_NAME_OF_ANY_CASE),
        (Self::LabelValue, LABEL_VALUE),
    ];

    pub(crate) fn of_pattern(pattern: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, name)| name.pattern == pattern).map(|(form, _)| *form)
    }

    pub(crate) fn matches(self, text: &str) -> bool {
        let is_label = |part: &[u8]| is_word(part, LOWER, LOWER | HYPHEN);
        let is_name = |part: &[u8]| is_word(part, LOWER | UPPER, LOWER | UPPER | HYPHEN | OTHER_MARK);
        let is_domain = |part: &[u8], ends| part.split(|byte| *byte == b'.').all(|it| is_word(it, ends, ends | HYPHEN));
        let is_qualified = |ends| {
            let slash = text.bytes().rposition(|byte| byte == b'/');
            let name = &text.as_bytes()[slash.map_or(0, |at| at + 1)..];
            name.len() <= 63 && is_name(name) && slash.is_none_or(|at| is_domain(&text.as_bytes()[..at], ends))
        };
        match self {
            _ if text.is_empty() => true,
            Self::Label => is_label(text.as_bytes()),
            Self::LabelFromLetter => text.as_bytes()[0].is_ascii_lowercase() && is_label(text.as_bytes()),
            Self::Subdomain => is_domain(text.as_bytes(), LOWER),
            Self::Qualified => is_qualified(LOWER),
            Self::QualifiedOfAnyCase => is_qualified(LOWER | UPPER),
            Self::LabelValue => is_name(text.as_bytes()),
        }
    }
}

/// Classes of bytes. The digits count as lower case.
const LOWER: u8 = 1;
const UPPER: u8 = 2;
const HYPHEN: u8 = 4;
const OTHER_MARK: u8 = 8;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([!0; 256], 0);
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'0'..=b'9' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'-' => HYPHEN,
            b'_' | b'.' => OTHER_MARK,
            _ => !0,
        };
        byte += 1;
    }
    classes
};

fn is_word(text: &[u8], at_ends: u8, within: u8) -> bool {
    let class = |byte: &u8| CLASSES[usize::from(*byte)];
    text.first().zip(text.last()).is_some_and(|(first, last)| (class(first) | class(last)) & !at_ends == 0)
        && text.iter().fold(0, |classes, byte| classes | class(byte)) & !within == 0
}

/// What the server checks in place of a prefix: a final `-`, and the byte before it, become a letter.
pub(crate) fn complete_prefix(prefix: &str) -> Cow<'_, str> {
    let stem = prefix.strip_suffix('-').and_then(|rest| rest.get(..rest.len().checked_sub(1)?));
    stem.map_or(prefix.into(), |stem| format!("{stem}a").into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn each_form_matches_as_its_pattern_does() {
        let long = "a".repeat(61);
        let parts = ["a", "a", "z9", "0", "Z", "-", ".", ".", "_", "/", "/", " ", "\n", "é", &long].map(str::to_owned);
        proptest!(seeded(20_000), |(parts in prop::collection::vec(prop::sample::select(parts.to_vec()), 0..7))| {
            let text = parts.concat();
            for (form, name) in Form::ALL {
                prop_assert_eq!(Some(form.matches(&text)), regexp::is_match(name.pattern, &text), "{:?}", form);
            }
        });
    }
}
