//! Runs the binary as a user would.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty working folder with a cache of its own.
pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A file under `tests/fixtures`.
pub fn fixture(path: &str) -> String {
    format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The files of a folder under `tests/fixtures`, by their paths within it.
pub fn files_of(folder: &str) -> Vec<(String, Vec<u8>)> {
    let root = fixture(folder);
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(&root).standard_filters(false).sort_by_file_path(Path::cmp).build() {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
            files.push((name, fs::read(&path).unwrap()));
        }
    }
    files
}

/// Compares with a file under `tests/fixtures`, or rewrites that file under `UPDATE_EXPECTED=1`.
#[track_caller]
pub fn assert_expected(path: &str, actual: &str) {
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(fixture(path), actual).unwrap();
    }
    let expected = fs::read_to_string(fixture(path)).unwrap();
    assert!(
        expected == actual,
        "{path} differs:\n{}",
        similar::TextDiff::from_lines(expected.as_str(), actual).unified_diff()
    );
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of a folder under `tests/fixtures`.
    pub fn with(folder: &str) -> Self {
        let sandbox = Self::new();
        for (name, content) in files_of(folder) {
            sandbox.write(&name, content);
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Offline unless the test removes `KUBEMEND_OFFLINE`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kubemend"));
        command.args(args).current_dir(self.0.path()).env_clear();
        command.env("KUBEMEND_CACHE", self.path(".cache")).env("KUBEMEND_OFFLINE", "true");
        command
    }

    /// With the machine's programs, such as git, and before them those of [`Self::tool`].
    pub fn with_tools(&self, args: &[&str]) -> Command {
        let machine = std::env::var_os("PATH").unwrap();
        let folders = [self.path(".bin")].into_iter().chain(std::env::split_paths(&machine));
        let mut command = self.command(args);
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command
    }

    pub fn run_with_tools(&self, args: &[&str]) -> Run {
        Run::of(&mut self.with_tools(args), b"")
    }

    /// A shell script that stands in for a program.
    #[cfg(unix)]
    pub fn tool(&self, name: &str, script: &str) -> &Self {
        // A file that a thread of this process has open for writing cannot be run, so another process writes it.
        let mut write = Command::new("sh");
        write.args(["-c", "mkdir -p .bin && cat > .bin/$0 && chmod +x .bin/$0", name]).current_dir(self.path(""));
        Run::of(&mut write, format!("#!/bin/sh\n{script}\n").as_bytes()).exits(0);
        self
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> &Self {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.path(""));
        Run::of(git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args), b"").exits(0);
        self
    }

    /// Makes it a repository, with all that it holds committed.
    pub fn commit(&self) -> &Self {
        self.git(&["init"]).git(&["add", "."]).git(&["commit", "-m", "all"])
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args), b"")
    }

    pub fn run_with_stdin(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), stdin.as_ref())
    }
}

impl Run {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may stop reading early.
            scope.spawn(move || pipe.write_all(stdin).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in stderr:\n{}", self.stderr);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in stdout:\n{}", self.stdout);
        self
    }

    /// Asserts that nothing in the output could drive a terminal or a CI runner.
    #[track_caller]
    pub fn assert_inert(&self) {
        for line in self.stdout.lines().chain(self.stderr.lines()) {
            let is_command = line.trim_start().starts_with("::") || line.contains("##[");
            assert!(!is_command && !line.contains(['\r', '\x1b', '\u{202e}']), "{line:?}");
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
