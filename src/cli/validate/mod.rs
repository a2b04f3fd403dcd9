//! `kubemend validate`.

mod args;
mod setup;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indexmap::{IndexMap, IndexSet};
use indicatif::ProgressBar;

use super::config::Config;
use super::{Outcome, output};
use crate::base::{Error, Result, files, wording};
use crate::check::{Settings, Skipped};
use crate::report::{self, Format};
use crate::validate::{Event, KnownFindings, Options, Severity, Summary, Telling, Validator};
use crate::workspace::Workspace;
pub(super) use args::Args;

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

pub(super) fn run(mut args: Args, config: &Config) -> Result<Outcome> {
    if args.paths.is_empty() {
        if io::stdin().is_terminal() {
            return Err(Error::new("name a file or a folder to check, or pipe manifests in"));
        }
        args.paths.push("-".into());
    }
    let sources = args.sources.for_each_release(config)?;
    let first = &sources[0];
    let others = first.specs.iter().chain(&first.crds).chain(&args.base).chain(&args.policy).map(Path::new);
    let others = others.chain(args.param_file.iter().chain(&args.kube_linter_config).map(PathBuf::as_path));
    files::check_one_stdin(
        others.chain(args.paths.iter().map(PathBuf::as_path).filter(|path| files::is_stdin(path)).take(1)),
    )?;
    let settings = args.over(&config.validate);
    let validator = args.validator(config)?;
    let parameters = validator.parameter_names();
    let (workspace, base) = args.workspace(&validator, config)?;
    let known = base.as_ref().filter(|_| args.is_new_only(config)).map(|base| {
        let of_base = args.validator_of(base, config);
        KnownFindings::find(of_base.as_ref().unwrap_or(&validator), &validator, &workspace, base, args.threads())
    });
    let options = Options {
        base: base.as_ref(),
        known: known.as_ref(),
        is_only_run: true,
        names_all: args.verbose || args.format.lists_objects(),
        telling: if args.format.lists_objects() { Telling::ByObject } else { Telling::Briefly },
        threads: args.threads(),
    };
    let (summary, is_complete) = write_report(&validator, &workspace, &options, &args, &settings)?;
    tell_of_builds(&workspace, args.verbose);
    validator.notes_on_locations().iter().for_each(output::note);
    args.tell_of_what_was_left(&summary);
    let is_misnamed = is_complete && !settings.substitute && args.tell_of_unused_parameters(&parameters, &summary);
    // Freeing the catalog piece by piece would be a good part of a short run.
    std::mem::forget(validator);
    if let Some(base) = base {
        base.abandon();
    }
    Ok(if summary.unreadable_files > 0 || summary.has_failed || is_misnamed {
        Outcome::Failed
    } else if summary.errors > 0 || (settings.deny_warnings && summary.warnings > 0) {
        Outcome::Findings
    } else {
        Outcome::Clean
    })
}

/// Also returns whether all of the input was checked.
fn write_report(
    validator: &Validator,
    workspace: &Workspace,
    options: &Options,
    args: &Args,
    settings: &Settings,
) -> Result<(Summary, bool)> {
    let format = args.format;
    let mut has_stopped = false;
    let mut report = format.report(output::stdout_has_colour(), settings.deny_warnings);
    let started = Instant::now();
    let progress = ProgressBar::new_spinner();
    let mut text = String::new();
    let mut written = Ok(());
    // A reader that has gone changes nothing: the exit status is still that of the whole input.
    let flush = |text: &mut String| output::print(std::mem::take(text));
    report.start(&mut text);
    let summary = validator.run(workspace, options, |event| {
        match event {
            Event::Checked { file, verdict } => {
                if let Some((Skipped::Stub, position)) = verdict.skipped {
                    progress.suspend(|| output::note(format_args!("{file}:{position}: {}", crate::crd::STUB)));
                }
                if args.verbose
                    && let Some(outcome) = report::outcome_line(file, verdict)
                {
                    progress.suspend(|| output::note(outcome));
                }
                report.verdict(file, verdict, &mut text);
                has_stopped = args.fail_fast && verdict.findings.iter().any(|it| it.severity == Severity::Error);
            }
            Event::SkippedFile(file, why) => {
                if args.verbose || why == Skipped::Encrypted {
                    progress.suspend(|| output::note(format_args!("{file} is skipped: {}", why.reason().1)));
                }
                report.skipped_file(file, why);
            }
            Event::Unreadable(file) => {
                progress.suspend(|| output::error(file));
                report.unreadable(file, &mut text);
            }
            Event::Progress(so_far) => {
                if !text.is_empty() {
                    written = progress.suspend(|| flush(&mut text));
                }
                if started.elapsed() > PATIENCE {
                    progress.set_message(report::summary_line(so_far));
                }
            }
        }
        if written.is_ok() && !has_stopped { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    progress.finish_and_clear();
    report.finish(&summary, &mut text);
    written.and_then(|()| flush(&mut text))?;
    if format == Format::Line {
        output::note(report::summary_line(&summary));
    }
    if let Some(omission) = report.omission(&summary) {
        output::warning(omission);
    }
    if has_stopped {
        output::note("stopped at the first error; the rest is not checked");
    }
    Ok((summary, !has_stopped))
}

/// Names what was not followed, by its cause.
pub(super) fn tell_of_builds(workspace: &Workspace, is_verbose: bool) {
    const MAX_NAMED: usize = 3;
    let Some(rendering) = workspace.rendering() else { return };
    let mut by_cause: IndexMap<&String, IndexSet<String>> = IndexMap::new();
    for (label, cause) in &rendering.not_followed {
        by_cause.entry(cause).or_default().insert(label.clone());
    }
    for (cause, mut labels) in by_cause {
        if labels.len() > MAX_NAMED && !is_verbose {
            let others = labels.split_off(MAX_NAMED - 1);
            labels.insert(wording::count(others.len(), "other"));
        }
        output::note(format_args!("not followed: {}: {cause}", wording::series(labels, "and")));
    }
    if rendering.unchanged > 0 {
        output::note(format_args!(
            "--new-only: left out {} that the base has too",
            wording::count(rendering.unchanged, "build")
        ));
    }
}

impl Args {
    /// So that a base that matches nothing, or a chart that was not built, does not pass for a check.
    fn tell_of_what_was_left(&self, summary: &Summary) {
        if self.base.is_some() {
            let found = wording::count(summary.updates, "object");
            output::note(format_args!("--base: found {found} there; any other is judged as new"));
        }
        if summary.chart_templates > 0 {
            let templates = wording::count(summary.chart_templates, "template");
            let advice =
                if self.render { "no chart that was built has them" } else { "`--render` builds and checks them" };
            output::note(format_args!("skipped {templates} of Helm charts; {advice}"));
        }
    }

    /// Returns whether `--param` named one, which `oc process` refuses too. A file may serve other Templates as well.
    fn tell_of_unused_parameters(&self, given: &[String], summary: &Summary) -> bool {
        let is_flag = |name: &&str| self.param.iter().any(|param| param.split('=').next() == Some(name));
        let unused = given.iter().filter(|name| !summary.used_parameters.contains(*name));
        let (flags, others): (Vec<&str>, Vec<&str>) = unused.map(String::as_str).partition(is_flag);
        let complaint = |names: &[&str]| format!("no Template has a parameter {}", wording::alternatives(names));
        if !others.is_empty() {
            output::warning(complaint(&others));
        }
        if !flags.is_empty() {
            output::error(complaint(&flags));
        }
        !flags.is_empty()
    }
}
