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

#![warn(missing_docs)]

mod catalog;
mod cel;
#[doc(hidden)]
pub mod cli;
mod config;
mod crd;
mod custom;
pub mod diff;
pub mod emit;
mod error;
mod files;
mod go_regex;
pub mod patch;
mod progress;
mod publish;
mod quantity;
mod repair;
mod report;
mod schema;
mod source;
mod spec;
#[cfg(test)]
mod testing;
mod topic;
pub mod validate;
mod yaml;

pub use catalog::Catalog;
pub use error::Error;
pub use quantity::Quantity;
pub use repair::Repairs;
pub use source::Sources;
