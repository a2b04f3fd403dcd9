//! `kubemend diff`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::config::Config;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, one_of, output};
use crate::base::{At, Error, Input, Result, credentials, files, wording};
use crate::catalog::Catalog;
use crate::diff::{self, Accepted, Criterion, Effect, Format, Operand, Options, Report};

const EXAMPLES: &str = "\
Examples:
  kubemend diff -k 1.34                              # what the repairs change, and why
  kubemend diff --crd config/crd/bases               # what `kubemend patch` would change
  kubemend diff kubernetes:1.33 kubernetes:1.34 --effect narrows,both
  kubemend diff released/crds config/crd/bases --fail-on narrows --format markdown
  kubemend diff git:main:config/crd config/crd --fail-on narrows,olm --accept accepted.yaml
  kubemend diff cluster:staging config/crd --fail-on narrows
  kubemend diff theirs/v1.34.3-standalone-strict ours/v1.34.3-standalone-strict --format html > diff.html";

const OPERAND_CONFLICTS: [&str; 5] = ["kubernetes", "openshift", "spec", "crd", "cluster"];

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// kubernetes:VERSION, openshift:VERSION, git:REF:PATH, cluster:[CONTEXT], or a spec, CRDs or a bundle (path, URL
    /// or -) [default: upstream]
    #[arg(requires = "new", conflicts_with_all = OPERAND_CONFLICTS)]
    old: Option<String>,
    /// What to compare OLD with [default: upstream, repaired]
    new: Option<String>,
    /// Repair specs and patch CRDs first: on both sides, or on the one named
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true, default_missing_value = "both", requires = "old")]
    repaired: Option<Side>,
    /// Compare two releases' specs as they are published, and not what their servers accept
    #[arg(long, requires = "old", conflicts_with_all = ["repaired", "repair", "skip_repair", "no_narrowing"])]
    as_published: bool,
    /// Exit with 1 on a change that `narrows` (as `both` does), on `any`, on what `olm` blocks, on an aspect such as
    /// `default`, or on `ASPECT:narrows`; repeats. --effect has no say in it
    #[arg(long, value_name = "WHEN", value_delimiter = ',')]
    fail_on: Vec<Criterion>,
    /// Let the reviewed changes in this file through the gate
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    /// Add the changes that fail the gate to this file, and take the stale ones out
    #[arg(long, value_name = "FILE")]
    write_accepted: Option<PathBuf>,
    /// The form of the report
    #[arg(long, default_value = "text", value_parser = one_of(&FORMATS, lower_case))]
    format: Format,
    /// Only changes that reach this kind; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only changes that reach this API group (`core` has no name); repeats
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    group: Vec<String>,
    /// Leave out the changes at or below this field, such as `status`; repeats
    #[arg(long, value_name = "PATH", value_delimiter = ',')]
    skip_field: Vec<String>,
    /// Show only changes with this effect; repeats
    #[arg(long, value_delimiter = ',', value_parser = one_of(&Effect::ALL, lower_case))]
    effect: Vec<Effect>,
    /// Compare descriptions too
    #[arg(long)]
    descriptions: bool,
    /// List each place of a repeated change, in text and Markdown
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    sources: SourceArgs,
    #[command(flatten)]
    repairs: RepairArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Side {
    Old,
    New,
    Both,
}

const FORMATS: [Format; 5] = [Format::Text, Format::Unified, Format::Markdown, Format::Html, Format::Json];

fn lower_case(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

pub(super) fn run(args: Args, config: &Config) -> Result<Outcome> {
    let options = args.group.iter().fold(args.kind.iter().fold(Options::default(), Options::kind), Options::group);
    let options = if args.descriptions { options.descriptions() } else { options };
    let skipped = if args.skip_field.is_empty() { &config.diff.skip_field } else { &args.skip_field };
    let options = skipped.iter().map(String::as_str).fold(options, Options::skip_field);
    let criteria = match &args.fail_on[..] {
        [] => config
            .diff
            .fail_on
            .iter()
            .map(|it| it.parse())
            .collect::<Result<_, String>>()
            .at("the setting diff.fail-on")?,
        flags => flags.to_vec(),
    };
    let options = criteria.iter().fold(options, Criterion::extend);
    let mut report = match args.old.as_deref().zip(args.new.as_deref()) {
        Some((old, new)) => two_sides(&args, config, [old, new], options)?,
        None => against_upstream(&args, config, options)?,
    };
    for ambiguity in &report.ambiguities {
        if !criteria.is_empty() {
            let advice = "--fail-on cannot tell which is applied; remove one, or leave it out with --exclude";
            return Err(Error::new(format_args!("{ambiguity}, and {advice}")));
        }
        output::warning(format_args!("{ambiguity}, and only the last copy is compared"));
    }
    review(&args, config, &criteria, &mut report)?;
    let (failures, accepted) = report.count_failures();
    if !args.effect.is_empty() {
        report = report.only(&args.effect);
    }
    output::print(report.render_with(args.format, output::stdout_has_colour(), !args.all))?;
    if accepted > 0 {
        output::note(format_args!("accepted {} that would fail the gate", wording::count(accepted, "change")));
    }
    if failures == 0 {
        return Ok(Outcome::Clean);
    }
    let gate = criteria.iter().map(Criterion::to_string).collect::<Vec<_>>().join(",");
    output::note(format_args!("--fail-on {gate} is met by {}", wording::count(failures, "change")));
    Ok(Outcome::Findings)
}

/// Marks the changes that meet the gate and those that are accepted, and brings `--write-accepted` up to date.
fn review(args: &Args, config: &Config, criteria: &[Criterion], report: &mut Report) -> Result<()> {
    let chosen = |flag: &Option<PathBuf>, setting: &Option<String>| {
        flag.clone().or(setting.as_ref().map(|it| config.folder.join(it)))
    };
    let (accept, write) =
        (chosen(&args.accept, &config.diff.accept), chosen(&args.write_accepted, &config.diff.write_accepted));
    if let Some(path) = accept.filter(|path| path.exists() || Some(path) != write.as_ref()) {
        let accepted = Accepted::read(Input::read(&path)?)?;
        accepted.mark(report);
        accepted.warnings(report).into_iter().for_each(output::warning);
    }
    if let Some(path) = write {
        if files::is_stdin(&path) || (path.exists() && !path.is_file()) {
            return Err(Error::at(path.display(), "--write-accepted needs a file"));
        }
        let name = path.display().to_string();
        let before = if path.exists() { Accepted::read(Input::read(&path)?)? } else { Accepted::empty(name) };
        report.hold_to(if criteria.is_empty() { &[Criterion::NARROWS] } else { criteria });
        let updated = before.updated(report)?;
        files::write_atomically(&path, &updated.bytes)?;
        output::note(format_args!("wrote {}; give each new entry a reason", updated.name));
        // As a setting it serves every run, and must not open the gate to what nobody has seen.
        if args.write_accepted.is_some() {
            Accepted::read(updated)?.mark(report);
        }
    }
    report.hold_to(criteria);
    Ok(())
}

fn against_upstream(args: &Args, config: &Config, options: Options) -> Result<Report> {
    let (sources, repairs) = (args.sources.sources(config)?, args.repairs.repairs(config)?);
    files::check_one_stdin(args.sources.spec.iter().chain(&args.sources.crd))?;
    let crds = sources.crd_inputs()?;
    // Whoever names only CRDs is not asking about Kubernetes.
    let (upstream, label) = if args.sources.crd.is_empty() || args.sources.names_a_spec() {
        let (mut catalog, notes) = sources.load_specs()?;
        catalog.notes.extend(notes.of_cache.into_iter().chain(notes.gaps));
        let label = catalog.name.as_ref().map_or_else(|| "upstream".to_owned(), |name| format!("upstream {name}"));
        (catalog, label)
    } else {
        (Catalog::default(), "upstream".to_owned())
    };
    let (report, notes) = diff::repairs_and_patches(&upstream, &crds, &repairs, &options.labels(label, "repaired"))?;
    upstream.notes.iter().chain(&notes).for_each(output::note);
    Ok(report)
}

fn two_sides(args: &Args, config: &Config, locations: [&str; 2], options: Options) -> Result<Report> {
    files::check_one_stdin(locations)?;
    let mut sides = Operand::read_both(locations, &args.sources.bare(config)?)?;
    let mut is_repaired = match args.repaired.or(args.repairs.chooses().then_some(Side::Both)) {
        Some(side) => [side != Side::New, side != Side::Old],
        None => [false; 2],
    };
    for (side, _) in sides.iter_mut().zip(is_repaired).filter(|(_, is_repaired)| *is_repaired) {
        side.repair(&args.repairs.repairs(config)?)?;
    }
    if is_repaired == [false; 2] && !args.as_published && Operand::are_releases(&sides) {
        Operand::repair_releases(&mut sides)?.into_iter().for_each(output::warning);
        is_repaired = [true; 2];
    }
    let [old, new] = [0, 1].map(|side| label(locations[side], is_repaired[side]));
    // One of our bundles is repaired without the flag.
    let is_repaired = [0, 1].map(|side| is_repaired[side] || sides[side].is_repaired());
    let mut report =
        Operand::compare(sides, &args.repairs.repairs(config)?, &options.labels(old, new), |note| output::note(note))?;
    report.page.repaired = Some(is_repaired);
    Ok(report)
}

fn label(location: &str, is_repaired: bool) -> String {
    let name = match location {
        "-" => "stdin".to_owned(),
        address if address.contains("://") => credentials::without_credentials(address),
        path => path.to_owned(),
    };
    if is_repaired { format!("{name}, repaired") } else { name }
}
