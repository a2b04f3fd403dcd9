//! Finds the policies in a run's input, and the batches that each belongs to.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kind_finder::KindFinder;
use super::member::Member;
use crate::admission::{self, Part};
use crate::base::Gvk;
use crate::catalog::Shape;
use crate::manifest::{Reader, is_of_kind};
use crate::validate::run::Run;
use crate::validate::schemas::Asker;
use crate::workspace::{Arrival, Batch, Delivery, KindFacts, Piece, Role, Workspace};
use crate::yaml::{self, Node, Position, Span};

/// A scan keeps no more, since most inputs turn out to have no policy.
const MAX_SCANNED_BYTES: usize = 4 << 20;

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

/// Whether an overlay, which need not be in the input, may give a Namespace in `pieces` the labels of Pod Security.
fn may_get_a_level<'p>(workspace: &Workspace, mut pieces: impl Iterator<Item = &'p Piece>) -> bool {
    let may_be_edited = |piece: &Piece| piece.source.arrival != Arrival::Stream && piece.text.contains("Namespace");
    pieces.any(may_be_edited) && workspace.overlays_may_write(admission::POD_SECURITY_DOMAIN)
}

fn may_hold_policy(piece: &Piece) -> bool {
    admission::SIGNS.iter().any(|sign| memmem::find(piece.text.as_bytes(), sign.as_bytes()).is_some())
}

/// What one look through the input's text has shown.
pub(in crate::validate) struct Scan {
    pub may_hold_policy: bool,
    /// Those that may be of a kind which has a part in admission. `None` if the input must be read for them.
    documents: Option<Vec<Arc<Piece>>>,
}

impl Scan {
    /// Of an input that is all at hand.
    pub(super) fn of_pieces<'p>(workspace: &Workspace, pieces: impl Iterator<Item = &'p Piece> + Clone) -> Self {
        let may_hold_policy = pieces.clone().any(may_hold_policy) || may_get_a_level(workspace, pieces);
        Self { may_hold_policy, documents: None }
    }

    pub(super) fn of(workspace: &Workspace, threads: usize) -> Self {
        let finder = KindFinder::new(Part::ALL.iter().map(|(.., kind)| *kind));
        // An overlay may bring them to a Namespace in another file.
        let labels = memmem::Finder::new(admission::POD_SECURITY_DOMAIN);
        let bytes = AtomicUsize::new(0);
        let has_sign = AtomicBool::new(false);
        let look = |kept: &mut Vec<Arc<Piece>>, piece: &Piece| {
            let documents = finder.documents_in(piece);
            let is_sign =
                || labels.find(piece.text.as_bytes()).is_some() || documents.iter().any(|it| may_hold_policy(it));
            if !has_sign.load(Relaxed) && is_sign() {
                has_sign.store(true, Relaxed);
            }
            for document in documents {
                if bytes.fetch_add(document.text.len(), Relaxed) <= MAX_SCANNED_BYTES {
                    kept.push(document);
                }
            }
        };
        let mut documents = Vec::new();
        let is_of_interest = |text: &str| finder.may_be_in(text) || labels.find(text.as_bytes()).is_some();
        workspace.read_ahead(threads, is_of_interest, look, |kept| documents.extend(kept));
        let is_whole = bytes.into_inner() <= MAX_SCANNED_BYTES;
        let may_hold_policy =
            has_sign.into_inner() || !is_whole || may_get_a_level(workspace, documents.iter().map(|it| &**it));
        Self { may_hold_policy, documents: is_whole.then_some(documents) }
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
    let playing = |are_classes: bool| {
        let parts = Part::ALL.iter().filter(|(part, ..)| part.is_class() == are_classes);
        in_input(
            run,
            scan.documents.as_deref(),
            &Vec::from_iter(parts.map(|(_, group, kind)| Gvk::new(group, "", kind))),
        )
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
    for found in own {
        for (batch, delivered) in destinations(run, &found) {
            gathered.own.entry(batch).or_default().push(member(Arc::clone(&found), delivered));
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
