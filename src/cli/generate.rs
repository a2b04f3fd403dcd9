//! `kubemend generate`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use super::bundles::{BundleArgs, report_omissions, take_crds};
use super::config::Config;
use super::generated::Destination;
use super::merge::merge_into;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, chart, companions, one_of, output};
use crate::base::{At, Error, Input, Result, Version};
use crate::catalog::Catalog;
use crate::emit::values_schema::Request;
use crate::emit::{self, Bundle, Excerpt, Flavor, Transaction, WrittenFolder, groups};
use crate::repair::Repairs;
use crate::validate::Locations;
use crate::{crd, spec};

const EXAMPLES: &str = "\
Examples:
  kubemend generate -o schemas
  kubemend generate -k 1.33 -k 1.34 --flavor standalone-strict -o schemas
  kubemend generate --openshift 4.20 -o schemas
  kubemend generate --cluster --name v1.34.0 -o schemas
  kubemend generate --crd config/crd --layout group -o schemas
  kubemend generate --crd config/crd --emit openapi2 -o kustomize
  kubemend generate --crd config/crd --emit markdown -o docs/api
  kubemend generate --chart charts/shop
  kubemend generate --definition ResourceRequirements --merge-into chart/values.schema.json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The folder to write into [default: schemas, or standard output for --definition, markdown and samples]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The flavours to write; repeats [default: all four, or standalone-strict for --layout group]
    #[arg(long, value_parser = one_of(Flavor::ALL, |flavor| flavor.id().to_owned()), value_delimiter = ',')]
    flavor: Vec<Flavor>,
    /// How files are named
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// What to write [default: json-schema]
    #[arg(long, value_enum)]
    emit: Option<Emit>,
    /// With --chart, --emit markdown or samples: write nothing, and exit 1 if a file is not what would be written
    #[arg(long, conflicts_with = "overwrite")]
    check: bool,
    /// Write one self-contained schema of just this type, such as PodSpec; repeats
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "layout")]
    definition: Vec<String>,
    /// Merge those types, and the ones that it refers to, into a chart's values.schema.json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["layout", "output"])]
    merge_into: Option<PathBuf>,
    /// Write this chart's values.schema.json from where its values land, with your own helm; a file stands for its chart
    #[arg(long, value_name = "DIR", num_args = 1..)]
    #[arg(conflicts_with_all = ["layout", "output", "emit", "flavor", "definition", "merge_into", "base_url"])]
    chart: Vec<PathBuf>,
    /// With --chart: values that the schema must accept, as it must those of ci/; also for a chart that needs some
    #[arg(long, value_name = "FILE", requires = "chart")]
    values: Vec<PathBuf>,
    /// With --chart: schemas for kinds that have no CRD at hand, as in `validate`; repeats
    #[arg(long, value_name = "PATH|URL|crds-catalog", requires = "chart")]
    schema_location: Vec<String>,
    /// With --chart: say where each value lands
    #[arg(long, requires = "chart")]
    verbose: bool,
    /// Where DIR will be served; makes the plain flavour's $refs absolute
    #[arg(long, value_name = "URL", value_parser = super::parse_base_url)]
    base_url: Option<String>,
    #[command(flatten)]
    bundle: BundleArgs,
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

/// The `generate` section of `.kubemend.yaml`. It counts for a run whose flags do not say what to write.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "GenerateSettings")]
pub(crate) struct Settings {
    /// What to write.
    emit: Option<Emit>,
    /// The folder to write into.
    output: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "GenerateEmit")]
enum Emit {
    /// Folders of draft-07 schemas
    #[default]
    JsonSchema,
    /// DIR/NAME-openapi2.json, for kustomize
    Openapi2,
    /// DIR/NAME-openapi3.json, for client generators
    Openapi3,
    /// DIR/<group>/<kind>.md, a reference page for each kind of --crd
    Markdown,
    /// DIR/<group>/<kind>_<version>.yaml, the smallest valid manifest of each version of --crd
    Samples,
}

impl Args {
    fn emit(&self) -> Emit {
        self.emit.unwrap_or_default()
    }

    fn take_settings(&mut self, config: &Config) {
        let says_what = self.wants_excerpt() || !self.flavor.is_empty() || self.layout != Layout::Flat;
        if !says_what && self.emit.is_none_or(|emit| emit == config.generate.emit.unwrap_or_default()) {
            self.emit = config.generate.emit;
            self.output = self.output.take().or(config.generate.output.as_ref().map(|it| config.folder.join(it)));
        }
    }

    fn output(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("schemas"))
    }

    fn wants_excerpt(&self) -> bool {
        !self.definition.is_empty() || self.merge_into.is_some()
    }

    fn check(&self) -> Result<()> {
        let is_group = self.layout == Layout::Group;
        let conflict = if self.sources.kubernetes.len() > 1
            && (self.bundle.name.is_some()
                || is_group
                || self.wants_excerpt()
                || matches!(self.emit(), Emit::Markdown | Emit::Samples))
        {
            "--name, --layout group, --definition, markdown and samples take one --kubernetes version: several would overwrite each other"
        } else if self.emit() != Emit::JsonSchema && (is_group || self.wants_excerpt() || !self.flavor.is_empty()) {
            "--flavor, --layout and --definition apply only to --emit json-schema"
        } else if self.check && !matches!(self.emit(), Emit::Markdown | Emit::Samples) {
            "--check is for --chart, --emit markdown and --emit samples"
        } else if self.check && self.output.is_none() {
            "--check needs the folder to compare with: -o DIR"
        } else if (is_group || self.wants_excerpt())
            && !matches!(self.flavor[..], [] | [Flavor::Standalone | Flavor::StandaloneStrict])
        {
            "--layout group and --definition take one flavour: standalone or standalone-strict"
        } else {
            return Ok(());
        };
        Err(Error::new(conflict))
    }
}

pub(super) fn run(mut args: Args, config: &Config) -> Result<Outcome> {
    args.flavor.sort_unstable();
    args.flavor.dedup();
    if !args.chart.is_empty() {
        return write_chart_schemas(&args, config);
    }
    args.take_settings(config);
    args.check()?;
    let repairs = args.repairs.repairs(config)?;
    if args.layout == Layout::Group {
        return write_groups(args, &repairs, config);
    }
    if let Some(path) = &args.merge_into {
        with_request(&args, &repairs, config, |request| merge_into(path, request))?;
        return Ok(Outcome::Clean);
    }
    let mut catalogs = args.bundle.catalogs(&args.sources, config)?;
    catalogs.iter_mut().try_for_each(|catalog| repair(catalog, &repairs))?;
    if args.emit() == Emit::JsonSchema && !args.wants_excerpt() {
        return write_bundles(&catalogs, &args);
    }
    let destination = Destination { only_checks: args.check, overwrites: args.bundle.overwrite };
    for catalog in &catalogs {
        match args.emit() {
            Emit::Markdown => return companions::markdown(catalog, args.output.as_deref(), &destination),
            Emit::Samples => return companions::samples(catalog, args.output.as_deref(), &destination),
            Emit::JsonSchema => write_excerpt(catalog, &args)?,
            Emit::Openapi2 => write_document(catalog, "openapi2", emit::openapi2(catalog)?.into_bytes(), &args)?,
            Emit::Openapi3 => write_document(catalog, "openapi3", emit::openapi3(catalog)?.into_bytes(), &args)?,
        }
    }
    Ok(Outcome::Clean)
}

fn repair(catalog: &mut Catalog, repairs: &Repairs) -> Result<()> {
    let notes = repairs.apply(catalog)?;
    catalog.notes.iter().chain(&notes).for_each(output::note);
    Ok(())
}

fn write_document(catalog: &Catalog, suffix: &str, bytes: Vec<u8>, args: &Args) -> Result<()> {
    emit::check_bundle_name(catalog.name())?;
    let path = args.output().join(format!("{}-{suffix}.json", catalog.name()));
    if args.emit() != Emit::JsonSchema {
        check_same_origin(catalog, &path, || spec::read(&Input::read(&path)?), args)?;
    }
    emit::write_own_file(&path, bytes, args.bundle.overwrite)?;
    output::print(format!("{}\n", path.display()))
}

fn write_excerpt(catalog: &Catalog, args: &Args) -> Result<()> {
    let bytes = Excerpt::new(catalog, &args.definition, args.flavor == [Flavor::StandaloneStrict])?.to_bytes();
    if args.output.is_some() { write_document(catalog, "definitions", bytes, args) } else { output::print(bytes) }
}

fn write_chart_schemas(args: &Args, config: &Config) -> Result<Outcome> {
    let repairs = args.repairs.repairs(config)?;
    let sources = args.sources.sources(config)?;
    let mut catalog = args.bundle.catalogs(&args.sources, config)?.swap_remove(0);
    repair(&mut catalog, &repairs)?;
    let locations = Locations::new(&config.schema_locations(&args.schema_location), catalog.kubernetes, &sources)?;
    with_request(args, &repairs, config, |request| {
        let job = chart::Job {
            catalog,
            locations,
            request,
            values_files: &args.values,
            is_offline: sources.fetcher.offline,
            only_checks: args.check,
            is_verbose: args.verbose,
        };
        job.run(&args.chart)
    })
}

fn with_request<T>(
    args: &Args,
    repairs: &Repairs,
    config: &Config,
    run: impl FnOnce(&Request) -> Result<T>,
) -> Result<T> {
    let load = |release: Option<Version>| {
        let config = match release {
            Some(release) => &Config { kubernetes: Some(release.to_string()), spec: Vec::new(), ..config.clone() },
            None => config,
        };
        Ok(args.bundle.catalogs(&args.sources, config)?.swap_remove(0))
    };
    let request = Request {
        definitions: &args.definition,
        strict: args.flavor.first().map(|flavor| *flavor == Flavor::StandaloneStrict),
        repairs,
        flags_name_a_spec: args.sources.names_a_spec(),
        settings_name_a_spec: config.names_a_spec(),
        load: &load,
    };
    run(&request)
}

/// A spec that does not state its version takes the name `master`, which another may have taken before.
fn check_same_origin(catalog: &Catalog, path: &Path, read: impl Fn() -> Result<Catalog>, args: &Args) -> Result<()> {
    if catalog.name.is_none()
        && !args.bundle.overwrite
        && let Ok(old) = read()
    {
        emit::check_same_origin(&old, catalog).at(path.display())?;
    }
    Ok(())
}

fn write_bundles(catalogs: &[Catalog], args: &Args) -> Result<Outcome> {
    let bundles: Vec<Bundle<'_>> = catalogs.iter().map(|catalog| bundle(catalog, args)).collect::<Result<_>>()?;
    let mut transaction = Transaction::begin(args.output(), args.bundle.overwrite)?;
    for catalog in catalogs {
        for flavor in Flavor::ALL {
            let folder = args.output().join(flavor.folder(catalog.name()));
            check_same_origin(catalog, &folder, || WrittenFolder::open(&folder)?.catalog(), args)?;
        }
    }
    let mut written = Vec::new();
    for bundle in &bundles {
        bundle.collision_notes().into_iter().for_each(output::note);
        let flavors = if args.flavor.is_empty() { Flavor::ALL } else { &args.flavor };
        bundle.stage(&mut transaction, flavors)?;
        let files = bundle.file_names().len();
        written.extend(flavors.iter().map(|flavor| (args.output().join(flavor.folder(bundle.name())), files)));
    }
    transaction.commit()?;
    for (folder, files) in written {
        output::print(format!("{}: {files} files\n", folder.display()))?;
    }
    Ok(report_omissions(&bundles.iter().flat_map(Bundle::omissions).collect::<Vec<_>>()))
}

fn bundle<'a>(catalog: &'a Catalog, args: &Args) -> Result<Bundle<'a>> {
    Ok(args.base_url.iter().fold(Bundle::new(catalog)?, Bundle::base_url))
}

fn write_groups(mut args: Args, repairs: &Repairs, config: &Config) -> Result<Outcome> {
    // The CRDs that OpenShift ships yield to the user's, so there those are loaded first, with the specs.
    let (inputs, config) = match args.sources.openshift.is_some() || config.openshift.is_some() {
        true => (Vec::new(), config.clone()),
        false => take_crds(&mut args.sources, config)?,
    };
    let (crds, notes) = crd::pack(&inputs, true)?;
    drop(inputs);
    let mut catalog = args.bundle.catalogs(&args.sources, &config)?.swap_remove(0);
    catalog.notes.extend(notes);
    let apart = groups::add_overlapping(&mut catalog, &crds)?;
    repair(&mut catalog, repairs)?;

    // Whoever names only CRDs wants only those, as an addition to a catalog of them.
    let only_custom =
        (!crds.is_empty() || catalog.custom.len() > catalog.shipped.len()) && !args.sources.names_a_spec();
    let bundle = Bundle::by_group(&catalog, |_, kind| !only_custom || catalog.is_users(&kind.definition))?;
    let flavor = args.flavor.first().copied().unwrap_or(Flavor::StandaloneStrict);
    let mut transaction = Transaction::begin(args.output(), args.bundle.overwrite)?;
    let staged = groups::stage(&bundle, &catalog, apart, flavor, &mut transaction)?;
    staged.notes.iter().for_each(output::note);
    transaction.commit()?;
    output::print(format!("{}: {} files\n", args.output().display(), staged.files))?;
    Ok(report_omissions(&staged.omissions))
}
