//! What `generate` and `publish` share.

use super::config::Config;
use super::sources::SourceArgs;
use super::{Outcome, output};
use crate::base::{Error, Input, Result, files};
use crate::catalog::Catalog;

#[derive(Debug, clap::Args)]
pub(super) struct BundleArgs {
    /// The bundle's name [default: the source's vX.Y.Z, else master]
    #[arg(long)]
    pub name: Option<String>,
    /// Add the field descriptions that the built-in specs lack, from the published spec (downloaded once)
    #[arg(long)]
    pub descriptions: bool,
    /// Replace files of the same name that kubemend did not write, or that were edited
    #[arg(long)]
    pub overwrite: bool,
}

impl BundleArgs {
    /// The unrepaired catalogs of `sources`, named and described as asked.
    pub(super) fn catalogs(&self, sources: &SourceArgs, config: &Config) -> Result<Vec<Catalog>> {
        let mut catalogs = sources.catalogs(config, self.descriptions)?;
        if self.name.is_some() {
            catalogs.iter_mut().for_each(|catalog| catalog.name.clone_from(&self.name));
        }
        Ok(catalogs)
    }
}

/// Reads the files of the CRDs, and returns the settings with which `sources` then load everything else.
pub(super) fn take_crds(sources: &mut SourceArgs, config: &Config) -> Result<(Vec<Input>, Config)> {
    let mut locations = std::mem::take(&mut sources.crd);
    if locations.is_empty() {
        locations = config.crd.iter().map(|location| config.locate(location)).collect();
    }
    files::check_one_stdin(locations.iter().chain(&sources.spec))?;
    let inputs = sources.bare(config)?.inputs_at(&locations)?;
    if inputs.is_empty() && !locations.is_empty() {
        return Err(Error::at(locations.join(", "), "--exclude leaves no file here"));
    }
    Ok((inputs, Config { crd: Vec::new(), ..config.clone() }))
}

/// A definition without a file is a job not done, even though the rest was written.
pub(super) fn report_omissions(omissions: &[String]) -> Outcome {
    omissions.iter().for_each(output::error);
    if omissions.is_empty() { Outcome::Clean } else { Outcome::Failed }
}
