//! The objects that a patch is really applied to. What it says of itself may be untrue of them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::chain::{Chain, Delivery};
use super::edit::{Edit, KindFacts, Patch};
use super::graph::Graph;
use super::kustomization::documents_of;
use crate::manifest;
use crate::yaml::Node;

/// A patch for more objects and overlays than this is judged by itself.
const MAX_CANDIDATES: usize = 256;

/// An object as it is written, and a way up on which it passes a patch.
pub(crate) struct Candidate<'g> {
    pub object: Node<'static>,
    pub chain: Chain<'g>,
    patch: &'g Patch,
}

impl Candidate<'_> {
    /// `None` if the patch is not for it.
    pub(crate) fn deliver(&self, kind: KindFacts) -> Option<Delivery<'static>> {
        let is_patched = self.chain.selects(self.patch, self.object.clone(), kind);
        is_patched.then(|| self.chain.deliver(self.object.clone(), kind))
    }
}

impl Graph {
    /// For `written`, which is a document of `file`. Only their delivery tells which of them it selects.
    pub(in crate::workspace) fn candidates_of_patch(&self, file: &Path, written: &Node) -> Vec<Candidate<'_>> {
        let is_it = |patch: &Patch| {
            patch.file.as_deref() == Some(file)
                && ["kind", "metadata.name", "metadata.namespace"]
                    .iter()
                    .all(|it| patch.content.text(it) == written.text(it))
        };
        let mut resources: IndexSet<&PathBuf> = IndexSet::new();
        for chain in self.chains_of_patch(file) {
            resources.extend(chain.parts().flat_map(|part| &part.resources));
        }
        let mut candidates = Vec::new();
        for resource in resources {
            let mut documents = None;
            for chain in self.chains_of_file(resource) {
                let patches =
                    chain.edits.iter().filter_map(|edit| if let Edit::Patch(it) = edit { Some(it) } else { None });
                for patch in patches.filter(|patch| is_it(patch)) {
                    let documents = documents.get_or_insert_with(|| documents_of(&self.files, resource));
                    for member in documents.iter().flat_map(manifest::members).filter(|it| patch.may_be_for(it.kind)) {
                        candidates.push(Candidate { object: member.node.clone(), chain: chain.clone(), patch });
                    }
                }
            }
            if candidates.len() > MAX_CANDIDATES {
                return Vec::new();
            }
        }
        candidates
    }
}
