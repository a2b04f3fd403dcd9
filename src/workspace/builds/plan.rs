//! The work list: runs recipes, and makes new ones of the deployers that they give.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Inputs, Printout};
use super::known::{self, Known};
use super::outline::Outline;
use super::recipe::{Home, Job, Recipe, Seen};
use super::seeds::{self, Seed, Turn};
use super::tools::Stop;
use super::unchanged::Resting;
use super::{Build, Failure, Remark, argo, flux, helm, unused};
use crate::base::wording;
use crate::manifest::Reader;
use crate::workspace::Unreadable;
use crate::workspace::deployer::Deployer;

/// How many deployers may stand above one.
const MAX_DEPTH: usize = 16;
const MAX_RECIPES: usize = 20_000;

/// Whether a recipe that could rest is to be run.
pub(super) type Gate<'g> = &'g (dyn Fn(&Resting) -> bool + Sync);

#[derive(Default)]
pub(super) struct Plan {
    pub builds: Vec<Build>,
    pub resting: Vec<Resting>,
    pub unreadable: Vec<Unreadable>,
    pub remarks: Vec<Remark>,
    pub known: Known,
}

/// A recipe that has been run. Flux may still have to fill in its variables.
struct Printing {
    recipe: Arc<Recipe>,
    inputs: Option<Inputs>,
    printouts: Vec<Printout>,
}

struct Work<'a> {
    builder: &'a Builder<'a>,
    gate: Gate<'a>,
    plan: Plan,
    /// The deployers that have no recipe yet.
    waiting: Vec<Arc<Seen>>,
    unfinished: Vec<Printing>,
    /// Each a root, a cluster, and a deployer with all that it says.
    met: FxHashSet<(PathBuf, String, String)>,
    /// The real files whose objects some build has given.
    built: FxHashSet<PathBuf>,
}

pub(super) fn recipes_of(builder: &Builder, known: &Known, deployer: &Arc<Seen>) -> Vec<Recipe> {
    match Deployer::of(&deployer.object) {
        Some(Deployer::Kustomization) => vec![flux::kustomization(builder, known, deployer)],
        Some(Deployer::HelmRelease) => vec![flux::helm_release(builder, known, deployer)],
        Some(Deployer::Application) => argo::application(builder, deployer),
        Some(Deployer::ApplicationSet) => argo::application_set(builder, deployer),
        None => Vec::new(),
    }
}

impl Plan {
    /// What leads to a seed may show only when it is built. The work then starts anew without that seed, and costs
    /// little, since no tool is run twice.
    pub(super) fn of(builder: &Builder, gate: Gate) -> Self {
        let mut seeds = builder.seeds.get_or_init(|| seeds::find(builder)).clone();
        loop {
            let mut work = Work {
                builder,
                gate,
                plan: Self::default(),
                waiting: Vec::new(),
                unfinished: Vec::new(),
                met: FxHashSet::default(),
                built: FxHashSet::default(),
            };
            for turn in seeds.chunk_by(|one, other| one.0 == other.0) {
                work.sow(turn);
            }
            work.settle(true);
            let mut plan = work.plan;
            let false_roots = plan.false_roots();
            let before = seeds.len();
            seeds.retain(|(_, seed)| matches!(seed, Seed::Listed(_)) || !false_roots.contains(seed.entry()));
            if seeds.len() == before {
                plan.finish(builder);
                return plan;
            }
        }
    }

    pub(super) fn recipes(&self) -> impl Iterator<Item = &Arc<Recipe>> {
        self.builds.iter().map(|build| &build.recipe).chain(self.resting.iter().map(|resting| &resting.recipe))
    }

    /// Those that a deployer of another root builds.
    fn false_roots(&self) -> FxHashSet<PathBuf> {
        let roots: FxHashSet<&PathBuf> = self.recipes().map(|recipe| &recipe.root).collect();
        let mut false_roots = FxHashSet::default();
        let built = self.builds.iter().filter(|build| build.outcome.is_ok()).map(|build| &build.recipe);
        for recipe in built.chain(self.resting.iter().map(|it| &it.recipe)).filter(|recipe| recipe.deployer.is_some()) {
            if !false_roots.contains(&recipe.root) {
                false_roots
                    .extend(recipe.files.iter().filter(|file| roots.contains(file) && **file != recipe.root).cloned());
            }
        }
        false_roots
    }

    fn finish(&mut self, builder: &Builder) {
        // A bootstrap was built first by itself, to find the deployer that builds it.
        let bootstraps = &self.known.bootstraps;
        self.builds.retain(|build| build.recipe.deployer.is_some() || !bootstraps.contains(&build.recipe.entry));
        let mut roots: FxHashMap<String, FxHashSet<PathBuf>> = FxHashMap::default();
        for recipe in self.recipes() {
            roots.entry(recipe.name.clone()).or_default().insert(recipe.root.clone());
        }
        for build in
            self.builds.iter_mut().filter(|it| it.recipe.deployer.is_some() && roots[&it.recipe.name].len() > 1)
        {
            build.label += &format!(" of {}", builder.workspace.shown(&build.recipe.root).display());
        }
        // Charts follow overlays, and what a deployer builds follows both.
        self.builds.sort_by_key(|build| (build.recipe.lineage().count(), matches!(build.recipe.job, Job::Helm(_))));
        let mut remarks = flux::dangling_references(builder, self);
        remarks.extend(unused::patches(builder, self));
        remarks.extend(unused::duplicates(builder, self));
        self.remarks.extend(remarks);
    }
}

impl Work<'_> {
    fn sow(&mut self, seeds: &[(Turn, Seed)]) {
        let mut recipes = Vec::new();
        for (turn, seed) in seeds {
            match seed {
                Seed::Recipe(recipe) if self.plan.known.read.contains(&recipe.entry) => {}
                Seed::Recipe(recipe) | Seed::Listed(recipe) => recipes.push(Arc::clone(recipe)),
                Seed::Written(seen) if self.built.contains(seen.file()) => {}
                Seed::Written(seen) => {
                    // One that comes first is only where it is, even if it builds its own folder.
                    let graph = self.builder.workspace.graph_with_flux();
                    let mut chains = graph.chains_of_file(seen.file());
                    chains.retain(|chain| {
                        *turn != Turn::First || chain.kustomizations().all(|it| it.file != seen.file())
                    });
                    for form in seeds::as_delivered(seen, &chains) {
                        self.meet(&form);
                    }
                }
            }
        }
        self.run(recipes);
        self.settle(false);
    }

    /// Goes on for as long as there is work. What waits for an object that a later seed may give is left, unless
    /// this `is_last`.
    fn settle(&mut self, is_last: bool) {
        loop {
            let known = &self.plan.known;
            let ready = Vec::from_iter(self.waiting.extract_if(.., |seen| flux::has_its_sources(known, seen)));
            let complete =
                Vec::from_iter(self.unfinished.extract_if(.., |it| flux::has_its_variables(known, &it.recipe)));
            let is_release = |seen: &Arc<Seen>| Deployer::of(&seen.object) == Some(Deployer::HelmRelease);
            if !ready.is_empty() || !complete.is_empty() {
                self.follow(ready);
                self.finish(complete);
            } else if !self.unfinished.is_empty() {
                let all = std::mem::take(&mut self.unfinished);
                self.finish(all);
            } else if !self.waiting.iter().all(is_release) {
                let others = Vec::from_iter(self.waiting.extract_if(.., |seen| !is_release(seen)));
                self.follow(others);
            } else {
                // A release of the repository's own chart may give deployers, and keeps the chart from being a seed.
                let releases =
                    Vec::from_iter(self.waiting.extract_if(.., |seen| is_last || !flux::has_remote_chart(seen)));
                if releases.is_empty() {
                    return;
                }
                self.follow(releases);
            }
        }
    }

    fn meet(&mut self, seen: &Arc<Seen>) {
        self.plan.known.add(seen);
        if Deployer::of(&seen.object).is_none() {
            return;
        }
        let name = seen.to_string();
        let is_same = |above: &Arc<Seen>| above.to_string() == name && above.destination() == seen.destination();
        let builds_itself = seen.maker().is_some_and(|recipe| recipe.lineage().any(is_same));
        let all_it_says = format!("{name} {}", seen.object.get("spec").map(|spec| spec.to_json()).unwrap_or_default());
        if !builds_itself && self.met.insert((seen.root().to_owned(), seen.destination().to_owned(), all_it_says)) {
            self.waiting.push(Arc::clone(seen));
        }
    }

    fn follow(&mut self, deployers: Vec<Arc<Seen>>) {
        let all = deployers.par_iter().flat_map(|deployer| recipes_of(self.builder, &self.plan.known, deployer));
        let mut recipes: Vec<Recipe> = all.collect();
        for recipe in &mut recipes {
            if recipe.lineage().count() > MAX_DEPTH || self.met.len() > MAX_RECIPES {
                let cause =
                    format!("it is past the limit of {MAX_RECIPES} builds, or of {MAX_DEPTH} that lead to each other");
                recipe.obstacle = Some(Failure::new(cause));
            }
        }
        self.run(recipes.into_iter().map(Arc::new).collect());
    }

    fn run(&mut self, recipes: Vec<Arc<Recipe>>) {
        let Self { builder, gate, .. } = *self;
        let run = |recipe: &Arc<Recipe>| -> Result<Result<Printing, Resting>, Stop> {
            let inputs = match Resting::of(builder, recipe, builder.inputs_of(recipe)?) {
                Ok(resting) if !gate(&resting) => return Ok(Err(resting)),
                Ok(Resting { inputs, .. }) | Err(inputs) => inputs,
            };
            Ok(Ok(Printing {
                recipe: Arc::clone(recipe),
                printouts: builder.print(recipe, &inputs)?,
                inputs: Some(inputs),
            }))
        };
        let outcomes: Vec<_> = recipes.par_iter().map(run).collect();
        let mut finished = Vec::new();
        for (recipe, outcome) in recipes.into_iter().zip(outcomes) {
            self.plan.known.read.extend(recipe.files.iter().cloned());
            match outcome {
                Ok(Ok(printing)) => {
                    self.built.extend(recipe.files.iter().cloned());
                    if recipe.deployer.is_some() && recipe.files.contains(&recipe.root) {
                        self.plan.known.bootstraps.insert(recipe.root.clone());
                    }
                    if recipe.fills_in_variables() {
                        self.add_providers_of(&printing);
                        self.unfinished.push(printing);
                    } else {
                        finished.push(printing);
                    }
                }
                Ok(Err(resting)) => {
                    self.built.extend(recipe.files.iter().cloned());
                    self.plan.resting.push(resting);
                }
                Err(Stop::Failed(failure)) => {
                    finished.push(Printing { recipe, inputs: None, printouts: vec![builder.printout(Err(*failure))] });
                }
                Err(Stop::Broken(error)) => {
                    self.plan.unreadable.push(Unreadable::new(builder.workspace.shown(&recipe.entry).display(), error));
                }
            }
        }
        self.finish(finished);
    }

    /// Before its own variables are filled in, since it may hold them itself.
    fn add_providers_of(&mut self, printing: &Printing) {
        let caveats = super::recipe::Caveats { has_open_variables: true, ..printing.recipe.caveats.clone() };
        for text in printing.printouts.iter().flat_map(|printout| &printout.outcome) {
            for object in Reader::default().objects_in(text).filter(|object| known::holds_values(&object.node)) {
                let home = Home::Built(Arc::clone(&printing.recipe));
                self.plan.known.add(&Arc::new(Seen {
                    object: object.node.into_owned(),
                    home,
                    caveats: caveats.clone(),
                }));
            }
        }
    }

    fn finish(&mut self, printings: Vec<Printing>) {
        let Self { builder, plan, .. } = &*self;
        let all: Vec<_> =
            printings.into_par_iter().flat_map_iter(|printing| finish(builder, &plan.known, printing)).collect();
        for Finished { build, given, remarks } in all {
            for seen in &given {
                self.meet(seen);
            }
            self.plan.builds.push(build);
            self.plan.remarks.extend(remarks);
        }
    }
}

struct Finished {
    build: Build,
    given: Vec<Arc<Seen>>,
    remarks: Vec<Remark>,
}

fn finish(builder: &Builder, known: &Known, Printing { recipe, inputs, printouts }: Printing) -> Vec<Finished> {
    let count = printouts.len();
    let mut all = Vec::new();
    for Printout { releases, outcome, caveat } in printouts {
        let mut build = Build {
            label: label_of(builder, &recipe),
            entry: builder.workspace.shown(&recipe.entry),
            releases,
            has_sequel: all.len() + 1 < count,
            caveat,
            is_stopped: false,
            caveats: recipe.caveats.clone(),
            providers: recipe.providers.clone(),
            recipe: Arc::clone(&recipe),
            outcome,
            outlines: Vec::new(),
            texts: OnceLock::new(),
        };
        let mut remarks = flux::after_build(builder, known, &mut build);
        build.caveats.add_encoded_secrets();
        if let Some(inputs) = inputs.as_ref().filter(|_| !build.has_sequel) {
            remarks.extend(helm::remarks(builder, &build, inputs));
        }
        for remark in &mut remarks {
            remark.site = build.whole_site();
        }
        let given = read_objects(builder, &mut build);
        all.push(Finished { build, given, remarks });
    }
    all
}

/// Notes the outlines of its objects, and returns those that matter to other builds.
fn read_objects(builder: &Builder, build: &mut Build) -> Vec<Arc<Seen>> {
    let Some(text) = build.output().cloned() else { return Vec::new() };
    let is_of_chart = matches!(build.recipe.job, Job::Helm(_));
    let mut given = Vec::new();
    for object in Reader::default().objects_in(&text).map(|object| object.node) {
        build.outlines.push(Outline::of(&object));
        let object = known::source_of_instance(&object).unwrap_or(object);
        // A chart's Secrets are often random, or what `lookup` finds.
        if !known::can_be_named(&object) || (is_of_chart && known::holds_values(&object)) {
            continue;
        }
        let seen = Seen::in_build(build, object.into_owned());
        // Flux may build this kustomization from outside the input, or from within it.
        let outer = build.kustomization().filter(|_| Deployer::of(&seen.object).is_some());
        let mut chains =
            outer.map(|index| builder.workspace.graph_with_flux().chains_of_output(index)).unwrap_or_default();
        chains.retain(|chain| {
            chain.kustomizations().all(|it| it.flux.is_none() || !build.recipe.files.contains(&it.file))
        });
        given.extend(seeds::as_delivered(&seen, &chains));
    }
    // If one of its deployers builds it, the others count as that one gives them.
    let builds_this = |seen: &Arc<Seen>| {
        let reads_files = matches!(Deployer::of(&seen.object), Some(Deployer::Kustomization | Deployer::Application));
        reads_files
            && recipes_of(builder, &Known::default(), seen).iter().any(|it| it.files.contains(&build.recipe.entry))
    };
    if build.recipe.deployer.is_none() && given.iter().any(builds_this) {
        given.retain(|seen| Deployer::of(&seen.object).is_none() || builds_this(seen));
    }
    given
}

fn label_of(builder: &Builder, recipe: &Recipe) -> String {
    let shown = |path: &Path| match builder.workspace.shown(path).display().to_string() {
        name if name.is_empty() => ".".to_owned(),
        name => name.trim_end_matches('/').to_owned(),
    };
    let folder = || shown(recipe.entry.parent().unwrap_or(&recipe.entry));
    match &recipe.job {
        _ if recipe.deployer.is_some() => recipe.without_secrets(&recipe.name),
        Job::Helm(release) if !release.layers.is_empty() => {
            format!("{} with {}", folder(), wording::series(release.values_files().map(shown), "and"))
        }
        _ => folder(),
    }
}
