//! A catalog that is quick to validate with.

use std::ops::Deref;

use super::Catalog;
use crate::schema::Shortcuts;

/// Each of its schemas has shortcuts that follow from its keywords, so it cannot be changed.
pub(crate) struct Sealed(Catalog);

impl Sealed {
    pub(crate) fn new(mut catalog: Catalog) -> Self {
        for index in 0..catalog.definitions.len() {
            let mut definition = std::mem::take(&mut catalog.definitions[index]);
            definition.visit_mut(&mut |schema| {
                let target = schema.reference.as_ref().and_then(|name| catalog.definitions.get_index_of(name));
                schema.shortcuts = Shortcuts::of(schema, target);
            });
            catalog.definitions[index] = definition;
        }
        catalog.sealed_kinds = Some(catalog.kinds.clone().into_iter().collect());
        Self(catalog)
    }
}

impl Deref for Sealed {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.0
    }
}
