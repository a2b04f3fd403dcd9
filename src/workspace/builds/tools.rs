//! Runs kustomize and helm, each only once for the same inputs.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Failure;
use crate::base::{Error, wording};
use crate::source::charts::ChartAddress;
use crate::source::program::{self, ProgramError};

/// What a tool printed, or what it said when it failed.
pub(super) type Printed = Result<Arc<str>, String>;

/// What stops a recipe.
#[derive(Clone)]
pub(super) enum Stop {
    Failed(Box<Failure>),
    /// No tool could be run. It names no file, since it is remembered for every recipe with the same inputs.
    Broken(Error),
}

/// The input and its base share it.
#[derive(Default)]
pub(super) struct Memo {
    /// By the digest of all that a run turns on.
    pub runs: Once<String, Result<Printed, Stop>>,
    pub is_helm_3: Once<(), bool>,
    pub pulls: Once<ChartAddress, Result<PathBuf, Stop>>,
}

/// Works out one value for each key, however many threads ask.
pub(in crate::workspace) struct Once<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Once<K, V> {
    pub(in crate::workspace) fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        cell.get_or_init(work).clone()
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl From<std::io::Error> for Stop {
    fn from(cause: std::io::Error) -> Self {
        Failure::new(format!("cannot prepare a private copy: {cause}")).into()
    }
}

/// Neither tool has any business with a cluster.
pub(in crate::workspace) fn tool(name: &str, is_offline: bool) -> Command {
    let mut command = program::unattended(name);
    command.env("KUBECONFIG", "/dev/null").env("HELM_NO_PLUGINS", "1");
    if is_offline {
        program::keep_git_offline(&mut command);
    }
    command
}

/// Runs the first of `commands` whose program is there. `flag` is what asked for it.
pub(in crate::workspace) fn run(commands: impl IntoIterator<Item = Command>, flag: &str) -> Result<Printed, Error> {
    match program::output(commands) {
        Ok(printed) => Ok(Ok(String::from_utf8_lossy(&printed).into())),
        Err(error) => what_it_said(error, flag).map(Err),
    }
}

/// As [`run`], for a build.
pub(super) fn render(commands: impl IntoIterator<Item = Command>) -> Result<Printed, Stop> {
    Ok(run(commands, "--render")?)
}

pub(super) fn what_it_said(error: ProgramError, flag: &str) -> Result<String, Error> {
    match error {
        ProgramError::Failed(said) => Ok(cause_in(&said)),
        ProgramError::TimedOut(..) | ProgramError::TooTalkative(..) => Ok(error.to_string()),
        ProgramError::Missing(programs) => {
            Err(Error::new(format_args!("{flag} needs {} on PATH", wording::alternatives(programs))))
        }
        ProgramError::CannotStart(..) | ProgramError::Setting(_) => Err(Error::new(error)),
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
