//! Archives that depend on nothing but the names and bytes of their files.

use std::io;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::base::{At, Result};

pub(super) struct Archive(tar::Builder<GzEncoder<Vec<u8>>>);

impl Archive {
    pub(super) fn new() -> Self {
        Self(tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default())))
    }

    pub(super) fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        // 2000-01-01. Some tools take a time of 0 for a fault.
        header.set_mtime(946_684_800);
        self.0.append_data(&mut header, path, bytes).at(format_args!("cannot archive {path}"))
    }

    pub(super) fn finish(self) -> Result<Vec<u8>> {
        let finish = || -> io::Result<_> { self.0.into_inner()?.finish() };
        finish().at("cannot finish an archive")
    }
}
