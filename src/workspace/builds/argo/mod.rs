//! What Argo CD builds.

mod application;
mod directory;
mod generators;
mod git;
mod set;
mod templates;
mod tools;

pub(super) use application::application;
pub(super) use directory::print_files;
pub(super) use set::application_set;
