//! `kubemend render`.

use std::num::NonZeroU8;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::config::Config;
use super::sources::SourceArgs;
use super::{Outcome, output, validate};
use crate::base::{Error, Result};
use crate::report::Format;
use crate::validate::{Event, Options, Severity};

const EXAMPLES: &str = "\
Examples:
  kubemend render .                                   # all that kustomize, Helm, Flux and Argo CD would apply
  kubemend render clusters/prod | kyverno apply policies/ --resource -

Secrets are printed as they would be applied.

Exit status: 0 if all was built, 1 if a build failed, 2 if a file or a setting could not be read.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files and folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A local copy of a repository that Flux or Argo CD names; repeats
    #[arg(long, value_name = "URL=PATH")]
    source: Vec<String>,
    /// How many builds run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU8>,
    #[command(flatten)]
    sources: SourceArgs,
}

pub(super) fn run(Args { paths, source, jobs, sources }: Args, config: &Config) -> Result<Outcome> {
    if sources.kubernetes.len() > 1 {
        return Err(Error::new("this command takes one --kubernetes version"));
    }
    let args = validate::Args::to_render(paths, source, jobs, sources);
    // Only the builds are judged here, so no catalog is asked.
    let mut config = config.clone();
    config.validate.schema_location.clear();
    let validator = args.validator(&config)?;
    let (workspace, _) = args.workspace(&validator, &config)?;
    for piece in workspace.pieces().flatten() {
        output::print(validator.rendered(&workspace, &piece))?;
    }
    let mut report = Format::Line.report(false, false);
    let mut has_failed = false;
    let summary = validator.run(&workspace, &Options::default(), |event| {
        match event {
            Event::Checked { file, verdict } if verdict.findings.iter().any(|it| it.stops_a_build()) => {
                has_failed |= verdict.findings.iter().any(|finding| finding.severity == Severity::Error);
                let mut lines = String::new();
                report.verdict(file, verdict, &mut lines);
                lines.lines().for_each(output::note);
            }
            Event::Unreadable(file) => output::error(file),
            Event::Checked { .. } | Event::SkippedFile(..) | Event::Progress(_) => {}
        }
        ControlFlow::Continue(())
    });
    validate::tell_of_builds(&workspace, false);
    Ok(match (summary.unreadable_files, has_failed) {
        (0, false) => Outcome::Clean,
        (0, true) => Outcome::Findings,
        _ => Outcome::Failed,
    })
}
