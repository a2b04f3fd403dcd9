//! Lets a test fail each write in turn.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// How many more changes succeed below a folder.
pub(crate) static CHANGES_LEFT: Mutex<BTreeMap<PathBuf, usize>> = Mutex::new(BTreeMap::new());

pub(super) fn spend_change(path: &Path) -> io::Result<()> {
    for (_, left) in CHANGES_LEFT.lock().unwrap().iter_mut().filter(|(folder, _)| path.starts_with(folder)) {
        *left = left.checked_sub(1).ok_or(io::ErrorKind::StorageFull)?;
    }
    Ok(())
}
