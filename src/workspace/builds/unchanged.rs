//! `--new-only`: a recipe that is the same in the input and in its base rests, unless what differs may bear on it.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, Inputs};
use super::known::holds_values;
use super::outline::Outline;
use super::plan::Plan;
use super::recipe::{Job, Recipe};
use crate::admission::Part;
use crate::base::Gvk;
use crate::base::files::sha256_hex;
use crate::crd;
use crate::workspace::deployer;
use crate::yaml::Node;

/// They bear on the objects of one namespace.
const OF_A_NAMESPACE: [&str; 3] = ["Namespace", "LimitRange", "ResourceQuota"];
/// A text with one of these may hold something that admits or refuses the objects of one namespace.
const GOVERNING_ONE: [&str; 3] = ["LimitRange", "ResourceQuota", "pod-security.kubernetes.io"];
/// The same, for those of any.
const GOVERNING_ALL: [&str; 2] = ["AdmissionPolicy", "MutatingWebhookConfiguration"];

/// A recipe that need not be run for the sake of the deployers that it gives.
pub(super) struct Resting {
    pub recipe: Arc<Recipe>,
    pub inputs: Inputs,
    /// Of its inputs, and of how it is applied.
    digest: String,
    /// What its deployer says.
    spec: String,
}

impl Resting {
    pub(super) fn of(builder: &Builder, recipe: &Arc<Recipe>, inputs: Inputs) -> Result<Self, Inputs> {
        let spec = recipe
            .deployer
            .as_ref()
            .and_then(|it| it.object.get("spec"))
            .map(|spec| spec.to_json().to_string())
            .unwrap_or_default();
        let all = format!("{} {} {} {} {spec}", inputs.digest, recipe.root.display(), recipe.name, recipe.destination);
        let digest = sha256_hex(builder.portable(&all).as_bytes());
        let resting = Self { recipe: Arc::clone(recipe), inputs, digest, spec };
        if resting.inputs.are_complete { Ok(resting) } else { Err(resting.inputs) }
    }

    fn has(&self, builder: &Builder, holds: impl Fn(&str) -> bool) -> bool {
        holds(&self.spec) || self.inputs.files.iter().any(|file| holds(&builder.text(file)))
    }

    fn mentions(&self, builder: &Builder, word: &str) -> bool {
        self.has(builder, |text| text.contains(word))
    }

    fn may_give_releases(&self, builder: &Builder) -> bool {
        self.mentions(builder, "helm.toolkit.fluxcd.io/v")
    }

    /// What it gives may read any file of the repository.
    fn may_lead_to_files(&self, builder: &Builder) -> bool {
        let names_files = || {
            self.inputs
                .files
                .iter()
                .any(|file| ["GitRepository", "HelmChart", "Bucket"].iter().any(|it| builder.text(file).contains(it)))
        };
        let has_deployer =
            |text: &str| text.contains("kustomize.toolkit.fluxcd.io/v") || deployer::may_hold_application(text);
        self.has(builder, has_deployer)
            || (self.may_give_releases(builder) && (names_files() || self.spec.contains("chart")))
    }

    /// `is_found`: something else has given an object of this kind and name.
    fn may_give(&self, builder: &Builder, kind: &str, name: &str, is_found: bool) -> bool {
        if matches!(self.recipe.job, Job::Helm(_)) {
            return !is_found && !["ConfigMap", "Secret"].contains(&kind) && self.mentions(builder, kind);
        }
        let is_it = |outline: &Outline| {
            let own = outline.head.text("metadata.name");
            outline.head.text("kind") == kind
                && (own == name || (!is_found && (name.contains(own) || own.contains("${"))))
        };
        let generates = |text: &str| {
            text.contains("Generator") && (text.contains(name) || (!is_found && text.contains("namePrefix")))
        };
        self.inputs.files.iter().any(|file| builder.outlines(file).iter().any(is_it))
            || (["ConfigMap", "Secret"].contains(&kind) && self.has(builder, generates))
    }

    /// Whether `changed`, an object that one side lacks or has otherwise, may change its verdicts or need its objects.
    fn is_touched_by(&self, builder: &Builder, changed: &Node, usual_namespace: &str) -> bool {
        let kind = changed.text("kind");
        let name = changed.text("metadata.name");
        let group = Gvk::group_of(changed.text("apiVersion"));
        let is_in_cluster = self.recipe.deployer.is_some();
        let own_namespace = changed.non_zero(if kind == "Namespace" { "metadata.name" } else { "metadata.namespace" });
        let namespace = own_namespace.map_or(usual_namespace, |namespace| namespace.text(""));
        // A variable or a template may spell it.
        let may_share_namespace = || {
            self.recipe.fills_in_variables() || self.mentions(builder, namespace) || self.recipe.namespace == namespace
        };
        if OF_A_NAMESPACE.contains(&kind) {
            return may_share_namespace();
        } else if kind == crd::KIND || group == "admissionregistration.k8s.io" || Part::of(changed).is_some() {
            return true;
        }
        let may_name_it =
            || self.spec.contains(name) || (self.may_give_releases(builder) && self.mentions(builder, name));
        let is_named = (holds_values(changed) || deployer::is_of_deployers(changed)) && may_name_it();
        let is_custom =
            group.contains('.') && !Gvk::new(group, "v1", kind).is_kubernetes() && !deployer::is_of_deployers(changed);
        let lacks_crd =
            is_custom && !builder.options.named_kinds.iter().any(|named| named.starts_with(&format!("{group}/")));
        let may_have_crd = || {
            self.may_give_releases(builder)
                || self.has(builder, |text| text.contains(crd::KIND) && text.contains(group))
        };
        let has_any = |words: &[&str]| words.iter().any(|word| self.mentions(builder, word));
        let may_admit = || has_any(&GOVERNING_ALL) || (has_any(&GOVERNING_ONE) && may_share_namespace());
        is_named
            || (lacks_crd && may_have_crd())
            || (is_in_cluster && (may_admit() || self.may_give(builder, kind, name, true)))
    }
}

pub(super) fn plan_what_differs(builders: &[Builder; 2]) -> [Plan; 2] {
    let mut awake: FxHashSet<String> = FxHashSet::default();
    loop {
        let plans = builders
            .each_ref()
            .map(|builder| Plan::of(builder, &|it| awake.contains(&it.digest) || it.may_lead_to_files(builder)));
        let digests = plans.each_ref().map(|plan| FxHashSet::from_iter(plan.resting.iter().map(|it| &it.digest)));
        let mut woken = Vec::from_iter(digests[0].symmetric_difference(&digests[1]).map(|digest| (*digest).clone()));
        if woken.is_empty() {
            woken = needed(builders, &plans);
        }
        if woken.is_empty() {
            return plans;
        }
        awake.extend(woken);
    }
}

/// The digests of those that rest on both sides, and that what has changed may bear on.
fn needed(builders: &[Builder; 2], plans: &[Plan; 2]) -> Vec<String> {
    let plain = [0, 1].map(|side| plain_files(&builders[side], &plans[side]));
    let mut objects: FxHashMap<(String, u64), ([bool; 2], &Outline, &str)> = FxHashMap::default();
    let of_files = [0, 1].map(|side| {
        let changed = plain[side]
            .iter()
            .filter(|(name, (_, digest))| plain[1 - side].get(*name).is_none_or(|(_, other)| other != digest));
        Vec::from_iter(changed.map(|(name, (file, _))| (name.clone(), builders[side].outlines(file))))
    });
    for side in [0, 1] {
        let site = |recipe: &Recipe| builders[side].portable(&format!("{} {}", recipe.root.display(), recipe.name));
        let of_builds =
            plans[side].builds.iter().map(|build| (site(&build.recipe), &build.outlines[..], build.namespace()));
        for (site, outlines, namespace) in
            of_builds.chain(of_files[side].iter().map(|(name, outlines)| (name.clone(), &outlines[..], "")))
        {
            for outline in outlines {
                objects.entry((site.clone(), outline.hash)).or_insert(([false; 2], outline, namespace)).0[side] = true;
            }
        }
    }
    let changed = Vec::from_iter(objects.values().filter(|(sides, ..)| *sides != [true; 2]));
    let mut asked = Vec::new();
    for plan in plans {
        asked.extend(plan.known.asked.lock().unwrap_or_else(PoisonError::into_inner).clone());
    }
    asked.sort();
    asked.dedup();
    let builder = &builders[0];
    let is_needed = |resting: &&Resting| {
        changed.iter().any(|(_, outline, namespace)| resting.is_touched_by(builder, &outline.head, namespace))
            || asked.iter().any(|((kind, name), is_found)| resting.may_give(builder, kind, name, *is_found))
    };
    plans[0].resting.par_iter().filter(is_needed).map(|resting| resting.digest.clone()).collect()
}

/// Those that no recipe reads, by their names from the top, each with its real path and its digest.
fn plain_files(builder: &Builder, plan: &Plan) -> FxHashMap<String, (PathBuf, String)> {
    let built: FxHashSet<&PathBuf> = plan.resting.iter().flat_map(|resting| &resting.recipe.files).collect();
    let outside = builder.plain_providers.get().into_iter().flatten().map(|seen| seen.file().to_owned());
    let files = builder.to_check.iter().cloned().chain(outside).filter(|file| !built.contains(file));
    files
        .map(|file| (builder.portable(&file.to_string_lossy()), (file.clone(), builder.digest_of_file(&file))))
        .collect()
}
