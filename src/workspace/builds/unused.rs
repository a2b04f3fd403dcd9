//! What applies nothing, or applies the same twice.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::builder::Builder;
use super::places::Place;
use super::plan::Plan;
use super::recipe::{Job, Recipe, Seen};
use super::words::mentions;
use super::{Build, Remark, Spot};
use crate::manifest::{self, ObjectKey};
use crate::rule::Rule;
use crate::workspace::Workspace;
use crate::workspace::kustomize::{FILE_NAMES, Kustomization, PatchUse, Target, uses_of_patches};
use crate::yaml::{self, Node, Span};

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
    if listing.is_empty() {
        return unused;
    }
    for file in workspace.files_to_check() {
        if read.contains(&file) || FILE_NAMES.iter().any(|name| file.ends_with(name)) {
            continue;
        }
        let Some(kustomization) = file.parent().and_then(|folder| listing.get(folder)) else { continue };
        let Some(piece) = workspace.read_whole(&file) else { continue };
        let mut roots = yaml::documents(&piece.text).flatten().map(|document| document.root);
        let Some(object) = roots.find(is_manifest) else { continue };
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

fn is_manifest(root: &Node) -> bool {
    root.is_set("apiVersion") && root.is_set("kind") && !manifest::is_tool_config(root)
}

/// `build` is `None` if the recipe rests. Where nothing was printed, every patch counts as used.
fn uses_in(builder: &Builder, recipe: &Recipe, build: Option<&Build>) -> Vec<PatchUse> {
    let parts = match &recipe.job {
        Job::Kustomize(overlay) => overlay.parts.clone(),
        Job::Helm(release) => release.post_renderers.iter().map(|it| post_renderer(builder, it)).collect(),
        _ => return Vec::new(),
    };
    let written = Vec::from_iter(parts.iter().flat_map(|part| &part.resources).map(|file| builder.outlines(file)));
    let built = build.into_iter().flat_map(|build| &build.outlines);
    let objects = Vec::from_iter(written.iter().flat_map(|all| all.iter()).chain(built).map(|outline| &outline.head));
    let mut uses = uses_of_patches(&parts, &objects);
    // What a chart printed before its post-renderers is not kept, and they may have deleted or renamed some of it.
    let may_hide_objects =
        |content: &Value| ["delete", "/metadata/name", "/kind"].iter().any(|word| content.to_string().contains(word));
    let is_in_doubt = build.is_none_or(|build| build.failure().is_some() || build.lacks_values())
        || matches!(&recipe.job, Job::Helm(release) if release.post_renderers.iter().any(may_hide_objects));
    for one in &mut uses {
        one.is_used |= is_in_doubt;
    }
    uses
}

fn post_renderer(builder: &Builder, content: &Value) -> Arc<Kustomization> {
    let content = Node::from_json(content, Span::default());
    Arc::new(Kustomization::of_content(&builder.workspace.files, Path::new(""), Some(&content)))
}

/// Those that select nothing in any build that has them.
pub(super) fn patches(builder: &Builder, plan: &Plan) -> Vec<Remark> {
    let built = plan.builds.par_iter().map(|build| (Some(build), uses_in(builder, &build.recipe, Some(build))));
    let resting = plan.resting.par_iter().map(|resting| (None, uses_in(builder, &resting.recipe, None)));
    let all: Vec<_> = built.chain(resting).collect();
    let mut by_place: IndexMap<(PathBuf, Target), (bool, Option<&Build>)> = IndexMap::new();
    for (build, uses) in all {
        for one in uses {
            // A deployer's own patch may be one that its parent gives to all its children.
            let is_in_file = builder.text(&one.file).contains(one.target.keyword());
            let file = if is_in_file { one.file } else { PathBuf::new() };
            let (is_used, _) = by_place.entry((file, one.target)).or_insert((false, build));
            *is_used |= one.is_used;
        }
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
        let shown = build.map_or_else(|| word.to_owned(), |build| build.caveats.hide(word));
        let message = format!("the target `{shown}` of this patch selects no object");
        remarks.extend(spot.map(|spot| Remark::warning(Rule::UnusedPatch, spot, message)));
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
                let seen = Seen::in_build(build, outline.head.clone());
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
