//! One way from a file up to a kustomization that nothing includes, with the edits that its objects meet.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::edit::{Edit, KindFacts, Passage, Patch};
use super::fields::read_words_as_text;
use super::graph::Graph;
use super::kustomization::Kustomization;
use super::target::Name;
use crate::manifest::{ObjectKey, is_left_out_by_kustomize, variables};
use crate::yaml::Node;

/// Overlays that include each other in many ways have more chains than can be followed. Past this many, the file must
/// also hold as it is written.
const MAX_CHAINS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Chain<'g> {
    graph: &'g Graph,
    /// From the file upwards.
    way: Vec<usize>,
    pub(super) edits: Vec<&'g Edit>,
    /// Every kustomization of the build, on the way or beside it.
    parts: Vec<usize>,
    /// The user says that what it builds is completed elsewhere.
    pub(in crate::workspace) is_declared_partial: bool,
}

/// What becomes of an object.
pub(crate) enum Delivery<'a> {
    /// What the overlays have set is marked with `Origin::Overlay`.
    Applied(Node<'a>),
    Deleted,
    /// It is there only for kustomize to read.
    LeftOut,
}

impl Graph {
    /// Empty if nothing builds the file.
    pub(in crate::workspace) fn chains_of_file(&self, file: &Path) -> Vec<Chain<'_>> {
        let listing = self.users_of(file).filter(|(_, user)| user.resources.iter().any(|it| it == file));
        let firsts: Vec<usize> = listing.map(|(index, _)| index).chain(self.gathering(file)).collect();
        self.ways_up(&firsts).into_iter().map(|way| self.chain(way, 0)).collect()
    }

    /// Each has only the edits that follow the patch.
    pub(in crate::workspace) fn chains_of_patch(&self, file: &Path) -> Vec<Chain<'_>> {
        let using = self.users_of(file).filter(|(_, user)| user.patches.iter().any(|(it, _)| it == file));
        let firsts: Vec<usize> = using.map(|(index, _)| index).collect();
        let mut chains: Vec<Chain> = self.ways_up(&firsts).into_iter().map(|way| self.chain(way, 0)).collect();
        for chain in &mut chains {
            let is_own = |edit: &&Edit| matches!(edit, Edit::Patch(patch) if patch.file.as_deref() == Some(file));
            if let Some(last) = chain.edits.iter().rposition(is_own) {
                chain.edits.drain(..=last);
            }
        }
        chains
    }

    /// Of what the kustomization at `index` has built.
    pub(in crate::workspace) fn chains_of_output(&self, index: usize) -> Vec<Chain<'_>> {
        self.ways_up(&[index]).into_iter().map(|way| self.chain(way, 1)).collect()
    }

    fn ways_up(&self, firsts: &[usize]) -> Vec<Vec<usize>> {
        let mut pending: Vec<Vec<usize>> = firsts.iter().rev().map(|&first| vec![first]).collect();
        let mut ways = Vec::new();
        while let Some(way) = pending.pop() {
            if ways.len() == MAX_CHAINS {
                ways.push(Vec::new());
                break;
            }
            let mut parents = way.last().map(|&last| self.parents(last)).unwrap_or_default();
            parents.retain(|parent| !way.contains(parent));
            pending.extend(parents.iter().rev().map(|parent| [&way[..], &[*parent]].concat()));
            if parents.is_empty() {
                ways.push(way);
            }
        }
        ways
    }

    /// The first `done` kustomizations of the way have made their edits already.
    fn chain(&self, way: Vec<usize>, done: usize) -> Chain<'_> {
        let mut edits = Vec::new();
        for (step, &index) in way.iter().enumerate().skip(done) {
            let own = &self.kustomizations[index];
            // What a component brings in meets only the components after it.
            let came_from = step.checked_sub(1).map(|below| way[below]);
            let is_below = |folder: &PathBuf| came_from.is_some() && self.in_folder(folder) == came_from;
            let first = own.components.iter().position(is_below).map_or(0, |at| at + 1);
            self.add_edits(own, first, &mut vec![index], &mut edits);
        }
        let parts: IndexSet<usize> = way.iter().rev().take(2).flat_map(|&index| self.indexes_below(index)).collect();
        Chain { graph: self, way, edits, parts: parts.into_iter().collect(), is_declared_partial: false }
    }

    fn add_edits<'g>(&'g self, own: &'g Kustomization, first: usize, open: &mut Vec<usize>, edits: &mut Vec<&'g Edit>) {
        for index in own.components[first..].iter().filter_map(|folder| self.in_folder(folder)) {
            if !open.contains(&index) {
                open.push(index);
                self.add_edits(&self.kustomizations[index], 0, open, edits);
                open.pop();
            }
        }
        edits.extend(&own.edits);
    }
}

impl<'g> Chain<'g> {
    pub(in crate::workspace) fn kustomizations(&self) -> impl DoubleEndedIterator<Item = &'g Kustomization> {
        self.way.iter().map(|&index| &*self.graph.kustomizations[index])
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &'g Kustomization> {
        self.parts.iter().map(|&index| &*self.graph.kustomizations[index])
    }

    /// A component is never applied by itself, so whoever uses it is in another repository or is yet to come.
    fn ends_in_component(&self) -> bool {
        self.kustomizations().next_back().is_some_and(|top| top.is_component)
    }

    /// Whether something that cannot be read from here may add to its objects.
    pub(crate) fn is_open(&self) -> bool {
        self.is_declared_partial || self.ends_in_component() || self.edits.contains(&&Edit::Unknown)
    }

    fn substitutes(&self) -> bool {
        let substitutes = |own: &Kustomization| own.flux.as_ref().is_some_and(|flux| flux.substitutes);
        if self.ends_in_component() {
            return self.graph.kustomizations.iter().any(|own| substitutes(own));
        }
        self.kustomizations().any(substitutes)
    }

    /// The object as the server will get it, with what only the cluster knows marked as unknown.
    pub(crate) fn deliver<'a>(&self, object: Node<'a>, kind: KindFacts) -> Delivery<'a> {
        let mut delivery = self.edit(object, kind);
        if let Delivery::Applied(object) = &mut delivery
            && self.substitutes()
        {
            variables::substitute(object, None);
        }
        delivery
    }

    /// Of the objects in its build, as they are written.
    pub(super) fn keys(&self) -> impl Iterator<Item = &'g ObjectKey> {
        self.parts.iter().flat_map(|&index| self.graph.keys_of(index))
    }

    fn start<'p, 'a>(&self, mut object: Node<'a>, kind: KindFacts<'p>) -> Passage<'p, 'a>
    where
        'g: 'p,
    {
        if !self.way.is_empty() {
            read_words_as_text(&mut object);
        }
        Passage {
            names: vec![Name::of(&object)],
            object,
            kind,
            configured: self.parts().flat_map(|part| &part.configured).collect(),
            has_own_schema: self.parts().any(|part| part.has_own_schema),
            is_deleted: false,
        }
    }

    /// Whether the object is one that `patch`, which is among its edits, is for.
    pub(super) fn selects(&self, patch: &Patch, object: Node, kind: KindFacts) -> bool {
        let mut passage = self.start(object, kind);
        for edit in &self.edits {
            if passage.is_deleted {
                break;
            } else if matches!(edit, Edit::Patch(own) if std::ptr::eq(own, patch)) && passage.is_selected_by(patch) {
                return true;
            }
            passage.apply(edit);
        }
        false
    }

    pub(super) fn edit<'a>(&self, object: Node<'a>, kind: KindFacts) -> Delivery<'a> {
        let mut passage = self.start(object, kind);
        for edit in &self.edits {
            passage.apply(edit);
            if passage.is_deleted {
                return Delivery::Deleted;
            }
        }
        if is_left_out_by_kustomize(&passage.object) {
            return Delivery::LeftOut;
        }
        passage.quote_annotations();
        let variables: Vec<&str> = self.parts().flat_map(|part| &part.variables).map(String::as_str).collect();
        if !variables.is_empty() {
            passage.fill_in(&variables);
        }
        self.follow_references(&mut passage.object);
        self.follow_renames(&mut passage.object);
        Delivery::Applied(passage.object)
    }
}
