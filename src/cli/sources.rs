//! The flags that choose sources and repairs.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::config::Config;
use crate::base::folders::PathPatterns;
use crate::base::{Error, Result, Version};
use crate::catalog::Catalog;
use crate::releases::Gates;
use crate::repair::Repairs;
use crate::source::Sources;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Sources")]
pub(super) struct SourceArgs {
    #[arg(short, long, value_name = "VERSION")]
    #[arg(help = format!("Kubernetes version: built in, else cached, else downloaded [default: {}]", Gates::DEFAULT))]
    pub kubernetes: Vec<String>,
    /// OpenShift version, with its CRDs, on top of the matching Kubernetes
    #[arg(long, value_name = "VERSION")]
    pub openshift: Option<String>,
    /// Swagger 2.0, OpenAPI 3.0 or _definitions.json, in place of the default Kubernetes; repeats and merges
    #[arg(long, value_name = "PATH|URL|-")]
    pub spec: Vec<String>,
    /// CRDs: files, folders or Lists; repeats
    #[arg(long, value_name = "PATH|URL|-")]
    pub crd: Vec<String>,
    /// The live spec of a cluster, through kubectl or oc
    #[arg(long, value_name = "CONTEXT", num_args = 0..=1, require_equals = true)]
    pub cluster: Option<Option<String>>,
    #[command(flatten)]
    pub folders: FolderArgs,
    #[command(flatten)]
    pub download: DownloadArgs,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub(super) struct FolderArgs {
    /// Leave out what matches this .gitignore pattern in folders; repeats
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
}

impl FolderArgs {
    /// The flags' patterns, else the settings' together with the command's `own`.
    pub(super) fn exclusions(&self, config: &Config, own: &[String]) -> Result<PathPatterns> {
        match &self.exclude[..] {
            [] => PathPatterns::new(&[&config.exclude, own].concat(), &config.folder, "--exclude"),
            patterns => PathPatterns::new(patterns, Path::new(""), "--exclude"),
        }
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
pub(super) struct DownloadArgs {
    /// Never download
    #[arg(long, env = "KUBEMEND_OFFLINE", value_parser = clap::builder::FalseyValueParser::new())]
    offline: bool,
    /// Download from this base URL in place of https://raw.githubusercontent.com
    #[arg(long, value_name = "URL", env = "KUBEMEND_MIRROR", hide_env_values = true)]
    mirror: Option<String>,
}

impl DownloadArgs {
    /// The default sources, with these download settings.
    pub(super) fn sources(&self, config: &Config) -> Sources {
        let mut sources = Sources::default();
        sources.fetcher.offline = self.offline || config.offline;
        sources.fetcher.mirror =
            self.mirror.clone().or_else(|| config.mirror.clone()).filter(|mirror| !mirror.is_empty());
        sources
    }
}

impl SourceArgs {
    /// For the commands that take one Kubernetes version.
    pub(super) fn sources(&self, config: &Config) -> Result<Sources> {
        if self.kubernetes.len() > 1 {
            return Err(Error::new("this command takes one --kubernetes version"));
        }
        self.with_version(self.kubernetes.first(), config)
    }

    /// Those of each Kubernetes version named, and at least one.
    pub(super) fn for_each_release(&self, config: &Config) -> Result<Vec<Sources>> {
        if self.kubernetes.is_empty() {
            return Ok(vec![self.with_version(None, config)?]);
        }
        let versions = indexmap::IndexSet::<&String>::from_iter(&self.kubernetes);
        versions.into_iter().map(|version| self.with_version(Some(version), config)).collect()
    }

    /// An unrepaired catalog for each Kubernetes version named.
    pub(super) fn catalogs(&self, config: &Config, descriptions: bool) -> Result<Vec<Catalog>> {
        let inputs = self.with_version(self.kubernetes.first(), config)?.read_inputs()?;
        let mut catalogs = Vec::new();
        for index in 0..self.kubernetes.len().max(1) {
            let sources = self.with_version(self.kubernetes.get(index), config)?;
            let mut catalog = sources.load_with(&inputs)?;
            if descriptions {
                sources.describe(&mut catalog)?;
            }
            catalogs.push(catalog);
        }
        if catalogs.len() > 1 {
            // One OpenShift on several versions of Kubernetes cannot give them all its name.
            catalogs.iter_mut().for_each(|catalog| catalog.name = catalog.kubernetes.map(Version::tag));
            let mut names = FxHashSet::default();
            catalogs.retain(|catalog| names.insert(catalog.name.clone()));
        }
        Ok(catalogs)
    }

    /// Whether a flag asks for built-in kinds, rather than leaving them to the default.
    pub(super) fn names_a_spec(&self) -> bool {
        !self.kubernetes.is_empty() || self.openshift.is_some() || !self.spec.is_empty() || self.cluster.is_some()
    }

    /// With the settings for downloads and folders, and nothing to load but the default.
    pub(super) fn bare(&self, config: &Config) -> Result<Sources> {
        Ok(Sources { exclusions: self.folders.exclusions(config, &[])?, ..self.download.sources(config) })
    }

    fn with_version(&self, kubernetes: Option<&String>, config: &Config) -> Result<Sources> {
        let locate = |locations: &[String]| locations.iter().map(|location| config.locate(location)).collect();
        let mut sources = self.bare(config)?;
        // The flags that choose a Kubernetes stand in for all the settings that do.
        if kubernetes.is_some() || !self.spec.is_empty() || self.cluster.is_some() {
            (sources.kubernetes, sources.specs) = (kubernetes.cloned(), self.spec.clone());
        } else {
            (sources.kubernetes, sources.specs) = (config.kubernetes.clone(), locate(&config.spec));
        }
        sources.openshift = self.openshift.clone().or_else(|| config.openshift.clone());
        sources.crds = if self.crd.is_empty() { locate(&config.crd) } else { self.crd.clone() };
        sources.cluster = self.cluster.clone();
        Ok(sources)
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Repairs")]
pub(super) struct RepairArgs {
    /// Run only this repair; repeats (`kubemend explain` lists them)
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub repair: Vec<String>,
    /// Run all repairs but this; repeats
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub skip_repair: Vec<String>,
    /// Leave out the server's rules on values, for partial objects such as kustomize patches
    #[arg(long)]
    pub no_narrowing: bool,
}

impl RepairArgs {
    /// Whether any of the flags is given.
    pub(super) fn chooses(&self) -> bool {
        !self.repair.is_empty() || !self.skip_repair.is_empty() || self.no_narrowing
    }

    pub(super) fn repairs(&self, config: &Config) -> Result<Repairs> {
        let flags_choose = !self.repair.is_empty() || !self.skip_repair.is_empty();
        let (only, skipped) =
            if flags_choose { (&self.repair, &self.skip_repair) } else { (&config.repair, &config.skip_repair) };
        let repairs = skipped.iter().fold(only.iter().fold(Repairs::default(), Repairs::only), Repairs::skip);
        repairs.check_ids()?;
        Ok(if self.no_narrowing || config.no_narrowing { repairs.without_narrowing() } else { repairs })
    }
}
