//! The API server's verdict on manifests, offline. Start at [`Validator`].

mod document;
mod duplicates;
mod finding;
mod known;
mod locate;
mod object;
mod policies;
mod rendered;
mod run;
mod schemas;
mod secrets;
mod snippet;
mod summary;
mod tally;
mod validator;

pub use crate::server::Severity;
pub(crate) use finding::Verdict;
pub use finding::{Finding, Object, Related};
pub(crate) use known::KnownFindings;
pub(crate) use run::{Event, Options, Telling};
pub(crate) use schemas::Locations;
pub(crate) use secrets::without_secrets;
pub(crate) use snippet::Snippet;
pub(crate) use summary::Summary;
pub(crate) use validator::Preparation;
pub use validator::Validator;
