//! The texts of short files, which a run would else open two or three times.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Piece;
use crate::workspace::deployer;

/// To open a longer file costs little beside reading it.
const LONGEST_FILE: usize = 16 << 10;
/// For all texts and their paths. It keeps the memory of a run flat.
const BUDGET: usize = 10 << 20;

pub(in crate::workspace) struct KeptTexts {
    /// Where relative paths start.
    here: PathBuf,
    by_path: FxHashMap<OsString, Arc<str>>,
    /// Whether each longer file may hold an object of Flux or Argo CD.
    of_longer: FxHashMap<OsString, bool>,
    bytes: usize,
}

impl KeptTexts {
    pub(in crate::workspace) fn new() -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        Self { here, by_path: FxHashMap::default(), of_longer: FxHashMap::default(), bytes: 0 }
    }

    pub(in crate::workspace) fn offer(&mut self, piece: &Piece) {
        let Some(path) = piece.source.path() else { return };
        let path = self.here.join(path).into_os_string();
        if !piece.is_whole() || piece.text.len() > LONGEST_FILE {
            *self.of_longer.entry(path).or_default() |= deployer::may_be_in(&piece.text);
        } else if self.bytes < BUDGET {
            self.bytes += path.len() + piece.text.len();
            self.by_path.insert(path, piece.text.as_str().into());
        }
    }

    pub(in crate::workspace) fn is_long_and_without_deployers(&self, path: &Path) -> bool {
        self.of_longer.get(self.here.join(path).as_os_str()) == Some(&false)
    }

    pub(in crate::workspace) fn get(&self, path: &Path) -> Option<Arc<str>> {
        self.by_path.get(self.here.join(path).as_os_str()).cloned()
    }
}
