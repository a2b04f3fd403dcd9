//! `kubemend crd`.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::generated::Destination;
use super::sources::DownloadArgs;
use super::{Outcome, one_of, output};
use crate::authoring::{self, CrdSettings, Made, Scope, VersionSettings};
use crate::base::{At, Error, Result};
use crate::catalog::Catalog;
use crate::repair::Repairs;
use crate::source::Sources;

const EXAMPLES: &str = "\
Examples:
  kubemend crd database.schema.json --api-version example.com/v1 --kind Database | kubectl apply -f -
  kubemend crd 'api.yaml#/components/schemas/Spec' --api-version example.com/v1 --kind Balancer -o balancers.yaml
  kubemend crd            # each entry of `crds` in .kubemend.yaml
  kubemend crd --check";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The JSON Schema of `spec`, as FILE or FILE#/pointer; `-` is standard input [default: `crds` of the settings]
    #[arg(requires_all = ["api_version", "kind"])]
    schema: Option<String>,
    /// Such as example.com/v1
    #[arg(long, value_name = "GROUP/VERSION", requires = "schema", value_parser = parse_api_version)]
    api_version: Option<(String, String)>,
    /// Such as Database
    #[arg(long, requires = "schema")]
    kind: Option<String>,
    /// The JSON Schema of `status`; adds the subresource
    #[arg(long, value_name = "SCHEMA", requires = "schema")]
    status: Option<String>,
    /// Whether its objects have a namespace [default: Namespaced]
    #[arg(long, requires = "schema", ignore_case = true, value_parser = one_of(&SCOPES, |scope| format!("{scope:?}")))]
    scope: Option<Scope>,
    /// The resource's name [default: the kind's plural in English]
    #[arg(long, value_name = "NAME", requires = "schema")]
    plural: Option<String>,
    /// How many levels of a recursive type are checked [default: 6, or fewer if the CRD would be large]
    #[arg(long, value_name = "LEVELS")]
    depth: Option<usize>,
    /// The Kubernetes version whose types a $ref takes, and that must take the CRD [default: the newest checked]
    #[arg(short, long, value_name = "VERSION")]
    kubernetes: Option<String>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE", requires = "schema")]
    output: Option<PathBuf>,
    /// Write nothing, and exit 1 if a file is not what would be written
    #[arg(long)]
    check: bool,
    /// Replace a file that kubemend did not write, or that was edited
    #[arg(long, conflicts_with = "check")]
    overwrite: bool,
    #[command(flatten)]
    download: DownloadArgs,
}

const SCOPES: [Scope; 2] = [Scope::Namespaced, Scope::Cluster];

fn parse_api_version(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('/') {
        Some((group, version)) if !group.is_empty() && !version.is_empty() => {
            Ok((group.to_owned(), version.to_owned()))
        }
        _ => Err("write a group and a version, such as example.com/v1"),
    }
}

pub(super) fn run(args: Args, config: &Config) -> Result<Outcome> {
    let catalog = args.catalog(config)?;
    let all = if let Some(settings) = args.settings() {
        let path = args.output.clone().filter(|path| path != Path::new("-"));
        vec![(path, authoring::make(&settings, Path::new(""), &catalog)?)]
    } else {
        listed(&args, config, &catalog)?
    };
    check_paths(&all, args.check)?;
    let mut files = Vec::new();
    for (path, made) in all {
        made.notes.iter().for_each(output::note);
        made.warnings.iter().for_each(output::warning);
        files.push((path, made.text));
    }
    Destination { only_checks: args.check, overwrites: args.overwrite }.deliver(files, "---\n")
}

impl Args {
    fn catalog(&self, config: &Config) -> Result<Catalog> {
        let kubernetes = self.kubernetes.clone().or_else(|| config.kubernetes.clone());
        let mut catalog = Sources { kubernetes, ..self.download.sources(config) }.load()?;
        Repairs::default().apply(&mut catalog)?;
        Ok(catalog)
    }

    fn settings(&self) -> Option<CrdSettings> {
        let (group, name) = self.api_version.clone()?;
        let version =
            VersionSettings { name, schema: self.schema.clone()?, status: self.status.clone(), ..Default::default() };
        Some(CrdSettings {
            kind: self.kind.clone()?,
            group,
            scope: self.scope.unwrap_or_default(),
            plural: self.plural.clone(),
            depth: self.depth,
            versions: vec![version],
            ..CrdSettings::default()
        })
    }
}

fn listed(args: &Args, config: &Config, catalog: &Catalog) -> Result<Vec<(Option<PathBuf>, Made)>> {
    let Some(file) = config.file.as_ref().filter(|_| !config.crds.is_empty()) else {
        return Err(Error::new("name a schema with --api-version and --kind, or list `crds` in .kubemend.yaml"));
    };
    let mut all = Vec::new();
    for (index, settings) in config.crds.iter().enumerate() {
        let settings = CrdSettings { depth: args.depth.or(settings.depth), ..settings.clone() };
        let mut made = authoring::make(&settings, &config.folder, catalog)
            .at(format_args!("{}: crds[{index}]", file.display()))?;
        for told in made.notes.iter_mut().chain(&mut made.warnings) {
            told.insert_str(0, &format!("{}: ", settings.kind));
        }
        all.push((settings.output.as_ref().map(|path| config.folder.join(path)), made));
    }
    Ok(all)
}

fn check_paths(all: &[(Option<PathBuf>, Made)], only_checks: bool) -> Result<()> {
    let inputs = Vec::from_iter(
        all.iter().flat_map(|(_, made)| &made.inputs).filter_map(|url| url.to_file_path().ok()?.canonicalize().ok()),
    );
    for (index, (path, _)) in all.iter().enumerate() {
        let Some(path) = path else {
            if only_checks {
                return Err(Error::new("--check needs a file to compare with: -o FILE, or `output` in the settings"));
            }
            continue;
        };
        let cause = if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
            "this is one of the schemas; write the CRD elsewhere"
        } else if all[..index].iter().any(|(earlier, _)| earlier.as_ref() == Some(path)) {
            "two CRDs would be written here"
        } else if path.extension().is_some_and(|extension| extension == "json") {
            "the CRD is YAML; give it such a name"
        } else {
            continue;
        };
        return Err(Error::at(path.display(), cause));
    }
    Ok(())
}
