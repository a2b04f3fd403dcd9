//! What is applied together, and in which way.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Applying, Chain, Source, Workspace};
use crate::server::Way;

/// Objects that reach one cluster, so that the policies among them govern the rest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Batch {
    /// All that nothing builds on.
    Loose,
    /// What a final kustomization would build from the files: its own file, and its name if it is Flux's.
    Overlay(PathBuf, String),
    /// What a tool has printed, by the build's address.
    Build(usize),
    /// What Flux or Argo CD applies to one cluster: the file that it all starts from, and the cluster's name.
    Cluster(PathBuf, String),
}

impl Batch {
    /// Of an overlay that was not built, what it generates is not known. A cluster may get more from other repositories.
    pub(crate) fn is_whole(&self) -> bool {
        !matches!(self, Self::Overlay(..) | Self::Cluster(..))
    }
}

impl Workspace {
    /// That of the objects of `source` at the end of `chain`, or as they are if it has none.
    pub(crate) fn batch_of(&self, source: &Source, chain: Option<&Chain>) -> Batch {
        match (&source.build, chain.and_then(|chain| chain.kustomizations().next_back())) {
            (Some(build), _) if let Some((root, name)) = build.cluster() => Batch::Cluster(root.into(), name.into()),
            (Some(build), _) => Batch::Build(Arc::as_ptr(build).addr()),
            (None, Some(top)) => {
                Batch::Overlay(top.file.clone(), top.flux.as_ref().map(|flux| flux.name.clone()).unwrap_or_default())
            }
            (None, None) => Batch::Loose,
        }
    }

    /// `None` if nothing tells.
    pub(crate) fn way_of(&self, applying: &Applying) -> Option<Way> {
        applying.way.or(self.selection.way).or(applying.usual_way)
    }
}
