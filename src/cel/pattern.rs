//! A Go regular expression, compiled when it is first used.

use std::sync::OnceLock;

use regex::Regex;

use super::Problem;
use crate::go_regex;

#[derive(Debug)]
pub(crate) struct Pattern {
    pub source: String,
    compiled: OnceLock<Result<Regex, Problem>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> Result<&Regex, &Problem> {
        let compile = || {
            go_regex::check(&self.source).map_err(|why| Problem::Refused(why.to_string()))?;
            go_regex::compile(&self.source).map_err(|why| Problem::Unsupported(why.to_string()))
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}
