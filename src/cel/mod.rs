//! A CRD's `x-kubernetes-validations`: typed against the schema and evaluated as the API server does.
//!
//! The `cel` crate parses. [`check`] types its tree against the schema and lowers it to an [`expr::Expr`], which
//! [`eval`] runs under a budget, calling the functions of [`library`].

mod check;
mod compare;
mod document;
mod eval;
mod expr;
mod field_path;
mod library;
mod meter;
mod needs;
mod pattern;
mod place;
mod rule;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod untyped;
mod value;

pub(crate) use field_path::FieldPath;
pub(crate) use meter::Meter;
pub(crate) use needs::Needs;
use pattern::Pattern;
pub(crate) use place::Place;
pub(crate) use rule::{Environment, Problem, Program, Verdict};
pub(crate) use untyped::check_untyped;
