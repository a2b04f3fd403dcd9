//! The flags that choose sources and repairs.

use crate::config::Config;
use crate::error::{Error, Result};
use crate::{Repairs, Sources};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Sources")]
pub(super) struct SourceArgs {
    /// Kubernetes version: built in, else cached, else downloaded [default: the newest built in]
    #[arg(short, long, value_name = "VERSION")]
    pub kubernetes: Vec<String>,
    /// OpenShift version, on top of the matching Kubernetes
    #[arg(long, value_name = "VERSION")]
    pub openshift: Option<String>,
    /// Swagger 2.0, OpenAPI 3.0 or _definitions.json, in place of the default Kubernetes; repeats and merges
    #[arg(long, value_name = "PATH|URL|-")]
    pub spec: Vec<String>,
    /// CRDs: files, folders or Lists; repeats
    #[arg(long, value_name = "PATH|URL|-")]
    pub crd: Vec<String>,
    /// The live spec of a cluster, through kubectl
    #[arg(long, value_name = "CONTEXT", num_args = 0..=1, require_equals = true)]
    pub cluster: Option<Option<String>>,
}

impl SourceArgs {
    /// For the commands that take one Kubernetes version.
    pub fn sources(&self, _config: &Config) -> Result<Sources> {
        Err(Error::new("not available yet"))
    }
}

#[derive(Debug, Default, clap::Args)]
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
    pub fn repairs(&self, config: &Config) -> Result<Repairs> {
        let flags_choose = !self.repair.is_empty() || !self.skip_repair.is_empty();
        let (only, skipped) =
            if flags_choose { (&self.repair, &self.skip_repair) } else { (&config.repair, &config.skip_repair) };
        let repairs = skipped.iter().fold(only.iter().fold(Repairs::default(), Repairs::only), Repairs::skip);
        repairs.check_ids()?;
        Ok(if self.no_narrowing || config.no_narrowing { repairs.without_narrowing() } else { repairs })
    }
}
