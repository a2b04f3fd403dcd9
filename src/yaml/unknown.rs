//! Values that only a later step will tell: a Template's parameters, Flux's variables, or what SOPS has encrypted.
//!
//! Such a value stays in its string as `${NAME}`, behind a mark from Unicode's noncharacters. So it survives every
//! copy, works in keys, and is equal to itself wherever the parameter is used.

use std::borrow::Cow;

use super::{Node, Style, Value};

/// Stands before unknown text within a string.
pub(crate) const TEXT: char = '\u{fdd0}';
/// Starts a string that stands for a value of any type.
pub(crate) const ANYTHING: char = '\u{fdd1}';

/// What takes the place of each mark where the user's own text has it.
const STAND_INS: [(char, char); 2] = [(TEXT, '\u{fdd2}'), (ANYTHING, '\u{fdd3}')];

/// A value of which nothing is known, not even its type.
pub(crate) fn anything() -> Value<'static> {
    Value::String(ANYTHING.to_string().into())
}

/// Keeps a document's own noncharacters from being taken for marks. `text` is what it was read from.
pub(crate) fn set_own_marks_aside(root: &mut Node, text: &str) {
    // UTF-8 starts both marks with this byte, and YAML and JSON can escape them.
    let Some(first) = memchr::memchr2(0xef, b'\\', text.as_bytes()) else { return };
    let has_raw = memchr::memchr(0xef, &text.as_bytes()[first..]).is_some();
    let replace = |text: &mut Cow<str>| {
        if is_unknown(text) {
            for (mark, stand_in) in STAND_INS {
                *text = text.replace(mark, &stand_in.to_string()).into();
            }
        }
    };
    root.visit_mut(&mut |node| match &mut node.value {
        Value::String(text) if has_raw || node.style != Style::BlockScalar => replace(text),
        Value::Map(entries) => entries.iter_mut().for_each(|entry| replace(&mut entry.key)),
        _ => {}
    });
}

pub(crate) fn is_unknown(text: &str) -> bool {
    !text.is_ascii() && text.contains([TEXT, ANYTHING])
}

pub(crate) fn without_marks(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    let mut text = text.replace([TEXT, ANYTHING], "");
    for (mark, stand_in) in STAND_INS {
        text = text.replace(stand_in, &mark.to_string());
    }
    text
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

    /// Whether it is a map that may turn out to have a key which it lacks now.
    pub(crate) fn may_gain_keys(&self) -> bool {
        self.is_open || self.entries().iter().any(|entry| is_unknown(&entry.key))
    }

    /// Whether a value or a key at any depth is unknown.
    pub(crate) fn holds_unknown(&self) -> bool {
        self.is_unknown() || self.may_gain_keys() || self.children().any(Self::holds_unknown)
    }
}
