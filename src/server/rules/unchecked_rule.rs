use std::fmt::Display;

use crate::base::Topic;
use crate::go::regexp;
use crate::schema::Schema;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "unchecked-rule",
    summary: "A CRD's rule or pattern could not be evaluated",
    details: "The server may accept or refuse the object; the rest of it was checked. The warning gives the cause: \
              the rule does not compile, calls a function from a later Kubernetes, or needs more work than \
              kubemend allows a rule.",
};

pub(crate) fn report(node: &Node, what: &str, why: impl Display, faults: &mut Faults) {
    faults.warning(TOPIC.id, node, format_args!("{what} was not checked: {why}")).distinct();
}

/// For a value whose verdict turns on a pattern of `schema`, or of its branches, that does not compile.
pub(crate) fn report_pattern(node: &Node, schema: &Schema, faults: &mut Faults) {
    let mut why = None;
    schema.visit(&mut |part| why = why.take().or_else(|| regexp::compile(part.pattern.as_deref()?).err()));
    why.into_iter().for_each(|why| report(node, "a pattern", why, faults));
}
