//! All the schemas that a value at one place must fit, so that a page says what a validator would.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::catalog::Catalog;
use crate::schema::{Schema, Types};

/// Branches that refer to each other could add parts without end.
const MAX_PARTS: usize = 256;

#[derive(Clone)]
pub(super) struct FieldView<'a> {
    pub catalog: &'a Catalog,
    /// They always hold.
    pub sure: Vec<&'a Schema>,
    /// They hold under a condition, which their reasons name.
    pub conditional: Vec<&'a Schema>,
}

impl<'a> FieldView<'a> {
    pub(super) fn of(catalog: &'a Catalog, schema: &'a Schema) -> Self {
        let mut place = Self { catalog, sure: Vec::new(), conditional: Vec::new() };
        place.add(schema, true);
        place
    }

    fn add(&mut self, schema: &'a Schema, is_sure: bool) {
        let parts = if is_sure { &mut self.sure } else { &mut self.conditional };
        if parts.len() >= MAX_PARTS || parts.iter().any(|part| std::ptr::eq(*part, schema)) {
            return;
        }
        parts.push(schema);
        let target = schema.reference.as_deref().and_then(|name| self.catalog.definitions.get(name));
        target.into_iter().chain(&schema.all_of).for_each(|part| self.add(part, is_sure));
        schema.then.iter().chain(&schema.otherwise).for_each(|branch| self.add(branch, false));
    }

    /// The place that `step` leads to from each part.
    pub(super) fn below(&self, step: impl Fn(&'a Schema) -> Option<&'a Schema>) -> Self {
        let mut place = Self { catalog: self.catalog, sure: Vec::new(), conditional: Vec::new() };
        for (parts, is_sure) in [(&self.sure, true), (&self.conditional, false)] {
            parts.iter().filter_map(|part| step(part)).for_each(|part| place.add(part, is_sure));
        }
        place
    }

    pub(super) fn required(&self) -> FxHashSet<&'a String> {
        self.sure.iter().flat_map(|part| &part.required).collect()
    }

    /// Nothing but null or an empty list may stand here.
    pub(super) fn is_forbidden(&self) -> bool {
        let types = self.sure.iter().fold(Types::ANY, |types, part| types.intersection(part.types));
        types.without(Types::NULL) == Types::NONE || self.sure.iter().any(|part| part.max_items == Some(0))
    }

    pub(super) fn accepts(&self, value: &Value) -> bool {
        self.sure.iter().all(|part| self.catalog.accepts(part, value, false))
    }
}
