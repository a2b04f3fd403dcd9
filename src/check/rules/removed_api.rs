//! An API version that the chosen Kubernetes no longer serves.

use crate::base::Gvk;
use crate::catalog::Catalog;
use crate::releases::{self, Gates};
use crate::rule::Rule;
use crate::server::Faults;
use crate::server::rules::unserved_version::{home_of, in_newer_release};
use crate::yaml::Node;

/// Reports a kind that `catalog` lacks, and returns false instead if it was never removed.
pub(crate) fn check(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) -> bool {
    let kind = gvk.kind.as_str();
    let is_in_group = || catalog.kinds.keys().any(|known| known.group == gvk.group && known.kind == kind);
    let removal = releases::removal_of(gvk).filter(|removal| *removal <= catalog.gates());
    let is_named = || releases::removals().any(|removal| removal.kinds.contains(&kind));
    let Some(Gates { minor }) = removal.filter(|_| is_in_group() || is_named()) else { return false };
    let help = match (home_of(kind, &gvk.group, catalog), kind) {
        (Some(home), _) => format!("use `apiVersion: {}`", home.api_version()),
        (None, "PodSecurityPolicy") => "Pod Security Admission's namespace labels replace it".to_owned(),
        (None, "ResourceClass") => "DeviceClass replaces it".to_owned(),
        (None, _) if let Some(newer) = in_newer_release(gvk, catalog) => newer,
        (None, _) if is_in_group() => "only versions that are off by default replace it".to_owned(),
        (None, _) => "nothing replaces it".to_owned(),
    };
    let place = object.get("apiVersion").unwrap_or(object);
    faults.error(Rule::RemovedApi, place, format_args!("{gvk} was removed in Kubernetes 1.{minor}")).help(help);
    true
}
