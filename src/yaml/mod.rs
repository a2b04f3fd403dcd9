//! Reads YAML and JSON as kubectl does, keeping where everything stands.
//!
//! [`decode`] turns bytes into text, and [`documents`] turns text into trees of [`Node`]s.

mod build;
mod causes;
mod common;
mod convert;
mod dialect;
mod document;
mod entries;
mod index;
mod json;
mod line_ends;
mod node;
mod position;
mod route;
mod scalar;
mod select;
pub(crate) mod splice;
mod stream;
mod tabs;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod unknown;
mod write;

pub(crate) use causes::mentions_a_manifest;
pub(crate) use document::{Document, Notice, SyntaxError};
pub(crate) use index::Index;
pub(crate) use node::{Entry, Node, Origin, Span, Style, Value};
pub(crate) use position::{Lines, Position, line_offsets};
use scalar::reads_as_string;
#[cfg(test)]
pub(crate) use stream::read_json;
pub(crate) use stream::{document_at, documents, part_around, parts};
pub(crate) use text::{Encoding, decode};
pub(crate) use write::to_text;

/// How deep collections may nest, aliases included. Whatever walks a [`Node`] may recurse.
pub(crate) const MAX_DEPTH: usize = 200;

/// How many values one document may have. In YAML its lines, commas, dashes and brackets are counted for them.
const MAX_VALUES: usize = 5_000_000;

/// How many values the anchors and aliases of one document may copy. Each 64 bytes of text count as one more.
pub(crate) const MAX_COPIED_VALUES: usize = 1_000_000;
