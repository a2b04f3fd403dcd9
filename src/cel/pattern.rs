//! A Go regular expression, compiled when it is first used.

use std::sync::OnceLock;

use regex::Regex;

use super::Problem;
use crate::go::regexp::{self, SharedPattern};

#[derive(Debug)]
pub(crate) struct Pattern {
    pub source: String,
    compiled: OnceLock<Result<Regex, Problem>>,
    shared: OnceLock<SharedPattern>,
}

impl Pattern {
    pub(super) fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new(), shared: OnceLock::new() }
    }

    /// Quicker than by its regex, but kept until the run ends. `None` if it does not compile.
    pub(super) fn is_match(&self, text: &str) -> Option<bool> {
        self.shared.get_or_init(|| SharedPattern::of(&self.source)).is_match(text)
    }

    pub(super) fn regex(&self) -> Result<&Regex, &Problem> {
        let compile = || {
            regexp::check(&self.source).map_err(|why| Problem::Refused(why.to_string()))?;
            regexp::compile(&self.source).map_err(|why| Problem::Unsupported(why.to_string()))
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}
