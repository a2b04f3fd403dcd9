//! What builds start from: the input's kustomizations, charts, and objects of Flux and Argo CD.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::known::Known;
use super::recipe::{Caveats, Recipe, Seen};
use super::{helm, kustomize, plan};
use crate::workspace::deployer::{self, Deployer};
use crate::workspace::kustomize::{Chain, Delivery, KindFacts, Kustomization, documents_of};
use crate::workspace::{ListedChart, chart};
use crate::yaml::{Node, Span, unknown};

#[derive(Clone)]
pub(super) enum Seed {
    Recipe(Arc<Recipe>),
    /// It is built even if something else uses its chart.
    Listed(Arc<Recipe>),
    Written(Arc<Seen>),
}

/// When a seed's turn comes. By then something else may have built it, and it is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    /// It may give deployers, and no other deployer's path leads to it.
    First,
    /// One's path seems to.
    Claimed,
    /// A deployer in a kustomization that did not build.
    Stranded,
    Overlay,
    Chart,
}

impl Seed {
    pub(super) fn entry(&self) -> &Path {
        match self {
            Self::Recipe(recipe) | Self::Listed(recipe) => &recipe.entry,
            Self::Written(seen) => seen.file(),
        }
    }
}

/// In the order of their turns.
pub(super) fn find(builder: &Builder) -> Vec<(Turn, Seed)> {
    let workspace = builder.workspace;
    let graph = workspace.graph();
    let is_wanted =
        |own: &Kustomization| workspace.real_file(&own.file).is_some_and(|file| builder.is_in_input.contains(&file));
    let mut tops = graph.tops(&is_wanted);
    tops.sort_by_key(|&index| &graph.kustomizations[index].file);
    let overlays = Vec::from_iter(tops.into_iter().map(|index| Arc::new(kustomize::loose(builder, index))));
    let charts = charts(builder);

    let in_overlays: FxHashSet<&PathBuf> = overlays.iter().flat_map(|recipe| &recipe.files).collect();
    let is_in_reach = |file: &PathBuf| builder.is_in_input.contains(file) || in_overlays.contains(file);
    let has_deployers =
        builder.to_check.iter().chain(in_overlays.iter().copied()).any(|it| deployer::may_be_in(&builder.text(it)));
    let written = if has_deployers || !charts.is_empty() { workspace.written() } else { &[] };
    let mut claims: FxHashMap<PathBuf, Vec<&PathBuf>> = FxHashMap::default();
    let mut objects = Vec::new();
    for (file, object) in written.iter().filter(|(file, _)| graph.may_be_applied(file)) {
        let Some(kind) = Deployer::of(object) else { continue };
        let seen = Arc::new(Seen::in_file(file, object.clone()));
        let recipes = match kind {
            Deployer::ApplicationSet => Vec::new(),
            Deployer::Kustomization if !is_in_reach(file) => Vec::new(),
            _ => plan::recipes_of(builder, &Known::default(), &seen),
        };
        let read = Vec::from_iter(recipes.into_iter().flat_map(|recipe| recipe.files));
        // A chart is built with the values of what uses it, wherever that stands.
        let uses_a_chart = read.iter().any(|file| file.ends_with(chart::FILE) && builder.is_in_input.contains(file));
        if is_in_reach(file) || uses_a_chart {
            objects.push((file, seen));
            for claimed in read {
                claims.entry(claimed).or_default().push(file);
            }
        }
    }

    let turn_of = |entry: &Path, own_files: &[PathBuf]| {
        let mut claimants = claims.get(entry).into_iter().flatten();
        if claimants.any(|file| *file != entry && !own_files.contains(file)) { Turn::Claimed } else { Turn::First }
    };
    let turn_of_recipe = |recipe: &Recipe, usual: Turn| {
        let may_give_deployers = recipe.files.iter().any(|file| deployer::may_be_in(&builder.text(file)));
        if may_give_deployers { turn_of(&recipe.entry, &recipe.files) } else { usual }
    };
    let mut seeds = Vec::new();
    for (file, seen) in objects {
        let turn = if in_overlays.contains(file) { Turn::Stranded } else { turn_of(file, &[]) };
        seeds.push((turn, Seed::Written(seen)));
    }
    seeds.extend(
        overlays.iter().map(|recipe| (turn_of_recipe(recipe, Turn::Overlay), Seed::Recipe(Arc::clone(recipe)))),
    );
    for seed in charts {
        let (Seed::Recipe(recipe) | Seed::Listed(recipe)) = &seed else { continue };
        let is_in_overlay = in_overlays.contains(&recipe.entry) && matches!(seed, Seed::Recipe(_));
        seeds.push((if is_in_overlay { Turn::Chart } else { turn_of_recipe(recipe, Turn::Chart) }, seed));
    }
    seeds.sort_by_key(|(turn, _)| *turn);
    seeds
}

/// Each once for each set of values: those of the settings, else those in `ci/`, else none.
fn charts(builder: &Builder) -> Vec<Seed> {
    let files = &builder.workspace.files;
    let mut listed = Vec::new();
    for chart in &builder.workspace.selection.charts {
        let values = chart.values.iter().filter_map(|file| files.real_path(file)).collect();
        listed.extend(files.real_path(&chart.folder).map(|folder| ListedChart { folder, values, ..chart.clone() }));
    }
    let mut seeds = Vec::new();
    let mut dependencies = FxHashSet::default();
    for entry in builder.to_check.iter().filter(|file| file.ends_with(chart::FILE)) {
        let folder = entry.parent().unwrap_or(entry);
        let is_library = documents_of(files, entry).iter().any(|root| root.text("type") == "library");
        let own = Vec::from_iter(listed.iter().filter(|chart| chart.folder == folder));
        seeds.extend(own.iter().map(|chart| Seed::Listed(Arc::new(helm::loose(builder, chart)))));
        if is_library || chart::is_subchart(files, folder) {
            continue;
        }
        dependencies.extend(helm::files_of(builder, folder).into_iter().filter(|file| !file.starts_with(folder)));
        let mut tests = files.all_below(&folder.join("ci"));
        tests.retain(|file| chart::is_test_values(folder, file));
        tests.sort();
        let sets = if tests.is_empty() { vec![Vec::new()] } else { tests.into_iter().map(|file| vec![file]).collect() };
        for values in sets.into_iter().filter(|_| own.is_empty()) {
            let chart = ListedChart { folder: folder.to_owned(), values, ..ListedChart::default() };
            seeds.push(Seed::Recipe(Arc::new(helm::loose(builder, &chart))));
        }
    }
    // Charts that depend on each other are built, to say so.
    let is_only_a_part = |recipe: &Recipe| {
        let is_in_cycle = recipe.files.iter().any(|file| {
            file.ends_with(chart::FILE)
                && *file != recipe.entry
                && helm::files_of(builder, file.parent().unwrap_or(file)).contains(&recipe.entry)
        });
        dependencies.contains(&recipe.entry) && !is_in_cycle
    };
    seeds.retain(|seed| !matches!(seed, Seed::Recipe(recipe) if is_only_a_part(recipe)));
    seeds
}

/// A deployer that no Flux of the input builds, in each form that the repository's overlays give it.
pub(super) fn as_delivered(seen: &Seen, chains: &[Chain]) -> Vec<Arc<Seen>> {
    let mut forms = Vec::new();
    for chain in chains {
        if let Delivery::Applied(object) = chain.deliver(seen.object.clone(), KindFacts::OF_DEPLOYER) {
            let mut caveats =
                Caveats { lacks_values: seen.caveats.lacks_values || chain.is_open(), ..seen.caveats.clone() };
            caveats.has_open_variables |= object.holds_unknown();
            let json = serde_json::from_str(&unknown::without_marks(object.to_json().to_string())).unwrap_or_default();
            let object = Node::from_json(&json, Span::default()).into_owned();
            forms.push(Arc::new(Seen { object, home: seen.home.clone(), caveats }));
        }
    }
    if chains.is_empty() {
        forms.push(Arc::new(seen.clone()));
    }
    forms
}
