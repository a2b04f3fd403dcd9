//! What Flux's objects name: sources, ConfigMaps, Secrets and each other.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::folders::shared_depth;
use crate::go;
use crate::manifest;
use crate::rule::Rule;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::known::{Known, Reference};
use crate::workspace::builds::plan::Plan;
use crate::workspace::builds::recipe::Seen;
use crate::workspace::builds::{Failure, Remark};
use crate::workspace::deployer::Deployer;
use crate::workspace::repositories::{BOOTSTRAP, Whereabouts};
use crate::yaml::Node;

/// A repository whose files are at hand.
pub(super) struct Checkout {
    pub top: PathBuf,
    /// Flux's object for it, if the input has that.
    pub source: Option<Arc<Seen>>,
    pub is_of_git: bool,
    /// Where the path that it was asked for is, if an artifact has it elsewhere.
    copy: Option<String>,
}

fn is_bootstrap(reference: Reference) -> bool {
    reference.name == BOOTSTRAP && ["GitRepository", "OCIRepository", "Bucket"].contains(&reference.kind)
}

/// Whether its recipe can be made now. A HelmRelease waits until no build can give it values any more.
pub(in crate::workspace::builds) fn has_its_sources(known: &Known, seen: &Seen) -> bool {
    match (Deployer::of(&seen.object), seen.object.find("spec.sourceRef")) {
        (Some(Deployer::HelmRelease), _) => false,
        (Some(Deployer::Kustomization), Some(entry)) => {
            let reference = Reference::of(entry, seen);
            is_bootstrap(reference) || known.is_settled(reference, seen)
        }
        _ => true,
    }
}

pub(super) fn source(
    builder: &Builder,
    known: &Known,
    asker: &Seen,
    reference: Reference,
) -> Result<Arc<Seen>, Failure> {
    let found = known.find(builder, reference, asker);
    found.ok_or_else(|| Failure::elsewhere(format!("the repository does not define its {}", reference.kind)))
}

/// Of the source that `entry` names, to read `path` from it.
pub(super) fn checkout(
    builder: &Builder,
    known: &Known,
    asker: &Seen,
    entry: &Node,
    path: &str,
) -> Result<Checkout, Failure> {
    let reference = Reference::of(entry, asker);
    if reference.kind == "ExternalArtifact" {
        return generated_artifact(builder, known, asker, reference.name, path);
    }
    let source = match source(builder, known, asker, reference) {
        Err(failure) if !is_bootstrap(reference) => return Err(failure),
        source => source.ok(),
    };
    let is_of_git = reference.kind == "GitRepository";
    let url = source.as_ref().map_or("", |source| source.object.text("spec.url"));
    let top = match builder.workspace.whereabouts(url, asker.file()) {
        // An artifact is often made of one folder of the repository.
        Whereabouts::Elsewhere if is_bootstrap(reference) && !is_of_git => {
            builder.workspace.nearest_top(asker.file(), path)
        }
        Whereabouts::Elsewhere if is_bootstrap(reference) => {
            builder.workspace.top_of(&Whereabouts::Here, asker.file(), path)
        }
        Whereabouts::Elsewhere if url.is_empty() => None,
        _ => {
            let caveats = &source.as_deref().unwrap_or(asker).caveats;
            let masked = |failure: Failure| Failure { cause: caveats.hide(&failure.cause), ..failure };
            Some(builder.top_at(url, asker, path).map_err(masked)?)
        }
    };
    let top = top.ok_or_else(|| Failure::elsewhere(format!("its {} is not at hand", reference.kind)))?;
    Ok(Checkout { top, source, is_of_git, copy: None })
}

/// Of an ArtifactGenerator's artifact in which one folder of one source makes up `path`.
fn generated_artifact(
    builder: &Builder,
    known: &Known,
    asker: &Seen,
    name: &str,
    path: &str,
) -> Result<Checkout, Failure> {
    let plain = |path: &str| {
        Path::new(path).iter().filter(|part| !["/", ".", "**"].iter().any(|it| part == it)).collect::<PathBuf>()
    };
    let wanted = plain(path);
    let makes_it = |object: &Node| {
        object.text("kind") == "ArtifactGenerator"
            && object.list("spec.artifacts").iter().any(|it| it.text("name") == name)
    };
    let mut generators = Vec::from_iter(builder.workspace.written().iter().filter(|(_, object)| makes_it(object)));
    // Each cluster may have its own.
    let nearness = |file: &Path| (shared_depth(file, asker.root()), shared_depth(file, asker.file()));
    let nearest = generators.iter().map(|(file, _)| nearness(file)).max();
    generators.retain(|(file, _)| Some(nearness(file)) == nearest);
    generators.dedup_by(|one, other| one.1.get("spec") == other.1.get("spec"));
    let mut copies = Vec::new();
    for (_, generator) in generators {
        for artifact in generator.list("spec.artifacts").iter().filter(|artifact| artifact.text("name") == name) {
            for copy in artifact.list("copy") {
                let to = plain(copy.text("to").trim_start_matches("@artifact"));
                copies.extend((wanted.starts_with(&to) || to.starts_with(&wanted)).then_some((
                    generator,
                    copy.text("from"),
                    to,
                )));
            }
        }
    }
    if let [(generator, from, to)] = &copies[..]
        && let Some((alias, from)) = from.trim_start_matches('@').split_once('/')
        && let Some(entry) = generator.list("spec.sources").iter().find(|source| source.text("alias") == alias)
        && let Ok(rest) = wanted.strip_prefix(to)
        && entry.text("kind") != "ExternalArtifact"
    {
        let mut entry = entry.clone();
        if let Some(namespace) = generator
            .entry("metadata")
            .and_then(|it| it.value.entry("namespace"))
            .filter(|_| !entry.is_set("namespace"))
        {
            entry.insert(namespace.clone());
        }
        let copy = plain(from).join(rest).display().to_string();
        return Ok(Checkout {
            is_of_git: false,
            copy: Some(copy.clone()),
            ..checkout(builder, known, asker, &entry, &copy)?
        });
    }
    Err(Failure::elsewhere("only the cluster has its ExternalArtifact"))
}

impl Checkout {
    /// The real path of the one that it was asked for.
    pub(super) fn own_path(&self, builder: &Builder, path: &str, asker: &Seen) -> Result<PathBuf, Failure> {
        self.path(builder, self.copy.as_deref().unwrap_or(path), asker)
    }

    pub(super) fn path(&self, builder: &Builder, path: &str, asker: &Seen) -> Result<PathBuf, Failure> {
        let is_set = |key: &&str| self.source.as_ref().is_some_and(|source| source.object.is_set(key));
        // A bootstrap follows the branch that it stands in.
        let is_other_branch = |source: &Arc<Seen>| {
            let branch = source.object.non_zero("spec.ref.name").or(source.object.find("spec.ref.branch"));
            source.name() != BOOTSTRAP
                && branch.is_some_and(|branch| !builder.workspace.is_revision_at_hand(branch.text(""), &self.top))
        };
        let may_differ = || {
            !self.is_of_git
                || ["spec.include", "spec.ref.commit", "spec.ref.semver", "spec.ref.tag"].iter().any(is_set)
                || self.source.as_ref().is_some_and(is_other_branch)
        };
        builder.within(&self.top, &self.top, path, asker).map_err(|failure| match may_differ() {
            true => Failure::elsewhere(
                "its path is not in this checkout, and its source is another revision or an artifact",
            ),
            false => failure,
        })
    }
}

/// The entries of a ConfigMap or a Secret. A value is `None` if only the cluster knows it.
pub(super) fn data_of(holder: &Seen) -> Vec<(String, Option<String>)> {
    let mut data = Vec::new();
    for key in ["data", "stringData"] {
        for entry in holder.object.map(key) {
            let written = entry.value.quantity_text().map_or_else(|| entry.value.shown(), String::from);
            let value = match key == "data" && is_secret(holder) {
                true => go::decode_base64(&written).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
                false => Some(if entry.value.is_null() { String::new() } else { written }),
            };
            data.push((entry.key.to_string(), value.filter(|value| !value.contains("ENC[AES256_GCM,"))));
        }
    }
    data
}

pub(super) fn is_secret(holder: &Seen) -> bool {
    holder.object.text("kind") == "Secret"
}

/// The sources and the dependencies that are nowhere in the repository.
pub(in crate::workspace::builds) fn dangling_references(builder: &Builder, plan: &Plan) -> Vec<Remark> {
    let failed =
        Vec::from_iter(plan.builds.iter().filter(|build| build.failure().is_some()).map(|build| &build.recipe));
    let mut stranded =
        Vec::from_iter(builder.workspace.written().iter().filter(|_| plan.recipes().any(|it| it.deployer.is_some())));
    let unbuilt: rustc_hash::FxHashSet<&PathBuf> = failed.iter().flat_map(|recipe| &recipe.files).collect();
    stranded.retain(|(file, _)| unbuilt.contains(file));
    let mut remarks = Vec::new();
    for deployer in plan.recipes().filter_map(|recipe| recipe.deployer.as_ref()) {
        let object = &deployer.object;
        let sources = ["spec.sourceRef", "spec.chartRef", "spec.chart.spec.sourceRef"]
            .into_iter()
            .filter_map(|path| object.find(path));
        for entry in sources.chain(object.list("spec.dependsOn")) {
            let reference = Reference::of(entry, deployer);
            let Reference { kind, name, namespace } = reference;
            let may_be_it = |other: &Node| {
                let own = other.text("metadata.name");
                other.text("kind") == kind && (name.contains(own) || own.contains("${"))
            };
            // A controller makes these, and a bootstrap need not be in the repository.
            let is_made_elsewhere = kind == "ExternalArtifact" || name == BOOTSTRAP || name.is_empty();
            if is_made_elsewhere
                || deployer.is_open(&format!("{name}{namespace}"))
                || !plan.known.candidates(builder, reference, deployer).is_empty()
                || stranded.iter().any(|(_, other)| may_be_it(other))
            {
                continue;
            }
            let place = if namespace.is_empty() { String::new() } else { format!(" in the namespace `{namespace}`") };
            let wanted = deployer.caveats.hide(&format!("`{name}`{place}"));
            let message = format!("the repository has no {kind} {wanted}, so Flux would wait for it");
            let spot = builder.workspace.spot_in(deployer, Some(name));
            remarks.extend(spot.map(|spot| Remark::warning(Rule::DanglingReference, spot, message)));
        }
        remarks.extend(references_without_hash(builder, plan, deployer));
    }
    remarks
}

/// kustomize adds a hash to what it generates, and does not know that Flux's objects name such things.
fn references_without_hash(builder: &Builder, plan: &Plan, deployer: &Seen) -> Vec<Remark> {
    let object = &deployer.object;
    let Some(maker) = deployer.maker() else { return Vec::new() };
    let mut remarks = Vec::new();
    for entry in object.list("spec.valuesFrom").iter().chain(object.list("spec.postBuild.substituteFrom")) {
        let reference = Reference { namespace: deployer.namespace(), ..Reference::of(entry, deployer) };
        let Reference { kind, name, .. } = reference;
        let is_meant = |other: &Node| {
            other.text("kind") == kind && manifest::name_without_hash(kind, other.text("metadata.name")) == Some(name)
        };
        let mut beside = plan.builds.iter().filter(|it| std::ptr::eq(&*it.recipe, maker)).flat_map(|it| &it.outlines);
        if beside.any(|outline| is_meant(&outline.head))
            && plan.known.candidates(builder, reference, deployer).is_empty()
        {
            let shown = deployer.caveats.hide(name);
            let message =
                format!("kustomize adds a hash to the name of the {kind} `{shown}`, so Flux would not find it");
            let help = "set `disableNameSuffixHash` for it, or list this field in a `nameReference`".to_owned();
            let spot = builder.workspace.spot_in(deployer, Some(name));
            remarks.extend(spot.map(|spot| Remark::warning(Rule::DanglingReference, spot, message).with_help(help)));
        }
    }
    remarks
}
