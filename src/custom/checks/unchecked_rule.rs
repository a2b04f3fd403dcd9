use std::fmt::Display;

use crate::topic::Topic;
use crate::validate::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "unchecked-rule",
    summary: "A CRD's rule or pattern could not be evaluated",
    details: "The server may accept or refuse the object; the rest of it was checked. The warning gives the cause: \
              the rule does not compile, calls a function from a later Kubernetes, or needs more work than \
              kubemend allows a rule.",
};

pub(in crate::custom) fn report(node: &Node, what: &str, why: impl Display, faults: &mut Faults) {
    faults.warning(TOPIC.id, node, format_args!("{what} was not checked: {why}")).distinct();
}
