//! Stands in for the checks on custom resources.

use super::{Context, Faults};
use crate::yaml::Node;

pub(super) struct Definition;

impl Definition {
    pub fn compile(_crd: &Node) -> crate::error::Result<Self> {
        Err(crate::Error::new("not available yet"))
    }

    pub fn check(&self, _object: &Node, _cx: &Context, _faults: &mut Faults) {}
}

pub(super) fn check_definition(_crd: &Node, _cx: &Context, _faults: &mut Faults) {}

pub(super) fn topics() -> Vec<crate::topic::Topic> {
    Vec::new()
}
