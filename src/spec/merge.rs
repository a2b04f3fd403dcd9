//! Merges specs. A kind's own project wins; between specs of one project, the later does.

use std::collections::btree_map::Entry;

use super::normalize;
use crate::base::{At, Gvk, Result};
use crate::catalog::{Catalog, Kind, has_short_name, is_kubernetes_type};

pub(crate) fn merge(mut specs: Vec<Catalog>) -> Result<Catalog> {
    if specs.len() <= 1 {
        return Ok(specs.pop().unwrap_or_default());
    }
    let (mut openshift, others): (Vec<Catalog>, Vec<Catalog>) = specs.into_iter().partition(is_openshift);
    // A folder of one cluster's groups has OpenShift documents too, but those hold no core kinds to lose.
    if others.iter().any(|spec| spec.kinds.contains_key(&Gvk::new("", "v1", "Pod"))) {
        openshift.iter_mut().for_each(|spec| spec.kinds.retain(|gvk, kind| !is_kubernetes_kind(gvk, kind)));
    }
    let name = others.iter().chain(&openshift).find_map(|spec| spec.name.clone());
    let mut merged = Catalog { name, ..Catalog::default() };
    openshift.into_iter().for_each(|spec| lay_over(&mut merged, spec));
    let own_types: Vec<String> = others.iter().flat_map(|spec| spec.definitions.keys().cloned()).collect();
    others.into_iter().for_each(|spec| lay_over(&mut merged, spec));
    drop_unused_copies(&mut merged, &own_types);
    merged.definitions.sort_unstable_keys();
    normalize::check_reference_chains(&merged.definitions).at("the merged specs")?;
    Ok(merged)
}

fn is_openshift(spec: &Catalog) -> bool {
    spec.kinds.iter().any(|(gvk, kind)| gvk.is_openshift() && !is_kubernetes_type(&kind.definition))
}

/// OpenShift's specs carry Kubernetes' kinds as of their own day, removed ones included.
fn is_kubernetes_kind(gvk: &Gvk, kind: &Kind) -> bool {
    !gvk.is_openshift() && (is_kubernetes_type(&kind.definition) || has_short_name(&kind.definition))
}

fn lay_over(merged: &mut Catalog, spec: Catalog) {
    merged.definitions.extend(spec.definitions);
    for (gvk, kind) in spec.kinds {
        match merged.kinds.entry(gvk) {
            Entry::Vacant(entry) => drop(entry.insert(kind)),
            Entry::Occupied(mut entry) => {
                let resource = kind.resource.clone().or(entry.get_mut().resource.take());
                entry.insert(Kind { resource, ..kind });
            }
        }
    }
    merged.notes.extend(spec.notes);
    merged.kubernetes = spec.kubernetes.or(merged.kubernetes);
    merged.openshift = spec.openshift.or(merged.openshift);
}

/// Drops OpenShift's copies of Kubernetes types that nothing uses any more.
fn drop_unused_copies(merged: &mut Catalog, own_types: &[String]) {
    let kinds = merged.kinds.values().map(|kind| kind.definition.as_str());
    let foreign =
        merged.definitions.keys().map(String::as_str).filter(|name| !is_kubernetes_type(name) && !has_short_name(name));
    let used = merged.reachable_from(own_types.iter().map(String::as_str).chain(kinds).chain(foreign));
    let keep: Vec<bool> = merged.definitions.keys().map(|name| used.contains(name.as_str())).collect();
    let mut keep = keep.into_iter();
    merged.definitions.retain(|_, _| keep.next().unwrap_or(true));
}
