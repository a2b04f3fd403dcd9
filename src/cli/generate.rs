//! `kubemend generate`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, output};
use crate::catalog::Catalog;
use crate::config::Config;
use crate::emit::{Bundle, Flavor, Transaction};
use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  kubemend generate -o schemas
  kubemend generate -k 1.33 -k 1.34 --flavor standalone-strict -o schemas
  kubemend generate --openshift 4.20 -o schemas
  kubemend generate --cluster --name v1.34.0 -o schemas
  kubemend generate --crd config/crd --layout group -o schemas";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", default_value = "schemas")]
    output: PathBuf,
    /// The bundle's name [default: the source's vX.Y.Z, else master]
    #[arg(long)]
    name: Option<String>,
    /// The flavours to write; repeats [default: all four, or standalone-strict for --layout group]
    #[arg(long, value_parser = flavor_parser(), value_delimiter = ',')]
    flavor: Vec<Flavor>,
    /// How files are named
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// Where DIR will be served; makes the plain flavour's $refs absolute
    #[arg(long, value_name = "URL", value_parser = super::parse_base_url)]
    base_url: Option<String>,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Layout {
    /// DIR/NAME-FLAVOUR/<kind>-<group label>-<version>.json, as kubeconform expects
    #[default]
    Flat,
    /// DIR/<group>/<kind>_<version>.json, as CRD catalogs have it
    Group,
}

fn flavor_parser() -> impl TypedValueParser<Value = Flavor> {
    PossibleValuesParser::new(Flavor::ALL.iter().map(|flavor| flavor.id()))
        .try_map(|id| Flavor::ALL.iter().copied().find(|flavor| flavor.id() == id).ok_or("unknown flavour"))
}

pub(super) fn run(mut args: Args, config: &Config) -> Result<Outcome> {
    args.flavor.sort_unstable();
    args.flavor.dedup();
    if args.sources.kubernetes.len() > 1 && (args.name.is_some() || args.layout == Layout::Group) {
        return Err(Error::new(
            "with --name or --layout group, several versions would overwrite each other; give one --kubernetes",
        ));
    }
    let catalogs = args.sources.repaired_catalogs(config, &args.repairs.repairs(config)?, args.descriptions)?;
    let bundles: Vec<Bundle<'_>> = catalogs.iter().map(|catalog| bundle(catalog, &args)).collect::<Result<_>>()?;

    let mut transaction = Transaction::begin(&args.output, args.overwrite)?;
    let mut written = Vec::new();
    for bundle in &bundles {
        bundle.collision_notes().into_iter().for_each(output::note);
        match (args.layout, &args.flavor[..]) {
            (Layout::Flat, named) => {
                let flavors = if named.is_empty() { Flavor::ALL } else { named };
                bundle.stage(&mut transaction, flavors)?;
                written.extend(
                    flavors
                        .iter()
                        .map(|flavor| (args.output.join(flavor.folder(bundle.name())), bundle.file_names().len())),
                );
            }
            (Layout::Group, []) => {
                written.push((args.output.clone(), bundle.stage_groups(&mut transaction, Flavor::StandaloneStrict)?))
            }
            (Layout::Group, &[flavor]) if flavor.is_standalone() => {
                written.push((args.output.clone(), bundle.stage_groups(&mut transaction, flavor)?))
            }
            (Layout::Group, _) => {
                return Err(Error::new("--layout group takes one flavour: standalone or standalone-strict"));
            }
        }
    }
    transaction.commit()?;
    for (folder, files) in written {
        output::print(format!("{}: {files} files\n", folder.display()))?;
    }
    Ok(super::report_omissions(&bundles))
}

fn bundle<'a>(catalog: &'a Catalog, args: &Args) -> Result<Bundle<'a>> {
    let mut bundle = match args.layout {
        Layout::Flat => Bundle::new(catalog)?,
        // Whoever names only CRDs wants only those, as an addition to a catalog of them.
        Layout::Group => {
            let only_custom = !catalog.custom.is_empty() && !args.sources.names_a_spec();
            Bundle::by_group(catalog, |_, kind| !only_custom || catalog.custom.contains(&kind.definition))?
        }
    };
    if let Some(name) = &args.name {
        bundle = bundle.named(name);
    }
    if let Some(url) = &args.base_url {
        bundle = bundle.base_url(url);
    }
    Ok(bundle)
}
