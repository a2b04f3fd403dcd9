//! The texts of short files, which a run would else open two or three times.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Piece;

/// To open a longer file costs little beside reading it.
const LONGEST_FILE: usize = 16 << 10;
/// For all texts and their paths. It keeps the memory of a run flat.
const BUDGET: usize = 10 << 20;

pub(in crate::workspace) struct KeptTexts {
    /// Where relative paths start.
    here: PathBuf,
    by_path: FxHashMap<OsString, Arc<str>>,
    bytes: usize,
}

impl KeptTexts {
    pub(in crate::workspace) fn new() -> Self {
        Self { here: std::env::current_dir().unwrap_or_default(), by_path: FxHashMap::default(), bytes: 0 }
    }

    pub(in crate::workspace) fn offer(&mut self, piece: &Piece) {
        if let Some(path) = piece.source.path()
            && piece.is_whole()
            && piece.text.len() <= LONGEST_FILE
            && self.bytes < BUDGET
        {
            let path = self.here.join(path).into_os_string();
            self.bytes += path.len() + piece.text.len();
            self.by_path.insert(path, piece.text.as_str().into());
        }
    }

    pub(in crate::workspace) fn get(&self, path: &Path) -> Option<Arc<str>> {
        self.by_path.get(self.here.join(path).as_os_str()).cloned()
    }
}
