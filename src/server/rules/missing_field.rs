//! A required field that is absent.

use crate::base::Step;
use crate::rule::Rule;
use crate::server::{Fault, Faults};
use crate::yaml::Node;

pub(crate) fn report<'f>(map: &Node, field: &str, faults: &'f mut Faults) -> &'f mut Fault {
    let message = format!("{} lacks the required field `{field}`", faults.name(map));
    let fault = faults.error(Rule::MissingField, map, message).below(field);
    if fault.route.steps().eq([Step::Field("metadata")]) {
        fault.help("give it a `metadata.name`");
    }
    fault
}
