//! Cuts a long file between its documents and its Lists' items, so that it is checked on all cores and never held whole.

use std::io;
use std::sync::Arc;

use memchr::memmem;

use super::json_scan::JsonScan;
use super::long_list::LongList;
use super::text::{READ_BYTES, Text};
use super::{Arrival, Backing, Source};
use crate::check::Skipped;
use crate::workspace::Unreadable;
use crate::yaml::{Lines, Position};

/// A shorter List is read whole.
const LONG_LIST_BYTES: usize = 2 << 20;
const MAX_DOCUMENT_BYTES: usize = 128 << 20;
const GIT_CRYPT: &str = "\0GITCRYPT\0";

/// Whole documents of one file, or a batch of a [`LongList`].
pub(crate) struct Piece {
    pub source: Arc<Source>,
    pub text: String,
    /// Where the text starts in its file, or the items of a batch.
    start: Position,
    /// How many lines stand before the items of a batch.
    head_lines: usize,
    pub is_last: bool,
}

impl Piece {
    /// All of a text that is at hand.
    pub(crate) fn whole(name: &str, text: String) -> Self {
        Self::all_of(Arc::new(Source::new(name, Arrival::Named, Backing::Nothing)), text)
    }

    pub(super) fn all_of(source: Arc<Source>, text: String) -> Self {
        Self { source, text, start: Position::START, head_lines: 0, is_last: true }
    }

    /// Where an offset into the text, which has these `lines`, stands in the file.
    pub(crate) fn position(&self, lines: &Lines, offset: u32) -> Position {
        self.place(lines.position(offset))
    }

    /// Where a position in the text stands in the file.
    pub(in crate::workspace) fn place(&self, Position { line, column }: Position) -> Position {
        match line.saturating_sub(self.head_lines) {
            0 => self.start,
            1 => Position { line: self.start.line, column: self.start.column + column - 1 },
            line => Position { line: self.start.line + line - 1, column },
        }
    }

    /// Its documents that `is_wanted`, each as a piece. Where it cannot be cut without parsing, that is all of it.
    pub(crate) fn documents_if(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Self> {
        let cuts = Vec::from_iter(memmem::find_iter(self.text.as_bytes(), b"\n---").map(|at| at + 1));
        if cuts.is_empty() || self.head_lines > 0 {
            let whole = || Self { source: Arc::clone(&self.source), text: self.text.clone(), ..*self };
            return Vec::from_iter(is_wanted(&self.text).then(whole));
        }
        let mut documents = Vec::new();
        let mut start = self.start;
        let mut counted = 0;
        for (from, to) in [0].iter().chain(&cuts).zip(cuts.iter().chain([&self.text.len()])) {
            let text = &self.text[*from..*to];
            if is_wanted(text) {
                start = start.after(&self.text[counted..*from]);
                counted = *from;
                let source = Arc::clone(&self.source);
                documents.push(Self { source, text: text.to_owned(), start, head_lines: 0, is_last: false });
            }
        }
        documents
    }

    /// Of two pieces of one source.
    pub(in crate::workspace) fn starts_before(&self, other: &Self) -> bool {
        (self.start.line, self.start.column) < (other.start.line, other.start.column)
    }

    /// Why its file is not checked, if that does not turn on what it holds.
    pub(crate) fn why_unread(&self) -> Option<Skipped> {
        match self.source.arrival {
            Arrival::Unread(why) => Some(why),
            _ => (self.is_whole() && self.text.starts_with(GIT_CRYPT)).then_some(Skipped::Encrypted),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.is_last && self.start == Position::START
    }
}

#[derive(Default)]
pub(super) struct Splitter {
    file: Option<OpenFile>,
}

struct OpenFile {
    source: Arc<Source>,
    text: Text,
    /// Of what `text` holds.
    start: Position,
    /// The offset up to which `text` has been searched for a place to cut.
    searched: usize,
    json: JsonScan,
    /// The one that is being handed out.
    list: Option<LongList>,
    /// The second reading that finds long Lists, and the offset of the last document that it tried.
    ahead: Option<(Text, usize)>,
}

impl Splitter {
    pub(super) fn start(&mut self, source: Arc<Source>) -> Result<(), Unreadable> {
        let text = Text::open(&source).map_err(|error| Unreadable::new(&source.name, error))?;
        let json = JsonScan::default();
        self.file = Some(OpenFile { source, text, start: Position::START, searched: 0, json, list: None, ahead: None });
        Ok(())
    }

    /// `None` once the file is done. Every file gives at least one piece or an error.
    pub(super) fn next(&mut self) -> Option<Result<Piece, Unreadable>> {
        let file = self.file.as_mut()?;
        let piece = file.next().map_err(|error| Unreadable::new(&file.source.name, error));
        if !piece.as_ref().is_ok_and(|piece| !piece.is_last) {
            self.file = None;
        }
        Some(piece)
    }
}

impl OpenFile {
    fn next(&mut self) -> io::Result<Piece> {
        loop {
            if let Some(batch) = self.next_batch()? {
                return Ok(batch);
            }
            self.read_more()?;
            if self.text.is_over || (self.text.offset == 0 && self.text.held.starts_with(GIT_CRYPT)) {
                return Ok(self.piece(self.text.end(), true));
            }
            if let Some(end) = (self.text.held.len() >= READ_BYTES).then(|| self.last_cut()).flatten() {
                return self.piece_up_to(end);
            }
            if self.text.held.len() > READ_BYTES {
                // Room that is not used costs nothing, and each doubling would copy the text.
                self.text.held.reserve(LONG_LIST_BYTES.saturating_sub(self.text.held.len()));
            }
            let offset = self.text.offset;
            if self.text.held.len() > LONG_LIST_BYTES && self.ahead.as_ref().is_none_or(|ahead| ahead.1 != offset) {
                let mut ahead = self.ahead.take().map_or_else(|| Text::open(&self.source), |it| Ok(it.0))?;
                self.list = LongList::find(&self.text, &mut ahead)?;
                self.ahead = Some((ahead, offset));
            }
        }
    }

    fn read_more(&mut self) -> io::Result<()> {
        if self.text.held.len() > MAX_DOCUMENT_BYTES {
            let (line, limit) = (self.start.line, MAX_DOCUMENT_BYTES >> 20);
            return Err(io::Error::other(format!(
                "the document at line {line} is larger than the limit of {limit} MiB; only a List may be, if it is \
                 complete and can be cut between its items"
            )));
        }
        self.text.read_more()
    }

    fn next_batch(&mut self) -> io::Result<Option<Piece>> {
        let Some(mut list) = self.list.take() else { return Ok(None) };
        let Some(items) = list.batches.pop_front() else {
            self.piece_up_to(list.end)?;
            (self.searched, self.json) = (list.end, self.json.between_objects());
            return Ok(None);
        };
        self.piece_up_to(items.start)?;
        let mut batch = self.piece_up_to(items.end)?;
        batch.text = [&*list.head, &batch.text, &list.tail].concat();
        batch.head_lines = Position::START.after(&list.head).line - 1;
        self.list = Some(list);
        Ok(Some(batch))
    }

    fn last_cut(&mut self) -> Option<usize> {
        let (offset, bytes) = (self.text.offset, self.text.held.as_bytes());
        let from = std::mem::replace(&mut self.searched, self.text.end()) - offset;
        let overlap = from.saturating_sub(3);
        if let Some(at) = memmem::find_iter(&bytes[overlap..], b"\n---").last() {
            self.json.has_failed = true;
            return Some(offset + overlap + at + 1);
        }
        let starts = self.json.marks(&bytes[from..]).filter(|mark| (mark.byte, mark.depth) == (b'{', 0));
        starts.last().map(|mark| from + mark.at).filter(|at| *at > 0).map(|at| offset + at)
    }

    fn piece_up_to(&mut self, end: usize) -> io::Result<Piece> {
        while self.text.end() < end && !self.text.is_over {
            self.read_more()?;
        }
        let piece = self.piece(end, false);
        self.start = self.start.after(&piece.text);
        if self.text.offset == end { Ok(piece) } else { Err(io::Error::other("it changed while it was read")) }
    }

    fn piece(&mut self, end: usize, is_last: bool) -> Piece {
        Piece { source: Arc::clone(&self.source), text: self.text.take(end), start: self.start, head_lines: 0, is_last }
    }
}
