//! `--render`: builds what kustomize, Helm, Flux and Argo CD would apply, with the user's own tools.
//!
//! `flux/` and `argo/` turn an object into a [`Recipe`]. `plan` starts from the `seeds`, runs each recipe, and feeds the
//! objects that come out back in. `trace` leads from a fault in the output to the file that has it.

mod applying;
mod argo;
mod builder;
mod failure;
mod flux;
pub(super) mod helm;
mod known;
mod kustomize;
mod outline;
mod places;
mod plan;
mod recipe;
mod seeds;
mod shadow;
pub(super) mod tools;
mod trace;
mod unchanged;
mod unused;
mod words;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashSet;

use super::{Piece, Root, Source, Workspace};
use crate::base::Result;
use crate::catalog::Catalog;
use crate::manifest::Reader;
use crate::source::Fetcher;
pub(crate) use applying::Applying;
use builder::Builder;
pub(crate) use failure::{Failure, Obstacle, Remark};
use outline::Outline;
use plan::Plan;
use recipe::{Caveats, Job, Recipe, Seen};
use tools::Memo;
pub(super) use tools::Once;
pub(crate) use trace::{Spot, helm_source};

pub(crate) struct BuildOptions<'a> {
    pub fetcher: &'a Fetcher,
    /// How many releases the run checks against.
    pub releases: usize,
    pub catalogs: &'a dyn Catalogs,
    /// Those that the CRDs of `--crd` and of the cluster serve, as `GROUP/VERSION/KIND`.
    pub named_kinds: &'a [String],
}

/// Only a chart needs them, so they are loaded when one asks.
pub(crate) trait Catalogs: Sync {
    fn of_release(&self, index: usize) -> Result<&Catalog>;
}

/// What one recipe gave.
pub(crate) struct Build {
    /// The overlay, the chart and its values, or the object of Flux or Argo CD.
    pub label: String,
    /// The kustomization's file, `Chart.yaml`, or the file of that object, as reports show it.
    pub entry: PathBuf,
    /// The indexes of the releases that it is for.
    pub releases: Vec<usize>,
    /// The same chart and values give something else for other releases, and that is the next build.
    pub has_sequel: bool,
    /// What the tool would have checked with the network.
    pub caveat: Option<&'static str>,
    /// It prints its objects, and Flux would stop before it applies them.
    pub is_stopped: bool,
    recipe: Arc<Recipe>,
    caveats: Caveats,
    /// The ConfigMaps and Secrets that gave it variables.
    providers: Vec<Arc<Seen>>,
    outcome: Result<Arc<str>, Failure>,
    outlines: Vec<Outline>,
    texts: OnceLock<Vec<Arc<Piece>>>,
}

/// What is known of the input once it is built.
#[derive(Default)]
pub(crate) struct Rendering {
    pub remarks: Vec<Remark>,
    /// Each a build's label, and why its input is not at hand.
    pub not_followed: Vec<(String, String)>,
    /// How many builds were not run, since the base has the same.
    pub unchanged: usize,
    /// The real files that some recipe reads.
    read: FxHashSet<PathBuf>,
    /// The real files that lie where something is applied, and that nothing applies.
    unused: FxHashSet<PathBuf>,
    /// The real folders that plugins of Argo CD get.
    plugin_folders: FxHashSet<PathBuf>,
    /// Flux or Argo CD applies files of this repository.
    is_deployed: bool,
    /// A build that gave nothing may have given deployers.
    may_apply_more: bool,
    /// Flux fills in variables in some of them.
    substitutes: bool,
}

/// One of two workspaces that are built together.
pub(super) struct Side<'w> {
    pub workspace: &'w mut Workspace,
    /// The real folders that correspond to those of the other.
    pub tops: &'w [PathBuf],
}

impl Workspace {
    /// Builds all that it holds. The results take the place of the files that they were made from.
    pub(crate) fn build(&mut self, options: &BuildOptions) -> Result<()> {
        let memo = Memo::default();
        let plan = Plan::of(&Builder::new(self, &[], options, &memo)?, &|_| true);
        self.adopt(plan);
        Ok(())
    }

    /// What has the same inputs in both runs once or, with `skips_unchanged`, only if something else needs it.
    pub(super) fn build_both(sides: [Side; 2], options: &BuildOptions, skips_unchanged: bool) -> Result<()> {
        let memo = Memo::default();
        let [input, base] = &sides;
        let builders = [
            Builder::new(input.workspace, input.tops, options, &memo)?,
            Builder::new(base.workspace, base.tops, options, &memo)?,
        ];
        let plans = match skips_unchanged {
            true => unchanged::plan_what_differs(&builders),
            false => builders.each_ref().map(|builder| Plan::of(builder, &|_| true)),
        };
        drop(builders);
        for (side, plan) in sides.into_iter().zip(plans) {
            side.workspace.adopt(plan);
        }
        Ok(())
    }

    fn adopt(&mut self, mut plan: Plan) {
        let mut rendering = Rendering { unchanged: plan.resting.len(), ..Rendering::default() };
        for recipe in plan.recipes() {
            rendering.read.extend(recipe.files.iter().cloned());
            rendering.plugin_folders.extend(recipe.plugin_folder.clone());
            rendering.is_deployed |= recipe.is_deployed_from_files();
            rendering.substitutes |= recipe.is_deployed_from_files() && recipe.fills_in_variables();
        }
        rendering.unused = unused::files(self, &plan, &rendering.read, &mut rendering.remarks);
        rendering.remarks.append(&mut plan.remarks);
        for resting in &plan.resting {
            self.covered.extend(resting.recipe.covers(true));
        }
        for mut build in plan.builds {
            if build.kustomization().is_some()
                && build.failure().is_some_and(|failure| failure.obstacle == Obstacle::Fault)
                && rendering.is_for_plugin(&build.recipe.entry)
            {
                build.outcome = Err(Failure::untold());
            }
            let is_release = build.recipe.deployed_by() == Some(super::deployer::Deployer::HelmRelease);
            rendering.may_apply_more |= build.failure().is_some() && build.recipe.deployer.is_some() && !is_release;
            self.covered.extend(build.recipe.covers(build.outcome.is_ok()));
            match build.failure() {
                Some(failure) if failure.obstacle == Obstacle::Untold => {}
                Some(failure) if failure.obstacle == Obstacle::Elsewhere => {
                    rendering.not_followed.push((build.label.clone(), build.recipe.without_secrets(&failure.cause)));
                }
                _ => self.roots.push(Root::One(Arc::new(Source::of_build(build)))),
            }
        }
        self.roots.extend(plan.unreadable.into_iter().map(Root::Unreadable));
        self.rendering = Some(rendering);
    }

    pub(crate) fn rendering(&self) -> Option<&Rendering> {
        self.rendering.as_ref()
    }

    /// Whether it is a file, or a kustomization's build, that stands among what is applied and is not.
    pub(crate) fn is_applied_by_nothing(&self, source: &Source) -> bool {
        let Some(rendering) = &self.rendering else { return false };
        let Some(file) = self.real_file_of(source) else {
            return rendering.is_deployed && source.build.as_ref().is_some_and(|it| it.kustomization().is_some());
        };
        rendering.unused.contains(&file) || (rendering.is_deployed && !rendering.read.contains(&file))
    }

    /// The same, and no build that was not followed can be what applies it.
    pub(crate) fn is_surely_unapplied(&self, source: &Source) -> bool {
        let is_unused =
            |rendering: &Rendering| self.real_file_of(source).is_some_and(|it| rendering.unused.contains(&it));
        self.rendering.as_ref().is_some_and(|it| !it.may_apply_more || is_unused(it))
            && self.is_applied_by_nothing(source)
    }

    /// `usual`, unless `${NAME}` in the text stands for what only a cluster knows.
    pub(crate) fn reader_of<'r>(&self, source: &Source, usual: &'r Reader) -> &'r Reader {
        static OF_OPEN_VARIABLES: LazyLock<Reader> =
            LazyLock::new(|| Reader { substitutes: true, ..Reader::default() });
        let awaits_flux =
            || self.rendering.as_ref().is_some_and(|it| it.substitutes) && self.is_applied_by_nothing(source);
        let is_open = source.build.as_ref().is_some_and(|build| build.caveats.has_open_variables) || awaits_flux();
        if is_open && !usual.substitutes { &OF_OPEN_VARIABLES } else { usual }
    }

    /// The files whose secrets its tool's message may quote.
    pub(crate) fn inputs_of(&self, build: &Build) -> Vec<Arc<Piece>> {
        let mut texts = self.sources_of(build).to_vec();
        let is_values = |file: &&PathBuf| file.ends_with(super::chart::VALUES);
        texts.extend(build.recipe.files.iter().filter(is_values).filter_map(|file| self.read_whole(file)));
        texts.extend(self.places_around(build).into_iter().map(|place| place.file));
        texts
    }

    /// Where its values come from, the last word last.
    fn sources_of<'b>(&self, build: &'b Build) -> &'b [Arc<Piece>] {
        build.texts.get_or_init(|| build.recipe.sources().iter().filter_map(|file| self.read_whole(file)).collect())
    }

    fn read_whole(&self, file: &Path) -> Option<Arc<Piece>> {
        self.whole_files.get(file.to_owned(), || {
            let name = if file.is_absolute() { self.shown(file) } else { file.to_owned() };
            Some(Arc::new(Piece::whole(&name.to_string_lossy(), self.files.text(file)?)))
        })
    }
}

impl Rendering {
    /// Whether a kustomization may need what a plugin does first.
    fn is_for_plugin(&self, kustomization: &Path) -> bool {
        kustomization.parent().is_some_and(|folder| self.plugin_folders.contains(folder))
    }
}

impl Build {
    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.outcome.as_ref().err()
    }

    pub(super) fn output(&self) -> Option<&Arc<str>> {
        self.outcome.as_ref().ok()
    }

    /// Its index in the graph, if it is a kustomization that neither Flux nor Argo CD builds.
    pub(super) fn kustomization(&self) -> Option<usize> {
        if let Job::Kustomize(job) = &self.recipe.job { job.index } else { None }
    }

    /// The real files and the names that tell it from every other build, in two copies of a repository alike.
    pub(super) fn site(&self) -> (Vec<&Path>, Vec<&str>) {
        let recipe = &*self.recipe;
        match (&recipe.deployer, &recipe.job) {
            (Some(_), _) => (vec![&recipe.root], vec![&recipe.name]),
            (None, Job::Helm(release)) => {
                let names = [&release.name, &release.namespace].map(String::as_str);
                (Vec::from_iter([recipe.entry.as_path()].into_iter().chain(release.values_files())), names.into())
            }
            (None, _) => (vec![&recipe.entry], Vec::new()),
        }
    }

    /// Both parts of its site in one list.
    pub(crate) fn whole_site(&self) -> Vec<PathBuf> {
        let (files, names) = self.site();
        files.into_iter().map(Path::to_owned).chain(names.into_iter().map(PathBuf::from)).collect()
    }

    /// Of its object of Flux or Argo CD, as a report may show it.
    pub(super) fn name(&self) -> String {
        self.recipe.without_secrets(&self.recipe.name)
    }

    /// Builds with the same one go to one cluster. `None` unless Flux or Argo CD applies it.
    pub(crate) fn cluster(&self) -> Option<(&Path, &str)> {
        self.recipe.deployer.as_ref().map(|_| (self.recipe.root.as_path(), self.recipe.destination.as_str()))
    }

    /// The one that its objects go to if they name none. It may be empty.
    pub(crate) fn namespace(&self) -> &str {
        &self.recipe.namespace
    }

    /// A Secret's values that may have become a part of any field.
    pub(crate) fn secrets(&self) -> &[String] {
        &self.caveats.secrets
    }

    /// Some of its chart's values are known only to the cluster.
    pub(crate) fn lacks_values(&self) -> bool {
        self.caveats.lacks_values
    }
}
