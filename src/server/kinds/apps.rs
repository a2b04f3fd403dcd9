//! Deployments, StatefulSets, DaemonSets, ReplicaSets, ReplicationControllers, and their disruption budgets.

use super::pod::POD_TEMPLATE_SPEC;
use super::*;
use crate::server::checks::selector::TemplateLabels;

const GROUP: &str = "apps";
const POD_SPEC: Option<&str> = Some("spec.template.spec");

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("spec", DEPLOYMENT_SPEC)],
        pod_spec: POD_SPEC,
        check: check_deployment,
        updates: Updates { check: check_deployment_strategy, ..FIXED_SELECTOR },
        ..kind(GROUP, "Deployment")
    },
    Strategy {
        defaults: &[within("spec", STATEFUL_SET_SPEC)],
        pod_spec: POD_SPEC,
        validates_pod_since: Some(Gate::StatefulSetTemplateValidation),
        check: check_stateful_set,
        updates: STATEFUL_SET_UPDATES,
        ..kind(GROUP, "StatefulSet")
    },
    Strategy {
        defaults: &[within("spec", DAEMON_SET_SPEC)],
        pod_spec: POD_SPEC,
        check: check_daemon_set,
        updates: FIXED_SELECTOR,
        ..kind(GROUP, "DaemonSet")
    },
    Strategy {
        defaults: &[within("spec", &[REPLICAS, TEMPLATE])],
        pod_spec: POD_SPEC,
        check: check_replica_set,
        updates: FIXED_SELECTOR,
        ..kind(GROUP, "ReplicaSet")
    },
    Strategy {
        defaults: &[LABELS_OF_TEMPLATE, within("spec", &[REPLICAS, SELECTOR_OF_TEMPLATE, TEMPLATE])],
        pod_spec: POD_SPEC,
        check: check_replication_controller,
        updates: Updates { check: check_leftover_selector, ..Updates::FREE },
        ..kind("", "ReplicationController")
    },
    Strategy {
        updates: Updates { rules: &[(&["data"], fixed)], ..Updates::FREE },
        ..kind(GROUP, "ControllerRevision")
    },
    Strategy { updates: Updates::CONDITIONAL, ..kind("policy", "PodDisruptionBudget") },
];

// Defaults

const REPLICAS: Defaulting = if_nil("replicas", Integer(1));
const REVISION_HISTORY_LIMIT: Defaulting = if_nil("revisionHistoryLimit", Integer(10));
const TEMPLATE: Defaulting = within("template", POD_TEMPLATE_SPEC);
const ROLLING_UPDATE: &str = "RollingUpdate";

const DEPLOYMENT_SPEC: Defaults = &[
    REPLICAS,
    REVISION_HISTORY_LIMIT,
    if_nil("progressDeadlineSeconds", Integer(600)),
    always("strategy"),
    within("strategy", DEPLOYMENT_STRATEGY),
    TEMPLATE,
];

const DEPLOYMENT_STRATEGY: Defaults = &[
    if_zero("type", Text(ROLLING_UPDATE)),
    of_type(ROLLING_UPDATE, &[always("rollingUpdate")]),
    within("rollingUpdate", &[if_nil("maxUnavailable", Text("25%")), if_nil("maxSurge", Text("25%"))]),
];

const DAEMON_SET_SPEC: Defaults =
    &[REVISION_HISTORY_LIMIT, always("updateStrategy"), within("updateStrategy", DAEMON_SET_UPDATE_STRATEGY), TEMPLATE];

const DAEMON_SET_UPDATE_STRATEGY: Defaults = &[
    if_zero("type", Text(ROLLING_UPDATE)),
    of_type(
        ROLLING_UPDATE,
        &[always("rollingUpdate"), within("rollingUpdate", &[if_nil("maxUnavailable", Integer(1))])],
    ),
    within("rollingUpdate", &[if_nil("maxUnavailable", Integer(0)), if_nil("maxSurge", Integer(0))]),
];

const STATEFUL_SET_SPEC: Defaults = &[
    REPLICAS,
    REVISION_HISTORY_LIMIT,
    if_zero("podManagementPolicy", Text("OrderedReady")),
    always("updateStrategy"),
    within("updateStrategy", STATEFUL_SET_UPDATE_STRATEGY),
    always("persistentVolumeClaimRetentionPolicy"),
    within(
        "persistentVolumeClaimRetentionPolicy",
        &[if_zero("whenDeleted", Text("Retain")), if_zero("whenScaled", Text("Retain"))],
    ),
    within("volumeClaimTemplates", CLAIM_TEMPLATE),
    // Older servers store one without a template.
    always("template"),
    within("template", &[always("spec")]),
    TEMPLATE,
];

const STATEFUL_SET_UPDATE_STRATEGY: Defaults = &[
    // Unlike other workloads, it gets no `rollingUpdate` if it names the type itself.
    computed(
        |strategy, _| {
            if defaults::is_zero(strategy, "type") {
                defaults::fill(strategy, "rollingUpdate", defaults::Literal::EmptyMap);
            }
        },
        &[Says("rollingUpdate", "is filled in only when `type` is not set")],
    ),
    if_zero("type", Text(ROLLING_UPDATE)),
    within(
        "rollingUpdate",
        &[
            if_nil("partition", Integer(0)),
            if_nil("maxUnavailable", Integer(1)),
            dropped_before(Gate::MaxUnavailableStatefulSet, "maxUnavailable"),
        ],
    ),
];

const CLAIM_TEMPLATE: Defaults = &[
    computed(
        |claim, _| {
            defaults::set(claim, "apiVersion", Text("v1").to_value());
            defaults::set(claim, "kind", Text("PersistentVolumeClaim").to_value());
        },
        &[Says("apiVersion", "is always set to `v1`"), Says("kind", "is always set to `PersistentVolumeClaim`")],
    ),
    always("spec"),
    within("spec", storage::CLAIM_SPEC),
    always("status"),
    within("status", &[if_zero("phase", Text("Pending"))]),
];

pub(super) const LABELS_OF_TEMPLATE: Defaulting =
    computed(label_as_template, &[Says("metadata.labels", "defaults to the labels of the pod template")]);
pub(super) const SELECTOR_OF_TEMPLATE: Defaulting =
    computed(select_template, &[Says("selector", "defaults to the labels of the pod template")]);

fn label_as_template(object: &mut Node, _: Gates) {
    if let Some(labels) = object.non_zero("spec.template.metadata.labels").cloned()
        && let Some(metadata) = object.get_mut("metadata").filter(|metadata| !metadata.is_set("labels"))
    {
        defaults::set(metadata, "labels", labels.value);
    }
}

fn select_template(spec: &mut Node, _: Gates) {
    if let Some(labels) = spec.non_zero("template.metadata.labels").filter(|_| !spec.is_set("selector")).cloned() {
        defaults::set(spec, "selector", labels.value);
    }
}

// Checks

fn check_selector(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec() else { return };
    let Some(selector) = spec.find("selector") else { return };
    if !selector.is_set("matchLabels") && !selector.is_set("matchExpressions") {
        let message = "`selector` is empty, and would select every pod in the namespace";
        faults.error(Rule::SelectorMismatch, selector, message);
    }
    TemplateLabels::of(spec).must_satisfy(selector, faults);
}

fn check_daemon_set(subject: &Subject, faults: &mut Faults) {
    check_selector(subject, faults);
    subject.check_pod(faults);
}

fn check_replica_set(subject: &Subject, faults: &mut Faults) {
    pod::warn_of_name(subject, faults);
    check_selector(subject, faults);
    subject.check_pod(faults);
}

fn check_deployment(subject: &Subject, faults: &mut Faults) {
    check_replica_set(subject, faults);
    if let Some(ready) = subject.object.find("spec.minReadySeconds")
        && let Some(deadline) = subject.object.integer("spec.progressDeadlineSeconds")
        && ready.as_i64() >= Some(deadline)
    {
        faults.must(Rule::MinAboveMax, ready, format!("must be below `progressDeadlineSeconds`, which is {deadline}"));
    }
}

fn check_replication_controller(subject: &Subject, faults: &mut Faults) {
    pod::warn_of_name(subject, faults);
    subject.check_pod(faults);
    let Some(spec) = subject.spec() else { return };
    match spec.non_zero("selector") {
        Some(selector) => TemplateLabels::of(spec).must_have(selector, faults),
        None => {
            let message = "a ReplicationController needs a `selector`, or labels in its template";
            faults.error(Rule::SelectorMismatch, spec, message);
        }
    }
}

fn check_stateful_set(subject: &Subject, faults: &mut Faults) {
    const LONGEST_NAME: usize = 52;
    let set = subject.object;
    if let Some(name) = subject.name().filter(|name| name.text("").len() > LONGEST_NAME) {
        let message = format!("a StatefulSet whose name has more than {LONGEST_NAME} characters can create no pod");
        faults.warning(Rule::PodName, name, message);
    }
    let limit = set.find("spec.revisionHistoryLimit").filter(|limit| limit.as_i64().is_some_and(i64::is_negative));
    fields::ineffective(limit, "is negative, which keeps every revision", faults);
    check_selector(subject, faults);

    let Some(pod) = subject.pod() else { return };
    let pod = pod.with_claim_templates(set.list("spec.volumeClaimTemplates"));
    if subject.validates_pod() {
        pod.check(faults);
        check_volumes(subject, &pod, faults);
    } else if faults.refusals() == 0 {
        warn_of_unrunnable_pod(subject, &pod, faults);
    }
}

/// A StatefulSet's schema leaves its volumes unconstrained, since it cannot tell which of them the server keeps.
fn check_volumes(subject: &Subject, pod: &Pod, faults: &mut Faults) {
    for volume in pod.volumes() {
        subject.server.walk(volume, "io.k8s.api.core.v1.Volume", faults);
    }
}

/// What the server will say of the pods of a template that it does not validate.
fn warn_of_unrunnable_pod(subject: &Subject, pod: &Pod, faults: &mut Faults) {
    let mut of_pod = faults.apart();
    for container in pod.containers() {
        subject.server.walk(container, "io.k8s.api.core.v1.Container", &mut of_pod);
    }
    check_volumes(subject, pod, &mut of_pod);
    pod.check(&mut of_pod);
    let mut found = crate::server::root_causes(of_pod.finish());
    for fault in found.iter_mut().filter(|fault| fault.severity == Severity::Error) {
        fault.severity = Severity::Warning;
        fault.rule = Rule::UnrunnablePod;
        fault.message = message![fault.message.clone(), ", so no pod can be created"];
    }
    faults.extend(found);
}

// Updates

const FIXED_SELECTOR: Updates = Updates {
    rules: &[(&["spec.selector"], fixed)],
    way_out: "delete it with `--cascade=orphan`, which keeps its pods running, and create it again; or give it a new name",
    ..Updates::FREE
};

const STATEFUL_SET_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"], fixed),
        (&["spec.revisionHistoryLimit"], |update, _| refused_if(!update.gates.has(Gate::MutableRevisionHistoryLimit))),
    ],
    keep_their_faults: &["metadata.name", "spec.serviceName", "spec.template", "spec.volumeClaimTemplates"],
    check: check_stateful_set_strategy,
    ..FIXED_SELECTOR
};

const LEFTOVER: &str = "the `rollingUpdate` that the server filled in stays behind";

/// The strategy's `type`, if it is now `wanted` and the stored `rollingUpdate` has a default that server-side apply leaves.
fn type_beside_leftover<'n>(update: &Update<'n>, path: &str, wanted: &str) -> Option<&'n Node<'n>> {
    let strategy = update.new.find(path).filter(|strategy| strategy.find("rollingUpdate").is_none())?;
    let stored = update.old.keyed(path, "rollingUpdate")?;
    // Leaving it out removes all that a manifest once had. A null removes only the fields that it set, and
    // newer servers keep the empty rest.
    let stays = match strategy.get("rollingUpdate") {
        Some(_) => update.gates.has(Gate::ApplyKeepsEmptyObjects) || stored.children().any(Node::is_default),
        None => stored.is_default(),
    };
    strategy.get("type").filter(|it| it.text("") == wanted && stays)
}

fn check_deployment_strategy(update: &Update, faults: &mut Faults) {
    if let Some(node) = type_beside_leftover(update, "spec.strategy", "Recreate") {
        let message = format!("under server-side apply, {LEFTOVER}, and `Recreate` forbids it");
        let help = "first apply `rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}`, and then this change";
        faults.warning(Rule::LeftoverDefault, node, message).only_under(Way::Server).help(help);
    }
}

fn check_stateful_set_strategy(update: &Update, faults: &mut Faults) {
    let Some(node) = type_beside_leftover(update, "spec.updateStrategy", "OnDelete") else { return };
    let fault = match update.new.keyed("spec.updateStrategy", "rollingUpdate") {
        Some(_) => {
            let message = format!("under server-side apply, {LEFTOVER}, and `OnDelete` forbids it");
            faults.warning(Rule::LeftoverDefault, node, message).only_under(Way::Server)
        }
        None => faults.error(Rule::LeftoverDefault, node, format!("{LEFTOVER}, and `OnDelete` forbids it")),
    };
    fault.help("first apply `rollingUpdate: {partition: 0}`, and then this change");
}

fn check_leftover_selector(update: &Update, faults: &mut Faults) {
    if let Some(labels) = update.new.find("spec.template.metadata.labels")
        && update.both(|controller| controller.find("spec.selector").is_some_and(Node::is_default))
        && update.old.map("spec.selector").iter().any(|wanted| labels.get(&wanted.key) != Some(&wanted.value))
    {
        let message = "the `selector` that the server made from the old labels stays behind, and these do not match it";
        faults.error(Rule::LeftoverDefault, labels, message).help("set `spec.selector`");
    }
}
