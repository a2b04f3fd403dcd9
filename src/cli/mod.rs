//! The command line: a file per command.

mod bundles;
mod chart;
mod companions;
mod config;
mod crd;
mod diff;
mod explain;
mod fetch;
mod generate;
mod generated;
mod kubeconform;
mod merge;
mod output;
mod patch;
mod publish;
mod render;
mod settings_reader;
mod sources;
mod validate;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::{Result, files, wording};
use config::Config;
pub use explain::reference_page;

const EXAMPLES: &str = "\
Examples:
  kubemend generate -k 1.34 -o schemas
  kubemend patch --write config/crd
  kubemend validate manifests
  kubemend diff kubernetes:1.33 kubernetes:1.34

Exit status: 0 if all is well, 1 for findings, 2 if the command could not do its job.";

/// Makes Kubernetes and OpenShift schemas tell the truth.
#[derive(Debug, Parser)]
#[command(name = "kubemend", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Settings file [default: the nearest .kubemend.yaml]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write repaired JSON Schemas for kubeconform, editors and Helm
    Generate(generate::Args),
    /// Make a CRD from a JSON Schema
    Crd(crd::Args),
    /// Patch CRDs so that they accept what their Go types do
    Patch(patch::Args),
    /// Show what the repairs change, or what a new version would break
    Diff(diff::Args),
    /// Give the API server's verdict on manifests, offline
    Validate(Box<validate::Args>),
    /// Print what kustomize, Helm, Flux and Argo CD would apply
    Render(render::Args),
    /// Write a static site of schemas for any web server or bucket
    Publish(publish::Args),
    /// Download a spec into the cache, for later use offline
    Fetch(fetch::Args),
    /// Describe a kind or a field, a repair or a rule
    Explain(explain::Args),
}

/// How a command ended; the value is the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Clean = 0,
    Findings = 1,
    /// Part of the job could not be done, and the command has said why.
    Failed = 2,
}

/// The definition of the command line, for completions and man pages.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    if let Some([cause, command, notes @ ..]) = kubeconform::translate(&arguments, Command::has_subcommand).as_deref() {
        output::error(cause);
        output::indented(command);
        notes.iter().for_each(output::note);
        return ExitCode::from(Outcome::Failed as u8);
    }
    output::show_progress();
    let outcome = run(Cli::try_parse().unwrap_or_else(|error| harmless(error).exit())).unwrap_or_else(|error| {
        output::error(error);
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

/// clap repeats the argument that it refuses.
fn harmless(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand] {
        let Some(ContextValue::String(given)) = error.get(kind) else { continue };
        let shown = wording::printable(&files::name_of_missing(Path::new(given))).into_owned();
        // Such as `--cluster[=<CONTEXT>]`, which is no user's text.
        let is_ours = kind == ContextKind::InvalidArg && error.kind() != ErrorKind::UnknownArgument;
        if shown != *given && !is_ours {
            error.insert(kind, ContextValue::String(shown));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

fn run(cli: Cli) -> Result<Outcome> {
    let config = Config::find(cli.config.as_deref())?;
    match cli.command {
        Command::Generate(args) => generate::run(args, &config),
        Command::Crd(args) => crd::run(args, &config),
        Command::Patch(args) => patch::run(args, &config),
        Command::Diff(args) => diff::run(args, &config),
        Command::Validate(args) => validate::run(*args, &config),
        Command::Render(args) => render::run(args, &config),
        Command::Publish(args) => publish::run(args, &config),
        Command::Fetch(args) => fetch::run(args, &config),
        Command::Explain(args) => explain::run(&args, &config),
    }
}

/// For the library's enums, which know nothing of clap.
fn one_of<T: Copy + Send + Sync>(all: &'static [T], name: fn(T) -> String) -> impl TypedValueParser<Value = T> {
    let find = move |given: String| {
        all.iter().copied().find(|it| name(*it).eq_ignore_ascii_case(&given)).ok_or("not one of them")
    };
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(find)
}

fn parse_base_url(text: &str) -> Result<String, String> {
    match url::Url::parse(text) {
        Ok(url) if !url.cannot_be_a_base() && url.query().is_none() && url.fragment().is_none() => {
            Ok(url.as_str().trim_end_matches('/').to_owned())
        }
        _ => Err("write a whole address without `?` or `#`, such as https://example.com/schemas".to_owned()),
    }
}

/// The schemas of the settings file and of the JSON reports, by file name.
pub fn own_schemas() -> Vec<(&'static str, String)> {
    let schemas = [
        (
            "kubemend-config.json",
            schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>(),
        ),
        ("validate-report.json", crate::report::json_schema()),
        ("diff-report.json", crate::diff::report_schema()),
    ];
    schemas.into_iter().map(|(name, schema)| (name, format!("{:#}\n", schema.as_value()))).collect()
}
