use crate::base::{Step, Topic};
use crate::server::{Fault, Faults};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "missing-field",
    summary: "A field that the schema requires is absent",
    details: "The finding stands at the map that lacks the field, and its path ends in the field's name. Where a \
              misspelt or misplaced field explains the gap, only that is reported. For partial objects such as \
              kustomize patches, use `--no-narrowing --skip-rule missing-field`.",
};

pub(crate) fn report<'f>(map: &Node, field: &str, faults: &'f mut Faults) -> &'f mut Fault {
    let message = format!("{} lacks the required field `{field}`", faults.name(map));
    let fault = faults.error(TOPIC.id, map, message).below(field);
    if fault.route.steps().eq([Step::Field("metadata")]) {
        fault.help("give it a `metadata.name`");
    }
    fault
}
