//! The texts of short files, which a run would else open two or three times.

use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Piece;
use crate::workspace::deployer;

/// To open a longer file costs little beside reading it.
const LONGEST_FILE: usize = 16 << 10;
/// For all texts and their paths. It keeps the memory of a run flat.
const BUDGET: usize = 10 << 20;

#[derive(Default)]
pub(in crate::workspace) struct KeptTexts {
    /// Where relative paths start.
    here: PathBuf,
    by_path: FxHashMap<OsString, Arc<str>>,
    /// Hashes of the paths of all files that hold no object of Flux or Argo CD. The paths would not keep memory flat.
    without_deployers: FxHashSet<u64>,
    /// The file that is being offered may hold one.
    has_deployer: bool,
    bytes: usize,
}

impl KeptTexts {
    pub(in crate::workspace) fn new() -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        Self { here, ..Self::default() }
    }

    pub(in crate::workspace) fn offer(&mut self, piece: &Piece) {
        let Some(path) = piece.source.path() else { return };
        let path = self.here.join(path).into_os_string();
        self.has_deployer |= deployer::may_be_in(&piece.text);
        if piece.is_last && !std::mem::take(&mut self.has_deployer) {
            self.without_deployers.insert(hash_of(&path));
        }
        if piece.is_whole() && piece.text.len() <= LONGEST_FILE && self.bytes < BUDGET {
            self.bytes += path.len() + piece.text.len();
            self.by_path.insert(path, piece.text.as_str().into());
        }
    }

    pub(in crate::workspace) fn is_without_deployers(&self, path: &Path) -> bool {
        self.without_deployers.contains(&hash_of(self.here.join(path).as_os_str()))
    }

    pub(in crate::workspace) fn get(&self, path: &Path) -> Option<Arc<str>> {
        self.by_path.get(self.here.join(path).as_os_str()).cloned()
    }
}

fn hash_of(path: &OsStr) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(path)
}
