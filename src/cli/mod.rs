//! The command line: a file per command.

mod diff;
mod output;
mod patch;
mod sources;
mod validate;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::config::Config;
use crate::error::Result;

/// Makes Kubernetes and OpenShift schemas tell the truth.
#[derive(Debug, Parser)]
#[command(name = "kubemend", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Settings file [default: the nearest .kubemend.yaml]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Patch CRDs so that they accept what their Go types do
    Patch(patch::Args),
    /// Show what the repairs change, or what a new version would break
    Diff(diff::Args),
    /// Give the API server's verdict on manifests, offline
    Validate(validate::Args),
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

pub fn main() -> ExitCode {
    let outcome = run(Cli::parse()).unwrap_or_else(|error| {
        output::error(error);
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

fn run(cli: Cli) -> Result<Outcome> {
    let config = Config::find(cli.config.as_deref())?;
    match cli.command {
        Command::Patch(args) => patch::run(args, &config),
        Command::Diff(args) => diff::run(args, &config),
        Command::Validate(args) => validate::run(args, &config),
    }
}
