//! Makes Kubernetes and OpenShift schemas tell the truth.
//!
//! [`Sources`] loads specs and CRDs into a [`Catalog`], and [`Repairs`] mends it. [`emit`] writes a catalog as JSON Schemas or
//! OpenAPI, and [`diff`] compares two. [`validate`] gives the API server's verdict on manifests, and [`patch`] edits CRDs.
//!
//! ```
//! use kubemend::emit::{Bundle, Flavor};
//! use kubemend::{Repairs, Sources};
//!
//! let mut catalog = Sources::default().kubernetes("1.34").load()?;
//! Repairs::default().apply(&mut catalog)?;
//! let schemas = tempfile::tempdir()?;
//! Bundle::new(&catalog)?.write(&schemas, &[Flavor::Local])?;
//! assert!(schemas.path().join("v1.34.3-local/deployment-apps-v1.json").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs, unreachable_pub, clippy::print_stdout, clippy::print_stderr, clippy::unwrap_used)]

mod admission;
mod authoring;
mod base;
mod catalog;
mod cel;
mod check;
#[doc(hidden)]
pub mod cli;
mod crd;
pub mod diff;
mod embedded;
pub mod emit;
mod go;
mod manifest;
pub mod patch;
mod publish;
mod releases;
mod repair;
mod report;
mod rule;
mod schema;
mod server;
mod source;
mod spec;
mod structural;
#[cfg(test)]
mod testing;
pub mod validate;
mod workspace;
mod yaml;

pub use base::Error;
pub use catalog::Catalog;
pub use go::Quantity;
pub use repair::Repairs;
pub use source::Sources;
