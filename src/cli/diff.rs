//! `kubemend diff`.

use clap::ValueEnum;

use super::config::Config;
use super::sources::{RepairArgs, SourceArgs};
use super::{Outcome, one_of, output};
use crate::base::{Result, files, wording};
use crate::catalog::Catalog;
use crate::diff::{self, Effect, Format, Operand, Options, Report};

const EXAMPLES: &str = "\
Examples:
  kubemend diff -k 1.34                              # what the repairs change, and why
  kubemend diff --crd config/crd/bases               # what `kubemend patch` would change
  kubemend diff kubernetes:1.33 kubernetes:1.34 --effect narrows,both
  kubemend diff released/crds config/crd/bases --fail-on narrows --format markdown
  git show main:crd.yaml | kubemend diff - crd.yaml
  kubemend diff theirs/v1.34.3-standalone-strict ours/v1.34.3-standalone-strict --format html > diff.html";

const OPERAND_CONFLICTS: [&str; 5] = ["kubernetes", "openshift", "spec", "crd", "cluster"];

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// kubernetes:VERSION, openshift:VERSION, a spec, CRDs or a bundle (path, URL or -) [default: upstream]
    #[arg(requires = "new", conflicts_with_all = OPERAND_CONFLICTS)]
    old: Option<String>,
    /// What to compare OLD with [default: upstream, repaired]
    new: Option<String>,
    /// Repair specs and patch CRDs first: on both sides, or on the one named
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true, default_missing_value = "both", requires = "old")]
    repaired: Option<Side>,
    /// Exit with 1 on any change, or on one that narrows (`both` does); --effect has no say in it
    #[arg(long, value_name = "WHEN")]
    fail_on: Option<FailOn>,
    /// The form of the report
    #[arg(long, default_value = "text", value_parser = one_of(&FORMATS, lower_case))]
    format: Format,
    /// Only changes that reach this kind; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only changes that reach this API group (`core` has no name); repeats
    #[arg(long, value_name = "GROUP", value_delimiter = ',')]
    group: Vec<String>,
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

#[derive(Debug, Clone, Copy, ValueEnum)]
enum FailOn {
    Narrows,
    Any,
}

const FORMATS: [Format; 5] = [Format::Text, Format::Unified, Format::Markdown, Format::Html, Format::Json];

fn lower_case(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

pub(super) fn run(args: Args, config: &Config) -> Result<Outcome> {
    let options = args.group.iter().fold(args.kind.iter().fold(Options::default(), Options::kind), Options::group);
    let options = if args.descriptions { options.descriptions() } else { options };
    let mut report = match args.old.as_deref().zip(args.new.as_deref()) {
        Some((old, new)) => two_sides(&args, config, [old, new], options)?,
        None => against_upstream(&args, config, options)?,
    };
    let (gate, failures) = match args.fail_on {
        Some(FailOn::Narrows) => ("narrows", report.count(Effect::Narrows) + report.count(Effect::Both)),
        Some(FailOn::Any) => ("any", report.changes().len()),
        None => ("", 0),
    };
    if !args.effect.is_empty() {
        report = report.only(&args.effect);
    }
    output::print(report.render_with(args.format, output::stdout_has_colour(), !args.all))?;
    if failures == 0 {
        return Ok(Outcome::Clean);
    }
    output::note(format_args!("--fail-on {gate} is met by {}", wording::count(failures, "change")));
    Ok(Outcome::Findings)
}

fn against_upstream(args: &Args, config: &Config, options: Options) -> Result<Report> {
    let (sources, repairs) = (args.sources.sources(config)?, args.repairs.repairs(config)?);
    files::check_one_stdin(args.sources.spec.iter().chain(&args.sources.crd))?;
    let crds = sources.crd_inputs()?;
    // Whoever names only CRDs is not asking about Kubernetes.
    let (upstream, label) = if args.sources.crd.is_empty() || args.sources.names_a_spec() {
        let catalog = sources.load_specs()?;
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
    let RepairArgs { repair, skip_repair, no_narrowing } = &args.repairs;
    let chooses_repairs = !repair.is_empty() || !skip_repair.is_empty() || *no_narrowing;
    let repaired = args.repaired.or(chooses_repairs.then_some(Side::Both));
    let sources = args.sources.bare(config)?;
    let read = |location: &str, side: Side| -> Result<(Operand, String)> {
        let mut operand = Operand::read(location, &sources)?;
        let label = if location == "-" { "stdin" } else { location };
        if repaired != Some(side) && repaired != Some(Side::Both) {
            return Ok((operand, label.to_owned()));
        }
        operand.repair(&args.repairs.repairs(config)?)?;
        Ok((operand, format!("{label}, repaired")))
    };
    let ((old, old_label), (new, new_label)) = (read(locations[0], Side::Old)?, read(locations[1], Side::New)?);
    let [old, new] = Operand::into_catalogs([old, new])?;
    old.notes.iter().chain(&new.notes).for_each(output::note);
    let mut report = diff::compare(&old, &new, &options.labels(old_label, new_label))?;
    report.page.repaired = Some([Side::Old, Side::New].map(|side| [Some(side), Some(Side::Both)].contains(&repaired)));
    Ok(report)
}
