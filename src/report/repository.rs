//! Paths from the repository's root, which is what code hosts place findings by.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::base::folders::repository_of;

#[derive(Default)]
pub(super) struct Paths {
    /// Findings come file by file.
    last: Option<(String, String)>,
}

impl Paths {
    /// With slashes. A file in no repository keeps its path, and so does a pipe.
    pub(super) fn of(&mut self, file: &str) -> &str {
        self.last.take_if(|(last, _)| last != file);
        let find = || {
            let path = from_root(Path::new(file)).map_or(file.to_owned(), |path| path.display().to_string());
            (file.to_owned(), path.replace(MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned())
        };
        &self.last.get_or_insert_with(find).1
    }
}

fn from_root(file: &Path) -> Option<PathBuf> {
    // A link is a file of the repository, wherever it leads.
    let path = match file.symlink_metadata().ok()?.is_symlink() {
        true => Path::new(".").join(file).parent()?.canonicalize().ok()?.join(file.file_name()?),
        false => file.canonicalize().ok()?,
    };
    // The working folder's comes first, since a submodule is a repository too.
    let here = Path::new(".").canonicalize().ok()?;
    let root = repository_of(&here).filter(|root| path.starts_with(root)).or_else(|| repository_of(&path))?;
    path.strip_prefix(root).ok().map(|path| if path.as_os_str().is_empty() { Path::new(".") } else { path }.to_owned())
}
