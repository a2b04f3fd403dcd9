//! `kubemend publish`.

use std::path::PathBuf;

use super::bundles::{BundleArgs, report_omissions};
use super::config::Config;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, output};
use crate::base::{Error, Result, files, wording};
use crate::publish::{Crds, Site};

const EXAMPLES: &str = "\
A site keeps the versions and CRDs of earlier runs, and unchanged files keep their time.

Examples:
  kubemend publish -k 1.33 -k 1.34 --crd config/crd -o site --base-url https://example.com/schemas
  kubemend publish --openshift 4.20 --descriptions -o site --base-url https://example.com/schemas
  kubemend publish --cluster=prod --name prod -o site --base-url https://example.com/schemas";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The site's folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Where DIR will be served
    #[arg(long, value_name = "URL", value_parser = super::parse_base_url)]
    base_url: String,
    #[command(flatten)]
    bundle: BundleArgs,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    repairs: RepairArgs,
}

pub(super) fn run(mut args: Args, config: &Config) -> Result<Outcome> {
    if url::Url::parse(&args.base_url).is_ok_and(|url| !url.username().is_empty() || url.password().is_some()) {
        return Err(Error::new("--base-url holds a user name or a password, which the site would show to everybody"));
    }
    if args.sources.kubernetes.len() > 1 && args.bundle.name.is_some() {
        return Err(Error::new("with --name, several versions would overwrite each other; give one --kubernetes"));
    }
    let repairs = args.repairs.repairs(config)?;
    let crds = take_crds(&mut args.sources, config)?;
    let upstream = args.bundle.catalogs(&args.sources, &Config { crd: Vec::new(), ..config.clone() })?;

    let site = Site { folder: &args.output, base_url: &args.base_url, overwrite: args.bundle.overwrite };
    let summary = site.publish(upstream, &repairs, crds)?;
    summary.notes.iter().for_each(output::note);
    let crds = wording::count(summary.crds, "CRD");
    let (folder, bundles) = (args.output.display(), summary.bundles.join(", "));
    output::print(format!("{folder}: {bundles} and {crds}, to be served at {}/\n", args.base_url))?;
    Ok(report_omissions(&summary.omissions))
}

/// The site merges them with those that it has, so they are not loaded with the specs.
fn take_crds(sources: &mut SourceArgs, config: &Config) -> Result<Crds> {
    let mut locations = std::mem::take(&mut sources.crd);
    if locations.is_empty() {
        locations = config.crd.iter().map(|location| config.locate(location)).collect();
    }
    files::check_one_stdin(locations.iter().chain(&sources.spec))?;
    let (crds, notes) = Crds::read(&sources.bare(config)?.inputs_at(&locations)?)?;
    notes.iter().for_each(output::note);
    Ok(crds)
}
