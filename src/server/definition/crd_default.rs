//! A CRD's defaults, against its own schema.

use crate::base::Step;
use crate::cel::Place;
use crate::crd::Field;
use crate::rule::Rule;
use crate::server::open_api::OpenApi;
use crate::server::rules::cel_rule::{self, Programs};
use crate::server::values::Walker;
use crate::server::{Cursor, Fault, Faults, Server, decode, message, root_causes};

pub(crate) fn check(server: &Server, field: &Field, place: Place, programs: &Programs, faults: &mut Faults) {
    // The server does not look at defaults below a map's values.
    let in_map = || field.lineage().any(|field| field.step == Some(Step::Values));
    let Some(default) = field.find("default").filter(|_| !in_map()) else { return };
    let mut found = Faults::new(field);
    if field.parent.is_some() && !field.lineage().any(Field::is_implicit) {
        decode::prune(default, place.schema, decode::Surroundings::default(), &mut found);
    }
    if Walker::new(server, OpenApi::of(server), &mut found).for_default().check(default, place.schema) {
        // The server tries it both as an update that changes nothing and as a creation.
        for old in [Some(default), None] {
            cel_rule::check(Cursor { new: default, old }, place, programs, server.catalog.gates(), &mut found);
        }
    }
    for fault in root_causes(found.finish()).into_iter().filter(Fault::is_refusal) {
        let message = message!["the default breaks its own schema: ", fault.message];
        faults.error(Rule::CrdDefault, default, message).distinct();
    }
}
