//! Cuts a long file between its documents, so that it is checked on all cores and never held whole.

use std::io::ErrorKind;
use std::sync::Arc;

use encoding_rs::{Decoder, UTF_8};
use memchr::memmem;

use super::{Origin, Result, Source};
use crate::validate::Unreadable;
use crate::validate::crds::{Crds, Provenance};
use crate::validate::render::Build;
use crate::yaml::{self, Position};

const READ_BYTES: usize = 64 << 10;
const MAX_DOCUMENT_BYTES: usize = 128 << 20;

/// Whole documents of one file.
pub(in crate::validate) struct Piece {
    pub file: Arc<str>,
    pub text: String,
    /// Where the text starts in its file.
    pub start: Position,
    pub origin: Origin,
    pub is_last: bool,
    /// What printed it, under `--render`.
    pub build: Option<Arc<Build>>,
}

impl Piece {
    pub(crate) fn whole(file: &str, content: &[u8]) -> Self {
        let text = yaml::decode(content).text.into_owned();
        Self { file: file.into(), text, start: Position::START, origin: Origin::Named, is_last: true, build: None }
    }

    pub(crate) fn is_named(&self) -> bool {
        !matches!(self.origin, Origin::InFolder | Origin::ChartTemplate)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.is_last && self.start == Position::START
    }

    /// What cannot be read is reported when the piece is checked.
    pub(crate) fn add_crds_to(&self, crds: &mut Crds) {
        let provenance =
            if self.is_named() && self.build.is_none() { Provenance::NamedAsInput } else { Provenance::FoundInFolder };
        crds.read_input(&self.file, &self.text, provenance);
    }
}

#[derive(Default)]
pub(super) struct Splitter {
    buffer: Vec<u8>,
    file: Option<OpenFile>,
}

struct OpenFile {
    source: Source,
    decoder: Decoder,
    /// Read, and not yet handed out.
    text: String,
    start: Position,
    /// How much of `text` has been searched for a place to cut.
    searched: usize,
    json: JsonScan,
}

impl Splitter {
    pub(super) fn start(&mut self, source: Source) {
        self.buffer.resize(READ_BYTES, 0);
        let (decoder, json) = (UTF_8.new_decoder(), JsonScan::default());
        self.file = Some(OpenFile { source, decoder, text: String::new(), start: Position::START, searched: 0, json });
    }

    /// `None` once the file is done. Every file gives at least one piece or an error.
    pub(super) fn next(&mut self) -> Option<Result<Piece>> {
        let piece = self.file.as_mut()?.next(&mut self.buffer);
        if !piece.as_ref().is_ok_and(|piece| !piece.is_last) {
            self.file = None;
        }
        Some(piece)
    }
}

impl OpenFile {
    fn next(&mut self, buffer: &mut [u8]) -> Result<Piece> {
        loop {
            let count = match self.source.reader.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map_err(|error| Unreadable::new(&self.source.name, error))?,
            };
            let mut unread = &buffer[..count];
            // Room for ASCII is nearly always enough.
            loop {
                self.text.reserve(unread.len() + 16);
                let (outcome, used, _) = self.decoder.decode_to_string(unread, &mut self.text, count == 0);
                unread = &unread[used..];
                if outcome == encoding_rs::CoderResult::InputEmpty {
                    break;
                }
            }
            if count == 0 {
                return Ok(self.take(self.text.len(), true));
            }
            if let Some(end) = (self.text.len() >= READ_BYTES).then(|| self.last_cut()).flatten() {
                return Ok(self.take(end, false));
            }
            if self.text.len() > MAX_DOCUMENT_BYTES {
                let (line, limit) = (self.start.line, MAX_DOCUMENT_BYTES >> 20);
                let cause = format!("the document at line {line} is larger than the limit of {limit} MiB");
                return Err(Unreadable::new(&self.source.name, cause));
            }
        }
    }

    fn last_cut(&mut self) -> Option<usize> {
        let (bytes, from) = (self.text.as_bytes(), std::mem::replace(&mut self.searched, self.text.len()));
        let overlap = from.saturating_sub(3);
        if let Some(at) = memmem::rfind(&bytes[overlap..], b"\n---") {
            self.json.is_over = true;
            return Some(overlap + at + 1);
        }
        self.json.last_start(&bytes[from..]).map(|at| from + at).filter(|at| *at > 0)
    }

    fn take(&mut self, end: usize, is_last: bool) -> Piece {
        let rest = self.text.split_off(end);
        let (text, start) = (std::mem::replace(&mut self.text, rest), self.start);
        if !is_last {
            (self.start, self.searched) = (start.after(&text), self.text.len());
        }
        let Source { name, origin, build, .. } = &self.source;
        Piece { file: Arc::clone(name), text, start, origin: *origin, is_last, build: build.clone() }
    }
}

/// Follows concatenated JSON far enough to tell where its objects start.
#[derive(Default)]
struct JsonScan {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The text is not concatenated JSON.
    is_over: bool,
}

impl JsonScan {
    fn last_start(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut start = None;
        for (at, byte) in bytes.iter().enumerate() {
            match byte {
                _ if self.is_over => break,
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if self.in_string => self.is_escaped = true,
                b'"' if self.depth > 0 => self.in_string = !self.in_string,
                _ if self.in_string || byte.is_ascii_whitespace() => {}
                b'{' => {
                    start = if self.depth == 0 { Some(at) } else { start };
                    self.depth += 1;
                }
                b'}' if self.depth > 0 => self.depth -= 1,
                // YAML's quotes and comments could hide a brace.
                _ => self.is_over = self.depth == 0 || b"'#".contains(byte),
            }
        }
        start
    }
}
