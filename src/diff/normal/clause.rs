//! The constraints that do not dissolve into plain keywords.

use serde_json::Value;

use super::{Node, Part};
use crate::schema::Reason;

#[derive(Clone)]
pub(in crate::diff) struct Clause<'a> {
    pub condition: Condition<'a>,
    pub reason: Option<&'a Reason>,
}

#[derive(Clone)]
pub(in crate::diff) enum Condition<'a> {
    AnyOf(Vec<Part<'a>>),
    OneOf(Vec<Part<'a>>),
    Not(Part<'a>),
    If {
        test: Part<'a>,
        then: Node<'a>,
        otherwise: Node<'a>,
    },
    Contains(Part<'a>),
    Names(Part<'a>),
    /// `patternProperties`, which also exempts the matching keys from the rule on other fields, if there is one.
    Keys {
        pattern: &'a str,
        values: Part<'a>,
        exempts: bool,
    },
    /// A keyword that constrains in a way that the model does not interpret.
    Foreign(&'a str, &'a Value),
    Dangling(&'a str),
}
