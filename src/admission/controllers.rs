//! The objects that controllers make from a workload. They keep the spans of their templates.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Review, plugins};
use crate::base::{Gvk, Route, Step};
use crate::server::defaults::{self, list, map, text};
use crate::server::stored::{self, STAND_IN_UID};
use crate::server::{Resource, defaults::Literal};
use crate::yaml::{Entry, Node, Span, Value};

static POD: LazyLock<Gvk> = LazyLock::new(|| Gvk::new("", "v1", "Pod"));
static CLAIM: LazyLock<Gvk> = LazyLock::new(|| Gvk::new("", "v1", "PersistentVolumeClaim"));
static REPLICA_SET: LazyLock<Gvk> = LazyLock::new(|| Gvk::new("apps", "v1", "ReplicaSet"));
static JOB: LazyLock<Gvk> = LazyLock::new(|| Gvk::new("batch", "v1", "Job"));

pub(crate) fn made_kinds() -> [&'static Gvk; 4] {
    [&POD, &CLAIM, &REPLICA_SET, &JOB]
}

/// Stands for the hashes and the random letters in names.
const SUFFIX: &str = "x7k2q";

/// Each taint that a DaemonSet's pods tolerate, with its effect.
const TAINTS_OF_NODES: [(&str, &str); 6] = [
    ("node.kubernetes.io/not-ready", "NoExecute"),
    ("node.kubernetes.io/unreachable", "NoExecute"),
    ("node.kubernetes.io/disk-pressure", "NoSchedule"),
    ("node.kubernetes.io/memory-pressure", "NoSchedule"),
    ("node.kubernetes.io/pid-pressure", "NoSchedule"),
    ("node.kubernetes.io/unschedulable", "NoSchedule"),
];

pub(super) struct Made<'n> {
    pub gvk: &'static Gvk,
    /// Defaulted.
    pub object: Node<'n>,
    /// Of its template, in its owner.
    pub route: Route,
    /// What messages call it.
    pub noun: &'static str,
    /// How many its owner has at once. `None` if that is not known.
    pub copies: Option<i64>,
}

/// Takes the templates out of `owner`, which is defaulted.
pub(super) fn made_from<'n>(review: &Review, owner: &mut Node<'n>) -> Vec<Made<'n>> {
    if !matches!(review.request.resource, Resource::BuiltIn(_)) {
        return Vec::new();
    }
    let maker = Maker { review, name: owner.text("metadata.name").to_owned() };
    let replicas = owner.integer("spec.replicas");
    let made = match (review.gvk.group.as_str(), review.gvk.kind.as_str()) {
        ("apps", "Deployment") if maker.is_watched(&REPLICA_SET, "replicasets") => maker.replica_set(owner),
        ("apps", "Deployment") => maker.pod(owner, replicas).map(|pod| maker.of_replica_set(pod)),
        ("apps", "ReplicaSet") | ("", "ReplicationController") => maker.pod(owner, replicas),
        ("apps.openshift.io" | "", "DeploymentConfig") => maker.pod(owner, replicas),
        ("apps", "DaemonSet") => maker.pod_of_daemon_set(owner),
        ("apps", "StatefulSet") => return maker.of_stateful_set(owner, replicas),
        ("batch", "Job") => maker.pod_of_job(owner),
        ("batch", "CronJob") => maker.job(owner),
        ("", "Pod") if !review.is_update() => return maker.ephemeral_claims(owner),
        _ => None,
    };
    Vec::from_iter(made)
}

struct Maker<'a> {
    review: &'a Review<'a>,
    /// The owner's.
    name: String,
}

fn take<'n>(holder: &mut Node<'n>, key: &str) -> Option<Entry<'n>> {
    let Value::Map(entries) = &mut holder.value else { return None };
    let at = entries.iter().position(|entry| entry.key == key && entry.value.is_map())?;
    Some(entries.remove(at))
}

fn with_suffix(name: &str) -> String {
    [name, SUFFIX].join("-")
}

fn label<'n>(object: &mut Node<'n>, path: &'static str, key: &'static str, value: impl Into<Cow<'n, str>>) {
    if let Some(labels) = defaults::map_at(object, path) {
        defaults::set(labels, key, text(value));
    }
}

fn owner_reference(api_version: String, kind: String, name: String) -> Value<'static> {
    list([map([
        ("apiVersion", text(api_version)),
        ("kind", text(kind)),
        ("name", text(name)),
        ("uid", text(STAND_IN_UID)),
        ("controller", Value::Bool(true)),
        ("blockOwnerDeletion", Value::Bool(true)),
    ])])
}

impl Maker<'_> {
    /// Whether anything may object to one of this kind.
    fn is_watched(&self, gvk: &Gvk, plural: &str) -> bool {
        let policies = self.review.policies;
        !policies.quotas.is_empty()
            || policies.validating.iter().chain(&policies.mutating).any(|policy| policy.names(&gvk.group, plural))
    }

    /// `place` is where a fault of the whole object stands.
    fn make<'n>(&self, gvk: &'static Gvk, mut object: Node<'n>, place: Span, name: String, route: Route) -> Made<'n> {
        object.insert(Entry::new("apiVersion", text(gvk.api_version()), place));
        object.insert(Entry::new("kind", text(gvk.kind.as_str()), place));
        if let Some(metadata) = defaults::map_at(&mut object, "metadata") {
            metadata.remove("namespace");
            defaults::set(metadata, "name", text(name));
            if self.review.policies.sight().has("metadata", &["ownerReferences"]) {
                let owner =
                    owner_reference(self.review.gvk.api_version(), self.review.gvk.kind.clone(), self.name.clone());
                defaults::set(metadata, "ownerReferences", owner);
            }
        }
        let noun = match gvk.kind.as_str() {
            "Pod" => "pods",
            "PersistentVolumeClaim" => "claims",
            "Job" => "Jobs",
            kind => kind,
        };
        Made { gvk, object, route, noun, copies: Some(1) }
    }

    fn generated_name(&self) -> String {
        with_suffix(&self.name[..self.name.floor_char_boundary(57)])
    }

    fn pod<'n>(&self, owner: &mut Node<'n>, copies: Option<i64>) -> Option<Made<'n>> {
        let template = take(owner.get_mut("spec")?, "template")?;
        let route = Route::from_iter([Step::Field("spec"), Step::Field("template")]);
        let mut pod = self.make(&POD, template.value, template.key_span, self.generated_name(), route);
        self.review.server.fill_defaults_beyond_template(&mut pod.object);
        if self.review.policies.sight().has("metadata", &["generateName"]) {
            label(&mut pod.object, "metadata", "generateName", format!("{}-", self.name));
        }
        Some(Made { copies, ..pod })
    }

    /// Makes a Deployment's pod its ReplicaSet's.
    fn of_replica_set<'n>(&self, mut pod: Made<'n>) -> Made<'n> {
        label(&mut pod.object, "metadata.labels", "pod-template-hash", SUFFIX);
        for owner in pod.object.list_mut("metadata.ownerReferences") {
            defaults::set(owner, "kind", text("ReplicaSet"));
            defaults::set(owner, "name", text(with_suffix(&self.name)));
        }
        pod
    }

    fn replica_set<'n>(&self, deployment: &mut Node<'n>) -> Option<Made<'n>> {
        let place = deployment.get("kind")?.span;
        let mut spec = take(deployment, "spec")?;
        for field in ["strategy", "revisionHistoryLimit", "progressDeadlineSeconds", "paused"] {
            spec.value.remove(field);
        }
        label(&mut spec.value, "template.metadata.labels", "pod-template-hash", SUFFIX);
        label(&mut spec.value, "selector.matchLabels", "pod-template-hash", SUFFIX);
        let labels = spec.value.find("template.metadata.labels").map(|labels| labels.value.clone());
        let annotations = deployment.find("metadata.annotations").map(|annotations| annotations.value.clone());
        let mut object = Node { value: Value::Map(vec![spec]), ..*deployment };
        let metadata = defaults::map_at(&mut object, "metadata")?;
        for (field, value) in [("labels", labels), ("annotations", annotations)] {
            defaults::set(metadata, field, value.unwrap_or(map([])));
        }
        label(metadata, "annotations", "deployment.kubernetes.io/revision", "1");
        // It has no default that the Deployment has not given it.
        Some(self.make(&REPLICA_SET, object, place, with_suffix(&self.name), Route::default()))
    }

    fn pod_of_daemon_set<'n>(&self, owner: &mut Node<'n>) -> Option<Made<'n>> {
        // There is at least one node.
        let mut pod = self.pod(owner, Some(1))?;
        label(&mut pod.object, "metadata.labels", "controller-revision-hash", SUFFIX);
        label(&mut pod.object, "metadata.labels", "pod-template-generation", "1");
        let spec = pod.object.get_mut("spec")?;
        for (key, effect) in TAINTS_OF_NODES {
            let toleration = map([("key", text(key)), ("operator", text("Exists")), ("effect", text(effect))]);
            defaults::append(spec, "tolerations", toleration);
        }
        Some(pod)
    }

    fn pod_of_job<'n>(&self, job: &mut Node<'n>) -> Option<Made<'n>> {
        stored::label_job_template(job);
        let at_once = job.integer("spec.parallelism");
        let copies = at_once.map(|at_once| at_once.min(job.integer("spec.completions").unwrap_or(at_once)));
        let copies = if job.flag("spec.suspend") == Some(true) { Some(0) } else { copies };
        let mut pod = self.pod(job, copies)?;
        plugins::add_finalizer(&mut pod.object, "batch.kubernetes.io/job-tracking");
        Some(pod)
    }

    fn job<'n>(&self, cron_job: &mut Node<'n>) -> Option<Made<'n>> {
        let copies = Some(i64::from(cron_job.flag("spec.suspend") != Some(true)));
        let template = take(cron_job.get_mut("spec")?, "jobTemplate")?;
        let route = Route::from_iter([Step::Field("spec"), Step::Field("jobTemplate")]);
        let mut job = self.make(&JOB, template.value, template.key_span, format!("{}-29000000", self.name), route);
        self.review.server.fill_defaults(&mut job.object, Resource::BuiltIn(&JOB));
        Some(Made { copies, ..job })
    }

    fn of_stateful_set<'n>(&self, owner: &mut Node<'n>, copies: Option<i64>) -> Vec<Made<'n>> {
        let Some(mut pod) = self.pod(owner, copies) else { return Vec::new() };
        let name = format!("{}-0", self.name);
        label(&mut pod.object, "metadata", "name", name.clone());
        label(&mut pod.object, "metadata.labels", "statefulset.kubernetes.io/pod-name", name.clone());
        label(&mut pod.object, "metadata.labels", "apps.kubernetes.io/pod-index", "0");
        label(&mut pod.object, "metadata.labels", "controller-revision-hash", SUFFIX);
        label(&mut pod.object, "spec", "hostname", name.clone());
        if owner.is_set("spec.serviceName") {
            label(&mut pod.object, "spec", "subdomain", owner.text("spec.serviceName").to_owned());
        }
        let mut made = Vec::new();
        for (index, template) in owner.list("spec.volumeClaimTemplates").iter().enumerate() {
            let volume = template.text("metadata.name");
            let claim_name = format!("{volume}-{name}");
            if let Some(spec) = pod.object.get_mut("spec") {
                if let Some(Node { value: Value::List(volumes), .. }) = spec.get_mut("volumes") {
                    volumes.retain(|own| own.text("name") != volume);
                }
                let source = map([("claimName", text(claim_name.clone()))]);
                defaults::append(
                    spec,
                    "volumes",
                    map([("name", text(volume.to_owned())), ("persistentVolumeClaim", source)]),
                );
            }
            let route =
                Route::from_iter([Step::Field("spec"), Step::Field("volumeClaimTemplates"), Step::Index(index)]);
            let mut claim = self.claim(template, claim_name, route);
            if let Some(metadata) = claim.object.get_mut("metadata") {
                metadata.remove("ownerReferences");
                defaults::fill(metadata, "labels", Literal::EmptyMap);
            }
            if let Some(labels) = claim.object.find_mut("metadata.labels") {
                for selected in owner.map("spec.selector.matchLabels") {
                    defaults::set(labels, selected.key.clone(), selected.value.value.clone());
                }
            }
            made.push(Made { copies, ..claim });
        }
        made.push(pod);
        made
    }

    fn ephemeral_claims<'n>(&self, pod: &Node<'n>) -> Vec<Made<'n>> {
        let mut made = Vec::new();
        for (index, volume) in pod.list("spec.volumes").iter().enumerate() {
            if let Some(template) = volume.find("ephemeral.volumeClaimTemplate") {
                let [spec, volumes, source, own] =
                    ["spec", "volumes", "ephemeral", "volumeClaimTemplate"].map(Step::Field);
                let route = Route::from_iter([spec, volumes, Step::Index(index), source, own]);
                made.push(self.claim(template, format!("{}-{}", self.name, volume.text("name")), route));
            }
        }
        made
    }

    fn claim<'n>(&self, template: &Node<'n>, name: String, route: Route) -> Made<'n> {
        let place = template.entries().first().map_or(template.span, |first| first.key_span);
        let mut claim = self.make(&CLAIM, template.clone(), place, name, route);
        self.review.server.fill_defaults(&mut claim.object, Resource::BuiltIn(&CLAIM));
        claim
    }
}
