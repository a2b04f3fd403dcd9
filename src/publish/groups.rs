//! The schemas that belong to no one bundle: kinds by group, and the site's own `all.json`.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::archive::Archive;
use super::bundles::Published;
use super::content::SiteFiles;
use super::crds::Crds;
use super::layout::{self, TopLevel};
use super::{Layout, Run};
use crate::base::{Gvk, Result};
use crate::catalog::{Catalog, Kind, is_go_type, is_kubernetes_type};
use crate::emit::pointers::{self, Target};
use crate::emit::{Bundle, Flavor};

impl Run<'_> {
    /// Returns the kinds that have a file by group. It comes from a CRD, else from the first bundle that has the kind.
    pub(super) fn add_groups(
        &mut self,
        bundles: &[Published],
        crds: &Crds,
        top_level: &mut TopLevel,
    ) -> Result<BTreeSet<Gvk>> {
        let mut grouped: BTreeSet<Gvk> = crds.records().flat_map(|crd| crd.kinds()).collect();
        let mut taken = Vec::new();
        for Published { catalog, .. } in bundles {
            // Where two kinds differ only in case, the first keeps the name.
            let is_new = |gvk: &Gvk, kind: &Kind| {
                extends_kubernetes(gvk, kind) && !kind.unserved && !self.content.has(&layout::group_file(gvk))
            };
            let kinds: Vec<Gvk> =
                catalog.kinds.iter().filter(|(gvk, it)| is_new(gvk, it)).map(|it| it.0.clone()).collect();
            if !kinds.is_empty() {
                let bundle = Bundle::by_group(catalog, is_new)?;
                let mut groups = bundle.file_names().into_iter().filter_map(|path| path.split_once('/'));
                groups.try_for_each(|(group, _)| top_level.claim_for_group(group))?;
                render(&bundle, &kinds, self.layout, &mut self.content);
                grouped.extend(kinds.iter().filter(|gvk| layout::is_nameable(gvk)).cloned());
            }
            taken.push((catalog, kinds));
        }
        let all = match (self.layout, bundles.first()) {
            (Layout::Lean, Some(newest)) => {
                for bundle in bundles {
                    self.content.add(layout::all_with(&bundle.name), pointing_to_all(bundle, &grouped));
                }
                pointing_to_all(newest, &grouped)
            }
            (_, newest) => {
                self.archive_groups(&grouped)?;
                let mut whole = newest.map(|newest| newest.catalog.clone()).unwrap_or_default();
                whole.kubernetes = newest.and_then(|newest| newest.record.kubernetes());
                crds.add_to(&mut whole)?;
                taken.iter().for_each(|(source, kinds)| adopt(&mut whole, source, kinds));
                let all = Bundle::by_group(&whole, |_, _| false)?.file(Flavor::StandaloneStrict, layout::ALL);
                all.unwrap_or_default().into_bytes()
            }
        };
        self.content.add(layout::ALL, all);
        Ok(grouped)
    }

    fn archive_groups(&mut self, grouped: &BTreeSet<Gvk>) -> Result<()> {
        let paths = grouped.iter().flat_map(|gvk| {
            // For the core group, kubeconform's templates say `v1`.
            let second = layout::group_file(gvk).strip_prefix("core/").map(|file| format!("v1/{file}"));
            [Some(layout::group_file(gvk)), second, layout::openshift_store_file(gvk)]
        });
        let mut archive = Archive::new();
        for path in BTreeSet::from_iter(paths.flatten()) {
            self.content.rendered(&path).map_or(Ok(()), |bytes| archive.add(&path, bytes))?;
        }
        if !grouped.is_empty() {
            self.content.add(layout::GROUPS_ARCHIVE, archive.finish()?);
        }
        Ok(())
    }
}

/// Adds the files of a bundle by group, and the second names of those among `kinds` that are OpenShift's.
pub(super) fn render(bundle: &Bundle<'_>, kinds: &[Gvk], layout: Layout, content: &mut SiteFiles) {
    let paths = bundle.file_names().into_par_iter().filter(|path| path.contains('/'));
    let files: Vec<_> = paths.filter_map(|path| Some((path, bundle.file(Flavor::StandaloneStrict, path)?))).collect();
    files.into_iter().for_each(|(path, text)| content.add(path, text));
    for (path, first) in
        kinds.iter().filter_map(|gvk| Some((layout::openshift_store_file(gvk)?, layout::group_file(gvk))))
    {
        if let Some(bytes) = content.rendered(&first) {
            let bytes =
                if layout.is_full() { bytes.to_vec() } else { pointers::to_file(&layout::seen_from(&path, &first)) };
            content.add(path, bytes);
        }
    }
}

fn pointing_to_all(bundle: &Published, grouped: &BTreeSet<Gvk>) -> Vec<u8> {
    let built_in = bundle.catalog.kinds.iter().map(|(gvk, kind)| (gvk.clone(), Target::Definition(&kind.definition)));
    let by_group = grouped.iter().map(|gvk| (gvk.clone(), Target::File(layout::group_file(gvk))));
    let kinds = BTreeMap::from_iter(built_in.chain(by_group));
    pointers::to_kinds(&kinds, &bundle.path_of(layout::DEFINITIONS), bundle.record.kubernetes())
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
