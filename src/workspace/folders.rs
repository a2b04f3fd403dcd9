//! What is known of each folder. To find it anew for each file would cost more than to read the file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Source, Workspace, chart};

pub(super) struct Folder {
    pub real: PathBuf,
    /// The real folder of the nearest chart at or above it.
    pub chart: Option<PathBuf>,
}

/// By the paths under which they were asked for.
#[derive(Default)]
pub(super) struct Folders(Mutex<FxHashMap<OsString, Option<Arc<Folder>>>>);

impl Workspace {
    pub(super) fn folder_of(&self, file: &Path) -> Option<Arc<Folder>> {
        let path = file.parent()?;
        let known = || self.known_folders.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = known().get(path.as_os_str()) {
            return folder.clone();
        }
        let folder = self.files.real_path(path).map(|real| {
            let chart = match self.files.is_file(&real.join(chart::FILE)) {
                true => Some(real.clone()),
                false => self.folder_of(&real).and_then(|above| above.chart.clone()),
            };
            Arc::new(Folder { real, chart })
        });
        known().insert(path.into(), folder.clone());
        folder
    }

    /// The file in its real folder. It may be a link itself.
    pub(super) fn in_real_folder(&self, file: &Path) -> Option<PathBuf> {
        Some(self.folder_of(file)?.real.join(file.file_name()?))
    }

    /// As [`Files::real_path`], for a file that is known to be there.
    pub(super) fn real_file(&self, file: &Path) -> Option<PathBuf> {
        if self.files.may_be_link(file) { self.files.real_path(file) } else { self.in_real_folder(file) }
    }

    pub(super) fn real_file_of(&self, source: &Source) -> Option<PathBuf> {
        let file = source.path()?;
        if source.may_be_link { self.real_file(file) } else { self.in_real_folder(file) }
    }
}
