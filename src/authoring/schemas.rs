//! Reads the schemas of one version from the disk.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;

use super::VersionSettings;
use crate::base::{At, Error, Input, Result, files};
use crate::catalog::Catalog;
use crate::emit;
use crate::schema::Schema;
use crate::source::Address;
use crate::structural::{Definitions, Document, Surroundings};

pub(super) struct VersionSchemas {
    pub definitions: Definitions,
    pub spec: Schema,
    pub status: Option<Schema>,
}

struct Disk<'a>(&'a Catalog);

impl Surroundings for Disk<'_> {
    fn document(&self, url: &Url) -> Result<Document> {
        let path = url.to_file_path().map_err(|()| Error::new("this names no file of this machine"))?;
        let here = std::env::current_dir().unwrap_or_default();
        let path = path.strip_prefix(here).unwrap_or(&path);
        // A pipe or a device would be awaited for ever.
        if files::is_stdin(path) || (path.exists() && !path.is_file()) {
            return Err(Error::at(path.display(), "is no file"));
        }
        Document::read(&Input::read(path)?, url.clone())
    }

    fn kubernetes_type(&self, name: &str) -> Result<(&Catalog, &str)> {
        Ok((self.0, emit::definition_named(self.0, name)?))
    }
}

impl VersionSchemas {
    pub(super) fn read(version: &VersionSettings, folder: &Path, catalog: &Catalog) -> Result<Self> {
        let mut definitions = Definitions::default();
        let mut add = |location: &str| {
            let (path, pointer) = locate(location, folder)?;
            let absolute = std::path::absolute(&path).at(path.display())?;
            // Parsing takes the `..` out.
            let url = Url::from_file_path(absolute).ok().and_then(|url| Url::parse(url.as_str()).ok());
            let url = url.ok_or_else(|| Error::at(path.display(), "this path has no address"))?;
            definitions.add(&url, || Document::read(&Input::read(&path)?, url.clone()), &pointer, &Disk(catalog))
        };
        let spec = add(&version.schema)?;
        let status = version.status.as_deref().map(add).transpose()?;
        Ok(Self { definitions, spec, status })
    }
}

/// From `FILE` or `FILE#/pointer`.
fn locate(location: &str, folder: &Path) -> Result<(PathBuf, String)> {
    if let Address::Url(_) = Address::parse(location) {
        return Err(Error::at(location, "nothing is downloaded; save the schema, and name its file"));
    }
    let (file, pointer) = match location.rsplit_once('#') {
        Some(parts) if !folder.join(location).exists() => parts,
        _ => (location, ""),
    };
    let path = if files::is_stdin(Path::new(file)) { file.into() } else { folder.join(file) };
    let pointer = percent_decode_str(pointer).decode_utf8_lossy();
    let slash = if pointer.is_empty() || pointer.starts_with('/') { "" } else { "/" };
    Ok((path, format!("{slash}{pointer}")))
}
