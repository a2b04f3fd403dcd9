//! `kubemend explain`.

mod examples;

use std::fmt::Write;

use super::config::Config;
use super::sources::SourceArgs;
use super::{Outcome, output};
use crate::base::{Error, Result, Topic, files, wording};
use crate::catalog::Catalog;
use crate::publish::{Extent, Question};
use crate::repair::Repairs;
use crate::rule::Rule;

const EXAMPLES: &str = "\
Examples:
  kubemend explain                                   # the ids of all repairs and rules
  kubemend explain memory-unit
  kubemend explain Deployment.spec.strategy -k 1.33
  kubemend explain cronjobs.batch --required
  kubemend explain Widget.spec --crd config/crd";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A repair's or a rule's id, or KIND[.FIELD]... with a kind as kubectl takes it [default: list the ids]
    #[arg(value_name = "ID|KIND[.FIELD]...")]
    subjects: Vec<String>,
    /// The kind's API version [default: the newest that a server has on]
    #[arg(long, value_name = "GROUP/VERSION", requires = "subjects")]
    api_version: Option<String>,
    /// Only the fields that a manifest needs, at any depth
    #[arg(long, requires = "subjects")]
    required: bool,
    /// All fields, at any depth
    #[arg(long, requires = "subjects", conflicts_with = "required")]
    recursive: bool,
    #[command(flatten)]
    sources: SourceArgs,
}

const PATCHES: &str = "Patches of CRDs";

/// One id may stand in several sections: `quantity` repairs specs, patches CRDs and names a finding.
fn sections() -> [(&'static str, Vec<Topic>); 3] {
    [
        ("Repairs of specs", crate::repair::all().map(|repair| repair.topic).collect()),
        (PATCHES, crate::repair::crd::topics().collect()),
        ("Rules of validate", Rule::ALL.iter().filter_map(|rule| rule.topic()).collect()),
    ]
}

pub(super) fn run(args: &Args, config: &Config) -> Result<Outcome> {
    let extent = match (args.required, args.recursive) {
        (true, _) => Extent::Needed,
        (_, true) => Extent::All,
        _ => Extent::Own,
    };
    let mut texts = Vec::new();
    let mut loaded = None;
    for subject in &args.subjects {
        if let Some(text) = explanation(subject) {
            texts.push(text);
            continue;
        }
        let catalog = match &loaded {
            Some(catalog) => catalog,
            None => loaded.insert(load(&args.sources, config)?),
        };
        let question = Question { path: subject, api_version: args.api_version.as_deref(), extent };
        texts.push(question.answer(catalog).map_err(|error| misspelt_id(subject).unwrap_or(error))?);
    }
    output::print(if texts.is_empty() { listing() } else { texts.join("\n") })?;
    Ok(Outcome::Clean)
}

fn load(args: &SourceArgs, config: &Config) -> Result<Catalog> {
    files::check_one_stdin(args.spec.iter().chain(&args.crd))?;
    let mut sources = args.sources(config)?;
    let mut catalog = sources.load()?;
    catalog.notes.iter().for_each(output::note);
    // The built-in specs have no descriptions. They are welcome if the cache has them, and not worth a download.
    sources.fetcher.offline = true;
    let _ = sources.describe(&mut catalog);
    Repairs::default().apply(&mut catalog)?;
    Ok(catalog)
}

fn misspelt_id(word: &str) -> Option<Error> {
    let ids = Vec::from_iter(sections().into_iter().flat_map(|(_, topics)| topics).map(|topic| topic.id));
    let hint = wording::did_you_mean(word, ids).filter(|_| !word.contains('.'))?;
    Some(Error::new(format_args!("there is no kind, repair or rule `{word}`; {hint}")))
}

fn listing() -> String {
    let width = sections().iter().flat_map(|(_, topics)| topics).map(|topic| topic.id.len()).max().unwrap_or(0);
    let section = |(title, topics): (&str, Vec<Topic>)| {
        topics
            .iter()
            .fold(format!("{title}:\n"), |text, topic| text + &format!("  {:width$}  {}\n", topic.id, topic.summary))
    };
    sections().map(section).join("\n")
}

/// `None` if it is no id.
fn explanation(id: &str) -> Option<String> {
    let sections = sections();
    let topics = || sections.iter().flat_map(|(title, topics)| topics.iter().map(move |topic| (title, topic)));
    let found = topics().filter(|(_, topic)| topic.id == id);
    let shown =
        |example: &str| format!("Example, which fails with the `-` lines and passes with the `+` lines:\n\n{example}");
    let texts: Vec<String> =
        found.map(|(title, topic)| format!("{id} ({title})\n\n{}", entry(title, topic, shown))).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn entry(section: &str, topic: &Topic, shown: impl Fn(&str) -> String) -> String {
    // A patch gives no findings, even where it shares its id with a repair that does.
    let example = examples::of(topic.id).filter(|_| section != PATCHES);
    let example = example.map(|example| format!("\n{}", shown(example))).unwrap_or_default();
    format!("{}\n\n{}\n{example}", topic.summary, topic.details.trim_end())
}

/// Every topic, as Markdown.
pub fn reference_page() -> String {
    let mut page = String::from(
        "# Reference\n\n`cargo xtask regen` writes this page from the code. `kubemend explain ID` prints one entry.\n\n\
         Each example gives its finding with the `-` lines, and no finding with the `+` lines. `==> NAME <==` starts a \
         file. Text that is in no file is the standard input of `kubemend validate`.\n",
    );
    for (title, topics) in sections() {
        let _ = write!(page, "\n## {title}\n");
        for topic in topics {
            let entry = entry(title, &topic, |example| format!("```diff\n{example}```\n"));
            let _ = write!(page, "\n### {}\n\n{entry}", topic.id);
        }
    }
    page
}
