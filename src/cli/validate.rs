//! `kubemend validate`.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU8;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexSet;
use indicatif::ProgressBar;
use regex::RegexSet;

use super::config::Config;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, output};
use crate::base::{At, Error, Input, Result, files, wording};
use crate::report::{self, Format};
use crate::source::{Location, Sources};
use crate::validate::rules::bound::Bounds;
use crate::validate::rules::kube_linter::KubeLinter;
use crate::validate::{self, Event, Inputs, Locations, Options, Parameters, Policy, Settings, Skipped, Skips};
use crate::validate::{Severity, Summary, Validator, render};

const EXAMPLES: &str = "\
Examples:
  kubemend validate deploy/                                 # every manifest in a folder
  kubemend validate -k 1.31 deploy/                         # for Kubernetes 1.31
  kubemend validate -k 1.31 -k 1.34 deploy/                 # what an upgrade would break
  helm template . | kubemend validate --deny no-objects     # standard input, which must not be empty
  kubemend validate --crd crds/ deploy/                     # custom resources too
  kubemend validate --schema-location crds-catalog .        # with a public catalog for other people's CRDs
  kubemend validate --render .                              # what kustomizations and Helm charts build
  kubemend validate --render --base git:origin/main .       # and what the cluster would refuse as an update
  kubemend validate --bound 'requests.cpu>=150m' deploy/    # with a bound on every container
  kubemend validate template.yaml -p REPLICAS=3             # an OpenShift Template
  kubemend validate --format sarif . > kubemend.sarif       # for code scanning

Exit status: 0 if there is no error, 1 if there is one, 2 if a file or a setting could not be read.";

/// kubeconform's name for its schemas of the built-in kinds, which we always have.
const BUILT_IN: &str = "default";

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
    /// Count an object of this kind as an error: Secret, apps/Deployment or apps/v1/Deployment; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    reject_kind: Vec<String>,
    /// Stop at the first error
    #[arg(long)]
    fail_fast: bool,
    /// Also name each valid and each skipped object, on standard error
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
    let (sources, further) = args.sources.for_each_release(config)?;
    let others = sources.specs.iter().chain(&sources.crds).chain(&args.base).map(Path::new);
    let others = others.chain(args.param_file.iter().chain(&args.kube_linter_config).map(PathBuf::as_path));
    files::check_one_stdin(
        others.chain(args.paths.iter().map(PathBuf::as_path).filter(|path| files::is_stdin(path)).take(1)),
    )?;
    let settings = args.over(&config.validate);
    let load = |sources: &Sources| {
        let (policy, notes) = args.policy(&settings, config)?;
        let mut validator = Validator::new(sources, &args.repairs.repairs(config)?)?;
        validator.policy = policy;
        validator.notes.splice(..0, notes);
        validator.locations = args.locations(&validator, sources, config)?;
        Ok(validator)
    };
    let mut validator = load(&sources)?;
    validator.others = further.iter().map(load).collect::<Result<_>>()?;
    let all = || [&validator].into_iter().chain(&validator.others);
    IndexSet::<&String>::from_iter(all().flat_map(|it| &it.notes)).into_iter().for_each(output::note);
    IndexSet::<&String>::from_iter(all().flat_map(|it| &it.warnings)).into_iter().for_each(output::warning);

    let patterns = RegexSet::new(&settings.exclude_regex).map_err(|error| wording::on_one_line(&error.to_string()));
    let excluded = args.sources.folders.exclusions(config, &settings.exclude)?;
    let mut inputs = Inputs::new(&args.paths, excluded, patterns.at("--exclude-regex")?);
    let locate = |path: &String| PathBuf::from(config.locate(path));
    let charts = settings.charts.iter().map(|it| (locate(&it.path), it.values.iter().map(locate).collect()));
    let rendering = args.render.then(|| render::Options { offline: sources.fetcher.offline, charts: charts.collect() });
    if rendering.is_some() || args.base.is_some() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads()).build().at("--jobs")?;
        validator.base = pool.install(|| {
            rendering.iter().try_for_each(|options| validator.render(&mut inputs, options))?;
            args.base
                .as_ref()
                .map(|base| validator.read_base(base, &inputs, rendering.as_ref()).map(Arc::new))
                .transpose()
        })?;
    }
    validator.others.iter_mut().for_each(|other| other.base = validator.base.clone());
    validator.base.iter().flat_map(|base| &base.warnings).for_each(output::warning);
    let (summary, is_complete) = write_report(&validator, &inputs, &args, &settings)?;
    validator.locations.notes().iter().for_each(output::note);
    validator.base.iter().flat_map(|base| base.notes(1 + further.len())).for_each(output::note);
    if summary.chart_templates > 0 {
        let templates = wording::count(summary.chart_templates, "template");
        let advice = if args.render { "no chart that was built has them" } else { "`--render` builds and checks them" };
        output::note(format_args!("skipped {templates} of Helm charts; {advice}"));
    }
    let is_misnamed =
        is_complete && !settings.substitute && args.tell_of_unused_parameters(&validator.policy.parameters);
    // Freeing the catalog piece by piece would be a good part of a short run.
    std::mem::forget(validator);
    Ok(if summary.unreadable_files > 0 || summary.lacks_a_schema || is_misnamed {
        Outcome::Failed
    } else if summary.errors > 0 || (settings.deny_warnings && summary.warnings > 0) {
        Outcome::Findings
    } else {
        Outcome::Clean
    })
}

/// Also returns whether the reader stayed to the end.
fn write_report(validator: &Validator, inputs: &Inputs, args: &Args, settings: &Settings) -> Result<(Summary, bool)> {
    let (format, mut has_stopped) = (args.format, false);
    let mut report = format.report(output::stdout_has_colour(), settings.deny_warnings);
    let options = Options {
        denied: &settings.deny,
        names_all: args.verbose || matches!(format, Format::Junit | Format::Tap),
        threads: args.threads(),
    };
    let (started, progress) = (Instant::now(), ProgressBar::new_spinner());
    let (mut text, mut written) = (String::new(), Ok(()));
    let flush = |text: &mut String| {
        let mut stdout = io::stdout().lock();
        stdout.write_all(std::mem::take(text).as_bytes()).and_then(|()| stdout.flush())
    };
    report.start(&mut text);
    let summary = validator.run(inputs, &options, |event| {
        match event {
            Event::Checked { file, verdict } => {
                if let Some((Skipped::Stub, position)) = verdict.skipped {
                    progress.suspend(|| output::note(format_args!("{file}:{position}: {}", crate::crd::STUB)));
                }
                let outcome = args.verbose.then(|| report::outcome_line(file, verdict)).flatten();
                outcome.into_iter().for_each(|outcome| progress.suspend(|| output::note(outcome)));
                report.verdict(file, verdict, &mut text);
                has_stopped = args.fail_fast && verdict.findings.iter().any(|it| it.severity == Severity::Error);
            }
            Event::SkippedFile(file, why) => report.skipped_file(file, why),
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
    match written.and_then(|()| flush(&mut text)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok((summary, false)),
        written => {
            written.at("stdout")?;
            if format == Format::Line {
                output::note(report::summary_line(&summary));
            }
            if has_stopped {
                output::note("stopped at the first error; the rest is not checked");
            }
            Ok((summary, !has_stopped))
        }
    }
}

impl Args {
    /// The settings, with each that a flag names replaced.
    fn over(&self, settings: &Settings) -> Settings {
        let either = |flags: &Vec<String>, set: &Vec<String>| if flags.is_empty() { set } else { flags }.clone();
        Settings {
            deny: either(&self.deny, &settings.deny),
            reject_kind: either(&self.reject_kind, &settings.reject_kind),
            exclude_regex: either(&self.exclude_regex, &settings.exclude_regex),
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

    fn policy(&self, settings: &Settings, config: &Config) -> Result<(Policy, Vec<String>)> {
        let locate = |path: &String| PathBuf::from(config.locate(path));
        validate::check_ids(&settings.deny, "deny")?;
        let mut bounds = Bounds::default();
        self.bound.iter().try_for_each(|bound| bounds.add(bound))?;
        self.require.iter().try_for_each(|name| bounds.require(name))?;
        bounds.add_settings(&settings.bounds)?;
        bounds.check_consistent()?;

        let linter_config = self.kube_linter_config.clone().or(settings.kube_linter_config.as_ref().map(locate));
        let linter = linter_config.map(|path| KubeLinter::read(&Input::read(&path)?)).transpose()?;
        let (kube_linter, notes) = linter.unwrap_or_default();

        let mut parameters = Parameters::default();
        settings.param_file.iter().try_for_each(|path| parameters.read(&Input::read(&locate(path))?))?;
        settings.param.iter().for_each(|(name, value)| parameters.set(name.clone(), value.to_string()));
        self.param_file.iter().try_for_each(|path| parameters.read(&Input::read(path)?))?;
        for param in &self.param {
            // The text may be a password whose name was forgotten, so it is not repeated.
            let (name, value) = param.split_once('=').ok_or_else(|| Error::new("--param takes NAME=VALUE"))?;
            parameters.set(name.to_owned(), value.to_owned());
        }
        let (skips, ignore_missing_schemas) = (Skips::new(settings)?, settings.ignore_missing_schemas);
        Ok((
            Policy { bounds, kube_linter, skips, parameters, ignore_missing_schemas, substitutes: settings.substitute },
            notes,
        ))
    }

    fn locations(&self, validator: &Validator, sources: &Sources, config: &Config) -> Result<Locations> {
        let locate = |text: &String| {
            if text == Location::CRDS_CATALOG || text == BUILT_IN { text.clone() } else { config.locate(text) }
        };
        let mut named = self.schema_location.clone();
        if named.is_empty() {
            named.extend(config.validate.schema_location.iter().map(locate));
        }
        named.retain(|text| text != BUILT_IN);
        let kubernetes = if named.is_empty() { String::new() } else { validator.kubernetes()? };
        let places = named.iter().map(|text| Location::new(text, &kubernetes, &sources.fetcher));
        Ok(Locations::new(places.collect::<Result<_>>()?))
    }

    fn threads(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), |jobs| jobs.get().into())
    }

    /// Returns whether `--param` named one, which `oc process` refuses too. A file may serve other Templates as well.
    fn tell_of_unused_parameters(&self, parameters: &Parameters) -> bool {
        let is_flag = |name: &&str| self.param.iter().any(|param| param.split('=').next() == Some(name));
        let (flags, others): (Vec<&str>, Vec<&str>) = parameters.unused().partition(is_flag);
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
