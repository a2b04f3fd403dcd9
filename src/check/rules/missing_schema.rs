//! A custom resource whose CRD is not at hand.

use crate::base::{Error, Gvk};
use crate::check::Neighbours;
use crate::rule::Rule;
use crate::server::Faults;
use crate::spec::registry::BUILT_IN_OPENSHIFT;
use crate::yaml::Node;

pub(crate) fn report(object: &Node, gvk: &Gvk, neighbours: &Neighbours, faults: &mut Faults) {
    if gvk.is_openshift() && neighbours.openshift_is_old {
        return warn_of_old_openshift(object, gvk, faults);
    }
    let help = match neighbours.has_locations {
        true => "no `--schema-location` has it; pass its CRD with `--crd`, or skip it with `--ignore-missing-schemas`",
        false => {
            "add `--schema-location crds-catalog`, pass its CRD with `--crd`, or skip it with `--ignore-missing-schemas`"
        }
    };
    let kind = object.get("kind").unwrap_or(object);
    faults.error(Rule::MissingSchema, kind, format_args!("no schema for the custom resource {gvk}")).help(help);
}

fn warn_of_old_openshift(object: &Node, gvk: &Gvk, faults: &mut Faults) {
    let message = format!(
        "{gvk} is not checked: the built-in OpenShift {BUILT_IN_OPENSHIFT} spec lacks it; for a newer cluster, pass \
         `--openshift 4.20` or its CRD"
    );
    faults.warning(Rule::MissingSchema, object.get("kind").unwrap_or(object), message);
}

pub(crate) fn report_unusable(object: &Node, gvk: &Gvk, cause: &Error, faults: &mut Faults) {
    faults.error(Rule::MissingSchema, object, format_args!("the schema of {gvk} cannot be read: {cause}")).certain();
}
