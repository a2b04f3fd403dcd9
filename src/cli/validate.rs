//! `kubemend validate`.

use std::io::{self, IsTerminal};
use std::num::NonZeroU8;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use regex::RegexSet;

use super::config::Config;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, output};
use crate::admission::Level;
use crate::base::folders::PathPatterns;
use crate::base::{At, Error, Input, Result, files, wording};
use crate::check::rules::kube_linter::KubeLinter;
use crate::check::{Checker, Settings, Skipped};
use crate::manifest::{Parameters, Reader};
use crate::repair::Repairs;
use crate::report::{self, Format};
use crate::server::Way;
use crate::source::cleanup;
use crate::validate::{Event, Options, Preparation, Severity, Summary, Validator};
use crate::workspace::{Base, Selection, Workspace};

const EXAMPLES: &str = "\
Examples:
  kubemend validate deploy/                                 # every manifest in a folder
  kubemend validate -k 1.31 deploy/                         # for Kubernetes 1.31
  kubemend validate -k 1.31 -k 1.34 deploy/                 # what an upgrade would break
  helm template . | kubemend validate                       # standard input
  kubemend validate --crd crds/ deploy/                     # custom resources too
  kubemend validate --schema-location crds-catalog .        # with a public catalog for other people's CRDs
  kubemend validate --render .                              # what kustomizations and Helm charts build
  kubemend validate --render --base git:origin/main .       # and what the cluster would refuse as an update
  kubemend validate --policy cluster/ deploy/               # under the cluster's limits, quotas and policies
  kubemend validate --bound 'requests.cpu>=150m' deploy/    # with a bound on every container
  kubemend validate template.yaml -p REPLICAS=3             # an OpenShift Template
  kubemend validate --format sarif . > kubemend.sarif       # for code scanning

Exit status: 0 if there is no error, 1 if there is one, 2 if a file or a setting could not be read.";

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files and folders of YAML or JSON; `-` is standard input [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Count a rule's warnings as errors; repeats
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    deny: Vec<String>,
    /// Count a rule's errors as warnings; repeats
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    warn: Vec<String>,
    /// Count an object of this kind as an error: Secret, apps/Deployment or apps/v1/Deployment; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    reject_kind: Vec<String>,
    /// Stop at the first error
    #[arg(long)]
    fail_fast: bool,
    /// Also name each valid object and all that is skipped, on standard error
    #[arg(long)]
    verbose: bool,
    /// How many threads check files, and how many builds run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU8>,

    /// Schemas for kinds that have no CRD at hand: a catalog, a kubeconform template or a kubemend site; repeats
    #[arg(long, value_name = "PATH|URL|crds-catalog", help_heading = "Repositories")]
    schema_location: Vec<String>,
    /// Build kustomizations and Helm charts with your own kustomize (or kubectl) and helm, and check the result
    #[arg(long, help_heading = "Repositories")]
    render: bool,
    /// What is already applied: an object that is found there is judged as an update
    #[arg(long, value_name = "PATH|git:REF|cluster:[CONTEXT]", help_heading = "Repositories")]
    base: Option<String>,
    /// Fill in ${NAME} as Flux does, from --param, --param-file and defaults
    #[arg(long, help_heading = "Repositories")]
    substitute: bool,
    /// Bases and patches that are completed elsewhere, as a .gitignore pattern: nothing is required of them; repeats
    #[arg(long, value_name = "PATTERN", help_heading = "Repositories")]
    partial: Vec<String>,

    /// How the objects are applied, where no Flux, Argo CD or Helm says so: what that way refuses is an error
    #[arg(long, value_enum, value_name = "WAY", help_heading = "Admission")]
    apply: Option<Way>,
    /// Namespaces, limits, quotas and admission policies that the cluster has and the input lacks; repeats
    #[arg(long, value_name = "PATH", help_heading = "Admission")]
    policy: Vec<String>,
    /// The Pod Security level that the cluster enforces where a Namespace names none
    #[arg(long, value_enum, value_name = "LEVEL", help_heading = "Admission")]
    pod_security: Option<Level>,

    /// Leave out the files whose path has a match of this regular expression; repeats
    #[arg(long, value_name = "REGEX", help_heading = "Skipping")]
    exclude_regex: Vec<String>,
    /// Pass over custom resources that have no CRD
    #[arg(long, help_heading = "Skipping")]
    ignore_missing_schemas: bool,
    /// Pass over a kind: Secret, apps/Deployment or apps/v1/Deployment; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',', help_heading = "Skipping")]
    skip_kind: Vec<String>,
    /// Pass over an API group: cert-manager.io, '*.openshift.io' or core; repeats
    #[arg(long, value_name = "GROUP", value_delimiter = ',', help_heading = "Skipping")]
    skip_group: Vec<String>,
    /// Leave out the findings of a rule; repeats (`kubemend explain` lists them)
    #[arg(long, value_name = "ID", value_delimiter = ',', help_heading = "Skipping")]
    skip_rule: Vec<String>,
    /// Leave out the findings in a field: status or 'spec.containers[*].image'; repeats
    #[arg(long, value_name = "PATH", value_delimiter = ',', help_heading = "Skipping")]
    skip_field: Vec<String>,
    /// Pass over objects with this annotation; repeats
    #[arg(long, value_name = "KEY[=VALUE]", help_heading = "Skipping")]
    skip_annotation: Vec<String>,

    /// What every container is allowed: 'requests.cpu>=150m' or 'limits.memory<=2Gi'; repeats
    #[arg(long, value_name = "BOUND", help_heading = "Bounds")]
    bound: Vec<String>,
    /// What every container must set, such as limits.memory; repeats
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Bounds")]
    require: Vec<String>,
    /// Run this kube-linter config's CPU and memory checks, with kube-linter's meaning
    #[arg(long, value_name = "FILE", help_heading = "Bounds")]
    kube_linter_config: Option<PathBuf>,

    /// The value of a Template's parameter, or of a variable under --substitute; repeats
    #[arg(short, long, value_name = "NAME=VALUE", help_heading = "Templates")]
    param: Vec<String>,
    /// A file of NAME=VALUE lines; repeats
    #[arg(long, value_name = "FILE", help_heading = "Templates")]
    param_file: Vec<PathBuf>,

    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    repairs: RepairArgs,
}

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
    let repairs = args.repairs.repairs(config)?;
    let checker = args.checker(&settings, &repairs, config)?;
    let reader = Reader { parameters: args.parameters(&settings, config)?, substitutes: settings.substitute };
    let parameters: Vec<String> = reader.parameters.names().map(str::to_owned).collect();
    let mut validator =
        Validator::load(&sources, &repairs, &config.schema_locations(&args.schema_location), checker, reader)?;
    validator.add_policies(first, &args.policies(config), settings.pod_security)?;
    validator.notes.iter().for_each(output::note);
    validator.warnings.iter().for_each(output::warning);

    let mut workspace = Workspace::of_paths(&args.paths, args.selection(&settings, config)?);
    let mut base = None;
    if args.render || args.base.is_some() {
        cleanup::clean_up_on_signals().at("cannot watch for signals")?;
        let preparation = Preparation { renders: args.render, is_offline: first.fetcher.offline };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads()).build().at("--jobs")?;
        base = pool.install(|| validator.prepare(&mut workspace, preparation, args.base.as_deref()))?;
    }
    let (summary, is_complete) = write_report(&validator, &workspace, base.as_ref(), &args, &settings)?;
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
    base: Option<&Base>,
    args: &Args,
    settings: &Settings,
) -> Result<(Summary, bool)> {
    let format = args.format;
    let mut has_stopped = false;
    let mut report = format.report(output::stdout_has_colour(), settings.deny_warnings);
    let options = Options {
        base,
        is_only_run: true,
        names_all: args.verbose || matches!(format, Format::Junit | Format::Tap),
        threads: args.threads(),
    };
    let started = Instant::now();
    let progress = ProgressBar::new_spinner();
    let mut text = String::new();
    let mut written = Ok(());
    // A reader that has gone changes nothing: the exit status is still that of the whole input.
    let flush = |text: &mut String| output::print(std::mem::take(text));
    report.start(&mut text);
    let summary = validator.run(workspace, &options, |event| {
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

impl Args {
    /// The settings, with each that a flag names replaced.
    fn over(&self, settings: &Settings) -> Settings {
        let either = |flags: &Vec<String>, set: &Vec<String>| if flags.is_empty() { set } else { flags }.clone();
        let without =
            |set: &Vec<String>, flags: &Vec<String>| set.iter().filter(|id| !flags.contains(id)).cloned().collect();
        Settings {
            deny: either(&self.deny, &without(&settings.deny, &self.warn)),
            warn: either(&self.warn, &without(&settings.warn, &self.deny)),
            reject_kind: either(&self.reject_kind, &settings.reject_kind),
            exclude_regex: either(&self.exclude_regex, &settings.exclude_regex),
            apply: self.apply.or(settings.apply),
            pod_security: self.pod_security.or(settings.pod_security),
            substitute: self.substitute || settings.substitute,
            skip_kind: either(&self.skip_kind, &settings.skip_kind),
            skip_group: either(&self.skip_group, &settings.skip_group),
            skip_rule: either(&self.skip_rule, &settings.skip_rule),
            skip_field: either(&self.skip_field, &settings.skip_field),
            skip_annotation: either(&self.skip_annotation, &settings.skip_annotation),
            ignore_missing_schemas: self.ignore_missing_schemas || settings.ignore_missing_schemas,
            deny_warnings: self.deny_warnings || settings.deny_warnings,
            ..settings.clone()
        }
    }

    fn checker(&self, settings: &Settings, repairs: &Repairs, config: &Config) -> Result<Checker> {
        let mut checker = Checker::new(settings, repairs)?;
        for bound in &self.bound {
            checker.bounds.add(bound)?;
        }
        for name in &self.require {
            checker.bounds.require(name)?;
        }
        checker.bounds.add_settings(&settings.bounds)?;
        checker.bounds.check_consistent()?;

        let in_settings = settings.kube_linter_config.as_ref().map(|path| PathBuf::from(config.locate(path)));
        if let Some(path) = self.kube_linter_config.clone().or(in_settings) {
            let (kube_linter, notes) = KubeLinter::read(&Input::read(&path)?)?;
            checker.kube_linter = kube_linter;
            notes.iter().for_each(output::note);
        }
        Ok(checker)
    }

    fn policies(&self, config: &Config) -> Vec<String> {
        match &self.policy[..] {
            [] => config.validate.policy.iter().map(|path| config.locate(path)).collect(),
            paths => paths.to_vec(),
        }
    }

    fn parameters(&self, settings: &Settings, config: &Config) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        for path in &settings.param_file {
            parameters.read(&Input::read(Path::new(&config.locate(path)))?)?;
        }
        for (name, value) in &settings.param {
            parameters.set(name.clone(), value.to_string());
        }
        for path in &self.param_file {
            parameters.read(&Input::read(path)?)?;
        }
        for param in &self.param {
            // The text may be a password whose name was forgotten, so it is not repeated.
            let (name, value) = param.split_once('=').ok_or_else(|| Error::new("--param takes NAME=VALUE"))?;
            parameters.set(name.to_owned(), value.to_owned());
        }
        Ok(parameters)
    }

    fn selection(&self, settings: &Settings, config: &Config) -> Result<Selection> {
        let by_regex = RegexSet::new(&settings.exclude_regex).map_err(|error| wording::on_one_line(&error.to_string()));
        let partial = match &self.partial[..] {
            [] => PathPatterns::new(&settings.partial, &config.folder, "validate.partial")?,
            patterns => PathPatterns::new(patterns, Path::new(""), "--partial")?,
        };
        let locate = |path: &String| PathBuf::from(config.locate(path));
        Ok(Selection {
            excluded: self.sources.folders.exclusions(config, &settings.exclude)?,
            excluded_by_regex: by_regex.at("--exclude-regex")?,
            partial,
            settings: config.file.clone(),
            way: settings.apply,
            charts: settings
                .charts
                .iter()
                .map(|it| (locate(&it.path), it.values.iter().map(locate).collect()))
                .collect(),
        })
    }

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

    fn threads(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), |jobs| jobs.get().into())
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
