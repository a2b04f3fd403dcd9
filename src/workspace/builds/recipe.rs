//! One build as plain data, and the objects that ask for builds or give them values.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Build, Failure};
use crate::base::credentials;
use crate::source::charts::ChartAddress;
use crate::workspace::chart;
use crate::workspace::deployer::Deployer;
use crate::workspace::kustomize::Kustomization;
use crate::yaml::Node;

/// All paths are real.
pub(super) struct Recipe {
    /// Of its deployer, as `Kustomization flux-system/apps`.
    pub name: String,
    /// The kustomization's file, `Chart.yaml`, or the file that the deployer's own build starts from.
    pub entry: PathBuf,
    /// The entry of the seed that it goes back to.
    pub root: PathBuf,
    /// The cluster that it goes to from there. Empty for the controller's own.
    pub destination: String,
    pub job: Job,
    /// The user's files that the job reads, or would read.
    pub files: Vec<PathBuf>,
    /// Those of them that change what its deployer says.
    pub overrides: Vec<PathBuf>,
    /// The folder that a plugin of Argo CD gets. It may write files there before it builds them.
    pub plugin_folder: Option<PathBuf>,
    /// What keeps it from being run.
    pub obstacle: Option<Failure>,
    /// The object of Flux or Argo CD that asks for it.
    pub deployer: Option<Arc<Seen>>,
    /// The ConfigMaps, Secrets and sources that the deployer names.
    pub providers: Vec<Arc<Seen>>,
    pub namespace: String,
    pub caveats: Caveats,
}

pub(super) enum Job {
    Nothing,
    Kustomize(Overlay),
    Helm(Box<Release>),
    /// The objects of these files.
    Files(Vec<PathBuf>),
    /// Objects that need no tool any more.
    Given(String),
}

pub(super) struct Overlay {
    pub folder: PathBuf,
    /// What takes the place of the folder's own kustomization, if anything does.
    pub content: Option<Value>,
    /// The one with the last word last.
    pub parts: Vec<Arc<Kustomization>>,
    /// Its index in the graph, if it has no deployer.
    pub index: Option<usize>,
    /// It may read files outside its folder.
    pub reads_anywhere: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Chart {
    Local(PathBuf),
    Remote(ChartAddress),
}

#[derive(Debug, Clone)]
pub(super) struct Release {
    pub chart: Chart,
    pub name: String,
    pub namespace: String,
    /// The last word last.
    pub layers: Vec<Layer>,
    /// These take the place of the chart's `values.yaml`. Those of a remote chart start at its folder.
    pub own_values: Vec<PathBuf>,
    /// Flux adds a revision to the chart's version.
    pub has_revision: bool,
    /// More flags of `helm template`. They come last, and so win.
    pub flags: Vec<String>,
    /// Each the content of a kustomization.
    pub post_renderers: Vec<Value>,
    /// The cluster may have a login for its repository.
    pub needs_login: bool,
    /// Those that Flux may have filled into its chart's address.
    pub secrets: Vec<String>,
    /// The user installs it with their own helm, and that applies client-side.
    pub is_of_helm_3: bool,
    /// Only the cluster has its values, so all that counts is whether its templates parse.
    pub is_only_parsed: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Layer {
    File(PathBuf),
    /// A file within a chart that is pulled.
    OfChart {
        path: String,
        may_lack: bool,
    },
    Inline(Value),
    /// `--set` or `--set-string`, and `PATH=VALUE`.
    Set(&'static str, String),
    /// A path within the values, and the text to put there.
    Text(String, String),
    TextOf(String, PathBuf),
}

/// What a build's output inherits from all that went into it.
#[derive(Clone, Default)]
pub(super) struct Caveats {
    /// `${NAME}` has stayed where only the cluster has a value.
    pub has_open_variables: bool,
    pub lacks_values: bool,
    pub secrets: Vec<String>,
}

/// An object, and where it has come from.
#[derive(Clone)]
pub(super) struct Seen {
    pub object: Node<'static>,
    pub home: Home,
    pub caveats: Caveats,
}

#[derive(Clone)]
pub(super) enum Home {
    File(PathBuf),
    Built(Arc<Recipe>),
}

impl Recipe {
    /// It has no deployer, and no job yet.
    pub(super) fn loose(entry: PathBuf) -> Self {
        Self {
            name: String::new(),
            root: entry.clone(),
            entry,
            destination: String::new(),
            job: Job::Nothing,
            files: Vec::new(),
            overrides: Vec::new(),
            plugin_folder: None,
            obstacle: None,
            deployer: None,
            providers: Vec::new(),
            namespace: String::new(),
            caveats: Caveats::default(),
        }
    }

    /// `describe` fills in the job, as far as it gets.
    pub(super) fn of(deployer: &Arc<Seen>, describe: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Self {
        let mut recipe = Self {
            name: deployer.to_string(),
            root: deployer.root().to_owned(),
            destination: deployer.destination().to_owned(),
            deployer: Some(Arc::clone(deployer)),
            caveats: deployer.caveats.clone(),
            ..Self::loose(deployer.file().to_owned())
        };
        recipe.caveats.has_open_variables = deployer.is_open(&deployer.object.to_json().to_string());
        recipe.obstacle = describe(&mut recipe).err();
        recipe
    }

    /// A text that quotes its deployer or its source, as a report may show it.
    pub(super) fn without_secrets(&self, text: &str) -> String {
        self.caveats.hide(text)
    }

    pub(super) fn deployed_by(&self) -> Option<Deployer> {
        Deployer::of(&self.deployer.as_ref()?.object)
    }

    pub(super) fn is_deployed_from_files(&self) -> bool {
        self.deployer.is_some() && matches!(self.job, Job::Kustomize(_) | Job::Files(_))
    }

    pub(super) fn fills_in_variables(&self) -> bool {
        let has_step = self.deployer.as_ref().is_some_and(|it| it.object.find("spec.postBuild").is_some());
        has_step && self.deployed_by() == Some(Deployer::Kustomization)
    }

    /// The files that its objects' values are written in, the last word last.
    pub(super) fn sources(&self) -> Vec<PathBuf> {
        let Job::Helm(release) = &self.job else { return self.files.clone() };
        let mut sources = Vec::new();
        if let Chart::Local(folder) = &release.chart {
            sources.push(folder.join(chart::VALUES));
            sources.extend(release.own_values.iter().cloned());
        }
        sources.extend(release.values_files().map(Path::to_owned));
        sources.extend(self.overrides.iter().cloned());
        sources
    }

    /// The files and folders that need no check of their own.
    pub(super) fn covers(&self, is_built: bool) -> Vec<PathBuf> {
        let parts: &[&str] = if is_built { &["templates", "charts", "crds"] } else { &["templates"] };
        let mut covered = Vec::new();
        for entry in self.files.iter().filter(|file| file.ends_with(chart::FILE)) {
            covered.extend(parts.iter().map(|part| entry.with_file_name(part)));
        }
        match &self.job {
            Job::Helm(release) if self.deployer.is_some() => covered.extend(release.values_files().map(Path::to_owned)),
            Job::Kustomize(_) | Job::Files(_) if is_built => covered.extend(self.files.iter().cloned()),
            _ => {}
        }
        covered
    }

    /// The deployers that it goes back to, its own first.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Arc<Seen>> {
        std::iter::successors(self.deployer.as_ref(), |seen| seen.maker()?.deployer.as_ref())
    }

    /// The recipes that have built those deployers.
    pub(super) fn makers(&self) -> impl Iterator<Item = &Self> {
        self.lineage().filter_map(|seen| seen.maker())
    }
}

impl Release {
    pub(super) fn new(chart: Chart, name: &str, namespace: &str) -> Self {
        Self {
            chart,
            name: name.to_owned(),
            namespace: namespace.to_owned(),
            layers: Vec::new(),
            own_values: Vec::new(),
            has_revision: false,
            flags: Vec::new(),
            post_renderers: Vec::new(),
            needs_login: false,
            secrets: Vec::new(),
            is_of_helm_3: false,
            is_only_parsed: false,
        }
    }

    pub(super) fn values_files(&self) -> impl Iterator<Item = &Path> {
        self.layers.iter().filter_map(|layer| match layer {
            Layer::File(file) | Layer::TextOf(_, file) => Some(file.as_path()),
            Layer::OfChart { .. } | Layer::Inline(_) | Layer::Set(..) | Layer::Text(..) => None,
        })
    }
}

impl Caveats {
    /// A chart or a generator may have encoded any of them.
    pub(super) fn add_encoded_secrets(&mut self) {
        let plain = self.secrets.iter().filter(|secret| secret.len() >= credentials::MIN_SECRET);
        let encoded = Vec::from_iter(plain.map(|secret| BASE64_STANDARD.encode(secret)));
        self.secrets.extend(encoded);
    }

    /// `text` without the values that Flux has filled in from Secrets.
    pub(super) fn hide(&self, text: &str) -> String {
        credentials::without(&self.secrets, text)
    }
}

impl Seen {
    pub(super) fn in_file(file: &Path, object: Node<'static>) -> Self {
        Self { object, home: Home::File(file.to_owned()), caveats: Caveats::default() }
    }

    pub(super) fn in_build(build: &Build, object: Node<'static>) -> Self {
        Self { object, home: Home::Built(Arc::clone(&build.recipe)), caveats: build.caveats.clone() }
    }

    /// The recipe that has built it.
    pub(super) fn maker(&self) -> Option<&Recipe> {
        if let Home::Built(recipe) = &self.home { Some(recipe) } else { None }
    }

    pub(super) fn name(&self) -> &str {
        self.object.text("metadata.name")
    }

    /// It may be empty.
    pub(super) fn namespace(&self) -> &str {
        match (self.object.text("metadata.namespace"), &self.home) {
            ("", Home::Built(recipe)) => &recipe.namespace,
            (own, _) => own,
        }
    }

    /// A file of the repository that it belongs to.
    pub(super) fn file(&self) -> &Path {
        match &self.home {
            Home::File(file) => file,
            Home::Built(recipe) => &recipe.entry,
        }
    }

    pub(super) fn root(&self) -> &Path {
        match &self.home {
            Home::File(file) => file,
            Home::Built(recipe) => &recipe.root,
        }
    }

    pub(super) fn destination(&self) -> &str {
        self.maker().map_or("", |recipe| &recipe.destination)
    }

    /// Whether a text of its own has a part that only the cluster knows.
    pub(super) fn is_open(&self, text: &str) -> bool {
        self.caveats.has_open_variables && text.contains("${")
    }
}

impl std::fmt::Display for Seen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.namespace() {
            "" => write!(f, "{} {}", self.object.text("kind"), self.name()),
            namespace => write!(f, "{} {namespace}/{}", self.object.text("kind"), self.name()),
        }
    }
}
