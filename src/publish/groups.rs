//! The schemas that belong to no one bundle: kinds by group, and the site's own `all.json`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::archive::Archive;
use super::bundles::Published;
use super::content::Content;
use super::crds::Crds;
use super::layout::{self, TopLevel};
use crate::base::{Gvk, Result};
use crate::catalog::{Catalog, Kind, is_go_type, is_kubernetes_type};
use crate::emit::{Bundle, Flavor};

/// What a site knows, all taken together.
pub(super) struct Whole {
    /// The newest bundle, the CRDs, and what older bundles add to Kubernetes.
    pub catalog: Catalog,
    /// The kinds that have a file by group.
    pub grouped: BTreeSet<Gvk>,
}

/// `bundles` are newest first. A kind's file comes from its CRD, else from the newest bundle that has it.
pub(super) fn add(
    bundles: &[Published],
    crds: &Crds,
    top_level: &mut TopLevel,
    content: &mut Content,
) -> Result<Whole> {
    let mut catalog = bundles.first().map(|newest| newest.catalog.clone()).unwrap_or_default();
    crds.add_to(&mut catalog)?;
    let (mut files, mut grouped) = (Vec::new(), BTreeSet::new());
    let mut add_kinds = |source: &Catalog, wanted: &dyn Fn(&Gvk, &Kind) -> bool| -> Result<Vec<Gvk>> {
        let is_new = |gvk: &Gvk, kind: &Kind| wanted(gvk, kind) && !kind.unserved && !grouped.contains(gvk);
        let kinds: Vec<Gvk> =
            source.kinds.iter().filter(|(gvk, kind)| is_new(gvk, kind)).map(|(gvk, _)| gvk.clone()).collect();
        if kinds.is_empty() {
            return Ok(kinds);
        }
        let bundle = Bundle::by_group(source, is_new)?;
        let own = bundle.file_names().into_iter().filter(|path| path.contains('/'));
        let stores = kinds.iter().filter_map(|gvk| Some((layout::openshift_store_file(gvk)?, layout::group_file(gvk))));
        for (group, _) in own.clone().filter_map(|path| path.split_once('/')) {
            top_level.claim_for_group(group)?;
        }
        let paths: Vec<(String, String)> = own.map(|path| (path.to_owned(), path.to_owned())).chain(stores).collect();
        let render = |(path, file): (String, String)| Some((path, bundle.file(Flavor::StandaloneStrict, &file)?));
        files.par_extend(paths.into_par_iter().filter_map(render));
        grouped.extend(kinds.iter().filter(|gvk| layout::is_nameable(gvk)).cloned());
        Ok(kinds)
    };
    add_kinds(&catalog, &|_, kind| catalog.is_custom(&kind.definition))?;
    for bundle in bundles {
        let kinds = add_kinds(&bundle.catalog, &extends_kubernetes)?;
        adopt(&mut catalog, &bundle.catalog, &kinds);
    }

    if !files.is_empty() {
        // Stable, so that where two kinds differ only in case, the first keeps the name.
        files.sort_by(|(one, _), (other, _)| one.cmp(other));
        files.dedup_by(|(one, _), (other, _)| one == other);
        let mut archive = Archive::new();
        files.iter().try_for_each(|(path, text)| archive.add(path, text.as_bytes()))?;
        content.add(layout::GROUPS_ARCHIVE, archive.finish()?);
        files.into_iter().for_each(|(path, text)| content.add(path, text));
    }
    let all = Bundle::by_group(&catalog, |_, _| false)?.file(Flavor::StandaloneStrict, layout::ALL);
    content.add(layout::ALL, all.unwrap_or_default());
    Ok(Whole { catalog, grouped })
}

/// Why some kinds of `catalog` will have no file by group.
pub(super) fn omissions(catalog: &Catalog) -> impl Iterator<Item = String> {
    let unnamable =
        catalog.kinds.iter().filter(|(gvk, kind)| extends_kubernetes(gvk, kind) && !layout::is_nameable(gvk));
    unnamable.map(|(gvk, _)| format!("{:?} has no file by group: its name cannot be a file's", gvk.to_string()))
}

/// OpenShift's kinds, and those that a cluster's spec has from CRDs and other API servers.
fn extends_kubernetes(gvk: &Gvk, kind: &Kind) -> bool {
    !is_kubernetes_type(&kind.definition) && (gvk.is_openshift() || !is_go_type(&kind.definition))
}

/// Where both have a definition, that of `catalog` stays.
fn adopt(catalog: &mut Catalog, source: &Catalog, kinds: &[Gvk]) {
    let needed = source.reachable_from(kinds.iter().map(|gvk| source.kinds[gvk].definition.as_str()));
    for (name, schema) in source.definitions.iter().filter(|(name, _)| needed.contains(name.as_str())) {
        catalog.definitions.entry(name.clone()).or_insert_with(|| schema.clone());
    }
    catalog.kinds.extend(kinds.iter().map(|gvk| (gvk.clone(), source.kinds[gvk].clone())));
}
