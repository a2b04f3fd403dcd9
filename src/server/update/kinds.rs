//! What may change in each built-in kind.

use std::collections::BTreeSet;

use super::changes::Change;
use crate::base::Step;
use crate::releases::{Gate, Gates};
use crate::server::pods::APP_ARMOR_PREFIX;
use crate::server::rules::secret_data::stored;
use crate::yaml::Node;
use Outcome::{Allowed, Depends, Refused};

pub(super) struct Update<'n> {
    pub old: &'n Node<'n>,
    pub new: &'n Node<'n>,
    pub gates: Gates,
}

/// Each text reads after the field's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Allowed,
    Refused(&'static str),
    /// On the object's state in the cluster.
    Depends(&'static str),
}

type Rule = fn(&Update, &Change) -> Outcome;

pub(super) struct Declaration {
    pub kinds: &'static str,
    pub way_out: &'static str,
    /// Each with the fields that it is for. The first that has a change's field decides, and the rest may change.
    pub rules: &'static [(&'static str, Rule)],
}

const RECREATE: &str = "delete it and create it again, or give it a new name";
const ORPHAN: &str =
    "delete it with `--cascade=orphan`, which keeps its pods running, and create it again; or give it a new name";
const KEEP_DATA: &str = "create another under a new name and move the data; deleting this one may delete the data too";

const fn on(kinds: &'static str, way_out: &'static str, rules: &'static [(&'static str, Rule)]) -> Declaration {
    Declaration { kinds, way_out, rules }
}

#[rustfmt::skip]
pub(super) const DECLARATIONS: &[Declaration] = &[
    on("Deployment DaemonSet ReplicaSet", ORPHAN, &[("spec.selector", fixed)]),
    on("StatefulSet", ORPHAN, &[
        ("spec.selector spec.serviceName spec.podManagementPolicy spec.volumeClaimTemplates", fixed),
        ("spec.revisionHistoryLimit", |update, _| refused_if(!update.gates.has(Gate::MutableRevisionHistoryLimit))),
    ]),
    on("ControllerRevision", RECREATE, &[("data", fixed)]),
    on("Pod", RECREATE, &[
        ("spec.containers.*.image spec.initContainers.*.image", free),
        ("spec.activeDeadlineSeconds", only_down),
        ("spec.terminationGracePeriodSeconds", grace_period),
        ("spec.tolerations", only_added_tolerations),
        ("spec.schedulingGates", only_removed_gates),
        ("spec.nodeSelector spec.affinity.nodeAffinity", while_gated),
        ("spec.nodeName", chosen_by_cluster),
        ("spec.containers.*.securityContext.appArmorProfile spec.initContainers.*.securityContext.appArmorProfile", app_armor_field),
        // Admission keeps these if they are left out.
        ("spec.priority spec.preemptionPolicy", |update, change| change.new.map_or(Allowed, |_| chosen_by_cluster(update, change))),
        ("spec", fixed),
        ("metadata.annotations", app_armor),
    ]),
    on("Job", RECREATE, &[
        ("spec.completions", completions),
        ("spec.parallelism", parallelism),
        ("spec.selector", job_selector),
        ("spec.template.metadata.labels", job_labels),
        (
            "spec.template.metadata.annotations spec.template.spec.nodeSelector spec.template.spec.tolerations \
             spec.template.spec.affinity.nodeAffinity spec.template.spec.schedulingGates",
            while_suspended,
        ),
        ("spec.template.spec.affinity", |update, change| if change.key() == "affinity" { while_suspended(update, change) } else { FIXED }),
        ("spec.template.spec.containers.*.resources spec.template.spec.initContainers.*.resources", job_resources),
        ("spec.successPolicy", |update, _| since(update, Gate::JobSuccessPolicy)),
        ("spec.managedBy", |update, _| since(update, Gate::JobManagedBy)),
        ("spec.template spec.completionMode spec.podFailurePolicy spec.backoffLimitPerIndex", fixed),
    ]),
    on("Service", RECREATE, &[
        ("spec.clusterIP spec.clusterIPs.0 spec.ipFamilies.0", service_address),
        ("spec.healthCheckNodePort", health_check_port),
        ("spec.loadBalancerClass", |update, _| refused_if(update.both(|it| it.text("spec.type") == "LoadBalancer"))),
    ]),
    on("ConfigMap", RECREATE, &[("immutable data", while_immutable), ("binaryData", binary_data)]),
    on("Secret", RECREATE, &[("type", fixed), ("immutable", while_immutable), ("data stringData", secret_data)]),
    on("ResourceQuota", RECREATE, &[("spec.scopes", scopes)]),
    on("Node", RECREATE, &[("spec.podCIDR spec.podCIDRs", pod_ranges), ("spec.providerID", once_set), ("spec.externalID", fixed)]),
    on("PersistentVolumeClaim", KEEP_DATA, &[
        ("spec.resources.requests.storage", claim_size),
        ("spec.volumeAttributesClassName", attributes_class),
        ("spec.volumeName", once_set),
        ("spec.storageClassName", storage_class),
        ("spec.dataSource spec.dataSourceRef", data_source),
        ("spec", fixed),
        ("metadata.annotations.\"volume.beta.kubernetes.io/storage-class\"", class_annotation),
    ]),
    on("PersistentVolume", KEEP_DATA, &[
        ("spec.accessModes spec.capacity spec.claimRef spec.mountOptions spec.persistentVolumeReclaimPolicy \
          spec.storageClassName", free),
        ("spec.volumeAttributesClassName", |update, change| match update.gates.has(Gate::VolumeAttributesClass) {
            true => refused_if(change.new.is_none()),
            false => refused_if(change.old.is_some()),
        }),
        ("spec.nodeAffinity", volume_affinity),
        ("spec.csi.controllerExpandSecretRef", |update, _| {
            refused_if(update.old.find("spec.csi.controllerExpandSecretRef").is_some())
        }),
        ("spec", fixed),
    ]),
    on("StorageClass", RECREATE, &[("parameters provisioner reclaimPolicy volumeBindingMode", fixed)]),
    on("VolumeAttributesClass", RECREATE, &[("driverName parameters", fixed)]),
    on("CSIDriver", RECREATE, &[("spec.attachRequired spec.volumeLifecycleModes", fixed),
        ("spec.fsGroupPolicy spec.podInfoOnMount", |update, _| refused_if(!update.gates.has(Gate::MutableCsiDriverFields))),
    ]),
    on("CSINode", RECREATE, &[("spec.drivers.*.allocatable", allocatable), ("spec.drivers", node_drivers)]),
    on("CSIStorageCapacity", RECREATE, &[("nodeTopology storageClassName", fixed)]),
    on("VolumeAttachment ResourceClaim ResourceClaimTemplate Build", RECREATE, &[("spec", fixed)]),
    on("ResourceSlice", RECREATE, &[("spec.driver spec.nodeName spec.pool.name", fixed)]),
    on("RoleBinding ClusterRoleBinding", RECREATE, &[("roleRef", fixed)]),
    on("PriorityClass", RECREATE, &[("value preemptionPolicy", fixed)]),
    on("RuntimeClass", RECREATE, &[("handler", fixed)]),
    on("IngressClass", RECREATE, &[("spec.controller", fixed)]),
    on("EndpointSlice", RECREATE, &[("addressType", fixed)]),
    on("IPAddress", RECREATE, &[("spec.parentRef", fixed)]),
    on("ServiceCIDR", RECREATE, &[("spec.cidrs", |update, _| refused_if(!update.extends("spec.cidrs")))]),
    on("ClusterTrustBundle", RECREATE, &[("spec.signerName", fixed)]),
    on("LeaseCandidate", RECREATE, &[("spec.leaseName", fixed)]),
    on("Event", RECREATE, &[
        ("metadata series", free),
        ("*", |update, _| refused_if(update.new.text("apiVersion") == "events.k8s.io/v1")),
    ]),
    on("CustomResourceDefinition", "deleting a CRD deletes all its objects, so add one under a new name", &[
        ("spec.scope spec.names.kind", fixed),
    ]),
    on("Route", RECREATE, &[
        ("spec.wildcardPolicy", fixed),
        ("spec.host spec.subdomain", |_, change| match change.new {
            Some(_) => Depends("can be changed only by a user who may update `routes/custom-host`"),
            None => Allowed,
        }),
    ]),
];

impl Update<'_> {
    fn both(&self, holds: impl Fn(&Node) -> bool) -> bool {
        holds(self.old) && holds(self.new)
    }

    /// Whether the new list starts with the old one.
    fn extends(&self, path: &str) -> bool {
        self.new.list(path).starts_with(self.old.list(path))
    }
}

impl Change<'_> {
    fn key(&self) -> &str {
        self.route.split_at_last_field().map_or("", |(_, key, _)| key)
    }

    fn was_unset(&self) -> bool {
        self.old.is_none_or(Node::is_zero)
    }

    fn is_unset(&self) -> bool {
        self.new.is_none_or(Node::is_zero)
    }
}

const FIXED: Outcome = Refused("cannot change");

fn refused_if(is_refused: bool) -> Outcome {
    if is_refused { FIXED } else { Allowed }
}

/// An older server drops the field.
fn since(update: &Update, gate: Gate) -> Outcome {
    refused_if(update.gates.has(gate))
}

fn free(_: &Update, _: &Change) -> Outcome {
    Allowed
}

fn fixed(_: &Update, _: &Change) -> Outcome {
    FIXED
}

fn once_set(_: &Update, change: &Change) -> Outcome {
    if change.was_unset() { Allowed } else { Refused("cannot change once it is set") }
}

fn chosen_by_cluster(_: &Update, change: &Change) -> Outcome {
    if change.was_unset() { Depends("can be set only to the value that the cluster has chosen") } else { FIXED }
}

fn only_down(_: &Update, change: &Change) -> Outcome {
    match [change.old, change.new].map(|side| side?.as_i64()) {
        [None, _] => Allowed,
        [Some(old), Some(new)] if new <= old => Allowed,
        _ => Refused("can only go down"),
    }
}

/// The server stores a negative one as 1.
fn grace_period(_: &Update, change: &Change) -> Outcome {
    let is_one = |side: Option<&Node>| side.and_then(Node::as_i64).is_some_and(|seconds| seconds < 0 || seconds == 1);
    refused_if(!is_one(change.old) || !is_one(change.new))
}

fn only_added_tolerations(update: &Update, _: &Change) -> Outcome {
    let [old, new] = [update.old, update.new].map(|pod| {
        let tolerations = pod.list("spec.tolerations").iter();
        BTreeSet::from_iter(tolerations.map(|it| ["key", "operator", "value", "effect"].map(|field| it.text(field))))
    });
    // Admission puts these back.
    let is_default = |it: &[&str; 4]| {
        matches!(it, ["node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable", "Exists", "", "NoExecute"])
    };
    if old.difference(&new).all(is_default) { Allowed } else { Refused("can only be added to") }
}

fn only_removed_gates(update: &Update, _: &Change) -> Outcome {
    let old = update.old.list("spec.schedulingGates");
    let is_kept = update.new.list("spec.schedulingGates").iter().all(|gate| old.contains(gate));
    if is_kept { Allowed } else { Refused("can only lose gates") }
}

fn while_gated(update: &Update, change: &Change) -> Outcome {
    let is_preference =
        change.route.steps().any(|it| it == Step::Field("preferredDuringSchedulingIgnoredDuringExecution"));
    // Another term, or another value, would let the pod onto more nodes.
    let is_requirements = ["matchExpressions", "matchFields"].contains(&change.key());
    let is_addition = change
        .old
        .is_none_or(|old| is_requirements && change.new.is_some_and(|new| new.items().starts_with(old.items())));
    match update.old.is_set("spec.schedulingGates") {
        true if is_addition || is_preference => Allowed,
        true => Refused("can only be added to, even while the pod has scheduling gates"),
        false => FIXED,
    }
}

/// The server has made the field from the annotation.
fn app_armor_field(update: &Update, change: &Change) -> Outcome {
    let has_annotation = update.old.map("metadata.annotations").iter().any(|it| it.key.starts_with(APP_ARMOR_PREFIX));
    refused_if(change.old.is_some() || !has_annotation)
}

fn app_armor(_: &Update, change: &Change) -> Outcome {
    let key = change.key();
    refused_if(key.starts_with(APP_ARMOR_PREFIX) || key == "kubernetes.io/config.mirror")
}

/// With both fields taken out, a Job has one completion.
fn is_defaulted_anew(Update { old, new, .. }: &Update) -> bool {
    old.find("spec.parallelism").is_some() && new.find("spec.parallelism").or(new.find("spec.completions")).is_none()
}

fn parallelism(update: &Update, _: &Change) -> Outcome {
    match is_defaulted_anew(update) && update.old.find("spec.completions").is_none() {
        true => Refused("cannot be removed, since `completions` would become 1"),
        false => Allowed,
    }
}

fn completions(update: &Update, change: &Change) -> Outcome {
    let job = update.new;
    match job.text("spec.completionMode") {
        _ if is_defaulted_anew(update) && update.old.integer("spec.completions") == Some(1) => Allowed,
        "Indexed" if is_defaulted_anew(update) => Allowed,
        "Indexed" if change.new.and_then(Node::as_i64) == job.integer("spec.parallelism").or(Some(1)) => Allowed,
        "Indexed" => Refused("can change only together with `parallelism`, and to the same number"),
        _ => FIXED,
    }
}

fn job_selector(update: &Update, change: &Change) -> Outcome {
    match update.old.find("spec.selector") {
        None if update.old.is_set("spec.manualSelector") => FIXED,
        None if change.new.is_none() => Allowed,
        None => chosen_by_cluster(update, change),
        Some(_) => FIXED,
    }
}

fn job_labels(update: &Update, change: &Change) -> Outcome {
    let is_generated =
        ["controller-uid", "job-name"].contains(&change.key().trim_start_matches("batch.kubernetes.io/"));
    if is_generated && change.old.is_none() { Allowed } else { while_suspended(update, change) }
}

fn while_suspended(update: &Update, _: &Change) -> Outcome {
    if update.old.is_set("spec.suspend") {
        Depends("can change only if the suspended Job has never started")
    } else {
        FIXED
    }
}

fn job_resources(update: &Update, change: &Change) -> Outcome {
    if update.gates.has(Gate::MutablePodResourcesForSuspendedJobs) { while_suspended(update, change) } else { FIXED }
}

fn service_address(update: &Update, change: &Change) -> Outcome {
    let address = |service: &Node| {
        let first = service.list("spec.clusterIPs").first().and_then(Node::as_str).unwrap_or_default();
        service.non_zero("spec.clusterIP").and_then(Node::as_str).unwrap_or(first).to_owned()
    };
    let (old, new) = (address(update.old), address(update.new));
    let is_family = change.key() == "ipFamilies";
    match () {
        () if change.is_unset() || !update.both(|it| it.text("spec.type") != "ExternalName") => Allowed,
        () if is_family => refused_if(old != "None" || new != "None"),
        () if old == new && change.was_unset() => Allowed,
        () if new == "None" => FIXED,
        () => chosen_by_cluster(update, change),
    }
}

fn health_check_port(update: &Update, change: &Change) -> Outcome {
    let has_port =
        |it: &Node| it.text("spec.type") == "LoadBalancer" && it.text("spec.externalTrafficPolicy") == "Local";
    let is_unset = change.new.and_then(Node::as_i64).is_none_or(|port| port == 0);
    if is_unset || !update.both(has_port) { Allowed } else { chosen_by_cluster(update, change) }
}

fn while_immutable(update: &Update, _: &Change) -> Outcome {
    if update.old.is_set("immutable") { Refused("cannot change once `immutable: true` is stored") } else { Allowed }
}

fn binary_data(update: &Update, change: &Change) -> Outcome {
    let [old, new] = [change.old, change.new].map(|side| crate::go::decode_base64(side?.text("")));
    if old == new { Allowed } else { while_immutable(update, change) }
}

fn secret_data(update: &Update, change: &Change) -> Outcome {
    let (key, Update { old, new, .. }) = (change.key(), update);
    // Apply never takes out of `data` what came in through `stringData`.
    let stays = old.keyed("data", key).is_none() && stored(new, key).is_none();
    // A key in both maps is told once.
    let is_told = change.route.0[0] == Step::Field("data".into()) && new.keyed("stringData", key).is_some();
    let is_same = stays || is_told || stored(old, key) == stored(new, key);
    let is_unknown = !update.both(|secret| !secret.holds_unknown());
    if is_same || is_unknown { Allowed } else { while_immutable(update, change) }
}

fn scopes(update: &Update, _: &Change) -> Outcome {
    let [old, new] =
        [update.old, update.new].map(|it| BTreeSet::from_iter(it.list("spec.scopes").iter().map(|it| it.text(""))));
    refused_if(old != new)
}

/// The server keeps both fields, and the single range wins if they disagree.
fn pod_ranges(update: &Update, _: &Change) -> Outcome {
    fn settled<'n>(single: &'n [Node<'n>], all: &'n [Node<'n>]) -> &'n [Node<'n>] {
        if all.starts_with(single) { all } else { single }
    }
    let [old, new] = [update.old, update.new]
        .map(|node| (node.non_zero("spec.podCIDR").map_or(&[][..], std::slice::from_ref), node.list("spec.podCIDRs")));
    let stored = settled(old.0, old.1);
    // What neither manifest has stays as it is stored.
    let single = if old.0.is_empty() && new.0.is_empty() { &stored[..stored.len().min(1)] } else { new.0 };
    let all = if old.1.is_empty() && new.1.is_empty() { stored } else { new.1 };
    refused_if(!stored.is_empty() && settled(single, all) != stored)
}

fn claim_size(update: &Update, change: &Change) -> Outcome {
    let [old, new] = [change.old, change.new].map(|side| side?.quantity()?.thousandths());
    let capacity = || update.old.find("status.capacity.storage")?.quantity()?.thousandths();
    match update.old.text("status.phase") {
        "Bound" if new > old || (capacity().is_some() && new > capacity()) => Allowed,
        _ if new > old => Depends("can grow only once the claim is bound, and if its class allows expansion"),
        _ => Refused("cannot shrink"),
    }
}

fn attributes_class(update: &Update, change: &Change) -> Outcome {
    let is_applied = update.old.is_set("status.currentVolumeAttributesClassName");
    match update.old.text("status.phase") {
        _ if !update.gates.has(Gate::VolumeAttributesClass) => Allowed,
        _ if is_applied && change.is_unset() => Refused("cannot be removed once the volume has that class"),
        "Bound" => Allowed,
        _ => Depends("can change only once the claim is bound"),
    }
}

fn storage_class(update: &Update, change: &Change) -> Outcome {
    match (change.old, update.old.keyed("metadata.annotations", "volume.beta.kubernetes.io/storage-class")) {
        (None, None) => Depends("can be set only if the cluster has not given the claim another class, its default"),
        (None, annotated) => refused_if(annotated != change.new),
        _ => FIXED,
    }
}

fn class_annotation(update: &Update, change: &Change) -> Outcome {
    let has_moved = change.old.is_some() && change.old == update.new.find("spec.storageClassName");
    refused_if(!(has_moved || (change.was_unset() && change.is_unset())))
}

/// The server copies each of the two fields to the other.
fn data_source(update: &Update, _: &Change) -> Outcome {
    let [old, new] = [update.old, update.new].map(|claim| {
        // One in another namespace is dropped, behind a gate that is off.
        let source =
            claim.find("spec.dataSourceRef").filter(|it| !it.is_set("namespace")).or(claim.find("spec.dataSource"));
        source.map(|source| ["apiGroup", "kind", "name"].map(|field| source.text(field)))
    });
    let has_both = ["spec.dataSource", "spec.dataSourceRef"].iter().all(|path| update.old.find(path).is_some());
    refused_if(
        old != new
            && (new.is_some() || has_both)
            && !update.both(|it| it.find("spec.dataSourceRef").is_none() && !is_known_source(it)),
    )
}

/// Any other `dataSource` is dropped.
fn is_known_source(claim: &Node) -> bool {
    ["PersistentVolumeClaim", "VolumeSnapshot"].contains(&claim.text("spec.dataSource.kind"))
}

fn volume_affinity(update: &Update, change: &Change) -> Outcome {
    let [old, new] = [change.old, change.new].map(|key| key?.text("").split_once("kubernetes.io/"));
    let is_promoted =
        change.key() == "key" && old.zip(new).is_some_and(|(old, new)| old.0.ends_with("beta.") && old.1 == new.1);
    refused_if(update.old.find("spec.nodeAffinity").is_some() && !is_promoted)
}

fn allocatable(update: &Update, change: &Change) -> Outcome {
    if update.gates.has(Gate::MutableCsiNodeAllocatableCount) { Allowed } else { node_drivers(update, change) }
}

/// Drivers may come and go.
fn node_drivers(update: &Update, change: &Change) -> Outcome {
    let driver = |node: &'_ Node| match change.route.0.get(2) {
        Some(Step::Index(index)) => node.list("spec.drivers").get(*index).map(|it| it.text("name").to_owned()),
        _ => None,
    };
    refused_if(driver(update.old).is_some() && driver(update.old) == driver(update.new))
}
