use crate::base::{Gvk, Topic};
use crate::catalog::Catalog;
use crate::releases::{self, Gates};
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
    let kind = gvk.kind.as_str();
    let is_in_group = || catalog.kinds.keys().any(|known| known.group == gvk.group && known.kind == kind);
    let removal = releases::removal_of(gvk).filter(|removal| *removal <= catalog.gates());
    let is_named =
        || releases::ROWS.iter().flat_map(|row| row.removed).any(|it| it.split(' ').skip(1).any(|it| it == kind));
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
    faults.error(TOPIC.id, place, format_args!("{gvk} was removed in Kubernetes 1.{minor}")).help(help);
    true
}
