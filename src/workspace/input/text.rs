//! A file's text, decoded as it is read.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Spool;
use crate::workspace::Files;

pub(super) const READ_BYTES: usize = 64 << 10;

/// It can be read more than once.
pub(in crate::workspace) enum Backing {
    File(Files, PathBuf),
    /// A file that has been read and decoded.
    Kept(PathBuf, Arc<str>),
    Memory(Arc<[u8]>),
    Spooled(Spool),
    Nothing,
}

pub(super) struct Text {
    reader: Box<dyn Read + Send>,
    /// Read, and not yet taken.
    pub held: String,
    /// How much has been taken.
    pub offset: usize,
    pub is_over: bool,
}

impl Text {
    pub(super) fn open(backing: &Backing) -> io::Result<Self> {
        let reader: Box<dyn Read + Send> = match backing {
            Backing::File(files, path) => {
                // The decoder asks first for three bytes, and twice at the end. Each would be a system call.
                Box::new(BufReader::new(files.open(path)?.chain(io::empty())))
            }
            Backing::Kept(_, text) => {
                return Ok(Self { reader: Box::new(io::empty()), held: text.to_string(), offset: 0, is_over: true });
            }
            Backing::Memory(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            Backing::Spooled(spool) => Box::new(spool.reader()),
            Backing::Nothing => Box::new(io::empty()),
        };
        let decoded =
            DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(reader);
        Ok(Self { reader: Box::new(decoded), held: String::new(), offset: 0, is_over: false })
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
        // The decoder hands out whole characters.
        self.held.push_str(str::from_utf8(&buffer[..count]).map_err(io::Error::other)?);
        Ok(())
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
