//! `kubemend validate`.

pub(crate) mod checks;
mod context;
mod fault;
mod finding;
mod judge;
mod path;
mod patterns;
pub(crate) mod pods;
mod rules;
mod secrets;
pub(crate) mod unknown;
mod walk;
pub(crate) mod wording;

use crate::topic::Topic;
pub(crate) use context::Context;
pub(crate) use fault::{Fault, Faults};
pub use finding::Severity;
pub(crate) use judge::{accepts, type_of};

/// The `validate` section of `.kubemend.yaml`.
#[derive(Debug, Clone, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {}

pub(crate) fn topics() -> Vec<Topic> {
    checks::TOPICS.iter().copied().chain(rules::topics()).collect()
}
