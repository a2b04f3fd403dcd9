//! The normal form in which schemas are compared.
//!
//! A [`Node`] is the schemas that must all hold at one place. Its [`Shape`] has a [`Facet`] for each JSON type that
//! it admits. Seen for one type, most of `anyOf`, `oneOf`, `not` and `if` either dissolves into plain keywords or rules
//! the type out, which is why spelling makes no difference. What remains is a [`Clause`].

mod clause;
mod describe;
mod facet;
mod limit;
mod listing;
mod node;
mod shape;

pub(super) use clause::{Clause, Condition};
pub(super) use describe::Wording;
pub(super) use facet::{Facet, Values, canonical};
pub(super) use limit::{End, Limit, compare_numbers};
pub(super) use node::{Node, Part, display_name, variant_name};
pub(super) use shape::{JSON_TYPES, Shape, type_names};
