//! One look through the input's text before it is checked. Nothing is parsed.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::kind_finder::KindFinder;
use crate::admission::{self, Part};
use crate::workspace::{Arrival, Piece, Workspace};

/// A scan keeps no more, since most inputs turn out to have no policy.
const MAX_SCANNED_BYTES: usize = 4 << 20;

/// What it has shown.
#[derive(Default)]
pub(in crate::validate) struct Scan {
    pub may_hold_policy: bool,
    /// Those that may be of a kind which has a part in admission. `None` if the input must be read for them.
    documents: Mutex<Option<Vec<Arc<Piece>>>>,
}

/// Of a run of files.
#[derive(Default)]
struct Seen {
    documents: Vec<Arc<Piece>>,
    kinds: FxHashSet<String>,
    has_sign: bool,
}

impl Seen {
    fn add_kind(&mut self, kind: &str) {
        // The items of a `RoleList` need not name theirs.
        let kind = kind.strip_suffix("List").unwrap_or(kind);
        if !self.kinds.contains(kind) {
            self.kinds.insert(kind.to_owned());
        }
    }
}

impl Scan {
    /// Of an input that is all at hand.
    pub(in crate::validate) fn of_pieces<'p>(
        workspace: &Workspace,
        pieces: impl Iterator<Item = &'p Piece> + Clone,
    ) -> Self {
        let may_hold_policy = pieces.clone().any(may_hold_policy) || may_get_a_level(workspace, pieces);
        Self { may_hold_policy, documents: Mutex::default() }
    }

    /// With the kinds that the input names in the usual way.
    pub(in crate::validate) fn of(workspace: &Workspace, threads: usize) -> (Self, FxHashSet<String>) {
        let finder = KindFinder::new(Part::ALL.iter().map(|(.., kind)| *kind));
        // An overlay may bring them to a Namespace in another file.
        let labels = memmem::Finder::new(admission::POD_SECURITY_DOMAIN);
        let is_of_interest = |seen: &mut Seen, text: &str| {
            seen.has_sign |= labels.find(text.as_bytes()).is_some();
            finder.search(text, |kind| seen.add_kind(kind))
        };
        let bytes = AtomicUsize::new(0);
        let look = |seen: &mut Seen, piece: &Piece| {
            if !is_of_interest(seen, &piece.text) {
                return;
            }
            for document in finder.documents_in(piece) {
                seen.has_sign |= may_hold_policy(&document);
                if bytes.fetch_add(document.text.len(), Relaxed) <= MAX_SCANNED_BYTES {
                    seen.documents.push(document);
                }
            }
        };
        let mut all = Seen::default();
        workspace.read_ahead(threads, is_of_interest, look, |seen| {
            all.documents.extend(seen.documents);
            all.kinds.extend(seen.kinds);
            all.has_sign |= seen.has_sign;
        });
        let Seen { documents, kinds, has_sign } = all;
        let is_whole = bytes.into_inner() <= MAX_SCANNED_BYTES;
        let may_hold_policy = has_sign || !is_whole || may_get_a_level(workspace, documents.iter().map(|it| &**it));
        (Self { may_hold_policy, documents: is_whole.then_some(documents).into() }, kinds)
    }

    /// Most turn out to be no policy, and need not be held any longer.
    pub(super) fn take_documents(&self) -> Option<Vec<Arc<Piece>>> {
        self.documents.lock().unwrap_or_else(PoisonError::into_inner).take()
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
