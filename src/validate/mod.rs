//! The API server's verdict on manifests, offline. Start at [`Validator`].

pub(crate) mod checks;
mod context;
mod crds;
mod document;
mod excerpt;
mod fault;
mod finding;
mod input;
mod judge;
mod locate;
mod object;
mod parallel;
mod path;
mod patterns;
pub(crate) mod pods;
mod rules;
mod run;
mod schemas;
mod secrets;
mod session;
mod settings;
mod skip;
mod snippet;
mod template;
pub(crate) mod unknown;
mod unpack;
mod validator;
mod walk;
pub(crate) mod wording;

use crate::topic::Topic;
pub(crate) use context::Context;
pub(crate) use fault::{Fault, Faults};
pub use finding::{Finding, Object, Related, Severity};
pub(crate) use finding::{Summary, Verdict};
pub(crate) use input::Inputs;
pub(crate) use judge::{Broken, accepts, type_of};
pub(crate) use run::Event;
pub(crate) use settings::Settings;
pub(crate) use skip::Skips;
pub(crate) use snippet::Snippet;
pub(crate) use template::Parameters;
pub(crate) use validator::Policy;
pub use validator::Validator;

/// Every rule but those that carry a repair's id.
pub(crate) fn topics() -> Vec<Topic> {
    checks::TOPICS.iter().copied().chain(rules::topics()).chain(crate::custom::topics()).collect()
}
