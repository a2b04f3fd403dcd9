//! Writes a catalog as JSON Schema bundles.
//!
//! ```
//! use kubemend::emit::{Bundle, Flavor};
//! use kubemend::{Repairs, Sources};
//!
//! let mut catalog = Sources::default().load()?;
//! Repairs::default().apply(&mut catalog)?;
//! let schema = Bundle::new(&catalog)?.file(Flavor::StandaloneStrict, "deployment-apps-v1.json");
//! assert!(schema.is_some_and(|text| text.contains("replicas")));
//! # Ok::<(), kubemend::Error>(())
//! ```

mod bundle;
mod folder;
mod inlining;
mod names;
mod render;
mod selector;

pub use bundle::{Bundle, Flavor};
pub(crate) use folder::Transaction;
pub(crate) use names::is_safe_name;
