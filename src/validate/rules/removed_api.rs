use crate::base::{Gvk, Topic};
use crate::catalog::Catalog;
use crate::releases::{self, Row};
use crate::server::Faults;
use crate::server::rules::unserved_version::{home_of, in_newer_release};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "removed-api",
    summary: "An API version that the chosen Kubernetes no longer serves",
    details: "The finding names the release that removed it and what replaces it. Fields may differ between the two, \
              so run `validate` again after changing `apiVersion`. Use `-k` to check against an older release.",
};

/// Reports a kind that `catalog` lacks, and returns false instead if it was never removed.
pub(crate) fn check(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) -> bool {
    let (api_version, kind) = (gvk.api_version(), gvk.kind.as_str());
    let is_in_group = || catalog.kinds.keys().any(|known| known.group == gvk.group && known.kind == kind);
    let removes = |removal: &&str| match removal.split_once(' ') {
        Some((removed, kinds)) => removed == api_version && kinds.split(' ').any(|removed| removed == kind),
        None => *removal == api_version && is_in_group(),
    };
    let mut past = releases::ROWS.iter().filter(|row| row.minor <= catalog.gates().minor);
    let Some(Row { minor, .. }) = past.find(|row| row.removed.iter().any(removes)) else { return false };
    let help = match (home_of(kind, &gvk.group, catalog), kind) {
        (Some(home), _) => format!("use `apiVersion: {}`", home.api_version()),
        (None, "PodSecurityPolicy") => "Pod Security Admission's namespace labels replace it".to_owned(),
        (None, "ResourceClass") => "DeviceClass replaces it".to_owned(),
        (None, _) if let Some(newer) = in_newer_release(gvk, catalog) => newer,
        (None, _) if is_in_group() => "only versions that are off by default replace it".to_owned(),
        (None, _) => "nothing replaces it".to_owned(),
    };
    let place = object.get("apiVersion").unwrap_or(object);
    faults.error(TOPIC.id, place, format_args!("{gvk} was removed in Kubernetes 1.{minor}")).help(help);
    true
}
