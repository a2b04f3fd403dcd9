//! A rule or a pattern that could not be evaluated.

use std::fmt::Display;

use crate::go::regexp;
use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) fn report(node: &Node, what: &str, why: impl Display, faults: &mut Faults) {
    faults.warning(Rule::UncheckedRule, node, format_args!("{what} was not checked: {why}")).distinct();
}

/// For a value whose verdict turns on a pattern of `schema`, or of its branches, that does not compile.
pub(crate) fn report_pattern(node: &Node, schema: &Schema, faults: &mut Faults) {
    let mut why = None;
    schema.visit(&mut |part| why = why.take().or_else(|| regexp::compile(part.pattern.as_deref()?).err()));
    why.into_iter().for_each(|why| report(node, "a pattern", why, faults));
}
