//! An API version that Kubernetes, or a CRD, marks as deprecated.

use super::unserved_version::home_of;
use crate::base::{Gvk, wording};
use crate::catalog::Catalog;
use crate::crd::{Crd, CrdVersion};
use crate::releases::{self, Gate};
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) fn check(object: &Node, crd: &Crd, version: &CrdVersion, faults: &mut Faults) {
    if !version.deprecated {
        return;
    }
    let standard = || format!("{}/{} {} is deprecated", crd.group, version.name, crd.kind);
    let message = version.deprecation_warning.clone().unwrap_or_else(standard);
    let fault = faults.warning(Rule::DeprecatedVersion, object.get("apiVersion").unwrap_or(object), message);
    let current = crd.versions.iter().filter(|other| other.served && !other.deprecated);
    let current: Vec<_> = current.map(|other| format!("`{}/{}`", crd.group, other.name)).collect();
    if !current.is_empty() {
        fault.help(format_args!("use {}", wording::alternatives(current)));
    }
}

pub(in crate::server) fn check_built_in(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) {
    let at = object.get("apiVersion").unwrap_or(object);
    if (&*gvk.group, &*gvk.kind) == ("", "Endpoints")
        && catalog.has_rules()
        && catalog.gates().has(Gate::EndpointsDeprecation)
    {
        let message = format!(
            "Endpoints is deprecated since Kubernetes 1.{}, with no date for its removal",
            Gate::EndpointsDeprecation.since()
        );
        faults.warning(Rule::DeprecatedVersion, at, message).help("write a `discovery.k8s.io/v1` EndpointSlice");
    } else if gvk.version.contains("beta")
        && catalog.kind(gvk).is_some_and(|kind| !kind.off_by_default)
        && let Some(removal) = releases::removal_of(gvk).filter(|removal| *removal > catalog.gates())
    {
        // A beta is deprecated three releases before it goes.
        let message = format!("{gvk} is deprecated since Kubernetes 1.{}, and removed in {removal}", removal.minor - 3);
        let home = home_of(&gvk.kind, &gvk.group, catalog).filter(|home| *home != gvk);
        faults
            .warning(Rule::DeprecatedVersion, at, message)
            .distinct()
            .maybe_help(home.map(|home| format!("write `apiVersion: {}`", home.api_version())));
    }
}
