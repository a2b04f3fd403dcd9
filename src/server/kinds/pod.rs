//! Pods, and the pod template of every workload.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::pod_annotations::APP_ARMOR_PREFIX;
use super::*;
use crate::base::Step;
use crate::go::names::{DNS_LABEL, LABEL_VALUE};
use crate::server::pods;
use crate::server::update::chosen_by_cluster;

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("spec", POD_SPEC), BEYOND_TEMPLATE],
        pod_spec: Some("spec"),
        check: check_pod,
        updates: POD_UPDATES,
        ..kind("", "Pod")
    },
    Strategy {
        defaults: &[within("template", POD_TEMPLATE_SPEC)],
        pod_spec: Some("template.spec"),
        check: |subject, faults| subject.check_pod(faults),
        ..kind("", "PodTemplate")
    },
];

// Defaults

pub(super) const POD_TEMPLATE_SPEC: Defaults = &[within("spec", POD_SPEC)];

const POD_SPEC: Defaults = &[
    if_zero("dnsPolicy", Text("ClusterFirst")),
    if_zero("restartPolicy", Text("Always")),
    if_zero("schedulerName", Text("default-scheduler")),
    if_nil("terminationGracePeriodSeconds", Integer(30)),
    computed(
        name_service_account_both_ways,
        &[Says("serviceAccount", "is the older name of `serviceAccountName`, and gives way to it")],
    ),
    always("securityContext"),
    within(
        "securityContext",
        &[
            dropped_before(Gate::SeLinuxChangePolicy, "seLinuxChangePolicy"),
            dropped_before(Gate::SupplementalGroupsPolicy, "supplementalGroupsPolicy"),
        ],
    ),
    within("containers", container::CONTAINER),
    within("containers", &[dropped_before(Gate::ContainerRestartRules, "restartPolicy")]),
    within("initContainers", container::CONTAINER),
    within("ephemeralContainers", container::CONTAINER),
    within("volumes", volume::VOLUME),
    within("affinity", &[within("podAffinity", POD_AFFINITY), within("podAntiAffinity", POD_AFFINITY)]),
    dropped_before(Gate::UserNamespacesSupport, "hostUsers"),
    dropped_before(Gate::DynamicResourceAllocation, "resourceClaims"),
    dropped_before(Gate::PodLevelResources, "resources"),
    dropped_before(Gate::HostnameOverride, "hostnameOverride"),
    dropped_before(Gate::GenericWorkload, "workloadRef"),
    dropped_before(Gate::GenericWorkload, "schedulingGroup"),
    dropped_before(Gate::EvictionRequestApi, "evictionResponders"),
];

const POD_AFFINITY: Defaults = &[
    within("requiredDuringSchedulingIgnoredDuringExecution", POD_AFFINITY_TERM),
    within("preferredDuringSchedulingIgnoredDuringExecution", &[within("podAffinityTerm", POD_AFFINITY_TERM)]),
];

const POD_AFFINITY_TERM: Defaults = &[
    dropped_before(Gate::MatchLabelKeysInPodAffinity, "matchLabelKeys"),
    dropped_before(Gate::MatchLabelKeysInPodAffinity, "mismatchLabelKeys"),
];

/// What a pod gets and a template does not.
pub(in crate::server) const BEYOND_TEMPLATE: Defaulting = within("spec", OF_A_POD_ITSELF);

const OF_A_POD_ITSELF: Defaults = &[
    if_nil("enableServiceLinks", Flag(true)),
    within("containers", REQUESTS_FROM_LIMITS),
    within("initContainers", REQUESTS_FROM_LIMITS),
    computed(
        default_own_resources,
        &[Says(
            "resources.requests",
            "defaults to the sum of the containers' requests or else to `limits`, when `limits` is set",
        )],
    ),
    computed(
        default_host_ports,
        &[Says("containers.ports.hostPort", HOST_PORT), Says("initContainers.ports.hostPort", HOST_PORT)],
    ),
    computed(
        |spec, _| {
            if spec.integer("terminationGracePeriodSeconds").is_some_and(|seconds| seconds < 0) {
                defaults::set(spec, "terminationGracePeriodSeconds", Value::Integer(1));
            }
        },
        &[Says("terminationGracePeriodSeconds", "becomes 1 if it is negative")],
    ),
];

const HOST_PORT: &str = "defaults to `containerPort` when `hostNetwork` is true";

const REQUESTS_FROM_LIMITS: Defaults = &[within(
    "resources",
    &[computed(
        |resources, _| defaults::fill_keys(resources, "limits", "requests"),
        &[Says("requests", "defaults to `limits` for each resource")],
    )],
)];

/// `serviceAccount` is the older name of `serviceAccountName`, and gives way to it.
fn name_service_account_both_ways(spec: &mut Node, _: Gates) {
    let Some(account) = spec.non_zero("serviceAccountName").or(spec.non_zero("serviceAccount")).cloned() else {
        return;
    };
    for field in ["serviceAccountName", "serviceAccount"] {
        if spec.get(field) != Some(&account) {
            defaults::set(spec, field, account.value.clone());
        }
    }
}

fn default_host_ports(spec: &mut Node, _: Gates) {
    if spec.flag("hostNetwork") != Some(true) {
        return;
    }
    for list in ["containers", "initContainers"] {
        for port in spec.list_mut(list).iter_mut().flat_map(|container| container.list_mut("ports")) {
            if let Some(number) = port.integer("containerPort").filter(|_| defaults::is_zero(port, "hostPort")) {
                defaults::set(port, "hostPort", Value::Integer(number));
            }
        }
    }
}

/// A pod with limits of its own requests what its containers do together, or else those limits.
fn default_own_resources(spec: &mut Node, _: Gates) {
    let Some(resources) = spec.find("resources").filter(|it| it.is_set("limits") || it.is_set("requests")) else {
        return;
    };
    if resources.holds_unknown()
        || pods::containers(spec).any(|it| it.find("resources").is_some_and(Node::holds_unknown))
    {
        return;
    }
    let mut limits = pods::total_of_containers(spec, "resources.limits");
    limits.retain(|resource, _| {
        resource.starts_with(amounts::HUGE_PAGES) && resources.keyed("requests", resource).is_none()
    });
    let mut requests = pods::total_of_containers(spec, "resources.requests");
    requests.retain(|resource, _| resource == "cpu" || resource == "memory");
    let Some(resources) = spec.find_mut("resources") else { return };
    fill_amounts(resources, "limits", limits);
    if resources.is_set("limits") {
        fill_amounts(resources, "requests", requests);
        defaults::fill_keys(resources, "limits", "requests");
    }
}

fn fill_amounts(resources: &mut Node, side: &'static str, thousandths: BTreeMap<String, i128>) {
    for (resource, amount) in thousandths {
        defaults::fill(resources, side, defaults::Literal::EmptyMap);
        if let Some(amounts) = resources.get_mut(side).filter(|amounts| amounts.get(&resource).is_none()) {
            let text = if amount % 1000 == 0 { (amount / 1000).to_string() } else { format!("{amount}m") };
            defaults::set(amounts, resource, Value::String(text.into()));
        }
    }
}

// Checks

/// A Pod or a pod template, with the parts that many checks read.
pub(super) struct Pod<'a> {
    /// What has its `metadata` and its `spec`.
    pub template: &'a Node<'a>,
    pub spec: &'a Node<'a>,
    /// It is a Pod itself, and no template.
    pub is_own_object: bool,
    pub gates: Gates,
    /// A StatefulSet's, which stand for volumes.
    pub claim_templates: &'a [Node<'a>],
    containers: Vec<&'a Node<'a>>,
    volumes: Vec<&'a Node<'a>>,
}

const AFFINITY_TERMS: [&str; 4] = [
    "podAffinity.preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm",
    "podAffinity.requiredDuringSchedulingIgnoredDuringExecution[]",
    "podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm",
    "podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[]",
];
const PREFERRED_NODES: &str = "preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[]";
const REQUIRED_NODES: &str = "requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[]";

fn check_pod(subject: &Subject, faults: &mut Faults) {
    warn_of_name(subject, faults);
    subject.check_pod(faults);
}

/// Of an object that gives its name to pods.
pub(super) fn warn_of_name(subject: &Subject, faults: &mut Faults) {
    if let Some(name) = subject.name().filter(|name| !DNS_LABEL.accepts(name.text(""))) {
        faults
            .warning(Rule::PodName, name, "this name becomes part of a host name, so it should be a DNS label")
            .help("keep it to 63 characters, with no dots");
    }
}

impl<'a> Pod<'a> {
    pub(super) fn of(object: &'a Node<'a>, template: &'a Node<'a>, gates: Gates) -> Option<Self> {
        let spec = template.find("spec")?;
        Some(Self {
            template,
            spec,
            is_own_object: std::ptr::eq(object, template),
            gates,
            claim_templates: &[],
            containers: pods::containers(spec).collect(),
            volumes: spec.list("volumes").iter().collect(),
        })
    }

    /// Each replaces the volume of its name.
    pub(super) fn with_claim_templates(mut self, claims: &'a [Node<'a>]) -> Self {
        let claimed: FxHashSet<&str> = claims.iter().map(|claim| claim.text("metadata.name")).collect();
        self.volumes.retain(|volume| !claimed.contains(volume.text("name")));
        Self { claim_templates: claims, ..self }
    }

    pub(super) fn containers(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.containers.iter().copied()
    }

    pub(super) fn volumes(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.volumes.iter().copied()
    }

    pub(super) fn check(&self, faults: &mut Faults) {
        pod_annotations::check(self, faults);
        container::check(self, faults);
        volume::check(self, faults);
        pod_conflicts::check(self, faults);
        self.check_scheduling(faults);
        self.check_own_resources(faults);
        self.check_se_linux_policy(faults);

        let spec = self.spec;
        for list in ["schedulingGates", "securityContext.sysctls", "resourceClaims"] {
            distinct::by_field(spec.list(list), "name", faults);
        }
        addresses::check_spelling(spec, &["dnsConfig.nameservers[]", "hostAliases[].ip"], self.gates, faults);
        if let Some(searches) = spec.non_zero("dnsConfig.searches") {
            let total: usize = searches.items().iter().map(|domain| domain.text("").len() + 1).sum();
            fields::limit_total(
                searches,
                total.saturating_sub(1),
                2048,
                "characters with the spaces between them",
                faults,
            );
        }
        spec.each("imagePullSecrets[]", &mut |secret| {
            fields::ineffective(Some(secret).filter(|secret| !secret.is_set("name")), "has no name", faults);
        });
        let grace = spec.find("terminationGracePeriodSeconds").filter(|it| it.as_i64().is_some_and(i64::is_negative));
        fields::ineffective(grace, "is negative, which counts as 1", faults);
    }

    fn check_scheduling(&self, faults: &mut Faults) {
        deprecation::check_node_selector(self.spec, "nodeSelector", faults);
        if let Some(affinity) = self.spec.find("affinity") {
            for path in AFFINITY_TERMS {
                affinity.each(path, &mut |term| self.check_term(term, true, faults));
            }
        }
        if let Some(affinity) = self.spec.find("affinity.nodeAffinity") {
            affinity
                .each(REQUIRED_NODES, &mut |requirement| deprecation::check_node_labels(requirement, "key", faults));
            affinity.each(PREFERRED_NODES, &mut |requirement| {
                deprecation::check_node_labels(requirement, "key", faults);
                requirement.each("values[]", &mut |value| {
                    let unmatchable = Some(value).filter(|it| !it.is_zero() && !LABEL_VALUE.accepts(it.text("")));
                    fields::ineffective(unmatchable, "is no label value, so it matches no node", faults);
                });
            });
        }
        let constraints = self.spec.list("topologySpreadConstraints");
        distinct::by_two_fields(constraints, "topologyKey", "whenUnsatisfiable", faults);
        for constraint in constraints.iter().filter(|constraint| !constraint.is_null()) {
            deprecation::check_node_labels(constraint, "topologyKey", faults);
            self.check_term(constraint, self.gates.has(Gate::MatchLabelKeysSelectorMerge), faults);
        }
    }

    /// A part that selects other pods. If it `is_merged`, the server adds to a Pod's selector each of `matchLabelKeys`
    /// that it has a label for. It refuses a key twice there.
    fn check_term(&self, term: &Node, is_merged: bool, faults: &mut Faults) {
        let unselective = Some(term).filter(|term| term.find("labelSelector").is_none());
        fields::ineffective(unselective, "has no `labelSelector`, so it matches no pod", faults);

        let keys = term.list("matchLabelKeys");
        for (position, key) in keys.iter().enumerate() {
            let name = key.text("");
            let expressions = term.list("labelSelector.matchExpressions").iter().filter(|it| it.text("key") == name);
            let in_selector =
                expressions.count() + usize::from(term.keyed("labelSelector.matchLabels", name).is_some());
            let added = if !is_merged {
                1
            } else if self.is_own_object && self.template.keyed("metadata.labels", name).is_some() {
                keys[..=position].iter().filter(|earlier| *earlier == key).count()
            } else {
                0
            };
            if is_merged && term.list("mismatchLabelKeys").contains(key) {
                faults.must(Rule::PodConflict, key, "must not be in `mismatchLabelKeys` too");
            } else if in_selector + added > 1 {
                faults.must(Rule::PodConflict, key, "must not be a key of `labelSelector` too, nor be listed twice");
            }
        }
    }

    fn check_se_linux_policy(&self, faults: &mut Faults) {
        let policy = self.spec.find("securityContext.seLinuxChangePolicy");
        if let Some(policy) = policy.filter(|it| it.text("") == "MountOption" && !self.gates.has(Gate::SeLinuxMount)) {
            faults.must(Rule::PodConflict, policy, "must be `Recursive` without the feature gate `SELinuxMount`");
        }
    }

    fn check_own_resources(&self, faults: &mut Faults) {
        let Some(resources) = self.spec.find("resources") else { return };
        if self.containers().all(|container| !container.is_set("resources")) {
            let own = amounts::written(resources, "limits").chain(amounts::written(resources, "requests"));
            amounts::check_huge_pages(own, faults);
        }
        amounts::check_not_overcommitted(resources, faults);
        let requested = pods::total_of_containers(self.spec, "resources.requests");
        for request in resources.map("requests") {
            // A request that is a default fits unless the limit is too low for it.
            let bound =
                if request.value.is_default() { resources.keyed("limits", &request.key) } else { Some(&request.value) };
            if let Some(bound) = bound.filter(|bound| !bound.is_default())
                && amounts::thousandths(bound).is_some_and(|amount| Some(&amount) < requested.get(&*request.key))
            {
                faults.must(Rule::ResourceAmount, bound, "must be at least the sum of the containers' requests");
            }
        }
        for limit in amounts::written(resources, "limits") {
            let own_limit = |container: &Node| amounts::thousandths(container.keyed("resources.limits", &limit.key)?);
            let highest = self.spec.list("containers").iter().filter_map(own_limit).max();
            if amounts::thousandths(&limit.value).is_some_and(|amount| Some(amount) < highest) {
                faults.must(Rule::ResourceAmount, &limit.value, "must be at least each container's limit");
            }
        }
    }
}

// Updates

#[rustfmt::skip]
const POD_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.containers.*.image", "spec.initContainers.*.image"], free),
        (&["spec.activeDeadlineSeconds"], only_down),
        (&["spec.tolerations"], only_added_tolerations),
        (&["spec.schedulingGates"], only_removed_gates),
        (&["spec.nodeSelector", "spec.affinity.nodeAffinity"], while_gated),
        (&["spec.nodeName"], chosen_by_cluster),
        (&["spec.containers.*.securityContext.appArmorProfile", "spec.initContainers.*.securityContext.appArmorProfile"], app_armor_field),
        (&["spec.priority", "spec.preemptionPolicy"], kept_by_admission),
        (&["spec.serviceAccountName", "spec.serviceAccount"], service_account),
        (&["spec"], fixed),
        (&["metadata.annotations"], fixed_annotations),
    ],
    prepare: remove_null_requests,
    ..Updates::FREE
};

/// Client-side apply removes them, and the limits then stand in. A null in place of a zero is no change.
fn remove_null_requests(stored: &Node, pod: &mut Node) {
    for list in ["spec.containers", "spec.initContainers"] {
        for (index, container) in pod.list_mut(list).iter_mut().enumerate() {
            let before = |resource: &str| {
                amounts::thousandths(stored.list(list).get(index)?.keyed("resources.requests", resource)?)
            };
            if let Some(Node { value: Value::Map(requests), .. }) = container.find_mut("resources.requests") {
                for request in requests.iter_mut().filter(|it| it.value.is_null() && before(&it.key) == Some(0)) {
                    request.value.value = Value::Integer(0);
                }
                requests.retain(|request| !request.value.is_null());
            }
        }
    }
}

/// The server stores an account under both its names. Apply removes at most one, and the other brings it back; and
/// the stored `serviceAccountName` wins over a new value under the older name.
pub(in crate::server) fn keep_service_account(stored: &Node, spec: &mut Node) {
    let Some(account) = stored.non_zero("serviceAccountName").or(stored.non_zero("serviceAccount")) else { return };
    spec.remove("serviceAccount");
    if !spec.is_set("serviceAccountName") {
        defaults::set(spec, "serviceAccountName", account.clone().into_owned().value);
    }
}

fn service_account(update: &Update, _: &FieldChange) -> OnChange {
    // Admission gives this one to a Pod that names none.
    refused_if(update.old.is_set("spec.serviceAccountName") || update.new.text("spec.serviceAccountName") != "default")
}

fn kept_by_admission(update: &Update, change: &FieldChange) -> OnChange {
    if change.new.is_none() { Allowed } else { chosen_by_cluster(update, change) }
}

fn only_down(_: &Update, change: &FieldChange) -> OnChange {
    match (change.old.and_then(Node::as_i64), change.new.and_then(Node::as_i64)) {
        (None, _) => Allowed,
        (Some(old), Some(new)) if new <= old => Allowed,
        _ => Refused("can only go down"),
    }
}

fn only_added_tolerations(update: &Update, _: &FieldChange) -> OnChange {
    fn tolerations<'n>(pod: &'n Node) -> BTreeSet<[&'n str; 4]> {
        let identity =
            |toleration: &'n Node| ["key", "operator", "value", "effect"].map(|field| toleration.text(field));
        pod.list("spec.tolerations").iter().map(identity).collect()
    }
    // Admission puts these back.
    let comes_back = |toleration: &[&str; 4]| {
        matches!(
            toleration,
            ["node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable", "Exists", "", "NoExecute"]
        )
    };
    let loses_none = tolerations(update.old).difference(&tolerations(update.new)).all(comes_back);
    if loses_none { Allowed } else { Refused("can only be added to") }
}

fn only_removed_gates(update: &Update, _: &FieldChange) -> OnChange {
    let old = update.old.list("spec.schedulingGates");
    let gains_none = update.new.list("spec.schedulingGates").iter().all(|gate| old.contains(gate));
    if gains_none { Allowed } else { Refused("can only lose gates") }
}

fn while_gated(update: &Update, change: &FieldChange) -> OnChange {
    if !update.old.is_set("spec.schedulingGates") {
        return FIXED;
    }
    let is_preference =
        change.route.steps().any(|it| it == Step::Field("preferredDuringSchedulingIgnoredDuringExecution"));
    // Another term, or another value, would let the pod onto more nodes.
    let is_requirements = ["matchExpressions", "matchFields"].contains(&change.key());
    let extends = |old: &Node| change.new.is_some_and(|new| new.items().starts_with(old.items()));
    if is_preference || change.old.is_none_or(|old| is_requirements && extends(old)) {
        Allowed
    } else {
        Refused("can only be added to, even while the pod has scheduling gates")
    }
}

/// The server has made the field from the annotation.
fn app_armor_field(update: &Update, change: &FieldChange) -> OnChange {
    let has_annotation = update.old.map("metadata.annotations").iter().any(|it| it.key.starts_with(APP_ARMOR_PREFIX));
    refused_if(change.old.is_some() || !has_annotation)
}

fn fixed_annotations(_: &Update, change: &FieldChange) -> OnChange {
    refused_if(change.key().starts_with(APP_ARMOR_PREFIX) || change.key() == "kubernetes.io/config.mirror")
}
