//! The server's rules on built-in kinds that no schema can state.

use super::{Context, Faults};
use crate::topic::Topic;
use crate::yaml::Node;

pub(super) fn check(_object: &Node, _cx: &Context, _faults: &mut Faults) {}

pub(super) fn topics() -> Vec<Topic> {
    Vec::new()
}
