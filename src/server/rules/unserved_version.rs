//! An API version that a CRD, or a default server, does not serve.

use crate::base::{Gvk, maturity, wording};
use crate::catalog::Catalog;
use crate::crd::Crd;
use crate::rule::Rule;
use crate::server::Faults;
use crate::spec::newer;
use crate::yaml::Node;

pub(crate) fn report(object: &Node, crd: &Crd, version: &str, faults: &mut Faults) {
    let is_listed = crd.versions.iter().any(|known| known.name == version);
    let message =
        format!("the CRD {} {} version `{version}`", crd.name, if is_listed { "does not serve its" } else { "has no" });
    let fault = faults.error(Rule::UnservedVersion, object.get("apiVersion").unwrap_or(object), message);
    let served: Vec<_> = crd
        .versions
        .iter()
        .filter(|known| known.served)
        .map(|known| format!("`{}/{}`", crd.group, known.name))
        .collect();
    if !served.is_empty() {
        fault.help(format_args!("use {}", wording::alternatives(served)));
    }
}

pub(crate) fn warn_off_by_default(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) {
    let message = format!("Kubernetes {} does not serve {gvk} by default", catalog.gates());
    let home = home_of(&gvk.kind, &gvk.group, catalog).filter(|home| home.group == gvk.group);
    let help = home.map(|home| format!("use `apiVersion: {}`", home.api_version()));
    let help = help.or_else(|| in_newer_release(gvk, catalog));
    let help = help.unwrap_or_else(|| format!("the server needs `--runtime-config={}=true`", gvk.api_version()));
    faults.warning(Rule::UnservedVersion, object.get("apiVersion").unwrap_or(object), message).help(help);
}

/// Where `catalog` serves `kind` by default: in `group` if it can, and at its most stable version.
pub(crate) fn home_of<'a>(kind: &str, group: &str, catalog: &'a Catalog) -> Option<&'a Gvk> {
    let homes = catalog.kinds.iter().filter(|(known, _)| known.kind == kind);
    let homes = homes.filter(|(_, served)| served.legacy_of.is_none() && !served.off_by_default);
    homes
        .map(|(known, _)| known)
        .max_by_key(|known| (known.group == group, !known.is_openshift(), maturity(&known.version)))
}

/// Names the first newer Kubernetes that has what `catalog` lacks: a version that is on by default, or else the kind.
pub(crate) fn in_newer_release(gvk: &Gvk, catalog: &Catalog) -> Option<String> {
    let versions = if gvk.is_kubernetes() { newer::versions(catalog.gates(), gvk) } else { Vec::new() };
    let mut unknown = versions.iter().filter(|(_, newer)| !catalog.kinds.contains_key(newer));
    if let Some((release, home)) = unknown.clone().find(|(release, newer)| !release.is_off_by_default(newer)) {
        let change = if home == gvk { String::new() } else { format!(" as `apiVersion: {}`", home.api_version()) };
        return Some(format!("Kubernetes {release} serves it{change}; `-k {release}` checks for that release"));
    }
    let (release, _) = unknown.find(|(_, newer)| newer == gvk)?;
    Some(format!("Kubernetes {release} has it (`-k {release}`), though it is off by default there"))
}
