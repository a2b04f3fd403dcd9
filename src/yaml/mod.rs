//! Reads YAML and JSON as kubectl does, keeping where everything stands.

mod node;

pub(crate) use node::{Entry, Node, Span, Value};
