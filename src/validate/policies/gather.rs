//! Finds the policies in a run's input, and the batches that each belongs to.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kind_finder::KindFinder;
use super::member::Member;
use super::scan::Scan;
use crate::admission::{self, Part};
use crate::base::Gvk;
use crate::catalog::Shape;
use crate::manifest::{Reader, is_of_kind};
use crate::validate::run::Run;
use crate::validate::schemas::Asker;
use crate::workspace::{Batch, Delivery, KindFacts, Piece, Role};
use crate::yaml::{self, Node, Position, Span};

/// An object where it is written.
pub(in crate::validate) struct Found {
    pub piece: Arc<Piece>,
    /// Its document.
    pub part: Span,
    pub object: Node<'static>,
    /// Of its name.
    pub(super) line: usize,
    /// A cluster has it already.
    pub(super) is_live: bool,
}

pub(super) struct Gathered {
    /// Of every batch. The later wins, and the batch's own win over all of them.
    pub shared: Vec<Member>,
    pub own: FxHashMap<Batch, Vec<Member>>,
    /// The kinds of parameters that the cluster has listed.
    pub listed: FxHashSet<Gvk>,
    /// It has refused to list one.
    pub has_unlisted: bool,
}

impl Found {
    /// A Template's objects are not among them, since nothing says where it is processed.
    pub(super) fn all_in(piece: &Arc<Piece>, reader: &Reader, is_wanted: &dyn Fn(&Node) -> bool) -> Vec<Self> {
        let lines = OnceLock::new();
        let mut found = Vec::new();
        for (part, document) in yaml::parts(&piece.text) {
            let Ok(document) = document else { continue };
            for object in reader.read(document.root, &piece.text[part.range()]).objects {
                if object.template.is_none() && is_wanted(&object.node) {
                    let name = object.node.find("metadata.name").unwrap_or(&object.node).span;
                    let lines = lines.get_or_init(|| yaml::Lines::new(&piece.text));
                    let Position { line, .. } = piece.position(lines, name.start);
                    found.push(Self {
                        piece: Arc::clone(piece),
                        part,
                        object: object.node.into_owned(),
                        line,
                        is_live: false,
                    });
                }
            }
        }
        found
    }
}

pub(super) fn gvk_of(object: &Node) -> Gvk {
    Gvk::from_api_version(object.text("apiVersion"), object.text("kind"))
}

/// What cannot be read is reported when it is checked.
fn in_input(run: &Run, scanned: Option<&[Arc<Piece>]>, kinds: &[Gvk]) -> Vec<Arc<Found>> {
    let mut found = Vec::new();
    let is_wanted = |object: &Node| kinds.iter().any(|gvk| is_of_kind(object, gvk));
    let mut read = |document: &Arc<Piece>| {
        found.extend(Found::all_in(document, run.reader_of(&document.source), &is_wanted).into_iter().map(Arc::new));
    };
    let finder = KindFinder::new(kinds.iter().map(|gvk| gvk.kind.as_str()));
    if let Some(documents) = scanned {
        documents.iter().filter(|document| finder.may_be_in(&document.text)).for_each(read);
    } else if !kinds.is_empty() {
        for document in run.workspace.pieces().flatten().flat_map(|piece| finder.documents_in(&piece)) {
            read(&document);
        }
    }
    found
}

/// `None` if nothing that it finds governs an object.
pub(super) fn gather(run: &Run, scan: &Scan) -> Option<Gathered> {
    let named = &run.validator.named_policies;
    let scanned = scan.take_documents();
    let playing = |are_classes: bool| {
        let parts = Part::ALL.iter().filter(|(part, ..)| part.is_class() == are_classes);
        in_input(run, scanned.as_deref(), &Vec::from_iter(parts.map(|(_, group, kind)| Gvk::new(group, "", kind))))
    };
    let mut own = playing(false);
    if own.is_empty() && named.is_empty() {
        return None;
    }
    if named.objects.iter().chain(&own).any(|found| Part::of(&found.object).is_some_and(Part::minds_classes)) {
        own.extend(playing(true));
    }
    let wanted = named.objects.iter().chain(&own).filter_map(|found| admission::param_kind(&found.object));
    let param_kinds = Vec::from_iter(IndexSet::<Gvk>::from_iter(wanted));
    let mut gathered =
        Gathered { shared: Vec::new(), own: FxHashMap::default(), listed: FxHashSet::default(), has_unlisted: false };
    let mut shared = Vec::new();
    for gvk in &param_kinds {
        match named.list(gvk) {
            Some(Ok(objects)) => {
                shared.extend(objects);
                gathered.listed.insert(gvk.clone());
            }
            Some(Err(_)) => gathered.has_unlisted = true,
            None => {}
        }
    }
    let is_needed = |object: &Node| Part::of(object).is_some() || param_kinds.iter().any(|gvk| is_of_kind(object, gvk));
    shared.extend(named.objects.iter().filter(|found| is_needed(&found.object)).cloned());
    let member = |found: Arc<Found>, delivered| {
        let is_parameter = param_kinds.iter().any(|gvk| is_of_kind(&found.object, gvk));
        Member::new(run, found, delivered, is_parameter)
    };
    gathered.shared = shared.into_iter().map(|found| member(found, None)).collect();
    let has_part = |gvk: &&Gvk| Part::ALL.iter().any(|(_, group, kind)| gvk.is(group, kind));
    own.extend(in_input(run, None, &Vec::from_iter(param_kinds.iter().filter(|gvk| !has_part(gvk)).cloned())));
    let mut placed = Vec::new();
    for found in own {
        for (batch, delivered) in destinations(run, &found) {
            placed.push((batch, member(Arc::clone(&found), delivered)));
        }
    }
    let all = gathered.shared.iter().chain(placed.iter().map(|(_, member)| member));
    let do_namespaces_matter = all.map(Member::written).any(admission::minds_namespaces);
    for (batch, member) in placed {
        if do_namespaces_matter || Part::of(member.written()) != Some(Part::Namespace) {
            gathered.own.entry(batch).or_default().push(member);
        }
    }
    Some(gathered)
}

/// Each with the object as overlays leave it there.
fn destinations(run: &Run, found: &Found) -> Vec<(Batch, Option<Node<'static>>)> {
    let Run { workspace, schemas, .. } = run;
    let source = &found.piece.source;
    let role = workspace.role_of(source);
    if matches!(role, Role::Patch(_) | Role::ToolInput) || workspace.is_declared_partial(source) {
        return Vec::new();
    }
    let chains = workspace.chains_of(source, &role, true);
    let gvk = gvk_of(&found.object);
    let asker = Asker { object: &found.object, file: &source.name, is_in_template: false };
    let Some(schema) = schemas.first().filter(|_| !chains.is_empty()).map(|schemas| schemas.kind(&gvk, asker)) else {
        return vec![(workspace.batch_of(source, None), None)];
    };
    let shape = if gvk.is_kubernetes() { schema.shape() } else { Shape::UNKNOWN };
    let kind = KindFacts { shape, is_namespaced: schema.is_namespaced().unwrap_or(true) };
    let mut all = Vec::new();
    for chain in &chains {
        if let Delivery::Applied(object) = chain.deliver(found.object.clone(), kind) {
            all.push((workspace.batch_of(source, Some(chain)), Some(object)));
        }
    }
    all
}
