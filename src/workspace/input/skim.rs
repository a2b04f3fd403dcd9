//! A look through a source that never holds much of it. For a long document that costs half of what its piece does.

use std::io;
use std::sync::Arc;

use super::text::{READ_BYTES, Text};
use super::{Piece, Source};

/// What is looked for, with all that tells of it, is shorter.
const OVERLAP_BYTES: usize = 1 << 10;

pub(in crate::workspace) enum Skimmed {
    /// The text is short, and this is all of it.
    Whole(Piece),
    OfInterest,
    OfNoInterest,
}

/// `is_of_interest` gets stretches of a long text, which overlap and are cut anywhere. `room` is what an earlier text
/// has left, and is still in the processor's cache.
pub(in crate::workspace) fn skim(
    source: &Arc<Source>,
    mut room: String,
    mut is_of_interest: impl FnMut(&str) -> bool,
) -> io::Result<Skimmed> {
    let mut text = Text::open(source)?;
    room.clear();
    text.held = room;
    loop {
        text.read_more()?;
        if text.is_over && text.offset == 0 {
            return Ok(Skimmed::Whole(Piece::all_of(Arc::clone(source), text.held)));
        }
        if text.is_over || text.held.len() >= READ_BYTES {
            if is_of_interest(&text.held) {
                return Ok(Skimmed::OfInterest);
            } else if text.is_over {
                return Ok(Skimmed::OfNoInterest);
            }
            text.forget_before(text.end() - OVERLAP_BYTES);
        }
    }
}
