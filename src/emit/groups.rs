//! Files by group, for more CRDs than one catalog should hold.

use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Bundle, Flavor, Transaction};
use crate::base::Result;
use crate::catalog::Catalog;
use crate::crd::{self, Notes, Packed, Purpose};

/// So many kinds share a catalog, and its copy of ObjectMeta.
const KINDS_AT_ONCE: usize = 8;

#[derive(Default)]
pub(crate) struct Staged {
    pub files: usize,
    pub notes: Vec<String>,
    /// Why some definitions have no file.
    pub omissions: Vec<String>,
}

/// Adds those of `crds` to `catalog` that may replace a definition of its own, and returns the others.
pub(crate) fn add_overlapping<'a>(catalog: &mut Catalog, crds: &'a [Packed]) -> Result<Vec<&'a Packed>> {
    let groups: FxHashSet<String> = catalog.kinds.keys().map(|gvk| gvk.group.to_ascii_lowercase()).collect();
    let (overlapping, apart): (Vec<_>, Vec<_>) = crds.iter().partition(|crd| groups.contains(&crd.group));
    let notes = crd::add_packed(catalog, &overlapping, Purpose::Checking)?;
    catalog.notes.extend(Notes::sorted([notes]));
    Ok(apart)
}

/// Stages the files of a bundle by group, and those of the CRDs that were kept `apart` from its `catalog`.
pub(crate) fn stage(
    bundle: &Bundle<'_>,
    catalog: &Catalog,
    apart: Vec<&Packed>,
    flavor: Flavor,
    transaction: &mut Transaction,
) -> Result<Staged> {
    let (transaction, surroundings) = (Mutex::new(transaction), crd::surroundings(catalog));
    let stage = |bundle: &Bundle<'_>| -> Result<Staged> {
        let files = bundle.stage_groups(&transaction, flavor)?;
        Ok(Staged { files, notes: bundle.collision_notes(), omissions: bundle.omissions() })
    };
    let stage_crds = |kinds: &[[Vec<&Packed>; 1]]| {
        let mut catalog = surroundings.clone();
        let notes = crd::add_packed(&mut catalog, &kinds.as_flattened().concat(), Purpose::Checking)?;
        Ok((notes, stage(&Bundle::by_group(&catalog, |_, _| true)?)?))
    };
    let staged: Vec<Result<_>> = crd::by_kind([apart]).par_chunks(KINDS_AT_ONCE).map(stage_crds).collect();
    let (notes, staged): (Vec<_>, Vec<_>) = staged.into_iter().collect::<Result<_>>()?;
    let mut all = Staged { notes: Notes::sorted(notes), ..Staged::default() };
    for Staged { files, notes, omissions } in [stage(bundle)?].into_iter().chain(staged) {
        all.files += files;
        all.notes.extend(notes);
        all.omissions.extend(omissions);
    }
    Ok(all)
}
