//! Files as they are at a git ref, through the user's `git`.

use std::collections::BTreeMap;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::program::{self, Conversation, ProgramError};
use crate::base::folders::{self, PathPatterns};
use crate::base::{At, Error, Input, Result};

/// As many as Linux follows for one path.
const MAX_LINKS: usize = 40;

/// A commit or tree of the repository around the working folder. Its files have the paths that they would have if it
/// were checked out.
pub(crate) struct Revision {
    /// `git:REF`, with which the names of its files start.
    pub name: String,
    /// The real path of the work tree.
    pub top: PathBuf,
    tree: String,
    blobs: BTreeMap<PathBuf, Blob>,
    reader: Mutex<Conversation>,
}

struct Blob {
    id: String,
    is_link: bool,
}

impl Revision {
    pub(crate) fn find(reference: &str) -> Result<Self> {
        let name = format!("git:{reference}");
        if reference.is_empty() || reference.starts_with('-') {
            return Err(Error::at(name, "not a ref; name a branch, a tag or a commit"));
        }
        let way_up = line_of(&["rev-parse", "--show-cdup"]).at(&name)?;
        let top = Path::new(".").join(way_up).canonicalize().at(&name)?;
        let tree = line_of(&["rev-parse", "--verify", "--quiet", &format!("{reference}^{{tree}}")]);
        let Some(tree) = tree.ok().filter(|tree| tree.bytes().all(|byte| byte.is_ascii_hexdigit())) else {
            return Err(Error::at(&name, "the repository has no such ref; a shallow clone must fetch it"));
        };
        let listing = program::output([git(&["ls-tree", "-r", "-z", "--full-tree", &tree])]).at(&name)?;
        let mut blobs = BTreeMap::new();
        for entry in String::from_utf8_lossy(&listing).split('\0') {
            if let Some((about, path)) = entry.split_once('\t')
                && let Some((mode, id)) = about.split_once(" blob ")
            {
                blobs.insert(top.join(path), Blob { id: id.to_owned(), is_link: mode == "120000" });
            }
        }
        let reader = Conversation::start(git(&["cat-file", "--batch"])).at(&name)?;
        Ok(Self { name, top, tree, blobs, reader: Mutex::new(reader) })
    }

    /// A copy of all its files. It has an index of its own, so the repository's is left alone.
    pub(crate) fn check_out(&self) -> Result<tempfile::TempDir> {
        let copy = tempfile::tempdir().at(&self.name)?;
        // It also marks the top, as far as which kustomizations are looked for.
        let private = copy.path().join(".git");
        std::fs::create_dir(&private).at(&self.name)?;
        let prefix = format!("--prefix={}/", copy.path().display());
        for arguments in [["read-tree", "--no-sparse-checkout", &self.tree], ["checkout-index", "--all", &prefix]] {
            let mut command = git(&["-c", "core.splitIndex=false"]);
            command.args(arguments).current_dir(&self.top).env("GIT_INDEX_FILE", private.join("index"));
            program::output([command]).at(&self.name)?;
        }
        Ok(copy)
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
        let reader = &mut *self.reader.lock().unwrap_or_else(PoisonError::into_inner);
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
                let files = self.walk(&real, exclusions);
                files.iter().map(|file| read(file, &path.join(file.strip_prefix(&real).unwrap_or(file)))).collect()
            }
            None if !self.blobs.contains_key(&whole) => Ok(Vec::new()),
            _ => Ok(vec![read(&whole, path)?]),
        }
    }
}

fn git(arguments: &[&str]) -> std::process::Command {
    let mut command = program::command("git");
    command.args(arguments);
    command
}

fn line_of(arguments: &[&str]) -> Result<String, ProgramError> {
    Ok(String::from_utf8_lossy(&program::output([git(arguments)])?).trim_end().to_owned())
}
