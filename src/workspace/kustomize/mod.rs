//! What kustomize and Flux do with a repository's files, worked out without running either.
//!
//! A [`Graph`] knows which [`Kustomization`] uses which file. A [`Chain`] is one way up from a file to something that
//! is applied, and makes the edits on that way to one object.

mod chain;
mod edit;
mod fields;
mod flux;
mod graph;
mod json_patch;
mod kustomization;
mod merge;
mod odd_names;
mod patched;
mod references;
mod replacement;
mod target;
mod transformers;
mod unused;

pub(crate) use chain::{Chain, Delivery};
pub(crate) use edit::KindFacts;
pub(super) use graph::Graph;
pub(super) use kustomization::{FILE_NAMES, HelmChart, Kustomization, documents_of, file_in};
pub(super) use odd_names::listed_under_odd_names;
pub(crate) use patched::Candidate;
pub(crate) use target::Target;
pub(super) use unused::{PatchUse, uses_of_patches};
