//! `kubemend publish`.

use std::path::PathBuf;

use super::bundles::{BundleArgs, report_omissions, take_crds};
use super::config::Config;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, one_of, output};
use crate::base::{Error, Result, wording};
use crate::emit::Flavor;
use crate::publish::{Additions, Crds, Layout, Lock, Site, Summary};

/// Beside the settings.
const LOCK: &str = ".kubemend.lock";

const EXAMPLES: &str = "\
A site keeps the addresses of earlier runs and how each bundle was made, and unchanged files keep their time.
Without a version, only a new site gets the default one.
The projects under `publish.sources` in .kubemend.yaml are added too.

Examples:
  kubemend publish -k 1.33 -k 1.34 --crd config/crd -o site --base-url https://example.com/schemas
  kubemend publish -k 1.34 --alias master --alias 1.34.0 --layout lean -o site --base-url https://example.com/schemas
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
    /// Also serve the run's newest bundle under this name; 1.34.0 names that of its minor version; repeats
    #[arg(long, value_name = "NAME[=BUNDLE]")]
    alias: Vec<String>,
    /// The flavours to write; repeats [default: all four, or the two standalone ones in a lean site]
    #[arg(long, value_parser = one_of(Flavor::ALL, |flavor| flavor.id().to_owned()), value_delimiter = ',')]
    flavor: Vec<Flavor>,
    /// How a new site stores its schemas [default: lean if the settings list sources, else full]
    #[arg(long, value_enum)]
    layout: Option<Layout>,
    /// Remove the published addresses that the site no longer lists, and what belongs to a folder that you deleted
    #[arg(long)]
    withdraw: bool,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Make this run's bundles without the repair flags and descriptions that earlier runs gave them
    #[arg(long)]
    afresh: bool,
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
    let settings = &config.publish;
    // The site merges them with those that it has, so they are not loaded with the specs.
    let (inputs, without_crds) = take_crds(&mut args.sources, config)?;
    let (crds, notes) = Crds::read(inputs)?;
    notes.iter().for_each(output::note);
    let dry_run = args.dry_run || settings.dry_run;
    let mut additions = Additions {
        is_default: !args.sources.names_a_spec() && !config.names_a_spec() && args.bundle.name.is_none(),
        shapes_bundles: !args.flavor.is_empty() || args.repairs.chooses() || args.bundle.descriptions || args.afresh,
        afresh: args.afresh,
        downloads: args.sources.bare(config)?,
        withdraw: args.withdraw || settings.withdraw,
        dry_run,
        repairs: args.repairs.repairs(config)?,
        flavors: if args.flavor.is_empty() { flavors(&settings.flavor)? } else { args.flavor },
        aliases: if args.alias.is_empty() { settings.alias.clone() } else { args.alias },
        layout: args.layout.or(settings.layout),
        crds,
        upstream: args.bundle.catalogs(&args.sources, &without_crds)?,
        projects: Vec::new(),
    };
    let mut lock = (!settings.sources.is_empty()).then(|| Lock::read(&config.folder.join(LOCK))).transpose()?;
    if let Some(lock) = &mut lock {
        let sources = args.sources.bare(config)?;
        additions.projects = lock.fetch(&settings.sources, |address| sources.inputs(&config.locate(address)))?;
    }

    let site = Site { folder: &args.output, base_url: &args.base_url, overwrite: args.bundle.overwrite };
    let summary = site.publish(additions)?;
    summary.notes.iter().for_each(output::note);
    summary.failures.iter().for_each(|(_, error)| output::error(error));
    if let Some(lock) = lock.filter(|_| !dry_run) {
        lock.write(summary.failures.iter().map(|(project, _)| &**project))?;
    }
    output::print(describe(&site, &summary))?;
    if let Some(preview) = &summary.preview {
        output::print(preview.to_string())?;
    }
    let outcome = report_omissions(&summary.omissions);
    Ok(if summary.failures.is_empty() { outcome } else { Outcome::Failed })
}

fn flavors(ids: &[String]) -> Result<Vec<Flavor>> {
    let known = || wording::alternatives(Flavor::ALL.iter().map(|flavor| flavor.id()));
    let unknown = |id| Error::at("publish.flavor", format_args!("there is no flavour `{id}`; write {}", known()));
    ids.iter().map(|id| Flavor::ALL.iter().copied().find(|it| it.id() == id).ok_or_else(|| unknown(id))).collect()
}

fn describe(site: &Site<'_>, Summary { bundles, aliases, crds, size, .. }: &Summary) -> String {
    let folder = site.folder.display().to_string();
    let (folder, bundles, crds) = (wording::printable(&folder), bundles.join(", "), wording::count(crds, "CRD"));
    let mut text = format!("{folder}: {bundles} and {crds}, to be served at {}/\n", site.base_url);
    text.extend(aliases.iter().map(|(alias, bundle)| format!("{folder}: {alias} stands for {bundle}\n")));
    text + &format!("{folder}: {:.1} MB in {}\n", size.bytes as f64 / 1e6, wording::count(size.files, "file"))
}
