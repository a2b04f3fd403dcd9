//! Finds the objects that have the kind, namespace and name of an earlier one.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::document::{self, Checked, Naming};
use super::locate::Locator;
use super::run::Run;
use super::{Related, Severity, Verdict};
use crate::check::{Extent, own_skips};
use crate::manifest::{self, ObjectKey, Reader};
use crate::rule::Rule;
use crate::server::Fault;
use crate::workspace::{Arrival, Piece, Role, Source};
use crate::yaml::{Lines, Position, Span};

/// What it takes to know an object again, and to find it in its piece.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    /// Of its [`ObjectKey`].
    pub hash: u64,
    pub name: Span,
    /// Its document.
    pub part: Span,
    /// Among the document's objects.
    pub position: usize,
}

/// It is given the pieces in the order of the input.
pub(super) struct Duplicates<'a> {
    run: &'a Run<'a>,
    file: OpenFile,
    /// The file of the first object of each key in each folder, by the hashes of both.
    in_folders: FxHashMap<(u64, u64), Arc<Source>>,
}

/// Where the first object of each key has its name, by the key's hash.
type FirstNames = FxHashMap<u64, (Position, Position)>;

#[derive(Default)]
struct OpenFile {
    /// The hash of the key of each object so far.
    keys: FxHashSet<u64>,
    /// They are only looked for if an object comes twice.
    names: Option<FirstNames>,
    /// Whether an object may stand twice in it.
    holds_parts: Option<bool>,
}

struct Duplicate {
    /// That of its verdict.
    index: usize,
    identity: Identity,
    /// `None` if the earlier object is in the same file.
    other_file: Option<Arc<Source>>,
}

impl<'a> Duplicates<'a> {
    pub(super) fn new(run: &'a Run<'a>) -> Self {
        Self { run, file: OpenFile::default(), in_folders: FxHashMap::default() }
    }

    pub(super) fn close_file(&mut self) {
        self.file = OpenFile::default();
    }

    /// Adds a finding to the verdict on each.
    pub(super) fn check(&mut self, piece: &Piece, verdicts: &mut [(Verdict, Option<Identity>)]) {
        let found = self.find(piece, verdicts);
        if found.is_empty() || *self.file.holds_parts.get_or_insert_with(|| holds_parts(self.run, &piece.source)) {
            return;
        }
        let locator = Locator::new(self.run, piece);
        if self.file.names.is_none() && found.iter().any(|duplicate| duplicate.other_file.is_none()) {
            self.file.names = Some(first_names(&self.run.validator.reader, piece));
        }
        for of_document in found.chunk_by(|one, other| one.identity.part == other.identity.part) {
            self.tell(piece, &locator, of_document, verdicts);
        }
    }

    fn find(&mut self, piece: &Piece, verdicts: &[(Verdict, Option<Identity>)]) -> Vec<Duplicate> {
        let mut found = Vec::new();
        if self.run.validator.checker.filter.skips_rule(Rule::DuplicateObject) {
            return found;
        }
        let is_alone = piece.is_whole() && verdicts.len() == 1;
        for (index, (_, identity)) in verdicts.iter().enumerate() {
            let Some(identity) = *identity else { continue };
            if !is_alone && !self.file.keys.insert(identity.hash) {
                found.push(Duplicate { index, identity, other_file: None });
            } else if let Some(other) = self.earlier_in_folder(&piece.source, identity.hash) {
                found.push(Duplicate { index, identity, other_file: Some(other) });
            }
        }
        found
    }

    /// All of `found` stand in one document, which is read again for them.
    fn tell(
        &self,
        piece: &Piece,
        locator: &Locator,
        found: &[Duplicate],
        verdicts: &mut [(Verdict, Option<Identity>)],
    ) {
        let source = &piece.source;
        let Some(part) = found.first().map(|duplicate| duplicate.identity.part) else { return };
        let written = document::read_again(self.run, piece, part);
        let as_written = |position: usize| written.objects.get(position).map(|object| &object.node);
        let mut checked = Vec::new();
        for Duplicate { identity, other_file, .. } in found {
            let message = match other_file {
                Some(other) => format!("an object in {} has this kind, namespace and name too", other.name),
                None => "an earlier object has this kind, namespace and name".to_owned(),
            };
            let mut fault = Fault::at(Severity::Warning, Rule::DuplicateObject, identity.name, message);
            fault.below("metadata").below("name");
            let object = as_written(identity.position);
            let releases = (0..self.run.schemas.len()).filter(|release| source.is_for_release(*release));
            checked.push(Checked {
                position: Some(identity.position),
                object: object.and_then(Naming::of),
                ..Checked::of_text(fault, object.map(own_skips).unwrap_or_default(), releases)
            });
        }
        let mut located = Vec::new();
        locator.locate(part, checked, &as_written, &mut located);
        for (Duplicate { index, identity, other_file }, (own, _)) in found.iter().zip(located) {
            let names = self.file.names.as_ref().filter(|_| other_file.is_none());
            let earlier = names.and_then(|names| names.get(&identity.hash));
            let verdict = &mut verdicts[*index].0;
            verdict.object = own.object.or(verdict.object.take());
            for mut finding in own.findings {
                if finding.rendered_from.is_none() || finding.file == *source.name && source.build.is_none() {
                    finding.related = earlier.map(|place| Related::new(*place, "the earlier one".to_owned()));
                }
                verdict.add(finding);
            }
        }
    }

    /// Another file of its folder that has the object, if `kubectl apply -f` of that folder is how both are applied.
    fn earlier_in_folder(&mut self, source: &Arc<Source>, key: u64) -> Option<Arc<Source>> {
        // Only the builds show that nothing else applies the files.
        if self.run.workspace.rendering().is_none() || !matches!(source.arrival, Arrival::InFolder | Arrival::Named) {
            return None;
        }
        let folder = source.name.trim_start_matches("./").rsplit_once('/').map_or("", |(folder, _)| folder);
        let earlier =
            self.in_folders.entry((FxBuildHasher.hash_one(folder), key)).or_insert_with(|| Arc::clone(source));
        let workspace = self.run.workspace;
        let is_plain = |own: &Source| {
            matches!(workspace.role_of(own), Role::Unlisted)
                && !workspace.is_declared_partial(own)
                && !workspace.is_applied_by_nothing(own)
        };
        (!Arc::ptr_eq(earlier, source)
            && !workspace.is_same_file(earlier, source)
            && is_plain(earlier)
            && is_plain(source))
        .then(|| Arc::clone(earlier))
    }
}

fn holds_parts(run: &Run, source: &Source) -> bool {
    run.validator.checker.extent_of_built_in() != Extent::Whole
        || run.workspace.is_declared_partial(source)
        || matches!(run.workspace.role_of(source), Role::Patch(_) | Role::ToolInput)
}

/// The hash of its key and the place of its name, if no other object may have the same.
pub(super) fn unique_name(object: &manifest::Object) -> Option<(u64, Span)> {
    // Several Templates in a file are seldom processed alike.
    if object.template.is_some() || object.is_template() {
        return None;
    }
    let name =
        object.node.find("metadata.name").filter(|name| !name.is_unknown() && !manifest::is_hook(&object.node))?;
    Some((FxBuildHasher.hash_one(ObjectKey::of(&object.node)?), name.span))
}

/// In all of `piece`'s file. It reads that again, since to keep each name's place would double the memory for a long one.
fn first_names(reader: &Reader, piece: &Piece) -> FirstNames {
    let mut names = FirstNames::default();
    let mut add = |piece: &Piece| {
        let lines = Lines::new(&piece.text);
        for (hash, name) in reader.objects_in(&piece.text).filter_map(|object| unique_name(&object)) {
            names.entry(hash).or_insert_with(|| (piece.position(&lines, name.start), piece.position(&lines, name.end)));
        }
    };
    if piece.is_whole() {
        add(piece);
    } else {
        piece.source.pieces().flatten().for_each(|piece| add(&piece));
    }
    names
}
