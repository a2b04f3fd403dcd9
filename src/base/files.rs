//! Reading and writing users' files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::{At, Error, Result};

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
        let name = path.display().to_string();
        let file = File::open(path).at(&name)?;
        Self::from_reader(name, file)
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
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Leaves the old content or the new, never a mixture. Follows symlinks and keeps the mode.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Opened by hand so that a new file's mode follows the umask.
        let mut file = tempfile::Builder::new().prefix(".kubemend-").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
            // Only root may give a file away; for anybody else the owner is as good as it can be.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    write().at(format_args!("cannot write {}", path.display()))
}
