//! A Go regular expression, compiled when it is first used.

use std::sync::OnceLock;

use regex::Regex;

use super::Problem;
use crate::go::regexp;

#[derive(Debug)]
pub(crate) struct Pattern {
    pub source: String,
    compiled: OnceLock<Result<Regex, Problem>>,
}

impl Pattern {
    pub(super) fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    pub(super) fn regex(&self) -> Result<&Regex, &Problem> {
        let compile = || {
            regexp::check(&self.source).map_err(|why| Problem::Refused(why.to_string()))?;
            regexp::compile(&self.source).map_err(|why| Problem::Unsupported(why.to_string()))
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}
