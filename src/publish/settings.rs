//! The `publish` section of `.kubemend.yaml`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::emit::Flavor;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    /// Further names for bundles, each as `NAME` or `NAME=BUNDLE`.
    pub alias: Vec<String>,
    /// The flavours to write: `plain`, `local`, `standalone` or `standalone-strict`.
    pub flavor: Vec<String>,
    /// How a new site stores its schemas. The default is `lean` if there are `sources`, else `full`.
    pub layout: Option<Layout>,
    /// The projects whose CRDs the site has. Their digests are kept in `.kubemend.lock`.
    pub sources: Vec<Source>,
    /// Allow a run to remove addresses that were published.
    pub withdraw: bool,
    /// Say what would change, and write nothing.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    /// Its name on the site. Entries of one name and version are one project.
    pub project: String,
    /// A URL, a file or a folder. `{version}` in it stands for the version.
    pub address: String,
    /// Shown on the pages. A change of it lets the digest change.
    pub version: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    /// Every file stands for itself: each bundle holds the CRDs, and there are archives
    #[default]
    Full,
    /// Each schema is stored once, and other files point to it
    Lean,
}

impl Layout {
    pub(super) fn is_full(&self) -> bool {
        *self == Self::Full
    }

    /// In a lean site, those that kubeconform asks for.
    pub(super) fn flavors(self) -> &'static [Flavor] {
        if self.is_full() { Flavor::ALL } else { &[Flavor::Standalone, Flavor::StandaloneStrict] }
    }
}
