//! The API server's verdict on manifests, offline. Start at [`Validator`].

mod crds;
mod document;
mod excerpt;
mod finding;
mod input;
mod locate;
mod lookup;
mod object;
mod parallel;
pub(crate) mod rules;
mod run;
mod schemas;
mod secrets;
mod session;
mod settings;
mod skip;
mod snippet;
mod template;
mod unpack;
mod validator;

use crate::base::Topic;
pub use crate::server::Severity;
pub use finding::{Finding, Object, Related};
pub(crate) use finding::{Skipped, Summary, Verdict};
pub(crate) use input::Inputs;
pub(crate) use run::Event;
pub(crate) use settings::Settings;
pub(crate) use skip::Skips;
pub(crate) use snippet::Snippet;
pub(crate) use template::Parameters;
pub(crate) use validator::Policy;
pub use validator::Validator;

/// Every rule but those that carry a repair's id.
pub(crate) fn topics() -> impl Iterator<Item = Topic> {
    rules::TOPICS.iter().chain(crate::server::rules::TOPICS).copied()
}

/// Every id that a finding can have.
pub(crate) fn all_topics() -> impl Iterator<Item = Topic> {
    topics().chain(crate::repair::all().map(|repair| repair.topic))
}
