//! What is known of each folder. To find it anew for each file would cost more than to read the file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Files, Workspace, chart};

pub(super) struct Folder {
    pub real: PathBuf,
    /// The real folder of the nearest chart at or above it.
    pub chart: Option<PathBuf>,
}

/// By the paths under which they were asked for.
#[derive(Default)]
pub(super) struct Folders(Mutex<FxHashMap<OsString, Option<Arc<Folder>>>>);

impl Folder {
    fn at(files: &Files, path: &Path) -> Option<Self> {
        let real = files.real_path(path)?;
        let chart = real.ancestors().find(|folder| files.is_file(&folder.join(chart::FILE))).map(Path::to_owned);
        Some(Self { real, chart })
    }
}

impl Workspace {
    pub(super) fn folder_of(&self, file: &Path) -> Option<Arc<Folder>> {
        let path = file.parent()?;
        let mut known = self.known_folders.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.into()).or_insert_with(|| Folder::at(&self.files, path).map(Arc::new)).clone()
    }

    /// The file in its real folder. It may be a link itself.
    pub(super) fn in_real_folder(&self, file: &Path) -> Option<PathBuf> {
        Some(self.folder_of(file)?.real.join(file.file_name()?))
    }

    /// As [`Files::real_path`], for a file that is known to be there.
    pub(super) fn real_file(&self, file: &Path) -> Option<PathBuf> {
        if self.files.may_be_link(file) { self.files.real_path(file) } else { self.in_real_folder(file) }
    }
}
