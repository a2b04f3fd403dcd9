//! Finds the changes between two catalogs.

mod annotations;
mod clauses;
mod context;
mod fields;
mod keywords;
mod kinds;
mod merge;
mod pair;
mod walk;

use super::{Change, Options};
use crate::base::Result;
use crate::catalog::Catalog;
use context::Context;

/// Sorted by place, the changes to kinds first.
pub(super) fn changes(old: &Catalog, new: &Catalog, options: &Options) -> Result<Vec<Change>> {
    let cx = Context::new(old, new, options.descriptions);
    let (mut changes, roots) = kinds::compare(&cx);
    changes.extend(walk::changes(&cx, roots)?);
    Ok(changes)
}
