//! Runs the user's own programs: git, kubectl, kustomize and helm.

use std::io::{self, BufReader, ErrorKind};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::base::wording;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProgramError {
    #[error("this needs {} on PATH", wording::alternatives(.0))]
    Missing(Vec<String>),
    #[error("cannot run {0}: {1}")]
    CannotStart(String, io::Error),
    /// With what it printed on standard error.
    #[error("{}", wording::on_one_line(.0))]
    Failed(String),
}

/// A command that reads nothing, unless it is told otherwise.
pub(crate) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    command
}

/// What the first of `alternatives` whose program is there prints.
pub(crate) fn output(alternatives: impl IntoIterator<Item = Command>) -> Result<Vec<u8>, ProgramError> {
    let (program, child) = start(alternatives)?;
    let output = child.wait_with_output().map_err(|cause| ProgramError::CannotStart(program.clone(), cause))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(ProgramError::Failed(if said.trim().is_empty() {
        format!("{program} ended with {}", output.status)
    } else {
        said.into_owned()
    }))
}

fn start(alternatives: impl IntoIterator<Item = Command>) -> Result<(String, Child), ProgramError> {
    let mut missing = Vec::new();
    for mut command in alternatives {
        let program = command.get_program().display().to_string();
        match command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Ok(child) => return Ok((program, child)),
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
    child: Child,
}

impl Conversation {
    pub(crate) fn start(mut command: Command) -> Result<Self, ProgramError> {
        command.stdin(Stdio::piped());
        let (program, mut child) = start([command])?;
        // Nobody reads it, so it must not fill up.
        child.stderr.take();
        match (child.stdin.take(), child.stdout.take()) {
            (Some(requests), Some(answers)) => Ok(Self { requests, answers: BufReader::new(answers), child }),
            _ => Err(ProgramError::CannotStart(program, ErrorKind::BrokenPipe.into())),
        }
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
