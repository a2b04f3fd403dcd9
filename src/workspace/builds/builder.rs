//! What the builds of one workspace share: its files' contents, and the way to the tools.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use flate2::read::GzDecoder;
use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::recipe::{Job, Recipe, Seen};
use super::seeds::{Seed, Turn};
use super::tools::{self, Memo, Once, Printed, Stop};
use super::{BuildOptions, Failure, helm, kustomize};
use crate::base::credentials::without_credentials;
use crate::base::files::{MAX_INPUT_BYTES, sha256_hex};
use crate::base::{At, Result};
use crate::manifest::Reader;
use crate::workspace::{Workspace, chart};

/// Stands for a workspace's top in what is remembered for both.
const TOP: &str = "\0";

pub(super) struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub options: &'a BuildOptions<'a>,
    pub memo: &'a Memo,
    /// Real, in the order of the input.
    pub to_check: Vec<PathBuf>,
    pub is_in_input: FxHashSet<PathBuf>,
    /// A file outside these real folders is the same for the input and its base.
    tops: &'a [PathBuf],
    digests: Once<PathBuf, String>,
    texts: Once<PathBuf, Arc<str>>,
    outlines: Once<PathBuf, Arc<[Outline]>>,
    pub capabilities: OnceLock<Result<Vec<helm::Capabilities>, Stop>>,
    pub plain_providers: OnceLock<Vec<Arc<Seen>>>,
    pub flux_is_strict: OnceLock<Option<bool>>,
    pub seeds: OnceLock<Vec<(Turn, Seed)>>,
}

/// All that a job reads.
pub(super) struct Inputs {
    pub files: Vec<PathBuf>,
    /// Of the job and the files, and the same in two copies of a repository.
    pub digest: String,
    /// The job reads nothing else.
    pub are_complete: bool,
}

/// What a job printed for some releases.
pub(super) struct Printout {
    pub releases: Vec<usize>,
    pub outcome: Result<Arc<str>, Failure>,
    pub caveat: Option<&'static str>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        workspace: &'a Workspace,
        tops: &'a [PathBuf],
        options: &'a BuildOptions<'a>,
        memo: &'a Memo,
    ) -> Result<Self> {
        for listed in &workspace.selection.charts {
            for path in listed.values.iter().chain([&listed.folder.join(chart::FILE)]) {
                workspace.files.open(path).at(format_args!("validate.charts: {}", path.display()))?;
            }
        }
        let to_check = Vec::from_iter(workspace.files_to_check());
        Ok(Self {
            workspace,
            options,
            memo,
            is_in_input: to_check.iter().cloned().collect(),
            to_check,
            tops,
            digests: Once::default(),
            texts: Once::default(),
            outlines: Once::default(),
            capabilities: OnceLock::new(),
            plain_providers: OnceLock::new(),
            flux_is_strict: OnceLock::new(),
            seeds: OnceLock::new(),
        })
    }

    pub(super) fn is_offline(&self) -> bool {
        self.options.fetcher.offline
    }

    pub(super) fn tool(&self, name: &str) -> Command {
        tools::tool(name, self.is_offline())
    }

    /// With the tops taken out of its paths.
    pub(super) fn portable(&self, text: &str) -> String {
        self.tops.iter().fold(text.to_owned(), |text, top| text.replace(&*top.to_string_lossy(), TOP))
    }

    pub(super) fn digest_of_file(&self, file: &Path) -> String {
        if !self.tops.iter().any(|top| file.starts_with(top)) {
            return String::new();
        }
        self.digests.get(file.to_owned(), || sha256_hex(&self.bytes(file)))
    }

    fn bytes(&self, file: &Path) -> Vec<u8> {
        let mut bytes = Vec::new();
        // What cannot be read fails in the tool, which says why.
        if let Some(Ok(opened)) = self.workspace.files.is_file(file).then(|| self.workspace.files.open(file)) {
            let _ = opened.take(MAX_INPUT_BYTES).read_to_end(&mut bytes);
        }
        bytes
    }

    /// That of a packed chart has the text of all its files.
    pub(super) fn text(&self, file: &Path) -> Arc<str> {
        self.texts.get(file.to_owned(), || {
            let mut bytes = self.bytes(file);
            if file.extension().is_some_and(|extension| extension == "tgz") {
                let packed = std::mem::take(&mut bytes);
                let _ = GzDecoder::new(&packed[..]).take(MAX_INPUT_BYTES).read_to_end(&mut bytes);
            }
            crate::yaml::decode(&bytes).text.into()
        })
    }

    /// Of the objects that are written in it.
    pub(super) fn outlines(&self, file: &Path) -> Arc<[Outline]> {
        self.outlines.get(file.to_owned(), || {
            Reader::default().objects_in(&self.text(file)).map(|it| Outline::of(&it.node)).collect()
        })
    }

    /// `description` has all but the files that the output turns on.
    pub(super) fn inputs(&self, description: &str, files: Vec<PathBuf>, are_complete: bool) -> Inputs {
        let mut all = description.to_owned();
        for file in &files {
            all += &format!("\n{} {}", file.display(), self.digest_of_file(file));
        }
        let all = if are_complete { self.portable(&all) } else { all };
        Inputs { digest: sha256_hex(all.as_bytes()), files, are_complete }
    }

    /// Pulls the charts that it needs.
    pub(super) fn inputs_of(&self, recipe: &Recipe) -> Result<Inputs, Stop> {
        if let Some(obstacle) = &recipe.obstacle {
            return Err(obstacle.clone().into());
        }
        match &recipe.job {
            Job::Kustomize(overlay) => kustomize::inputs(self, recipe, overlay),
            Job::Helm(release) => helm::inputs(self, recipe, release),
            Job::Files(files) => Ok(self.inputs("files", files.clone(), true)),
            Job::Given(text) => Ok(self.inputs(text, Vec::new(), false)),
            Job::Nothing => Ok(self.inputs("", Vec::new(), true)),
        }
    }

    pub(super) fn print(&self, recipe: &Recipe, inputs: &Inputs) -> Result<Vec<Printout>, Stop> {
        let text = match &recipe.job {
            Job::Helm(release) => return helm::print(self, recipe, release, inputs),
            Job::Kustomize(overlay) => kustomize::print(self, recipe, overlay, inputs)?,
            Job::Files(files) => super::argo::print_files(self, files)?.into(),
            Job::Given(text) => text.as_str().into(),
            Job::Nothing => "".into(),
        };
        Ok(vec![self.printout(Ok(text))])
    }

    /// For all releases.
    pub(super) fn printout(&self, outcome: Result<Arc<str>, Failure>) -> Printout {
        Printout { releases: (0..self.options.releases).collect(), outcome, caveat: None }
    }

    /// What `run` gives, unless either side has had the same `key` before.
    pub(super) fn once(&self, key: String, run: impl FnOnce() -> Result<Printed, Stop>) -> Result<Printed, Stop> {
        let printed = self.memo.runs.get(key, || Ok(run()?.map_err(|said| self.portable(&said))))?;
        let top = self.tops.first().map(|top| top.to_string_lossy()).unwrap_or_default();
        Ok(printed.map_err(|said| said.replace(TOP, &top)))
    }

    /// The top of the git repository at `url`, which `asker` names to read `path` from it.
    pub(super) fn top_at(&self, url: &str, asker: &Seen, path: &str) -> Result<PathBuf, Failure> {
        let source = self.workspace.whereabouts(url, asker.file());
        self.workspace.top_of(&source, asker.file(), path).ok_or_else(|| {
            Failure::elsewhere(format!(
                "{} is not at hand; name a copy with `--source URL=PATH`",
                without_credentials(url)
            ))
        })
    }

    /// The real path of `path`, which starts at `start` and must not leave `top`.
    pub(super) fn within(&self, top: &Path, start: &Path, path: &str, asker: &Seen) -> Result<PathBuf, Failure> {
        if asker.is_open(path) {
            return Err(Failure::elsewhere("a path has a variable that only the cluster knows"));
        }
        let whole =
            path.strip_prefix('/').map_or_else(|| start.join(path), |rest| top.join(rest.trim_start_matches('/')));
        match self.workspace.files.real_path(&whole) {
            Some(real) if !real.starts_with(top) => {
                Err(Failure::at_word(path, format!("`{path}` leads out of the repository")))
            }
            Some(real) if self.workspace.matches(&self.workspace.selection.excluded, &real.join("-")) => {
                Err(Failure::elsewhere("its path is excluded"))
            }
            Some(real) => Ok(real),
            None => Err(Failure::at_word(path, format!("there is no `{path}`"))),
        }
    }
}
