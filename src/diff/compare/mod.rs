//! Finds the changes between two catalogs.

mod annotations;
mod clauses;
mod context;
mod crds;
mod fields;
mod keywords;
mod kinds;
mod merge;
mod olm;
mod pair;
mod rules;
mod serving;
mod walk;

use super::change::Aspect;
use super::{Change, Options};
use crate::base::Result;
use crate::catalog::Catalog;
use context::Context;

/// Sorted by place, the changes to kinds first.
pub(super) fn changes(old: &Catalog, new: &Catalog, options: &Options) -> Result<Vec<Change>> {
    let cx = Context::new(old, new, options.looks_for(Aspect::Description));
    let (mut changes, roots) = kinds::compare(&cx, options);
    changes.extend(walk::changes(&cx, roots)?);
    changes
        .iter_mut()
        .for_each(|change| change.is_in_crd = old.is_custom(&change.definition) || new.is_custom(&change.definition));
    Ok(changes)
}
