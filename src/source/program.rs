//! Runs the user's own programs: git, kubectl, kustomize and helm.

use std::io::{self, BufReader, ErrorKind, Read};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::cleanup::Process;
use crate::base::files::MAX_INPUT_BYTES;
use crate::base::{At, Error, Result, wording};

/// How long a renderer or kubectl may run.
const USUAL_TIME: Duration = Duration::from_secs(100);
const MAX_COMPLAINT_BYTES: u64 = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProgramError {
    #[error("this needs {} on PATH", wording::alternatives(.0))]
    Missing(Vec<String>),
    #[error("cannot run {0}: {1}")]
    CannotStart(String, io::Error),
    /// With what it printed on standard error.
    #[error("{}", wording::on_one_line(.0))]
    Failed(String),
    #[error("{0} was stopped after {1} seconds; KUBEMEND_TIMEOUT sets that limit")]
    TimedOut(String, u64),
    #[error("{0} was stopped when it had printed more than the limit of {1} MiB")]
    TooTalkative(String, u64),
    #[error(transparent)]
    Setting(#[from] Error),
}

/// The seconds that `KUBEMEND_TIMEOUT` gives, or else `usual`.
pub(super) fn time_limit(usual: Duration) -> Result<Duration> {
    let Ok(seconds) = std::env::var("KUBEMEND_TIMEOUT") else { return Ok(usual) };
    Ok(Duration::from_secs(seconds.parse::<u16>().at("KUBEMEND_TIMEOUT must be a number of seconds")?.into()))
}

/// A command that reads nothing, unless it is told otherwise.
pub(crate) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    command
}

/// One that never asks the user anything, and so can be stopped along with all that it starts.
pub(crate) fn unattended(program: &str) -> Command {
    let mut command = command(program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.env("GIT_TERMINAL_PROMPT", "0");
    command
}

/// Keeps git, be it started by us or by the program, from asking any server.
pub(crate) fn keep_git_offline(command: &mut Command) {
    command.envs([("GIT_ALLOW_PROTOCOL", "none"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_LFS_SKIP_SMUDGE", "1")]);
}

/// What the first of `alternatives` whose program is there prints, within the limits on time and size.
pub(crate) fn output(alternatives: impl IntoIterator<Item = Command>) -> Result<Vec<u8>, ProgramError> {
    output_within(time_limit(USUAL_TIME)?, alternatives)
}

pub(super) fn output_within(
    time: Duration,
    alternatives: impl IntoIterator<Item = Command>,
) -> Result<Vec<u8>, ProgramError> {
    let started = Instant::now();
    let (program, mut process) = start(alternatives)?;
    let timed_out = || ProgramError::TimedOut(program.clone(), time.as_secs());
    let broken = |cause| ProgramError::CannotStart(program.clone(), cause);
    let limits = [MAX_INPUT_BYTES, MAX_COMPLAINT_BYTES];
    let (sender, receiver) = mpsc::channel();
    read_aside(process.0.stdout.take(), 0, limits[0], sender.clone());
    read_aside(process.0.stderr.take(), 1, limits[1], sender);
    let mut streams = [Vec::new(), Vec::new()];
    for _ in 0..streams.len() {
        let (index, bytes) = receiver.recv_timeout(time.saturating_sub(started.elapsed())).map_err(|_| timed_out())?;
        streams[index] = bytes.map_err(broken)?;
        if streams[index].len() as u64 > limits[index] {
            return Err(ProgramError::TooTalkative(program, limits[index] >> 20));
        }
    }
    // It has closed its output, so it is about to end, unless it hangs.
    let mut pause = Duration::from_micros(50);
    let status = loop {
        match process.0.try_wait().map_err(broken)? {
            Some(status) => break status,
            None if started.elapsed() > time => return Err(timed_out()),
            None => std::thread::sleep(pause),
        }
        pause = (pause * 2).min(Duration::from_millis(50));
    };
    let [printed, said] = streams;
    if status.success() {
        return Ok(printed);
    }
    let said = String::from_utf8_lossy(&said);
    Err(ProgramError::Failed(if said.trim().is_empty() {
        format!("{program} ended with {status}")
    } else {
        said.into_owned()
    }))
}

/// Sends all of a stream, or one byte more than `limit`.
fn read_aside(
    stream: Option<impl Read + Send + 'static>,
    index: usize,
    limit: u64,
    sender: Sender<(usize, io::Result<Vec<u8>>)>,
) {
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = stream.map_or(Ok(0), |stream| stream.take(limit + 1).read_to_end(&mut bytes));
        // Nobody listens once the program was given up.
        let _ = sender.send((index, read.map(|_| bytes)));
    });
}

fn start(alternatives: impl IntoIterator<Item = Command>) -> Result<(String, Process), ProgramError> {
    let mut missing = Vec::new();
    for mut command in alternatives {
        let program = command.get_program().display().to_string();
        match Process::start(command.stdout(Stdio::piped()).stderr(Stdio::piped())) {
            Ok(process) => return Ok((program, process)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => missing.push(program),
            Err(cause) => return Err(ProgramError::CannotStart(program, cause)),
        }
    }
    Err(ProgramError::Missing(missing))
}

/// A program that answers one request after another. It ends when this is dropped.
pub(crate) struct Conversation {
    pub requests: ChildStdin,
    pub answers: BufReader<ChildStdout>,
    _process: Process,
}

impl Conversation {
    pub(crate) fn start(mut command: Command) -> Result<Self, ProgramError> {
        command.stdin(Stdio::piped());
        let (program, mut process) = start([command])?;
        if let Some(mut complaints) = process.0.stderr.take() {
            // A pipe that is full, or closed, would stop it.
            std::thread::spawn(move || io::copy(&mut complaints, &mut io::sink()));
        }
        match (process.0.stdin.take(), process.0.stdout.take()) {
            (Some(requests), Some(answers)) => {
                Ok(Self { requests, answers: BufReader::new(answers), _process: process })
            }
            _ => Err(ProgramError::CannotStart(program, ErrorKind::BrokenPipe.into())),
        }
    }
}
