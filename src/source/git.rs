//! Files as they are at a git ref, through the user's `git`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, ErrorKind, Read, Seek, Write};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::cleanup::PrivateFolder;
use super::program::{self, Conversation, ProgramError};
use crate::base::folders::{self, PathPatterns};
use crate::base::{At, Error, Input, Result};

/// As many as Linux follows for one path.
const MAX_LINKS: usize = 40;
/// A partial clone may have much to fetch.
const LONGEST_RUN: Duration = Duration::from_secs(3600);

/// A commit or tree of the repository around the working folder, with those of its submodules that are checked out.
/// Its files have the paths that they would have if it were checked out.
pub(crate) struct Revision {
    /// `git:REF`, with which the names of its files start.
    pub name: String,
    /// The real path of the work tree.
    pub top: PathBuf,
    is_offline: bool,
    /// Its own comes first.
    repositories: Vec<Repository>,
    blobs: BTreeMap<PathBuf, Blob>,
}

struct Repository {
    top: PathBuf,
    tree: String,
    reader: Mutex<Conversation>,
}

struct Blob {
    id: String,
    is_link: bool,
    /// Its index.
    repository: usize,
}

impl Revision {
    pub(crate) fn find(reference: &str, is_offline: bool) -> Result<Self> {
        let name = format!("git:{reference}");
        if reference.is_empty() || reference.starts_with('-') {
            return Err(Error::at(name, "not a ref; name a branch, a tag or a commit"));
        }
        let way_up = text_of(git(&["rev-parse", "--show-cdup"], is_offline)).at(&name)?;
        let top = Path::new(".").join(way_up.trim_end()).canonicalize().at(&name)?;
        let tree = text_of(git(&["rev-parse", "--verify", "--quiet", &format!("{reference}^{{tree}}")], is_offline));
        let tree = tree.ok().map(|tree| tree.trim_end().to_owned());
        let Some(tree) = tree.filter(|tree| tree.bytes().all(|byte| byte.is_ascii_hexdigit())) else {
            return Err(Error::at(&name, "the repository has no such ref; a shallow clone must fetch it"));
        };
        let mut revision =
            Self { name, top: top.clone(), is_offline, repositories: Vec::new(), blobs: BTreeMap::new() };
        revision.add(top, tree).at(&revision.name)?;
        Ok(revision)
    }

    fn add(&mut self, top: PathBuf, tree: String) -> Result<()> {
        let listing = text_of(self.git_in(&top, &["ls-tree", "-r", "-z", "--full-tree", &tree])).map_err(Error::new)?;
        let reader = Conversation::start(self.git_in(&top, &["cat-file", "--batch"])).map_err(Error::new)?;
        let repository = self.repositories.len();
        self.repositories.push(Repository { top: top.clone(), tree, reader: Mutex::new(reader) });
        for (about, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let file = top.join(path);
            if let Some((mode, id)) = about.split_once(" blob ") {
                self.blobs.insert(file, Blob { id: id.to_owned(), is_link: mode == "120000", repository });
            } else if let Some((_, commit)) = about.split_once(" commit ")
                && file.join(".git").exists()
            {
                let place = format!("the submodule {path} must have fetched the commit {commit}");
                self.add(file, commit.to_owned()).at(place)?;
            }
        }
        Ok(())
    }

    fn git_in(&self, top: &Path, arguments: &[&str]) -> Command {
        let mut command = git(arguments, self.is_offline);
        if top == self.top {
            command.current_dir(top);
        } else {
            confine(&mut command, top, top);
        }
        command
    }

    /// Whether git fetches the content of files only when it is asked for.
    pub(crate) fn is_partial(&self) -> bool {
        text_of(
            self.git_in(&self.top, &["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"]),
        )
        .is_ok()
    }

    /// Whether a checkout may have other text than git stores. Git LFS holds no manifests.
    pub(crate) fn has_filters(&self) -> bool {
        let attributes =
            self.blobs.keys().filter(|file| file.ends_with(".gitattributes")).filter_map(|file| self.read(file).ok());
        let names_one = |text: Vec<u8>| {
            String::from_utf8_lossy(&text)
                .split_whitespace()
                .any(|word| word.starts_with("filter=") && word != "filter=lfs")
        };
        attributes.into_iter().any(names_one)
    }

    /// Forgets what a sparse checkout leaves out. That is no part of the input, and a partial clone does not have it.
    pub(crate) fn keep_to_sparse_checkout(&mut self) -> Result<()> {
        let index = text_of(self.git_in(&self.top, &["ls-files", "-t", "-z"])).at(&self.name)?;
        let mut absent = BTreeSet::new();
        for path in index.split('\0').filter_map(|entry| entry.strip_prefix("S ")) {
            let file = self.top.join(path);
            if !file.ancestors().any(|above| absent.contains(above)) {
                absent.extend(
                    file.ancestors().take_while(|it| it.symlink_metadata().is_err()).last().map(Path::to_owned),
                );
            }
        }
        if !absent.is_empty() {
            self.blobs.retain(|file, _| !file.ancestors().any(|above| absent.contains(above)));
        }
        Ok(())
    }

    /// A copy of its files. It has an index of its own, so the repository's is left alone.
    pub(crate) fn check_out(&self) -> Result<PrivateFolder> {
        let copy = PrivateFolder::new().at(&self.name)?;
        // It also marks the top, as far as which kustomizations are looked for.
        let private = copy.path().join(".git");
        std::fs::create_dir(&private).at(&self.name)?;
        for (number, repository) in self.repositories.iter().enumerate() {
            let run = |arguments: &[&str], input: std::fs::File| {
                let mut command =
                    self.git_in(&repository.top, &["-c", "core.splitIndex=false", "-c", "index.sparse=false"]);
                command.args(arguments).env("GIT_INDEX_FILE", private.join(number.to_string())).stdin(input);
                text_of(command).at(&self.name)
            };
            let names = self.names_in(number, &private).at(&self.name)?;
            let within = repository.top.strip_prefix(&self.top).unwrap_or(Path::new(""));
            let prefix = format!("--prefix={}/", copy.path().join(within).display());
            run(&["read-tree", "--no-sparse-checkout", &repository.tree], names.try_clone().at(&self.name)?)?;
            run(&["checkout-index", "--stdin", "-z", &prefix], names)?;
        }
        Ok(copy)
    }

    /// A file in `folder` that lists those of one repository.
    fn names_in(&self, repository: usize, folder: &Path) -> io::Result<std::fs::File> {
        let mut names = Vec::new();
        for (path, _) in self.blobs.iter().filter(|(_, blob)| blob.repository == repository) {
            let name = path.strip_prefix(&self.repositories[repository].top).unwrap_or(path);
            names.extend(name.as_os_str().as_encoded_bytes());
            names.push(0);
        }
        let mut file = tempfile::tempfile_in(folder)?;
        file.write_all(&names)?;
        file.rewind()?;
        Ok(file)
    }

    /// An absolute path without links and `..`, if something is there.
    pub(crate) fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let real = self.follow(path, &mut 0)?;
        (self.blobs.contains_key(&real) || self.has_folder(&real)).then_some(real)
    }

    fn follow(&self, path: &Path, links: &mut usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => continue,
                Component::ParentDir => _ = real.pop(),
                _ => real.push(component),
            }
            if let Some(link) = self.blobs.get(&real).filter(|blob| blob.is_link) {
                *links += 1;
                let target = self.content(link).ok().filter(|_| *links <= MAX_LINKS)?;
                real = self.follow(&real.with_file_name(&*String::from_utf8_lossy(&target)), links)?;
            }
        }
        Some(real)
    }

    /// `folder` is a real path.
    pub(crate) fn has_folder(&self, folder: &Path) -> bool {
        self.below(folder).next().is_some()
    }

    /// The files and links at any depth of a real folder.
    pub(crate) fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let after = self.blobs.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }

    /// Those of them that a walk would find.
    pub(crate) fn walk(&self, folder: &Path, exclusions: &PathPatterns) -> Vec<PathBuf> {
        self.below(folder).filter(|file| folders::would_walk(file, folder, exclusions)).cloned().collect()
    }

    pub(crate) fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let real = self.blobs.get(file).filter(|blob| !blob.is_link);
        match real.or_else(|| self.blobs.get(&self.follow(file, &mut 0)?)) {
            Some(blob) => self.content(blob),
            None => Err(io::Error::new(ErrorKind::NotFound, "a symlink that leads to no file at this ref")),
        }
    }

    /// An answer of `cat-file --batch` is a line `ID blob SIZE`, the content, and a line end.
    fn content(&self, blob: &Blob) -> io::Result<Vec<u8>> {
        let reader = &mut *self.repositories[blob.repository].reader.lock().unwrap_or_else(PoisonError::into_inner);
        reader.requests.write_all(format!("{}\n", blob.id).as_bytes())?;
        let mut header = String::new();
        reader.answers.read_line(&mut header)?;
        let size = header.trim_end().split_once(" blob ").and_then(|(_, size)| size.parse().ok());
        let size = size.ok_or_else(|| io::Error::other("git does not have its content"))?;
        let mut content = Vec::new();
        (&mut reader.answers).take(size).read_to_end(&mut content)?;
        reader.answers.skip_until(b'\n')?;
        Ok(content)
    }

    /// The file at `path`, or those that a walk of the folder there would find. Each is named `git:REF:PATH`.
    ///
    /// `path` starts at `folder`.
    pub(crate) fn inputs(&self, folder: &Path, path: &Path, exclusions: &PathPatterns) -> Result<Vec<Input>> {
        let read = |file: &Path, shown: &Path| {
            let name = format!("{}:{}", self.name, shown.strip_prefix(".").unwrap_or(shown).display());
            Input::from_reader(name.clone(), &self.read(file).at(name)?[..])
        };
        let whole = folder.join(path);
        match self.real_path(&whole) {
            Some(real) if self.has_folder(&real) => {
                let mut files = self.walk(&real, exclusions);
                files.retain(|file| !file.strip_prefix(&real).is_ok_and(folders::is_hidden));
                files.iter().map(|file| read(file, &path.join(file.strip_prefix(&real).unwrap_or(file)))).collect()
            }
            None if !self.blobs.contains_key(&whole) => Ok(Vec::new()),
            _ => Ok(vec![read(&whole, path)?]),
        }
    }
}

/// The untracked files and folders that git ignores below a real folder of the repository at `top`, each from there.
///
/// There are none if git cannot say, or if it ignores all of the folder: whoever names that one means its files.
pub(crate) fn ignored_in(folder: &Path, top: &Path) -> FxHashSet<PathBuf> {
    // The user's global ignore file would make runs differ between machines.
    let mut command = git(&["-c", "core.excludesFile=", "-c", "core.fsmonitor=false", "ls-files", "-z"], true);
    command.args(["--others", "--ignored", "--directory", "--exclude-standard"]);
    confine(&mut command, folder, top);
    let listing = text_of(command).unwrap_or_default();
    if listing.split('\0').any(|path| path == "./") {
        return FxHashSet::default();
    }
    listing.split_terminator('\0').map(PathBuf::from).collect()
}

/// The URLs of the remotes of the repository at `top`, both as they are written and as git rewrites them.
pub(crate) fn remotes(top: &Path) -> Vec<String> {
    let mut urls = Vec::new();
    for arguments in [&["config", "--get-regexp", r"^remote\..*\.(push)?url$"][..], &["remote", "--verbose"]] {
        let mut command = git(arguments, true);
        confine(&mut command, top, top);
        let listing = text_of(command).unwrap_or_default();
        urls.extend(listing.lines().filter_map(|line| line.split_whitespace().nth(1)).map(str::to_owned));
    }
    urls
}

/// The branch that is checked out at `top`, and the default one of its origin, each as a whole ref.
pub(crate) fn own_branches(top: &Path) -> Vec<String> {
    let mut branches = Vec::new();
    for name in ["HEAD", "refs/remotes/origin/HEAD"] {
        let mut command = git(&["symbolic-ref", "--quiet", name], true);
        confine(&mut command, top, top);
        branches.extend(text_of(command).map(|reference| reference.trim_end().to_owned()));
    }
    branches
}

/// To the repository at `top`, whichever one a hook's variables name.
fn confine(command: &mut Command, folder: &Path, top: &Path) {
    command.current_dir(folder).env("GIT_CEILING_DIRECTORIES", top.parent().unwrap_or(top));
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
}

fn git(arguments: &[&str], is_offline: bool) -> Command {
    let mut command = program::command("git");
    command.args(arguments);
    if is_offline {
        program::keep_git_offline(&mut command);
    }
    command
}

fn text_of(command: Command) -> Result<String, ProgramError> {
    Ok(String::from_utf8_lossy(&program::output_within(LONGEST_RUN, [command])?).into_owned())
}
