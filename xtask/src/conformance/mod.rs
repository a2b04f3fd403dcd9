//! Checks against real servers and real tools. A missing tool is a failure, never a pass.

mod admission;
mod builtin;
mod bundles;
mod charts;
pub mod consumers;
mod crd;
mod custom;
mod diff;
mod install;
mod patch;
mod peer;
mod validate;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

#[derive(clap::Args)]
pub struct Options {
    /// The suites to run [default: all but kubectl-validate]
    suites: Vec<Suite>,
    /// The server versions to ask; repeats
    #[arg(short, long, value_name = "VERSION", default_values = ["1.29", "1.34"])]
    pub kubernetes: Vec<String>,
    /// Ask about a fixed sample of the damaged objects only, as CI does
    #[arg(long)]
    pub quick: bool,
    /// Also damage the manifests in this folder; repeats
    #[arg(long, value_name = "DIR")]
    pub manifests: Vec<PathBuf>,
    /// Damage only objects of this kind; repeats
    #[arg(long, value_name = "KIND")]
    pub kind: Vec<String>,
    /// Try `generate --chart` on this chart, and not on ours; repeats
    #[arg(long, value_name = "DIR")]
    pub chart: Vec<PathBuf>,
    /// Leave out a part that is slow or needs a tool that is not at hand; repeats
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    without: Vec<Part>,
    /// Fetch the public policies from URL/OWNER/NAME
    #[arg(long, value_name = "URL", default_value = "https://github.com")]
    pub mirror: String,
    /// Rewrite the recorded verdicts that `cargo test` replays
    #[arg(long)]
    pub record: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    /// No package registry has it
    Kubeconform,
    /// Two release builds
    CargoInstall,
    /// Other projects' pods and policies, which git downloads once
    PublicPolicies,
}

impl Options {
    pub fn includes(&self, part: Part) -> bool {
        !self.without.contains(&part)
    }

    /// `None` if it is left out by name.
    pub fn kubeconform(&self) -> Result<Option<PathBuf>> {
        let find = || crate::tools::find("kubeconform").context("`--without kubeconform` leaves it out");
        self.includes(Part::Kubeconform).then(find).transpose()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Bundles and OpenAPI documents, against real servers and their readers
    Bundles,
    /// Patched CRDs on real servers
    Patch,
    /// Generated CRDs and samples on real servers
    Crd,
    /// Charts' values schemas, against overrides that a real server labels
    Charts,
    /// `diff` against an independent count
    Diff,
    /// `validate` on real manifests, and Templates against `oc process`
    Validate,
    /// Damaged built-in objects
    Builtin,
    /// Built-in objects for single branches of the server's validation, and its warnings
    Branches,
    /// Our defaulted objects beside those of a dry run
    Defaults,
    /// Updates, by both kinds of apply
    Updates,
    /// Pod Security, limits, quotas, admission policies, and the two ways of applying
    Admission,
    /// Damaged objects of OpenShift's own kinds
    Openshift,
    /// Custom resources, CRDs and CEL
    Custom,
    /// A published site, read by editors, validators and a browser
    Consumers,
    /// The package, the hook and the workflow
    Install,
    /// kubectl-validate from PATH beside `validate`: verdicts, CPU and memory
    KubectlValidate,
}

pub fn run(options: &Options) -> Result<()> {
    let usual = Vec::from_iter(Suite::value_variants().iter().copied().filter(|it| *it != Suite::KubectlValidate));
    let suites = if options.suites.is_empty() { &usual } else { &options.suites };
    let mut failed = Vec::new();
    for suite in suites {
        println!("== {suite:?}");
        let started = Instant::now();
        let result = match suite {
            Suite::Bundles => bundles::run(options),
            Suite::Patch => patch::run(options),
            Suite::Crd => crd::run(options),
            Suite::Charts => charts::run(options),
            Suite::Diff => diff::run(options),
            Suite::Validate => validate::run(options),
            Suite::Builtin => builtin::run(options),
            Suite::Branches => builtin::branches::run(options),
            Suite::Defaults => builtin::defaults::run(options),
            Suite::Updates => builtin::updates::run(options),
            Suite::Admission => admission::run(options),
            Suite::Openshift => builtin::openshift::run(options),
            Suite::Custom => custom::run(options),
            Suite::Consumers => consumers::run(options),
            Suite::Install => install::run(options),
            Suite::KubectlValidate => peer::run(),
        };
        match result {
            Ok(()) => println!("== {suite:?} passed in {} s", started.elapsed().as_secs()),
            Err(error) => {
                println!("== {suite:?} FAILED: {error:#}");
                failed.push(suite);
            }
        }
    }
    ensure!(failed.is_empty(), "failed: {failed:?}; left out: {:?}", options.without);
    println!("passed: {suites:?}; left out: {:?}", options.without);
    Ok(())
}
