//! A copy of a pipe's content. A CRD may follow its resources, so the input may have to be read twice.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

/// More than this goes to a temporary file that has no name.
const IN_MEMORY_BYTES: usize = 4 << 20;
const MAX_STREAM_BYTES: u64 = 2 << 30;

#[derive(Clone)]
pub(in crate::workspace) struct Spool(Arc<Mutex<SpooledTempFile>>);

impl Spool {
    pub(in crate::workspace) fn fill(source: impl Read) -> io::Result<Self> {
        let mut copy = SpooledTempFile::new(IN_MEMORY_BYTES);
        let mut source = io::BufReader::with_capacity(64 << 10, source.take(MAX_STREAM_BYTES + 1));
        if io::copy(&mut source, &mut copy)? > MAX_STREAM_BYTES {
            return Err(io::Error::other(format!(
                "a pipe may bring at most {} GiB; save it to a file",
                MAX_STREAM_BYTES >> 30
            )));
        }
        Ok(Self(Arc::new(Mutex::new(copy))))
    }

    pub(super) fn reader(&self) -> impl Read + use<> {
        Reader { spool: self.clone(), at: 0 }
    }
}

struct Reader {
    spool: Spool,
    at: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut copy = self.spool.0.lock().unwrap_or_else(PoisonError::into_inner);
        copy.seek(SeekFrom::Start(self.at))?;
        copy.read(buffer).inspect(|count| self.at += *count as u64)
    }
}
