use crate::base::{Error, Gvk, Topic};
use crate::server::Faults;
use crate::validate::schemas::BUILT_IN_OPENSHIFT;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "missing-schema",
    summary: "A custom resource whose CRD is not at hand",
    details: "Name the CRD with `--crd`, put it among the files that are checked, take it from a cluster with \
              `--cluster`, or name a catalog with `--schema-location`. `--ignore-missing-schemas` passes over these objects, and still reports misspelt kinds \
              and removed APIs.\n\n\
              In OpenShift's groups it is only a warning unless `--openshift` is given, because the built-in \
              OpenShift spec is that of 3.11.",
};

pub(crate) fn report(object: &Node, gvk: &Gvk, has_locations: bool, faults: &mut Faults) {
    let help = match has_locations {
        true => "no `--schema-location` has it; pass its CRD with `--crd`, or skip it with `--ignore-missing-schemas`",
        false => {
            "add `--schema-location crds-catalog`, pass its CRD with `--crd`, or skip it with `--ignore-missing-schemas`"
        }
    };
    let kind = object.get("kind").unwrap_or(object);
    faults.error(TOPIC.id, kind, format_args!("no schema for the custom resource {gvk}")).help(help);
}

pub(crate) fn warn_of_old_openshift(object: &Node, gvk: &Gvk, faults: &mut Faults) {
    let message = format!(
        "{gvk} is not checked: the built-in OpenShift {BUILT_IN_OPENSHIFT} spec lacks it; for a newer cluster, pass \
         `--openshift 4.20` or its CRD"
    );
    faults.warning(TOPIC.id, object.get("kind").unwrap_or(object), message);
}

pub(crate) fn report_unusable(object: &Node, gvk: &Gvk, cause: &Error, faults: &mut Faults) {
    faults.error(TOPIC.id, object, format_args!("the schema of {gvk} cannot be read: {cause}")).certain();
}
