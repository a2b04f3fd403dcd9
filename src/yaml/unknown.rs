//! Values that only a later step will tell: a Template's parameters, Flux's variables, or what SOPS has encrypted.
//!
//! Such a value stays in its string as `${NAME}`, behind a mark from Unicode's noncharacters. So it survives every
//! copy, works in keys, and is equal to itself wherever the parameter is used.

use super::Node;

/// Stands before unknown text within a string.
pub(crate) const TEXT: char = '\u{fdd0}';
/// Starts a string that stands for a value of any type.
pub(crate) const ANYTHING: char = '\u{fdd1}';

pub(crate) fn is_unknown(text: &str) -> bool {
    !text.is_ascii() && text.contains([TEXT, ANYTHING])
}

pub(crate) fn without_marks(text: String) -> String {
    if is_unknown(&text) { text.replace([TEXT, ANYTHING], "") } else { text }
}

impl Node<'_> {
    /// A string with a part that a Template's parameter will fill in.
    pub(crate) fn is_unknown(&self) -> bool {
        self.as_str().is_some_and(is_unknown)
    }

    /// Not even its type is known: `${{NAME}}`.
    pub(crate) fn could_be_anything(&self) -> bool {
        self.as_str().is_some_and(|text| text.starts_with(ANYTHING))
    }

    /// Whether a value or a key at any depth is unknown.
    pub(crate) fn holds_unknown(&self) -> bool {
        self.is_unknown()
            || self.entries().iter().any(|entry| is_unknown(&entry.key))
            || self.children().any(Self::holds_unknown)
    }
}
