//! Whether a value fits a schema on its way through the passes.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

use crate::catalog::{Fit, JsonSchema, Judge, Keywords};
use crate::go::Format;
use crate::schema::{Schema, type_of};
use crate::yaml::{Node, Span};

/// JSON Schema's keywords, except that only `types` decides about null.
#[derive(Clone, Copy)]
struct OnTheWay;

impl<'a> Keywords<'a> for OnTheWay {
    const IS_STRUCTURAL: bool = true;

    fn definition(self, _: &Schema) -> Option<&'a Schema> {
        None
    }

    fn format(self, schema: &Schema) -> Option<&'static Format> {
        Format::named(schema.format.as_deref()?)
    }

    fn has_type(self, node: &Node, schema: &Schema) -> bool {
        schema.types.overlaps(type_of(node))
    }

    fn is_listed(node: &Node, listed: &Json) -> bool {
        node.is_null() || JsonSchema::is_listed(node, listed)
    }

    fn compare(number: &Node, bound: &Number) -> Option<Ordering> {
        JsonSchema::compare(number, bound)
    }

    fn is_multiple(number: &Node, step: &Number) -> bool {
        JsonSchema::is_multiple(number, step)
    }
}

/// Structs refuse the fields that they do not declare if `closed`.
pub(super) fn fit(schema: &Schema, value: &Json, closed: bool) -> Fit {
    Judge { keywords: OnTheWay, has_unknowns: false }.fit(&Node::from_json(value, Span::default()), schema, closed, 0)
}

pub(crate) fn is_surely_refused(schema: &Schema, value: &Json) -> bool {
    fit(schema, value, false) == Fit::No
}
