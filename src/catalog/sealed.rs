//! A catalog that is quick to validate with.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::sieve::Sieve;
use super::{Catalog, Kind};
use crate::base::Gvk;
use crate::schema::Shortcuts;

/// Each of its schemas has shortcuts that follow from its keywords, so it cannot be changed.
pub(crate) struct Sealed(Catalog);

#[derive(Debug)]
pub(crate) struct Seal {
    /// The catalog's, in a form that is quicker to search.
    pub(super) kinds: FxHashMap<Gvk, Kind>,
    /// One for each definition, made when it is first needed.
    pub(super) sieves: Box<[OnceLock<Sieve>]>,
}

/// It follows from the rest of its catalog.
impl PartialEq for Seal {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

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
        let kinds = catalog.kinds.clone().into_iter().collect();
        let sieves = catalog.definitions.iter().map(|_| OnceLock::new()).collect();
        catalog.seal = Some(Arc::new(Seal { kinds, sieves }));
        Self(catalog)
    }
}

impl Deref for Sealed {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.0
    }
}
