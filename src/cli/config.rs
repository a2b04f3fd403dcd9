//! `.kubemend.yaml`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::{At, Input, Result};

const FILE_NAME: &str = ".kubemend.yaml";

/// Settings for kubemend. Flags win over them. Paths are relative to this file.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    /// The Kubernetes version, such as "1.34".
    pub kubernetes: Option<String>,
    /// The OpenShift version, such as "4.20".
    pub openshift: Option<String>,
    /// Specs to use in place of the default Kubernetes: files, folders or URLs.
    pub spec: Vec<String>,
    /// CRDs: files, folders or URLs.
    pub crd: Vec<String>,
    /// What to leave out wherever folders are read, as `.gitignore` patterns.
    pub exclude: Vec<String>,
    /// Run only these repairs.
    pub repair: Vec<String>,
    /// Run all repairs but these.
    pub skip_repair: Vec<String>,
    /// Leave out the repairs that add the server's rules on values.
    pub no_narrowing: bool,
    /// Never download.
    pub offline: bool,
    /// A base URL that stands in for `https://raw.githubusercontent.com`.
    pub mirror: Option<String>,
    /// Settings for `kubemend patch`.
    pub patch: crate::patch::Settings,
    /// Settings for `kubemend validate`.
    pub validate: crate::validate::Settings,
    /// The folder that holds the file.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Config {
    /// The named file, else the nearest `.kubemend.yaml` from here up to the repository's root, else the defaults.
    pub(super) fn find(named: Option<&Path>) -> Result<Self> {
        named.map(Path::to_owned).or_else(nearest).map_or_else(|| Ok(Self::default()), |path| Self::read(&path))
    }

    fn read(path: &Path) -> Result<Self> {
        let input = Input::read(path)?;
        let config: Option<Self> = serde_saphyr::from_reader(&input.bytes[..]).at(&input.name)?;
        Ok(Self { folder: path.parent().unwrap_or(Path::new("")).to_owned(), ..config.unwrap_or_default() })
    }

    /// A path or URL from the file, as seen from the working folder.
    pub(super) fn locate(&self, location: &str) -> String {
        if location.contains("://") || location == "-" {
            location.to_owned()
        } else {
            self.folder.join(location).display().to_string()
        }
    }
}

fn nearest() -> Option<PathBuf> {
    let mut relative = PathBuf::new();
    for folder in std::env::current_dir().ok()?.ancestors() {
        if folder.join(FILE_NAME).is_file() {
            return Some(relative.join(FILE_NAME));
        }
        if folder.join(".git").exists() {
            break;
        }
        relative.push("..");
    }
    None
}
