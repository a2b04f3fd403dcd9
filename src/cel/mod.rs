//! A CRD's `x-kubernetes-validations`: typed against the schema and evaluated as the API server does.
//!
//! The `cel` crate parses. [`check`] types its tree against the schema and lowers it to an [`expr::Expr`], which
//! [`eval`] runs under a budget, calling the functions of [`library`]. [`cost`] prices it as the server does, and
//! [`proof`] holds it against the rules of another release.

mod admission;
mod check;
mod compare;
mod cost;
mod document;
mod eval;
mod expr;
mod field_path;
mod library;
mod meter;
mod needs;
mod pattern;
mod place;
mod policy;
mod proof;
mod rule;
mod sight;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod untyped;
mod value;

pub(crate) use admission::{Gives, Scope};
pub(crate) use cost::{Driver, Overrun, Remedy, overruns, releases_with_older_costs, to_give_up};
pub(crate) use field_path::FieldPath;
pub(crate) use meter::Meter;
pub(crate) use needs::Needs;
use pattern::Pattern;
pub(crate) use place::{Place, escape, optional_selection, unescape};
pub(crate) use policy::{Activation, Compiler, Expression, Failure, Read, Session, TYPE_OF_MESSAGE};
pub(crate) use proof::follows;
pub(crate) use rule::{Environment, Problem, Program, RuleResult};
pub(crate) use sight::Sight;
use untyped::check_untyped;
