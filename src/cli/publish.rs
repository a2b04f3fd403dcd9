//! `kubemend publish`.

use std::path::PathBuf;

use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, output};
use crate::config::Config;
use crate::error::{Error, Result};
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
    /// The bundle's name [default: the source's vX.Y.Z, else master]
    #[arg(long)]
    name: Option<String>,
    /// Add the field descriptions that the built-in specs lack, from the published spec (downloaded once)
    #[arg(long)]
    descriptions: bool,
    /// Replace files of the same name that kubemend did not write
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    repairs: RepairArgs,
}

pub(super) fn run(mut args: Args, config: &Config) -> Result<Outcome> {
    if url::Url::parse(&args.base_url).is_ok_and(|url| !url.username().is_empty() || url.password().is_some()) {
        return Err(Error::new("--base-url holds a user name or a password, which the site would show to everybody"));
    }
    if args.sources.kubernetes.len() > 1 && args.name.is_some() {
        return Err(Error::new("with --name, several versions would overwrite each other; give one --kubernetes"));
    }
    let repairs = args.repairs.repairs(config)?;
    let crds = take_crds(&mut args.sources, config)?;
    let mut upstream = args.sources.catalogs(&Config { crd: Vec::new(), ..config.clone() }, args.descriptions)?;
    if let Some(name) = &args.name {
        upstream.iter_mut().for_each(|catalog| catalog.name = Some(name.clone()));
    }

    let site = Site { folder: &args.output, base_url: &args.base_url, overwrite: args.overwrite };
    let summary = site.publish(upstream, &repairs, crds)?;
    summary.notes.iter().for_each(output::note);
    let crds = format!("{} CRD{}", summary.crds, if summary.crds == 1 { "" } else { "s" });
    let (folder, bundles) = (args.output.display(), summary.bundles.join(", "));
    output::print(format!("{folder}: {bundles} and {crds}, to be served at {}/\n", args.base_url))?;
    summary.omissions.iter().for_each(output::error);
    Ok(if summary.omissions.is_empty() { Outcome::Clean } else { Outcome::Failed })
}

/// The site merges them with those that it has, so they are not loaded with the specs.
fn take_crds(sources: &mut SourceArgs, config: &Config) -> Result<Crds> {
    let mut locations = std::mem::take(&mut sources.crd);
    if locations.is_empty() {
        locations = config.crd.iter().map(|location| config.locate(location)).collect();
    }
    if locations.iter().chain(&sources.spec).filter(|location| *location == "-").count() > 1 {
        return Err(Error::new("standard input (`-`) can be only one of the sources"));
    }
    let reader = sources.download.sources(config);
    let inputs = locations.iter().map(|location| reader.inputs(location)).collect::<Result<Vec<_>>>()?;
    let (crds, notes) = Crds::read(&inputs.concat())?;
    notes.iter().for_each(output::note);
    Ok(crds)
}
