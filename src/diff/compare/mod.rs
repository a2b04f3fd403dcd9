//! Finds the changes between two catalogs.

mod annotations;
mod clauses;
mod context;
mod copies;
mod crds;
mod fields;
mod keywords;
mod kinds;
mod merge;
mod olm;
mod pair;
mod rules;
mod serving;
mod skipping;
mod walk;

use rayon::prelude::*;

use super::change::Aspect;
use super::{Change, Options};
use crate::base::{Gvk, Result};
use crate::catalog::Catalog;
use crate::crd::{self, Notes, Packed, Purpose};
use context::Context;

/// Sorted by place, the changes to kinds first.
pub(super) fn changes(old: &Catalog, new: &Catalog, options: &Options) -> Result<Vec<Change>> {
    let cx = Context::new(old, new, options.looks_for(Aspect::Description));
    let (mut changes, roots) = kinds::compare(&cx, options);
    changes.extend(walk::changes(&cx, roots, &options.skipped_fields)?);
    changes
        .iter_mut()
        .for_each(|change| change.is_in_crd = old.is_custom(&change.definition) || new.is_custom(&change.definition));
    copies::attribute(&mut changes, old, new);
    Ok(changes)
}

/// What comes of comparing CRDs.
pub(super) struct OfCrds {
    pub changes: Vec<Change>,
    /// Those of both sides.
    pub kinds: Vec<Gvk>,
    /// On the old side and the new.
    pub notes: [Vec<String>; 2],
}

/// The changes between catalogs of these CRDs. Kinds share no definition, so each has two catalogs of its own.
pub(super) fn of_crds(sides: [Vec<&Packed>; 2], options: &Options) -> Result<OfCrds> {
    let compare = |[old_crds, new_crds]: &[Vec<&Packed>; 2]| {
        let (mut old, mut new) = (Catalog::default(), Catalog::default());
        let old_notes = crd::add_packed(&mut old, old_crds, Purpose::Comparing)?;
        let new_notes = crd::add_packed(&mut new, new_crds, Purpose::Comparing)?;
        let changes = changes(&old, &new, options)?;
        Ok(((changes, Vec::from_iter(old.kinds.into_keys().chain(new.kinds.into_keys()))), (old_notes, new_notes)))
    };
    let compared: Vec<Result<_>> = crd::by_kind(sides).par_iter().map(compare).collect();
    let ((changes, kinds), (old_notes, new_notes)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
        compared.into_iter().collect::<Result<_>>()?;
    let mut changes = Vec::from_iter(changes.into_iter().flatten());
    changes.sort_by(|a, b| a.place_among_crds().cmp(&b.place_among_crds()));
    Ok(OfCrds { changes, kinds: kinds.concat(), notes: [old_notes, new_notes].map(Notes::sorted) })
}
