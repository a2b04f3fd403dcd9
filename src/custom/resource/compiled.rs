//! The patterns and rules of one schema, each compiled at most once.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::cel::{Environment, Pattern, Place, Problem, Program};
use crate::schema::{CelRule, Schema};

/// It answers only for the schema that it was made from.
#[derive(Default)]
pub(in crate::custom) struct Compiled {
    patterns: FxHashMap<String, Pattern>,
    /// By the rule's address, since the same text means something else at another node.
    programs: FxHashMap<usize, OnceLock<Result<Program, Problem>>>,
}

fn address(rule: &CelRule) -> usize {
    std::ptr::from_ref(rule).addr()
}

impl Compiled {
    pub fn new(root: &Schema) -> Self {
        let mut compiled = Self::default();
        root.visit(&mut |schema| {
            if let Some(source) = schema.pattern.as_deref().filter(|source| !compiled.patterns.contains_key(*source)) {
                compiled.patterns.insert(source.to_owned(), Pattern::new(source));
            }
            compiled.programs.extend(schema.validations.iter().map(|rule| (address(rule), OnceLock::new())));
        });
        compiled
    }

    pub fn has_rules(&self) -> bool {
        !self.programs.is_empty()
    }

    pub fn pattern(&self, source: &str) -> &Pattern {
        &self.patterns[source]
    }

    pub fn program(&self, rule: &CelRule, place: Place) -> Result<&Program, &Problem> {
        self.programs[&address(rule)].get_or_init(|| Program::compile(rule, place, Environment::ANY)).as_ref()
    }
}
