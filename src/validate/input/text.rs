//! A file's text, decoded as it is read.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use encoding_rs::{CoderResult, Decoder, UTF_8};

use super::Spool;

pub(super) const READ_BYTES: usize = 64 << 10;

/// It can be read more than once.
pub(super) enum Content {
    File(PathBuf),
    Spooled(Spool),
    Nothing,
}

pub(super) struct Text {
    reader: Box<dyn Read + Send>,
    decoder: Decoder,
    /// Read, and not yet taken.
    pub held: String,
    /// How much has been taken.
    pub offset: usize,
    pub is_over: bool,
}

impl Text {
    pub(super) fn open(content: &Content) -> io::Result<Self> {
        let reader: Box<dyn Read + Send> = match content {
            Content::File(path) => Box::new(File::open(path)?),
            Content::Spooled(spool) => Box::new(spool.reader()),
            Content::Nothing => Box::new(io::empty()),
        };
        Ok(Self { reader, decoder: UTF_8.new_decoder(), held: String::new(), offset: 0, is_over: false })
    }

    pub(super) fn read_more(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        if self.is_over {
            return Ok(());
        }
        let count = match self.reader.read(buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        self.is_over = count == 0;
        let mut unread = &buffer[..count];
        // Room for ASCII is nearly always enough, and leaves some for the last call.
        self.held.reserve(count + if self.is_over { 4 } else { 16 });
        loop {
            let (outcome, used, _) = self.decoder.decode_to_string(unread, &mut self.held, self.is_over);
            if outcome == CoderResult::InputEmpty {
                return Ok(());
            }
            unread = &unread[used..];
            self.held.reserve(unread.len() + 16);
        }
    }

    /// The offset after what is held.
    pub(super) fn end(&self) -> usize {
        self.offset + self.held.len()
    }

    /// What is held before the offset `end`.
    pub(super) fn take(&mut self, end: usize) -> String {
        let rest = self.held.split_off(self.held.floor_char_boundary(end.saturating_sub(self.offset)));
        self.offset += self.held.len();
        std::mem::replace(&mut self.held, rest)
    }
}
