//! A custom resource whose CRD is not at hand.

use crate::base::{Error, Gvk};
use crate::check::Neighbours;
use crate::rule::Rule;
use crate::server::Faults;
use crate::spec::registry::BUILT_IN_OPENSHIFT;
use crate::yaml::Node;

pub(crate) fn report(object: &Node, gvk: &Gvk, neighbours: &Neighbours, faults: &mut Faults) {
    let cure = if gvk.is_openshift() && neighbours.openshift_is_old {
        format!("the built-in OpenShift {BUILT_IN_OPENSHIFT} lacks it; name yours with `--openshift 4.20`,")
    } else if neighbours.has_locations {
        "no `--schema-location` has it;".to_owned()
    } else {
        "add `--schema-location crds-catalog`,".to_owned()
    };
    let help = format!("{cure} pass its CRD with `--crd`, or skip it with `--ignore-missing-schemas`");
    let kind = object.get("kind").unwrap_or(object);
    faults.error(Rule::MissingSchema, kind, format_args!("no schema for the custom resource {gvk}")).help(help);
}

pub(crate) fn report_unusable(object: &Node, gvk: &Gvk, cause: &Error, faults: &mut Faults) {
    faults.error(Rule::MissingSchema, object, format_args!("the schema of {gvk} cannot be read: {cause}")).certain();
}
