//! The project's chores: `cargo xtask --help`.

mod bench;
mod capture;
mod conformance;
mod consumer_tools;
mod corpus;
mod dist;
mod later_fields;
mod link;
mod pin;
mod project;
mod regen;
mod server;
mod sources;
mod tools;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Turn every offline source into bundles, reports and CRD patches in generated/
    Regen(regen::Args),
    /// Capture the offline specs in upstream-specs/ from real servers and packages
    Capture(capture::Args),
    /// Pin an OpenShift release: its spec and its CRDs
    Pin(pin::Args),
    /// List the fields that the pinned OpenShift releases add to the built-in one
    LaterFields(later_fields::Args),
    /// Install the servers and clients that the checks need
    Tools(tools::Args),
    /// Download the corpus that the checks read, and have a real server label it
    Corpus(corpus::Args),
    /// Compare kubemend with real servers and real tools
    Conformance(conformance::Options),
    /// Measure speed and memory, as ratios within one run
    Bench(bench::Options),
    /// Build the release archive, with shell completions and man pages
    Dist(dist::Args),
    /// Run one command and print what it used; `bench` calls this
    #[command(hide = true)]
    Measure(bench::measure::Args),
}

fn main() -> anyhow::Result<()> {
    if std::env::var_os(link::VARIABLE).is_some() {
        return link::run(&Vec::from_iter(std::env::args_os().skip(1)));
    }
    match Task::parse() {
        Task::Regen(args) => regen::run(&args),
        Task::Capture(args) => capture::run(&args),
        Task::Pin(args) => pin::run(&args),
        Task::LaterFields(args) => later_fields::run(&args),
        Task::Tools(args) => tools::run(&args).and_then(|()| consumer_tools::install()),
        Task::Corpus(args) => corpus::run(&args),
        Task::Conformance(options) => conformance::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Dist(args) => dist::run(&args),
        Task::Measure(args) => bench::measure::run(&args),
    }
}
