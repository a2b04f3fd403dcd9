//! What every other layer uses.

pub(crate) mod credentials;
mod error;
pub(crate) mod files;
pub(crate) mod folders;
#[cfg(test)]
pub(crate) mod full_disk;
mod gvk;
pub(crate) mod markdown;
pub(crate) mod openshift;
pub(crate) mod parallel;
pub(crate) mod progress;
mod route;
mod short_text;
mod temporary;
mod topic;
mod version;
pub(crate) mod wording;

pub use error::Error;
pub(crate) use error::{At, Result};
pub(crate) use files::Input;
pub(crate) use gvk::{Gvk, maturity};
pub(crate) use route::{Route, Step, pointer_below, pointer_keys, pointer_token};
pub(crate) use short_text::{PackedName, ShortKey, are_same};
pub(crate) use topic::Topic;
pub(crate) use version::Version;
