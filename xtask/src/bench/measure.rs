//! What one process used.

use std::ffi::OsString;
use std::fmt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::project;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Usage {
    /// User and system time, in seconds.
    pub cpu: f64,
    pub wall: f64,
    pub peak_mib: f64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.4} s CPU, {:.4} s wall, {:.0} MiB", self.cpu, self.wall, self.peak_mib)
    }
}

/// One run, which must exit with 0 or 1 (findings). Its output is dropped.
///
/// A child's peak memory starts at its parent's, so a fresh copy of xtask does the spawning.
pub fn once(command: &Command) -> Result<Usage> {
    let mut wrapper = Command::new(std::env::current_exe()?);
    wrapper.args(["measure", "--"]).arg(command.get_program()).args(command.get_args());
    wrapper.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if let Some(folder) = command.get_current_dir() {
        wrapper.current_dir(folder);
    }
    Ok(serde_json::from_str(&project::succeed(&mut wrapper)?)?)
}

/// The run with the median CPU time, where each run needs preparing. Otherwise compare with [`medians`].
pub fn median(runs: usize, mut run: impl FnMut() -> Result<Usage>) -> Result<Usage> {
    (0..runs).map(|_| run()).collect::<Result<_>>().map(middle)
}

/// The median of each command. They take turns, so that a slow spell of the machine falls on all alike.
pub fn medians<const N: usize>(runs: usize, commands: [&Command; N]) -> Result<[Usage; N]> {
    let mut usages = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (usages, command) in usages.iter_mut().zip(commands) {
            usages.push(once(command)?);
        }
    }
    Ok(usages.map(middle))
}

fn middle(mut usages: Vec<Usage>) -> Usage {
    usages.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
    usages[usages.len() / 2]
}

#[derive(clap::Args)]
pub struct Args {
    program: OsString,
    arguments: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    // To name a group makes it fork. A child that is spawned would start with the pages of our own binary.
    let group = tempfile::tempfile()?.metadata()?.gid();
    let started = Instant::now();
    let child = Command::new(&args.program)
        .args(&args.arguments)
        .gid(group)
        .stdout(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot run {}", args.program.display()))?;
    let ended = child.wait4()?;
    ensure!(matches!(ended.status.code(), Some(0 | 1)), "ended with {}", ended.status);
    let usage = Usage {
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        wall: started.elapsed().as_secs_f64(),
        peak_mib: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    };
    println!("{}", serde_json::to_string(&usage)?);
    Ok(())
}
