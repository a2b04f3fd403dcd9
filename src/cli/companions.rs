//! `kubemend generate --emit markdown` and `--emit samples`: what goes with a CRD.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::generated::Destination;
use super::{Outcome, output};
use crate::base::{Error, Gvk, Result, progress};
use crate::catalog::Catalog;
use crate::diff::examples;
use crate::emit::SIGNATURE;
use crate::{publish, yaml};

/// The served versions of the user's CRDs.
fn served(catalog: &Catalog) -> Result<Vec<&Gvk>> {
    let own = catalog.kinds.iter().filter(|(_, kind)| catalog.is_users(&kind.definition) && !kind.unserved);
    let own: Vec<&Gvk> = own.map(|(gvk, _)| gvk).collect();
    if own.is_empty() {
        return Err(Error::new("this is for the served versions of CRDs, and there is none; name them with --crd"));
    }
    Ok(own)
}

fn path_in(folder: Option<&Path>, gvk: &Gvk, ending: &str) -> Option<PathBuf> {
    Some(folder?.join(&gvk.group).join(gvk.kind.to_lowercase() + ending))
}

pub(super) fn markdown(catalog: &Catalog, folder: Option<&Path>, destination: &Destination) -> Result<Outcome> {
    let mut kinds: BTreeMap<_, Vec<&Gvk>> = BTreeMap::new();
    for gvk in served(catalog)? {
        kinds.entry((&gvk.group, &gvk.kind)).or_default().push(gvk);
    }
    let page = |(_, mut versions): (_, Vec<&Gvk>)| {
        versions.sort_by_key(|gvk| !catalog.kinds[*gvk].storage);
        (path_in(folder, versions[0], ".md"), publish::markdown_page(catalog, &versions))
    };
    destination.deliver(kinds.into_par_iter().map(page).collect(), "\n")
}

pub(super) fn samples(catalog: &Catalog, folder: Option<&Path>, destination: &Destination) -> Result<Outcome> {
    let versions = served(catalog)?;
    let advance = progress::start("searching", progress::Total::Items(versions.len()));
    let search = |gvk: &&Gvk| examples::smallest_manifest(catalog, gvk);
    let found: Vec<_> = versions.par_iter().map(search).inspect(|_| advance(1)).collect();
    drop(advance);
    let mut files = Vec::new();
    for (gvk, manifest) in versions.into_iter().zip(found) {
        match manifest {
            Some(manifest) => {
                let path = path_in(folder, gvk, &format!("_{}.yaml", gvk.version));
                files.push((path, format!("# {SIGNATURE}\n{}", yaml::to_text(&manifest))));
            }
            None => output::note(format_args!("{gvk}: no sample was found that passes its schema and its rules")),
        }
    }
    destination.deliver(files, "---\n")
}
