use super::cel_rule::{self, Programs};
use crate::base::{Step, Topic};
use crate::cel::Place;
use crate::crd::Field;
use crate::server::open_api::OpenApi;
use crate::server::values::Walker;
use crate::server::{Cursor, Faults, Server, Severity, decode};

pub(crate) const TOPIC: Topic = Topic {
    id: "crd-default",
    summary: "A default in a CRD breaks its own schema",
    details: "A default must have no unknown fields, and must pass its node's constraints and CEL rules as it is \
              written. Defaults further down are not filled in first, so `default: {}` cannot stand beside `required`.",
};

pub(crate) fn check(server: &Server, field: &Field, place: Place, programs: &Programs, faults: &mut Faults) {
    // The server does not look at defaults below a map's values.
    let in_map = || field.lineage().any(|field| field.step == Some(Step::Values));
    let Some(default) = field.find("default").filter(|_| !in_map()) else { return };
    let mut found = Faults::new(field).keeping(&|fault| fault.severity == Severity::Error);
    if field.parent.is_some() && !field.lineage().any(Field::is_implicit) {
        decode::prune(default, place.schema, decode::Surroundings::default(), &mut found);
    }
    if Walker::new(server, OpenApi::of(server), &mut found).for_default().check(default, place.schema, "") {
        // The server tries it both as an update that changes nothing and as a creation.
        for old in [Some(default), None] {
            cel_rule::check(Cursor { new: default, old }, place, programs, server.catalog.gates(), &mut found);
        }
    }
    for fault in found.finish() {
        let message = format!("the default breaks its own schema: {}", fault.message);
        faults.error(TOPIC.id, default, message).distinct();
    }
}
