//! Reading and writing users' files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::credentials::{HIDDEN, without_credentials};
use super::{At, Error, Result, temporary};

/// No file, stream or download is read past this. The largest real spec is under 50 MiB.
pub(crate) const MAX_INPUT_BYTES: u64 = 256 << 20;

/// The content of a file, of standard input or of a download.
#[derive(Debug, Clone)]
pub(crate) struct Input {
    /// How messages name it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// `-` is standard input.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        if is_stdin(path) {
            return Self::from_reader("stdin".to_owned(), io::stdin().lock());
        }
        let file = File::open(path).map_err(|cause| Error::at(name_of_missing(path), cause))?;
        Self::from_reader(path.display().to_string(), file)
    }

    pub(crate) fn from_reader(name: String, reader: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).at(&name)?;
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            return Err(Error::at(name, format_args!("larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)));
        }
        Ok(Self { name, bytes })
    }
}

/// What names no file may be a mistyped address, or a parameter that lacks its flag.
pub(crate) fn name_of_missing(path: &Path) -> String {
    let name = without_credentials(&path.to_string_lossy());
    match name.split_once('=') {
        Some((parameter, _)) if !parameter.contains(['/', '.']) => format!("{parameter}={HIDDEN}"),
        _ => name,
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn check_one_stdin(locations: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    if locations.into_iter().filter(|location| is_stdin(location.as_ref())).count() > 1 {
        return Err(Error::new("standard input (`-`) can be only one of the inputs"));
    }
    Ok(())
}

pub(crate) fn sha256_hex(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// Leaves the old content or the new, never a mixture. Follows symlinks and keeps the mode.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let (target, folder) = resolve(path);
        fs::create_dir_all(&folder)?;
        let mut file = temporary::create(&folder)?;
        inherit_access(file.as_file(), &target)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    write().at(format_args!("cannot write {}", path.display()))
}

/// Comes before each change to a bundle or a site, so that a test can fail it.
pub(crate) fn before_change(_path: &Path) -> io::Result<()> {
    #[cfg(test)]
    super::full_disk::spend_change(_path)?;
    Ok(())
}

/// Removes what a killed [`write_atomically`] has left beside `path`, as the next one would.
pub(crate) fn remove_leftovers_beside(path: &Path) {
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !path.is_symlink()) {
        Some(folder) => temporary::sweep(folder),
        None => temporary::sweep(&resolve(path).1),
    }
}

/// The file that `path` leads to, and its folder.
fn resolve(path: &Path) -> (PathBuf, PathBuf) {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(&target).to_owned();
    (target, folder)
}

/// Gives `new` the mode and the owner of the file that it is to replace, if there is one.
pub(crate) fn inherit_access(new: &File, old: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(old) else { return Ok(()) };
    // Only root may give a file away; for anybody else the owner is as good as it can be.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(new, Some(old.uid()), Some(old.gid()));
    }
    new.set_permissions(old.permissions())
}
