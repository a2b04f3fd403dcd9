//! `--render`: builds kustomizations and charts with the user's own tools.

pub(super) mod helm;
mod kustomize;
mod trace;
mod values_schema;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::input::Spool;
use super::{Piece, Root, Source, Unreadable, Workspace, chart};
use crate::base::{Result, wording};
use crate::catalog::Catalog;
use crate::source::program::{self, ProgramError};
pub(crate) use trace::{Spot, helm_source};

pub(crate) struct BuildOptions<'a> {
    pub offline: bool,
    /// How many releases the run checks against.
    pub releases: usize,
    /// Of the release with this index. Only a chart needs it.
    pub catalog_of: &'a (dyn Fn(usize) -> Result<&'a Catalog> + Sync),
}

/// What one run of a tool printed. Paths are as reports show them.
pub(crate) struct Build {
    /// The overlay, or the chart and its values.
    pub label: String,
    /// The kustomization's file, or `Chart.yaml`.
    pub entry: PathBuf,
    /// The indexes of the releases that it is for.
    pub releases: Vec<usize>,
    /// The same chart and values give something else for other releases, and that is the next build.
    pub has_sequel: bool,
    tool: Tool,
    /// Where its values come from, the last word last: a kustomization's files, or a chart's values.
    files: Vec<PathBuf>,
    texts: OnceLock<Vec<Arc<Piece>>>,
    outcome: Result<Spool, Failure>,
    /// What the tool would have checked with the network.
    pub caveat: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    /// With its index in the graph.
    Kustomize(usize),
    Helm,
}

pub(crate) struct Failure {
    /// In our words. It is empty if the tool has said it.
    pub cause: String,
    /// It may quote secrets.
    pub said: String,
    pub help: Option<&'static str>,
    /// It cannot be had under `--offline`, and the files may be sound.
    pub needs_network: bool,
    /// The file that is at fault, and a line of it or a text in it.
    place: Option<(PathBuf, trace::Hint)>,
}

impl Failure {
    fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), said: String::new(), help: None, needs_network: false, place: None }
    }

    fn as_said(said: &str) -> Self {
        let here = format!("{}/", std::env::current_dir().unwrap_or_default().display());
        Self { said: said.replace(&here, ""), ..Self::new("") }
    }
}

impl Workspace {
    /// Builds its kustomizations and charts. The results take the place of the files that they were made from.
    pub(crate) fn build(&mut self, options: &BuildOptions) -> Result<()> {
        let to_check: Vec<PathBuf> = self.files_to_check().collect();
        let charts = helm::find(self, &to_check)?;
        let mut capabilities = Vec::new();
        for release in (0..options.releases).filter(|_| !charts.is_empty()) {
            capabilities.push(helm::capabilities((options.catalog_of)(release)?));
        }
        let tops = kustomize::find(self, &to_check).into_par_iter();
        let of_kustomize = tops.map(|top| kustomize::build(self, top, options).map(|build| vec![build]));
        let of_helm = charts
            .into_par_iter()
            .map(|(folder, values)| helm::build(self, &folder, &values, &capabilities, options.offline));
        let outcomes: Vec<Result<Vec<Build>, Unreadable>> = of_kustomize.chain(of_helm).collect();
        for outcome in outcomes {
            match outcome {
                Ok(builds) => self.add_builds(builds),
                Err(unreadable) => self.roots.push(Root::Unreadable(unreadable)),
            }
        }
        Ok(())
    }

    fn add_builds(&mut self, builds: Vec<Build>) {
        for build in builds {
            self.covered.extend(build.covers().iter().filter_map(|path| self.files.real_path(path)));
            self.roots.push(Root::One(Arc::new(Source::of_build(build))));
        }
    }

    /// The files whose secrets its tool's message may quote.
    pub(crate) fn inputs_of(&self, build: &Build) -> Vec<Arc<Piece>> {
        let mut texts = self.sources_of(build).to_vec();
        if build.tool == Tool::Helm {
            let subcharts = self.files.all_below(&as_operand(&build.entry.with_file_name("charts")));
            texts
                .extend(subcharts.iter().filter(|it| it.ends_with(chart::VALUES)).filter_map(|it| self.read_whole(it)));
        }
        texts
    }

    fn sources_of<'b>(&self, build: &'b Build) -> &'b [Arc<Piece>] {
        build.texts.get_or_init(|| build.files.iter().filter_map(|file| self.read_whole(file)).collect())
    }

    fn read_whole(&self, file: &Path) -> Option<Arc<Piece>> {
        Some(Arc::new(Piece::whole(&file.to_string_lossy(), self.files.text(file)?)))
    }
}

impl Build {
    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.outcome.as_ref().err()
    }

    pub(super) fn output(&self) -> Option<&Spool> {
        self.outcome.as_ref().ok()
    }

    /// Its index in the graph, unless it is a chart's.
    pub(super) fn kustomization(&self) -> Option<usize> {
        if let Tool::Kustomize(index) = self.tool { Some(index) } else { None }
    }

    /// Those that were given to a chart.
    pub(super) fn values_files(&self) -> &[PathBuf] {
        if self.tool == Tool::Helm { &self.files[1..] } else { &[] }
    }

    /// The files and folders that need no check of their own.
    fn covers(&self) -> Vec<PathBuf> {
        let beside = |parts: &[&str]| parts.iter().map(|part| self.entry.with_file_name(part)).collect();
        match (self.tool, &self.outcome) {
            (Tool::Kustomize(_), Ok(_)) => self.files.clone(),
            (Tool::Kustomize(_), Err(_)) => Vec::new(),
            (Tool::Helm, Ok(_)) => beside(&["templates", "charts", "crds"]),
            (Tool::Helm, Err(_)) => beside(&["templates"]),
        }
    }
}

/// Neither tool has any business with a cluster.
pub(super) fn tool(name: &str, is_offline: bool) -> Command {
    let mut command = program::unattended(name);
    command.env("KUBECONFIG", "/dev/null");
    if is_offline {
        program::keep_git_offline(&mut command);
    }
    command
}

/// Runs the first of `commands` whose program is there. The inner error is what it said when it failed.
pub(super) fn run(
    commands: impl IntoIterator<Item = Command>,
    entry: &Path,
    flag: &str,
) -> Result<Result<Vec<u8>, String>, Unreadable> {
    match program::output(commands) {
        Ok(printed) => Ok(Ok(printed)),
        Err(ProgramError::Failed(said)) => Ok(Err(cause_in(&said))),
        Err(error @ (ProgramError::TimedOut(..) | ProgramError::TooTalkative(..))) => Ok(Err(error.to_string())),
        Err(ProgramError::Missing(programs)) => Err(Unreadable::new(
            entry.display(),
            format_args!("{flag} needs {} on PATH", wording::alternatives(programs)),
        )),
        Err(error) => Err(Unreadable::new(entry.display(), error)),
    }
}

/// Without the warnings before it and the advice after it.
fn cause_in(said: &str) -> String {
    let has_error = said.contains("rror:");
    let lines = said.lines().skip_while(|line| has_error && !line.to_lowercase().starts_with("error"));
    let lines: Vec<&str> = lines.filter(|line| !line.starts_with("Use --debug")).collect();
    let cause = wording::on_one_line(&if lines.is_empty() { said.to_owned() } else { lines.join(" ") });
    cause.trim_start_matches("Error: ").trim_start_matches("error: ").to_owned()
}

fn spool(printed: &[u8], entry: &Path) -> Result<Spool, Unreadable> {
    Spool::fill(printed).map_err(|cause| Unreadable::new(entry.display(), cause))
}

/// So that no name is taken for a flag or a URL.
fn as_operand(folder: &Path) -> PathBuf {
    Path::new(".").join(folder)
}

fn label_of(folder: &Path) -> String {
    if folder.as_os_str().is_empty() { ".".to_owned() } else { folder.display().to_string() }
}
