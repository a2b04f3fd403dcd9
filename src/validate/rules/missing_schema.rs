use super::not_a_manifest;
use crate::base::{Error, Gvk, Topic};
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "missing-schema",
    summary: "A custom resource whose CRD is not at hand",
    details: "Name the CRD with `--crd`, put it among the files that are checked, or take it from a cluster with \
              `--cluster`. `--ignore-missing-schemas` passes over these objects, and still reports misspelt kinds \
              and removed APIs.",
};

pub(crate) fn report(object: &Node, gvk: &Gvk, faults: &mut Faults) {
    let help = if not_a_manifest::is_tool_config(object) {
        "this file configures a tool; check what the tool prints instead"
    } else {
        "pass its CRD with `--crd`, or skip it with `--ignore-missing-schemas`"
    };
    let kind = object.get("kind").unwrap_or(object);
    faults.error(TOPIC.id, kind, format_args!("no schema for the custom resource {gvk}")).help(help);
}

pub(crate) fn report_unusable(object: &Node, gvk: &Gvk, cause: &Error, faults: &mut Faults) {
    faults.error(TOPIC.id, object, format_args!("the schema of {gvk} cannot be read: {cause}")).certain();
}
