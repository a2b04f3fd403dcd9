//! The folders and the programs that must not outlive a run, even one that is interrupted.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

struct Leftovers {
    folders: BTreeSet<PathBuf>,
    processes: BTreeSet<u32>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { folders: BTreeSet::new(), processes: BTreeSet::new() });

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary folder that only this user can read.
pub(crate) struct PrivateFolder(TempDir);

impl PrivateFolder {
    pub(crate) fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut leftovers = leftovers();
        let folder = builder.prefix("kubemend-").tempdir()?;
        leftovers.folders.insert(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        // A folder that cannot be removed is no reason to fail a run that is over.
        let _ = std::fs::remove_dir_all(self.path());
        leftovers.folders.remove(self.path());
    }
}

/// A program that ends when this is dropped, with all that it has started if it leads a process group.
pub(super) struct Process(pub Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        let mut leftovers = leftovers();
        let child = command.spawn()?;
        leftovers.processes.insert(child.id());
        Ok(Self(child))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        if let Ok(None) = self.0.try_wait() {
            kill(self.0.id());
            // Both fail only if it has ended by now.
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
        leftovers.processes.remove(&self.0.id());
    }
}

#[cfg(unix)]
fn kill(id: u32) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    if let Some(pid) = i32::try_from(id).ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(pid, Signal::KILL).or_else(|_| kill_process(pid, Signal::KILL));
    }
}

#[cfg(not(unix))]
fn kill(_: u32) {}

/// From now on, Ctrl-C and the like clean up before they end the process. A library must leave signals alone, so only
/// the command line asks for this.
#[cfg(unix)]
pub(crate) fn clean_up_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // It stays locked, so nothing new starts.
        let leftovers = leftovers();
        for id in &leftovers.processes {
            kill(*id);
        }
        for folder in &leftovers.folders {
            // A program may write one more file before it is dead.
            let _ = (0..10).find(|_| std::fs::remove_dir_all(folder).is_ok());
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    });
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn clean_up_on_signals() -> io::Result<()> {
    Ok(())
}
