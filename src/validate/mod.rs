//! The API server's verdict on manifests, offline. Start at [`Validator`].

mod base;
mod crds;
mod document;
mod excerpt;
mod finding;
mod in_place;
mod input;
mod locate;
mod locations;
mod lookup;
mod object;
mod parallel;
mod partial;
mod releases;
pub(crate) mod render;
mod repository;
pub(crate) mod rules;
mod run;
mod schemas;
mod secrets;
mod session;
mod settings;
mod skip;
mod snippet;
mod sops;
mod template;
mod unpack;
mod validator;
mod variables;

use crate::base::{Error, Result, Topic, wording};
pub use crate::server::Severity;
pub use finding::{Finding, Object, Related};
pub(crate) use finding::{Skipped, Summary, Unreadable, Verdict};
pub(crate) use input::Inputs;
pub(crate) use locations::Locations;
pub(crate) use run::{Event, Options};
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

/// `verb` is what the user wants done with those rules.
pub(crate) fn check_ids(given: &[String], verb: &str) -> Result<()> {
    let ids = || all_topics().map(|topic| topic.id);
    let Some(unknown) = given.iter().find(|rule| !ids().any(|id| id == *rule)) else { return Ok(()) };
    let help = wording::did_you_mean(unknown, ids()).unwrap_or("`kubemend explain` lists them".into());
    Err(Error::new(format_args!("there is no rule `{unknown}` to {verb}; {help}")))
}

/// Every id that a finding can have.
pub(crate) fn all_topics() -> impl Iterator<Item = Topic> {
    topics().chain(crate::repair::all().map(|repair| repair.topic))
}
