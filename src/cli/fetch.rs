//! `kubemend fetch`.

use super::config::Config;
use super::sources::DownloadArgs;
use super::{Outcome, output};
use crate::base::{Error, Result, credentials};
use crate::source::Release;
use crate::spec::registry;

const EXAMPLES: &str = "\
Examples:
  kubemend fetch kubernetes:1.28
  kubemend fetch openshift:4.20
  kubemend fetch --descriptions kubernetes:1.34
  kubemend fetch --mirror https://mirror.example.com/github kubernetes:1.27.2";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// kubernetes:VERSION, openshift:VERSION, or crd:NAME for a CRD that sources.toml lists by address
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<String>,
    /// Download the published spec of a built-in version too, for `generate --descriptions`
    #[arg(long)]
    descriptions: bool,
    #[command(flatten)]
    download: DownloadArgs,
}

pub(super) fn run(args: Args, config: &Config) -> Result<Outcome> {
    let mut fetcher = args.download.sources(config).fetcher;
    fetcher.must_cache = true;
    for source in &args.sources {
        if let Some(name) = source.strip_prefix("crd:") {
            output::print(format!("{}\n", fetcher.listed_crd(name)?.display()))?;
            continue;
        }
        let shown = credentials::without_credentials(source);
        let unknown =
            || Error::new(format_args!("cannot fetch `{shown}`; write it like kubernetes:1.28 or openshift:4.20"));
        let named = Release::parse(source).ok_or_else(unknown)??;
        let mut lacks = Vec::new();
        // What is fetched must then load offline, and an OpenShift needs its Kubernetes and its CRDs for that.
        for release in std::iter::once(named).chain(named.matching_kubernetes()) {
            if args.descriptions || !registry::is_built_in(release)? {
                output::print(format!("{}\n", fetcher.published(release, &mut lacks)?.1.display()))?;
            } else {
                output::note(format_args!("{release} is built in"));
            }
        }
        for (path, _) in fetcher.shipped_crds(named, &mut lacks)? {
            output::note(format_args!("CRDs of {named} are in {}", path.display()));
        }
        lacks.iter().for_each(output::warning);
    }
    Ok(Outcome::Clean)
}
