//! The way from the root of an object, or of a schema, to one of its parts.

use std::fmt::{self, Display};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Step<Key = String> {
    Field(Key),
    Index(usize),
    /// Every item of a list.
    Items,
    /// Every value of a map.
    Values,
}

/// It is written as `spec.containers[0].resources.limits["example.com/gpu"]`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Route(pub Vec<Step>);

impl Step<&str> {
    pub(crate) fn owned(self) -> Step {
        match self {
            Self::Field(key) => Step::Field(key.to_owned()),
            Self::Index(index) => Step::Index(index),
            Self::Items => Step::Items,
            Self::Values => Step::Values,
        }
    }

    /// `before`, as a route is written, with this step at its end.
    pub(crate) fn after(self, before: &str) -> String {
        let dot = if before.is_empty() { "" } else { "." };
        let is_plain = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_$".contains(c));
        match self {
            Self::Field(key) if is_plain(key) => format!("{before}{dot}{key}"),
            Self::Field(key) => format!("{before}[{}]", serde_json::Value::from(key)),
            Self::Index(index) => format!("{before}[{index}]"),
            Self::Items => format!("{before}[*]"),
            Self::Values => format!("{before}{dot}*"),
        }
    }
}

impl Route {
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step<&str>> {
        self.0.iter().map(|step| match step {
            Step::Field(key) => Step::Field(key.as_str()),
            Step::Index(index) => Step::Index(*index),
            Step::Items => Step::Items,
            Step::Values => Step::Values,
        })
    }

    pub(crate) fn push(&mut self, field: &str) {
        self.0.push(Step::Field(field.to_owned()));
    }

    /// The steps to the map or list that holds its end.
    pub(crate) fn holder(&self) -> &[Step] {
        self.0.split_last().map_or(&[], |(_, before)| before)
    }

    /// The steps before the last field, that field, and the indexes after it.
    pub(crate) fn split_at_last_field(&self) -> Option<(&[Step], &str, &[Step])> {
        self.0.iter().enumerate().rev().find_map(|(at, step)| match step {
            Step::Field(key) => Some((&self.0[..at], key.as_str(), &self.0[at + 1..])),
            _ => None,
        })
    }

    /// What a message calls its end: `` `image` ``, `` `args[0]` `` or "the object".
    pub(crate) fn name(&self) -> String {
        let name = |(_, key, indexes): (_, &str, &[Step])| format!("`{key}{}`", Self(indexes.to_vec()));
        self.split_at_last_field().map_or_else(|| "the object".to_owned(), name)
    }

    /// A route as a user types it, for [`Self::is_within`].
    pub(crate) fn pattern(text: &str) -> Self {
        let mut is_quoted = false;
        let keys = text.split(|c| {
            is_quoted ^= c == '"';
            !is_quoted && matches!(c, '.' | '[' | ']')
        });
        let step = |key: &str| if key == "*" { Step::Values } else { Step::Field(key.replace('"', "")) };
        Self(keys.filter(|key| !key.is_empty()).map(step).collect())
    }

    /// In `pattern`, `*` is any key or index, and indexes may be left out.
    pub(crate) fn is_within(&self, pattern: &Self) -> bool {
        fn matches(steps: &[Step], pattern: &[Step]) -> bool {
            match (steps, pattern) {
                (_, []) => true,
                ([Step::Index(index), steps @ ..], [Step::Field(wanted), rest @ ..]) => {
                    matches(steps, if wanted.parse() == Ok(*index) { rest } else { pattern })
                }
                ([step, steps @ ..], [wanted, rest @ ..]) => {
                    (step == wanted || *wanted == Step::Values) && matches(steps, rest)
                }
                ([], _) => false,
            }
        }
        matches(&self.0, &pattern.0)
    }
}

/// A JSON Pointer with one more key or index.
pub(crate) fn pointer_below(pointer: &str, key: impl Display) -> String {
    format!("{pointer}/{}", pointer_token(&key.to_string()))
}

/// A key as a JSON Pointer spells it.
pub(crate) fn pointer_token(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// The keys and indices of a JSON Pointer.
pub(crate) fn pointer_keys(pointer: &str) -> Vec<String> {
    pointer.split('/').skip(1).map(|token| token.replace("~1", "/").replace("~0", "~")).collect()
}

impl<'a> FromIterator<Step<&'a str>> for Route {
    fn from_iter<I: IntoIterator<Item = Step<&'a str>>>(steps: I) -> Self {
        Self(steps.into_iter().map(Step::owned).collect())
    }
}

impl Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.steps().fold(String::new(), |before, step| step.after(&before)))
    }
}
