//! Makes Kubernetes and OpenShift schemas tell the truth.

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
