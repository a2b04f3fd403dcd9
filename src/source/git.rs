//! Files as they are at a git ref, through the user's `git`.

use std::io::{BufRead, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::folders::{self, Exclusions};
use crate::base::{At, Error, Input, Result};

/// A commit or tree of the repository around the working folder.
pub(crate) struct Revision {
    /// `git:REF`, with which the names of its files start.
    name: String,
    tree: String,
    /// From the working folder to the top of the repository.
    pub top: PathBuf,
}

impl Revision {
    pub(crate) fn find(reference: &str) -> Result<Self> {
        let name = format!("git:{reference}");
        if reference.is_empty() || reference.starts_with('-') {
            return Err(Error::at(name, "not a ref; name a branch, a tag or a commit"));
        }
        let top = text(git(["rev-parse", "--show-cdup"], Stdio::null()).at(&name)?).into();
        let tree = git(["rev-parse", "--verify", "--quiet", &format!("{reference}^{{tree}}")], Stdio::null());
        let tree = tree.map(text).ok().filter(|tree| tree.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let tree =
            tree.ok_or_else(|| Error::at(&name, "the repository has no such ref; a shallow clone must fetch it"))?;
        Ok(Self { name, tree, top })
    }

    /// A copy of all its files. It has an index of its own, so the repository's is left alone.
    pub(crate) fn check_out(&self) -> Result<tempfile::TempDir> {
        let copy = tempfile::tempdir().at(&self.name)?;
        // It also marks the top, as far as which kustomizations are looked for.
        let private = copy.path().join(".git");
        std::fs::create_dir(&private).at(&self.name)?;
        let prefix = format!("--prefix={}/", copy.path().display());
        for arguments in [["read-tree", "--no-sparse-checkout", &self.tree], ["checkout-index", "--all", &prefix]] {
            let mut command = Command::new("git");
            command.current_dir(Path::new(".").join(&self.top)).env("GIT_INDEX_FILE", private.join("index"));
            run(command.args(["-c", "core.splitIndex=false"]).args(arguments).stdin(Stdio::null())).at(&self.name)?;
        }
        Ok(copy)
    }

    /// The file at `path`, or those that a walk of the folder there would find. There are none if nothing is there.
    ///
    /// `path` starts at the working folder. Each file is named `git:REF:PATH`.
    pub(crate) fn files(&self, path: &Path, exclusions: &Exclusions) -> Result<Vec<Input>> {
        self.files_where(path, exclusions, &|_| true)
    }

    /// Those that the work tree no longer has, anywhere in the repository.
    pub(crate) fn deleted_files(&self, exclusions: &Exclusions) -> Result<Vec<Input>> {
        self.files_where(&self.top, exclusions, &|file| !Path::new(file).exists())
    }

    fn files_where(
        &self,
        path: &Path,
        exclusions: &Exclusions,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Input>> {
        let place = format!("{}:{}", self.name, path.display());
        // Behind `./`, no path is an option or has pathspec magic.
        let wanted = Path::new(".").join(path);
        let listing =
            git(["ls-tree", "-r", "-z", &self.tree, "--", &wanted.to_string_lossy()], Stdio::null()).at(&place)?;
        let listing = String::from_utf8_lossy(&listing);
        let entries: Vec<(&str, &str)> = listing.split('\0').filter_map(|entry| entry.split_once('\t')).collect();
        let is_folder = !matches!(entries[..], [(_, only)] if Path::new(only).file_name() == path.file_name());
        let (mut requests, mut names) = (tempfile::tempfile().at(&place)?, Vec::new());
        for (about, file) in entries.into_iter().filter(|(_, file)| is_wanted(file)) {
            let request = match about.split(' ').collect::<Vec<_>>()[..] {
                _ if is_folder && !folders::would_walk(Path::new(file), path, exclusions) => continue,
                // A symlink can be followed only from its path.
                ["120000", ..] if !file.contains('\n') => format!("{}:./{file}", self.tree),
                [_, "blob", id] => id.to_owned(),
                _ => continue,
            };
            writeln!(requests, "{request}").at(&place)?;
            names.push(format!("{}:{file}", self.name));
        }
        requests.rewind().at(&place)?;
        let answers = git(["cat-file", "--batch", "--follow-symlinks"], requests.into()).at(&place)?;
        let mut rest = &answers[..];
        names.into_iter().map(|name| next_blob(&mut rest, name)).collect()
    }
}

/// An answer of `cat-file --batch` is a line `ID blob SIZE`, the content, and a line end.
fn next_blob(answers: &mut &[u8], name: String) -> Result<Input> {
    let mut header = String::new();
    answers.read_line(&mut header).at(&name)?;
    let size = header.trim_end().split_once(" blob ").and_then(|(_, size)| size.parse().ok());
    let size = size.ok_or_else(|| Error::at(&name, "a symlink that leads to no file at this ref"))?;
    let input = Input::from_reader(name, answers.take(size))?;
    answers.skip_until(b'\n').at(&input.name)?;
    Ok(input)
}

fn text(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output).trim_end().to_owned()
}

fn git<const N: usize>(arguments: [&str; N], stdin: Stdio) -> Result<Vec<u8>> {
    run(Command::new("git").args(arguments).stdin(stdin))
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::new("this needs git on PATH")),
        Err(error) => Err(Error::at("git", error)),
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(Error::new(crate::base::wording::on_one_line(&text(output.stderr)))),
    }
}
