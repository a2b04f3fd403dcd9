//! `kubemend explain`.

mod examples;

use std::fmt::Write;

use super::{Outcome, output};
use crate::base::{Error, Result, Topic, wording};
use crate::rule::Rule;

const EXAMPLES: &str = "\
Examples:
  kubemend explain
  kubemend explain memory-unit";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A repair's or a rule's id [default: list them all]
    id: Option<String>,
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

pub(super) fn run(args: &Args) -> Result<Outcome> {
    output::print(match &args.id {
        Some(id) => explanation(id)?,
        None => listing(),
    })?;
    Ok(Outcome::Clean)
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

fn explanation(id: &str) -> Result<String> {
    let sections = sections();
    let topics = || sections.iter().flat_map(|(title, topics)| topics.iter().map(move |topic| (title, topic)));
    let found = topics().filter(|(_, topic)| topic.id == id);
    let shown =
        |example: &str| format!("Example, which fails with the `-` lines and passes with the `+` lines:\n\n{example}");
    let texts: Vec<String> =
        found.map(|(title, topic)| format!("{id} ({title})\n\n{}", entry(title, topic, shown))).collect();
    if texts.is_empty() {
        let hint = wording::did_you_mean(id, topics().map(|(_, topic)| topic.id));
        let help = hint.unwrap_or("`kubemend explain` lists them".into());
        return Err(Error::new(format_args!("there is no repair or rule `{id}`; {help}")));
    }
    Ok(texts.join("\n"))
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
