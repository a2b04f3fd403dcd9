//! How far the way from a kind has come along the paths of `--skip-field`.

use crate::base::{Route, Step};

/// What is left of each path that still fits. A type may be reached both inside and outside a skipped field.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Skipping<'a>(Vec<&'a [Step]>);

impl<'a> Skipping<'a> {
    pub(super) fn at_root(paths: &'a [Route]) -> Self {
        Self(paths.iter().map(|path| path.0.as_slice()).collect())
    }

    pub(super) fn skips(&self) -> bool {
        self.0.iter().any(|rest| rest.is_empty())
    }

    /// As in `validate`, `*` is any key or index, and indexes may be left out.
    pub(super) fn below(&self, step: Step<&str>) -> Self {
        if self.skips() {
            return Self(vec![&[]]);
        }
        let advance = |path: &&'a [Step]| match (path.split_first()?, step) {
            ((Step::Values, rest), _) => Some(rest),
            ((Step::Field(wanted), rest), Step::Field(name)) if wanted == name => Some(rest),
            (_, Step::Items) => Some(*path),
            _ => None,
        };
        Self(self.0.iter().filter_map(advance).collect())
    }
}
