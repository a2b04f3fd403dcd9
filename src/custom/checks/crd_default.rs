use super::cel_rule;
use crate::cel::Place;
use crate::custom::definition::{Site, Written};
use crate::custom::resource::{Admission, Compiled, Walk};
use crate::topic::Topic;
use crate::validate::{Context, Faults, Severity};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "crd-default",
    summary: "A default in a CRD breaks its own schema",
    details: "A default must have no unknown fields, and must pass its node's constraints and CEL rules as it is \
              written. Defaults further down are not filled in first, so `default: {}` cannot stand beside `required`.",
};

pub(in crate::custom) fn check(
    written: &Node,
    place: Place,
    site: Site,
    compiled: &Compiled,
    cx: &Context,
    faults: &mut Faults,
) {
    let Some(default) = written.present("default").filter(|_| !site.in_map) else { return };
    let mut found = Faults::new(written);
    if !site.in_metadata && !site.is_root {
        Admission::new(cx, &mut found).report_unknown_fields(default, place.schema);
    }
    if Walk::new(compiled, cx, &mut found).for_default().check(default, place.schema) {
        // The server tries it both as an update that changes nothing and as a creation.
        for unchanged in [true, false] {
            cel_rule::check(default, place, compiled, unchanged, &mut found);
        }
    }
    for fault in found.finish(|fault| fault.severity == Severity::Error) {
        faults
            .error(TOPIC.id, default, format_args!("the default breaks its own schema: {}", fault.message))
            .distinct();
    }
}
