//! Which of the repositories that Flux and Argo CD name are at hand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Once, Workspace};
use crate::source::git;

/// The name and the namespace that `flux bootstrap` gives its source.
pub(super) const BOOTSTRAP: &str = "flux-system";

#[derive(Clone, Default)]
pub(crate) struct Repositories {
    /// Of `--source`: each a URL and a real folder.
    pub copies: Vec<(String, PathBuf)>,
    /// For a base: its top, and the top of the input that it is an older copy of.
    pub(super) stand_in: Option<(PathBuf, PathBuf)>,
    /// What `--base git:` names.
    pub(super) base_ref: Option<String>,
    /// By a repository's top.
    remotes: Arc<Once<PathBuf, Vec<String>>>,
    branches: Arc<Once<PathBuf, Vec<String>>>,
}

/// Where a source's files are.
#[derive(Clone, PartialEq)]
pub(super) enum Whereabouts {
    /// In the repository of the object that names it.
    Here,
    Copy(PathBuf),
    Elsewhere,
}

impl Repositories {
    pub(crate) fn with_copies(copies: Vec<(String, PathBuf)>) -> Self {
        Self { copies, ..Self::default() }
    }
}

impl Workspace {
    /// Of the repository at `url`, as an object in the real `file` names it.
    pub(super) fn whereabouts(&self, url: &str, file: &Path) -> Whereabouts {
        let Repositories { copies, stand_in, .. } = &self.selection.repositories;
        let wanted = identity(url);
        if let Some((_, folder)) = copies.iter().rfind(|(known, _)| identity(known) == wanted) {
            let in_base = stand_in.as_ref().and_then(|(base, input)| Some(base.join(folder.strip_prefix(input).ok()?)));
            return Whereabouts::Copy(
                in_base.and_then(|it| self.files.real_path(&it)).unwrap_or_else(|| folder.clone()),
            );
        }
        if self.remotes_around(file).contains(&wanted) { Whereabouts::Here } else { Whereabouts::Elsewhere }
    }

    pub(super) fn has_remote(&self, file: &Path) -> bool {
        !self.remotes_around(file).is_empty()
    }

    fn remotes_around(&self, file: &Path) -> Vec<String> {
        let Some(top) = self.repository_around(file) else { return Vec::new() };
        let read = || git::remotes(top).iter().map(|url| identity(url)).collect();
        self.selection.repositories.remotes.get(top.to_owned(), read)
    }

    /// Whether the files at the real `top` are, or are about to become, those of a branch that a deployer names.
    pub(super) fn is_revision_at_hand(&self, revision: &str, top: &Path) -> bool {
        let Repositories { base_ref, branches, .. } = &self.selection.repositories;
        let branch = revision.trim_start_matches("refs/heads/");
        let names_it = |reference: &String| reference == branch || reference.ends_with(&format!("/{branch}"));
        let is_of_checkout = |top: &Path| branches.get(top.to_owned(), || git::own_branches(top)).iter().any(names_it);
        ["", "HEAD", "main", "master"].contains(&branch)
            || base_ref.iter().any(names_it)
            || self.repository_around(top).is_some_and(is_of_checkout)
    }

    /// For a base, that of the input.
    fn repository_around<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        match &self.selection.repositories.stand_in {
            Some((base, input)) if file.starts_with(base) => crate::base::folders::repository_of(input),
            _ => self.files.repository_of(file),
        }
    }

    /// The real top of a source. Without git, it is the nearest folder above `file` that has `path`.
    pub(super) fn top_of(&self, source: &Whereabouts, file: &Path, path: &str) -> Option<PathBuf> {
        match source {
            Whereabouts::Elsewhere => None,
            Whereabouts::Copy(top) => Some(top.clone()),
            Whereabouts::Here if let Some(top) = self.files.repository_of(file) => Some(top.to_owned()),
            Whereabouts::Here => {
                let here = match &self.selection.repositories.stand_in {
                    Some((base, _)) => Some(base.clone()),
                    None => self.files.real_path(Path::new(".")).filter(|here| file.starts_with(here)),
                };
                self.nearest_top(file, path).or(here).or_else(|| file.parent().map(Path::to_owned))
            }
        }
    }

    /// The nearest folder above `file`, within its repository, that has `path`.
    pub(super) fn nearest_top(&self, file: &Path, path: &str) -> Option<PathBuf> {
        let repository = self.files.repository_of(file);
        let path = path.trim_start_matches("./").trim_start_matches('/');
        if ["", "."].contains(&path) {
            return repository.map(Path::to_owned);
        }
        let above =
            file.ancestors().skip(1).filter(|top| repository.is_none_or(|repository| top.starts_with(repository)));
        repository
            .into_iter()
            .chain(above)
            .find(|top| self.files.real_path(&top.join(path)).is_some())
            .map(Path::to_owned)
    }
}

/// What is the same in all spellings of a repository's URL.
fn identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (host, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => url.split_once(':').or_else(|| url.split_once('/')).unwrap_or((&url, "")),
    };
    let host = host.rsplit('@').next().unwrap_or(host);
    let host = host.split(':').next().unwrap_or(host).trim_start_matches("ssh.").trim_start_matches("www.");
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    // Azure DevOps and Bitbucket Server put these into one spelling only.
    let is_filler = |at: usize, part: &str| part == "_git" || (at == 0 && (part == "v3" || part == "scm"));
    let parts = path.split('/').filter(|part| !part.is_empty()).enumerate().filter(|(at, part)| !is_filler(*at, part));
    Vec::from_iter([host].into_iter().chain(parts.map(|(_, part)| part))).join("/")
}

#[test]
fn a_repository_is_known_in_any_spelling() {
    for url in [
        "https://example.com/team/repo",
        "https://user:token@Example.com/team/repo.git/",
        "git@example.com:team/repo.git",
        "ssh://git@example.com:2222/team/repo",
        "git@ssh.example.com:v3/team/repo",
        "https://example.com/team/_git/repo",
    ] {
        assert_eq!(identity(url), "example.com/team/repo", "{url}");
    }
    assert_ne!(identity("https://example.com/team/repo2"), identity("https://example.com/team/repo"));
}
