//! What Flux's controllers build.

mod generated;
mod kustomization;
mod post_build;
mod references;
mod release;
mod version;

pub(super) use kustomization::kustomization;
pub(super) use post_build::{after_build, has_its_variables};
pub(super) use references::{dangling_references, has_its_sources};
pub(super) use release::{has_remote_chart, helm_release};
