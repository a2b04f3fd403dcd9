//! Writes a catalog as JSON Schema bundles or as an OpenAPI document.

mod authorship;
mod bundle;
mod draft;
mod excerpt;
mod flavor;
mod folder;
pub(crate) mod groups;
mod inlining;
mod journal;
mod names;
mod openapi;
pub(crate) mod pointers;
mod render;
mod selector;
mod swap;
pub(crate) mod values_schema;
mod written;

pub(crate) use authorship::{check_is_ours, stamped};
pub use bundle::Bundle;
pub(crate) use excerpt::{Excerpt, definition_named};
pub use flavor::Flavor;
pub(crate) use folder::{Transaction, write_own_file};
pub(crate) use journal::Journal;
pub(crate) use names::{check_bundle_name, full_stem, is_safe_name};
pub use openapi::{openapi2, openapi3};
pub(crate) use render::{ALL, DEFINITIONS, SIGNATURE};
pub(crate) use written::{WrittenFolder, check_same_origin};
