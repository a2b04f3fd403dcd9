//! A file's text, decoded as it is read.

use std::cell::RefCell;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{CoderResult, Decoder};

use super::{KeptText, Source, Spool};
use crate::workspace::Files;

pub(super) const READ_BYTES: usize = 64 << 10;
/// The decoder stops where a character of this many bytes would not fit.
const LONGEST_CHARACTER: usize = 4;

/// It can be read more than once.
pub(in crate::workspace) enum Backing {
    File {
        files: Files,
        /// Only if it is no UTF-8, and so not its source's name.
        odd_path: Option<Box<Path>>,
        kept: KeptText,
    },
    Memory(Arc<[u8]>),
    Spooled(Spool),
    Nothing,
}

pub(super) struct Text {
    reader: Box<dyn Read + Send>,
    decoder: Decoder,
    /// On its way into a long `held`.
    decoded: String,
    /// Read, and not yet taken.
    pub held: String,
    /// How much has been taken.
    pub offset: usize,
    pub is_over: bool,
}

impl Text {
    pub(super) fn open(source: &Source) -> io::Result<Self> {
        let reader: Box<dyn Read + Send> = match &source.backing {
            Backing::File { files, .. } => files.open(source.place())?,
            Backing::Memory(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            Backing::Spooled(spool) => Box::new(spool.reader()),
            Backing::Nothing => Box::new(io::empty()),
        };
        Ok(Self::of_reader(reader))
    }

    /// UTF-8, unless a byte order mark says otherwise.
    fn of_reader(reader: Box<dyn Read + Send>) -> Self {
        Self {
            reader,
            decoder: encoding_rs::UTF_8.new_decoder(),
            decoded: String::new(),
            held: String::new(),
            offset: 0,
            is_over: false,
        }
    }

    pub(super) fn read_more(&mut self) -> io::Result<()> {
        thread_local! {
            static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; READ_BYTES]);
        }
        if self.is_over { Ok(()) } else { BUFFER.with_borrow_mut(|buffer| self.read_through(buffer)) }
    }

    fn read_through(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let mut bytes = match self.reader.read(buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            count => &buffer[..count?],
        };
        self.is_over = bytes.is_empty();
        // The decoder touches all the room that its text has to spare, and a long one has much.
        let is_long = self.held.capacity() > 3 * READ_BYTES;
        let text = if is_long { &mut self.decoded } else { &mut self.held };
        loop {
            text.reserve(bytes.len() + LONGEST_CHARACTER);
            match self.decoder.decode_to_string(bytes, text, self.is_over) {
                (CoderResult::InputEmpty, ..) => break,
                (CoderResult::OutputFull, count, _) => bytes = &bytes[count..],
            }
        }
        self.held.push_str(&self.decoded);
        self.decoded.clear();
        Ok(())
    }

    /// The offset after what is held.
    pub(super) fn end(&self) -> usize {
        self.offset + self.held.len()
    }

    pub(super) fn forget_before(&mut self, end: usize) {
        let length = self.held.floor_char_boundary(end.saturating_sub(self.offset));
        self.held.drain(..length);
        self.offset += length;
    }

    /// What is held before the offset `end`.
    pub(super) fn take(&mut self, end: usize) -> String {
        let rest = self.held.split_off(self.held.floor_char_boundary(end.saturating_sub(self.offset)));
        self.offset += self.held.len();
        std::mem::replace(&mut self.held, rest)
    }
}
