//! The texts of short files, kept from one reading for the next, which is then spared opening them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Backing, Piece, Reading, Source};
use crate::yaml::Span;

/// A longer file takes hardly more time to open again than its memory takes to get.
const LONGEST_FILE: usize = 2 << 10;

/// Where a file's text stands among those of its neighbours.
#[derive(Default)]
pub(in crate::workspace) struct KeptText(Mutex<Option<(Arc<str>, Span)>>);

/// Puts the texts of a run of files into one block. Blocks of their own would be scattered among those that are in use.
pub(in crate::workspace) struct Keeper {
    texts: String,
    places: Vec<(Arc<Source>, Span)>,
}

impl KeptText {
    pub(super) fn hand_out(&self, reading: Reading) -> Option<String> {
        let mut kept = self.lock();
        let text = kept.as_ref().map(|(texts, span)| texts[span.range()].to_owned());
        if reading == Reading::Last {
            *kept = None;
        }
        text
    }

    fn lock(&self) -> MutexGuard<'_, Option<(Arc<str>, Span)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Keeper {
    /// Room that is not used costs nothing, and to grow would leave blocks behind.
    pub(in crate::workspace) fn for_files(count: usize) -> Self {
        Self { texts: String::with_capacity(count * LONGEST_FILE), places: Vec::with_capacity(count) }
    }

    /// `piece` must be all of its file.
    pub(in crate::workspace) fn offer(&mut self, piece: &Piece) {
        if piece.text.len() <= LONGEST_FILE {
            let start = self.texts.len();
            self.texts.push_str(&piece.text);
            self.places.push((Arc::clone(&piece.source), Span::new(start, self.texts.len())));
        }
    }

    pub(in crate::workspace) fn bytes(&self) -> usize {
        self.texts.len()
    }

    pub(in crate::workspace) fn keep(self) {
        let texts = Arc::<str>::from(self.texts);
        for (source, span) in self.places {
            if let Backing::File { kept, .. } = &source.backing {
                *kept.lock() = Some((Arc::clone(&texts), span));
            }
        }
    }
}
