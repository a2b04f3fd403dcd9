//! What applies nothing, or applies the same twice.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::places::Place;
use super::plan::Plan;
use super::recipe::{Home, Job, Seen};
use super::words::mentions;
use super::{Build, Remark, Spot};
use crate::manifest::{self, ObjectKey};
use crate::rule::Rule;
use crate::workspace::Workspace;
use crate::workspace::kustomize::{FILE_NAMES, Target, uses_of_patches};
use crate::yaml;

/// The manifests beside a kustomization, or beside its resources, that no recipe reads.
pub(super) fn files(
    workspace: &Workspace,
    plan: &Plan,
    read: &FxHashSet<PathBuf>,
    remarks: &mut Vec<Remark>,
) -> FxHashSet<PathBuf> {
    let mut listing: FxHashMap<&Path, &Path> = FxHashMap::default();
    for recipe in plan.recipes() {
        let Job::Kustomize(overlay) = &recipe.job else { continue };
        for part in overlay.parts.iter().filter(|part| part.missing.is_empty() && workspace.files.is_file(&part.file)) {
            let own = part.file.parent().unwrap_or(&part.file);
            let below = part.resources.iter().filter_map(|file| file.parent()).filter(|folder| folder.starts_with(own));
            listing.extend(below.chain([own]).map(|folder| (folder, part.file.as_path())));
        }
    }
    let mut unused = FxHashSet::default();
    for file in workspace.files_to_check().filter(|_| !listing.is_empty()).filter_map(|file| workspace.real_file(&file))
    {
        let Some(kustomization) =
            file.parent().and_then(|folder| listing.get(folder)).filter(|_| !read.contains(&file))
        else {
            continue;
        };
        let Some(piece) = workspace.read_whole(&file).filter(|_| !FILE_NAMES.iter().any(|name| file.ends_with(name)))
        else {
            continue;
        };
        let mut roots = yaml::documents(&piece.text).flatten().map(|document| document.root);
        let Some(object) =
            roots.find(|root| root.is_set("apiVersion") && root.is_set("kind") && !manifest::is_tool_config(root))
        else {
            continue;
        };
        // Whoever has commented it out knows of it. A deployer may have been applied by hand.
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_known = workspace.read_whole(kustomization).is_some_and(|own| mentions(&own.text, &name));
        if !is_known
            && !plan.known.bootstraps.contains(&file)
            && !plan.recipes().any(|recipe| recipe.root == file && recipe.files.iter().any(|it| it == kustomization))
        {
            let spot = Spot { span: object.get("kind").map(|kind| kind.span), file: piece.clone(), is_certain: true };
            let help = format!("list it in {}, or delete it", workspace.shown(kustomization).display());
            remarks.push(Remark::warning(Rule::UnusedFile, spot, "nothing applies this file").with_help(help));
        }
        unused.insert(file);
    }
    unused
}

/// Those that select nothing in any build that has them.
pub(super) fn patches(builder: &Builder, plan: &Plan) -> Vec<Remark> {
    let overlays = plan
        .builds
        .iter()
        .map(|build| (&build.recipe, Some(build)))
        .chain(plan.resting.iter().map(|it| (&it.recipe, None)));
    let uses = |(recipe, build): (&std::sync::Arc<super::Recipe>, Option<&'_ Build>)| {
        let Job::Kustomize(overlay) = &recipe.job else { return Vec::new() };
        let written =
            Vec::from_iter(overlay.parts.iter().flat_map(|part| &part.resources).map(|file| builder.outlines(file)));
        let built = build.into_iter().flat_map(|build| &build.outlines);
        let objects =
            Vec::from_iter(written.iter().flat_map(|all| all.iter()).chain(built).map(|outline| &outline.head));
        let mut uses = uses_of_patches(&overlay.parts, &objects);
        for one in &mut uses {
            one.is_used |= build.is_none_or(|build| build.failure().is_some());
        }
        uses
    };
    let all: Vec<_> = Vec::from_iter(overlays).into_par_iter().map(|overlay| (overlay.1, uses(overlay))).collect();
    let mut by_place: IndexMap<(PathBuf, Target), (bool, Option<&Build>)> = IndexMap::new();
    for (build, one) in all.into_iter().flat_map(|(build, uses)| uses.into_iter().map(move |one| (build, one))) {
        // A deployer's own patch may be one that its parent gives to all its children.
        let is_in_file = builder.text(&one.file).contains(one.target.keyword());
        let entry =
            by_place.entry((if is_in_file { one.file } else { PathBuf::new() }, one.target)).or_insert((false, build));
        entry.0 |= one.is_used;
    }
    let mut remarks = Vec::new();
    for ((file, target), (_, build)) in by_place.into_iter().filter(|(_, (is_used, _))| !is_used) {
        let word = target.keyword();
        let spot = match builder.workspace.read_whole(&file) {
            Some(piece) => {
                Place::whole(piece.clone()).find(word).or(Some(Spot { file: piece, span: None, is_certain: true }))
            }
            None => build.and_then(|build| builder.workspace.anchor_of(build, Some(word))),
        };
        remarks.extend(spot.map(|spot| {
            Remark::warning(Rule::UnusedPatch, spot, format!("the target `{word}` of this patch selects no object"))
        }));
    }
    remarks
}

/// Objects that two deployers apply to one cluster with different content, so that each undoes the other's work.
pub(super) fn duplicates(builder: &Builder, plan: &Plan) -> Vec<Remark> {
    let mut first = FxHashMap::default();
    let mut remarks = Vec::new();
    for build in &plan.builds {
        let Some(cluster) = build.cluster() else { continue };
        for outline in &build.outlines {
            let is_shared = ["Namespace", crate::crd::KIND].contains(&outline.head.text("kind"))
                || manifest::is_hook(&outline.head);
            let Some(key) = outline.key().filter(|key| !is_shared && !key.name.contains("${")) else { continue };
            let namespace = if key.namespace.is_empty() { build.namespace() } else { key.namespace };
            let applying = build.applying(&outline.head);
            if applying.may_be_partial || applying.is_never_updated || applying.is_left_out {
                continue;
            }
            let (earlier, hash): (&Build, u64) =
                *first.entry((cluster, ObjectKey { namespace, ..key })).or_insert((build, outline.hash));
            if hash != outline.hash && earlier.recipe.name != build.recipe.name {
                let seen = Seen {
                    object: outline.head.clone(),
                    home: Home::Built(build.recipe.clone()),
                    caveats: build.caveats.clone(),
                };
                let object = build.caveats.hide(&seen.to_string());
                let message =
                    format!("{} and {} both apply {object}, with different content", earlier.name(), build.name());
                if let Some(spot) = builder.workspace.spot_in(&seen, None) {
                    remarks.push(Remark::warning(Rule::DuplicateObject, spot, message));
                }
            }
        }
    }
    remarks
}
