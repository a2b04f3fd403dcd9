//! `.kubemend.yaml`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::settings_reader;
use crate::base::{Error, Input, Result, folders};
use crate::source::{Address, Location};

/// kubeconform's name for its schemas of the built-in kinds, which we always have.
const BUILT_IN: &str = "default";
const FILE_NAMES: [&str; 2] = [".kubemend.yaml", ".kubemend.yml"];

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
    /// The CRDs that `kubemend crd` writes.
    pub crds: Vec<crate::authoring::CrdSettings>,
    /// Settings for `kubemend generate`.
    pub generate: super::generate::Settings,
    /// Settings for `kubemend patch`.
    pub patch: crate::patch::Settings,
    /// Settings for `kubemend publish`.
    pub publish: crate::publish::Settings,
    /// Settings for `kubemend diff`.
    pub diff: crate::diff::Settings,
    /// Settings for `kubemend validate`.
    pub validate: crate::check::Settings,
    /// The folder that holds the file.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

impl Config {
    /// The named file, else the nearest `.kubemend.yaml` from here up to the repository's root, else the defaults.
    pub(super) fn find(named: Option<&Path>) -> Result<Self> {
        let Some(path) = named.map_or_else(nearest, |path| Ok(Some(path.to_owned())))? else {
            return Ok(Self::default());
        };
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self { folder, file: Some(path.clone()), ..settings_reader::read(&Input::read(&path)?)? })
    }

    pub(super) fn names_a_spec(&self) -> bool {
        self.kubernetes.is_some() || self.openshift.is_some() || !self.spec.is_empty()
    }

    /// Those of the flags, or else of the settings.
    pub(super) fn schema_locations(&self, flags: &[String]) -> Vec<String> {
        let locate = |text: &String| {
            if text == Location::CRDS_CATALOG || text == BUILT_IN { text.clone() } else { self.locate(text) }
        };
        let mut named = flags.to_vec();
        if named.is_empty() {
            named.extend(self.validate.schema_location.iter().map(locate));
        }
        named.retain(|text| text != BUILT_IN);
        named
    }

    /// A path or URL from the file, as seen from the working folder.
    pub(super) fn locate(&self, location: &str) -> String {
        Address::seen_from(&self.folder, location)
    }
}

fn nearest() -> Result<Option<PathBuf>> {
    let here = std::env::current_dir().unwrap_or_default();
    let mut relative = PathBuf::new();
    let root = folders::repository_of(&here);
    for folder in here.ancestors().take_while(|folder| root.is_none_or(|root| folder.starts_with(root))) {
        match FILE_NAMES.iter().filter(|name| folder.join(name).is_file()).collect::<Vec<_>>()[..] {
            [] => relative.push(".."),
            [name] => return Ok(Some(relative.join(name))),
            [one, other, ..] => {
                return Err(Error::at(relative.join(one).display(), format_args!("{other} is beside it; keep one")));
            }
        }
    }
    Ok(None)
}
