//! Speed and memory, as ratios measured in one run, each held against its goal.

mod admission;
mod constraints;
mod crd;
mod custom;
mod diff;
mod generate;
mod growth;
mod list;
mod many_crds;
pub mod measure;
mod patch;
mod peers;
mod publish;
mod render;
mod validate;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::project;
use measure::Usage;

#[derive(clap::Args)]
pub struct Options {
    /// The benchmarks to run [default: all]
    benchmarks: Vec<Benchmark>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Benchmark {
    Generate,
    Crd,
    Patch,
    Diff,
    Validate,
    List,
    Growth,
    Constraints,
    Custom,
    Admission,
    ManyCrds,
    Publish,
    Render,
}

pub struct Bench {
    binary: PathBuf,
    missed: Vec<String>,
}

impl Bench {
    /// The `dist` build, offline.
    pub fn kubemend(&self) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("KUBEMEND_OFFLINE", "true");
        command
    }

    pub fn at_most(&mut self, what: &str, figure: f64, goal: f64) {
        self.record(what, figure, &format!("at most {goal}"), figure <= goal);
    }

    pub fn at_least(&mut self, what: &str, figure: f64, goal: f64) {
        self.record(what, figure, &format!("at least {goal}"), figure >= goal);
    }

    /// For a goal that not every run meets: it fails only below what has been reached.
    pub fn at_least_towards(&mut self, what: &str, figure: f64, reached: f64, goal: f64) {
        self.record(what, figure, &format!("at least {goal}; fails below {reached}"), figure >= reached);
    }

    pub fn at_most_towards(&mut self, what: &str, figure: f64, reached: f64, goal: f64) {
        self.record(what, figure, &format!("at most {goal}; fails above {reached}"), figure <= reached);
    }

    fn keeps_cores_busy(&mut self, input: &str, usage: Usage) -> Result<()> {
        let cores = std::thread::available_parallelism()?.get().min(4) as f64;
        self.at_least(&format!("cores busy on {input}"), usage.cpu / usage.wall, 0.75 * cores);
        Ok(())
    }

    fn record(&mut self, what: &str, figure: f64, goal: &str, met: bool) {
        println!("{} {what}: {figure:.2} (goal: {goal})", if met { "ok    " } else { "MISSED" });
        if !met {
            self.missed.push(what.to_owned());
        }
    }
}

pub fn deployment() -> PathBuf {
    project::root().join("tests/fixtures/validate/reports/deployment.yaml")
}

pub fn run(options: &Options) -> Result<()> {
    let mut bench = Bench { binary: project::release_binary()?, missed: Vec::new() };
    let benchmarks = if options.benchmarks.is_empty() { Benchmark::value_variants() } else { &options.benchmarks };
    for benchmark in benchmarks {
        println!("== {benchmark:?}");
        let result = match benchmark {
            Benchmark::Generate => generate::run(&mut bench),
            Benchmark::Crd => crd::run(&mut bench),
            Benchmark::Patch => patch::run(&mut bench),
            Benchmark::Diff => diff::run(&mut bench),
            Benchmark::Validate => validate::run(&mut bench),
            Benchmark::List => list::run(&mut bench),
            Benchmark::Growth => growth::run(&mut bench),
            Benchmark::Constraints => constraints::run(&mut bench),
            Benchmark::Custom => custom::run(&mut bench),
            Benchmark::Admission => admission::run(&mut bench),
            Benchmark::ManyCrds => many_crds::run(&mut bench),
            Benchmark::Publish => publish::run(&mut bench),
            Benchmark::Render => render::run(&mut bench),
        };
        if let Err(error) = result {
            println!("NOT MEASURED: {error:#}");
            bench.missed.push(format!("{benchmark:?}"));
        }
    }
    ensure!(bench.missed.is_empty(), "missed or not measured: {}", bench.missed.join("; "));
    Ok(())
}
