//! `--render`: builds kustomizations and charts with the user's own tools.

mod helm;
mod kustomize;
mod trace;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::input::{Inputs, Piece, Spool};
use super::repository::Role;
use super::{Unreadable, Validator};
use crate::base::{Result, wording};
pub(super) use trace::{Spot, helm_source, trace};

/// A tool's message has its cause at the end.
const LONGEST_CAUSE: usize = 400;

pub(crate) struct Options {
    pub offline: bool,
    /// Each a chart's folder and its values files.
    pub charts: Vec<(PathBuf, Vec<PathBuf>)>,
}

/// One run of a tool. Paths are as reports show them.
pub(super) struct Build {
    /// The overlay, or the chart and its values.
    pub label: String,
    /// The kustomization's file, or `Chart.yaml`.
    pub entry: PathBuf,
    tool: Tool,
    /// Where its values come from, the last word last: a kustomization's files, or a chart's values.
    files: Vec<PathBuf>,
    texts: OnceLock<Vec<Arc<Piece>>>,
    pub outcome: Result<Spool, Failure>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    /// With its index in the repository.
    Kustomize(usize),
    Helm,
}

pub(super) struct Failure {
    pub cause: String,
    /// What to do about it, if it is this run that lacks something and not the files.
    pub lack: Option<&'static str>,
    /// The file that is at fault, and a line of it or a text in it.
    place: Option<(PathBuf, trace::Hint)>,
}

impl Validator {
    /// Builds what the folders of `inputs` hold. The results take the place of the files that they were made from.
    pub(crate) fn render(&self, inputs: &mut Inputs, options: &Options) -> Result<()> {
        let (charts, kustomizations) = (helm::find(inputs, options)?, kustomize::find(inputs));
        let capabilities = if charts.is_empty() { Vec::new() } else { helm::capabilities(self.schemas.catalog()?) };
        let kustomizations = kustomizations.into_par_iter().map(|top| kustomize::build(inputs, top, options.offline));
        let charts = charts.into_par_iter().map(|(folder, values)| helm::build(folder, values, &capabilities));
        let builds: Vec<_> = kustomizations.chain(charts).collect();
        builds.into_iter().for_each(|build| inputs.add_build(build));
        Ok(())
    }
}

impl Build {
    pub(super) fn role(&self, inputs: &Inputs) -> Role {
        match self.tool {
            Tool::Kustomize(index) => inputs.repository().role_of_output(index),
            Tool::Helm => Role::default(),
        }
    }

    /// Those that were given to a chart.
    pub(super) fn values_files(&self) -> &[PathBuf] {
        if self.tool == Tool::Helm { &self.files[1..] } else { &[] }
    }

    /// The files and folders that need no check of their own.
    pub(super) fn covers(&self) -> Vec<PathBuf> {
        match self.tool {
            Tool::Kustomize(_) if self.outcome.is_ok() => self.files.clone(),
            Tool::Kustomize(_) => Vec::new(),
            Tool::Helm => {
                let parts = ["templates", "charts", "crds"].into_iter().take(if self.outcome.is_ok() { 3 } else { 1 });
                parts.map(|part| self.entry.with_file_name(part)).collect()
            }
        }
    }

    fn texts(&self) -> &[Arc<Piece>] {
        self.texts.get_or_init(|| self.files.iter().filter_map(|file| trace::read(file)).collect())
    }
}

/// Runs the first of `commands` whose program is there. The inner error is what it printed when it failed.
fn run(commands: impl IntoIterator<Item = Command>, entry: &Path) -> Result<Result<Spool, String>, Unreadable> {
    let mut absent = Vec::new();
    for mut command in commands {
        let program = command.get_program().display().to_string();
        let failed = |cause| Unreadable::new(entry.display(), format_args!("cannot run {program}: {cause}"));
        // Neither tool has any business with a cluster.
        match command.env("KUBECONFIG", "/dev/null").stdin(Stdio::null()).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => absent.push(program),
            Err(error) => return Err(failed(error)),
            Ok(output) if output.status.success() => return Spool::fill(&output.stdout[..]).map(Ok).map_err(failed),
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                let said =
                    said.lines().skip_while(|line| !line.to_lowercase().starts_with("error") && said.contains("rror:"));
                let said =
                    wording::on_one_line(&Vec::from_iter(said.filter(|it| !it.starts_with("Use --debug"))).join(" "));
                let said = said.trim_start_matches("Error: ").trim_start_matches("error: ");
                return Ok(Err(if said.is_empty() {
                    format!("{program} ended with {}", output.status)
                } else {
                    said.to_owned()
                }));
            }
        }
    }
    Err(Unreadable::new(entry.display(), format_args!("--render needs {} on PATH", wording::alternatives(absent))))
}

fn shortened(said: &str) -> String {
    let said = said.replace(&format!("{}/", std::env::current_dir().unwrap_or_default().display()), "");
    match said.ceil_char_boundary(said.len().saturating_sub(LONGEST_CAUSE)) {
        0 => said,
        start => format!("...{}", &said[start..]),
    }
}

/// So that no name is taken for a flag or a URL.
fn as_operand(folder: &Path) -> PathBuf {
    Path::new(".").join(folder)
}

fn label_of(folder: &Path) -> String {
    if folder.as_os_str().is_empty() { ".".to_owned() } else { folder.display().to_string() }
}
