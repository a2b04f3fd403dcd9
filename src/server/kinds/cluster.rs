//! Namespaces, Nodes, Events, certificates, leases, priorities, runtimes and flow control.

use super::*;
use crate::base::Route;
use crate::go;
use crate::server::Fault;
use crate::server::rules::missing_field;

const FLOW_CONTROL: &str = "flowcontrol.apiserver.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[
            within("metadata", &[NAME_LABEL]),
            always("spec"),
            within("spec", &[if_zero("finalizers", Written("[kubernetes]"))]),
        ],
        updates: IGNORED_SPEC,
        ..kind("", "Namespace")
    },
    Strategy {
        defaults: &[within("status", &[computed(allocate_capacity, &[Says("allocatable", "defaults to `capacity`")])])],
        check: check_node,
        updates: NODE_UPDATES,
        ..kind("", "Node")
    },
    Strategy { check: check_event, ..kind("", "Event") },
    Strategy {
        version: Some("v1"),
        updates: Updates { rules: &[(&["metadata", "series"], free), (&["*"], fixed)], ..Updates::FREE },
        ..kind("events.k8s.io", "Event")
    },
    Strategy {
        check: check_certificate_request,
        updates: IGNORED_SPEC,
        ..kind("certificates.k8s.io", "CertificateSigningRequest")
    },
    Strategy {
        updates: Updates { rules: &[(&["spec.signerName"], fixed)], ..Updates::FREE },
        ..kind("certificates.k8s.io", "ClusterTrustBundle")
    },
    Strategy { updates: Updates::CONDITIONAL, ..kind("coordination.k8s.io", "Lease") },
    Strategy {
        updates: Updates { rules: &[(&["spec.leaseName"], fixed)], ..Updates::FREE },
        ..kind("coordination.k8s.io", "LeaseCandidate")
    },
    Strategy {
        defaults: &[if_nil("preemptionPolicy", Text("PreemptLowerPriority"))],
        updates: Updates { rules: &[(&["value", "preemptionPolicy"], fixed)], ..Updates::FREE },
        ..kind("scheduling.k8s.io", "PriorityClass")
    },
    Strategy {
        check: check_runtime_class,
        updates: Updates { rules: &[(&["handler"], fixed)], ..Updates::CONDITIONAL },
        ..kind("node.k8s.io", "RuntimeClass")
    },
    Strategy {
        defaults: &[within("spec", &[if_zero("matchingPrecedence", Integer(1000))])],
        ..kind(FLOW_CONTROL, "FlowSchema")
    },
    Strategy {
        defaults: &[within("spec", PRIORITY_LEVEL_SPEC)],
        check: check_priority_level,
        ..kind(FLOW_CONTROL, "PriorityLevelConfiguration")
    },
];

/// An update leaves the stored `spec` in place.
const IGNORED_SPEC: Updates = Updates { overlooks: is_in_spec, ..Updates::FREE };

fn is_in_spec(_: &Update, fault: &Fault) -> bool {
    fault.route.is_within(&Route::pattern("spec"))
}

// Namespaces

const NAME_LABEL: Defaulting =
    computed(label_with_name, &[Says("labels", "always gets `kubernetes.io/metadata.name`, which holds the name")]);

fn label_with_name(metadata: &mut Node, _: Gates) {
    let Some(name) = metadata.non_zero("name").cloned() else { return };
    defaults::fill(metadata, "labels", defaults::Literal::EmptyMap);
    if let Some(labels) = metadata.get_mut("labels") {
        defaults::set(labels, "kubernetes.io/metadata.name", name.value);
    }
}

// Nodes

fn allocate_capacity(status: &mut Node, _: Gates) {
    if status.find("allocatable").is_none() {
        defaults::fill_keys(status, "capacity", "allocatable");
    }
}

fn check_node(subject: &Subject, faults: &mut Faults) {
    let node = subject.object;
    annotations::must_be_json_list(node, "scheduler.alpha.kubernetes.io/taints", faults);
    annotations::must_be_json_object(node, "scheduler.alpha.kubernetes.io/preferAvoidPods", faults);
    deprecated("spec.configSource", "ignored from Kubernetes 1.24 on", "configure the kubelet by file")
        .check_field(node, faults);
    deprecated("spec.externalID", "deprecated since Kubernetes 1.13, and unused", "remove it")
        .check_field(node, faults);
    addresses::one_per_family(pod_ranges(single_range(node), node.list("spec.podCIDRs")), faults);
    addresses::check_spelling(node, &["spec.podCIDR", "spec.podCIDRs[]"], subject.gates, faults);
    distinct::by_two_fields(node.list("spec.taints"), "key", "effect", faults);
}

fn single_range<'n>(node: &'n Node<'n>) -> &'n [Node<'n>] {
    node.non_zero("spec.podCIDR").map_or(&[], std::slice::from_ref)
}

/// The server keeps both fields, and the single range wins if they disagree.
fn pod_ranges<'n>(single: &'n [Node<'n>], all: &'n [Node<'n>]) -> &'n [Node<'n>] {
    if all.starts_with(single) { all } else { single }
}

const NODE_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.podCIDR", "spec.podCIDRs"], same_pod_ranges),
        (&["spec.providerID"], update::once_set),
        (&["spec.externalID"], fixed),
    ],
    ..Updates::FREE
};

fn same_pod_ranges(update: &Update, _: &FieldChange) -> OnChange {
    let stored = pod_ranges(single_range(update.old), update.old.list("spec.podCIDRs"));
    // What neither manifest has stays as it is stored.
    let is_unmentioned = |path| update.both(|node| !node.is_set(path));
    let single = if is_unmentioned("spec.podCIDR") { &stored[..stored.len().min(1)] } else { single_range(update.new) };
    let all = if is_unmentioned("spec.podCIDRs") { stored } else { update.new.list("spec.podCIDRs") };
    refused_if(!stored.is_empty() && pod_ranges(single, all) != stored)
}

// Events

fn check_event(subject: &Subject, faults: &mut Faults) {
    let event = subject.object;
    if event.is_set("eventTime") {
        for field in ["reportingComponent", "reportingInstance", "action", "reason"] {
            if !event.is_set(field) {
                missing_field::report(event, field, faults);
            }
        }
    } else if event.find("eventTime").is_none() {
        let involved = event.non_zero("involvedObject.namespace");
        fields::must_agree(involved, event.non_zero("metadata.namespace"), "the Event's own namespace", faults);
    }
}

// Certificates

fn check_certificate_request(subject: &Subject, faults: &mut Faults) {
    let Some(request) = subject.object.non_zero("spec.request") else { return };
    let Some(pem) = go::decode_base64(request.text("")) else { return };
    let pem = String::from_utf8_lossy(&pem);
    let block = pem.split_once("-----BEGIN CERTIFICATE REQUEST-----").and_then(|(_, rest)| rest.split_once("-----END"));
    // A DER sequence that is long enough to hold a key starts so, unless headers come first.
    let is_request = |body: &str| body.starts_with("MI") || body.starts_with("MH") || body.contains(':');
    if !block.is_some_and(|(body, _)| is_request(body.trim_start())) {
        faults.error(Rule::CertificateRequest, request, "`request` must be the base64 of a PEM `CERTIFICATE REQUEST`");
    }
}

// RuntimeClasses

fn check_runtime_class(subject: &Subject, faults: &mut Faults) {
    deprecation::check_node_selector(subject.object, "scheduling.nodeSelector", faults);
    amounts::check_huge_pages(subject.object.map("overhead.podFixed").iter(), faults);
}

// Flow control

const LENDABLE_PERCENT: Defaulting = if_nil("lendablePercent", Integer(0));

const PRIORITY_LEVEL_SPEC: Defaults = &[
    within("exempt", &[if_nil("nominalConcurrencyShares", Integer(0)), LENDABLE_PERCENT]),
    within(
        "limited",
        &[
            if_nil("nominalConcurrencyShares", Integer(30)),
            LENDABLE_PERCENT,
            within("limitResponse", &[within("queuing", QUEUING)]),
        ],
    ),
];

const QUEUING: Defaults =
    &[if_zero("handSize", Integer(8)), if_zero("queues", Integer(64)), if_zero("queueLengthLimit", Integer(50))];

fn check_priority_level(subject: &Subject, faults: &mut Faults) {
    let Some(queuing) = subject.object.find("spec.limited.limitResponse.queuing") else { return };
    let Some((hand, queues)) = queuing.integer("handSize").zip(queuing.integer("queues")) else { return };
    let blamed = queuing.written("handSize").or(queuing.written("queues")).unwrap_or(queuing);
    if hand > queues {
        faults.error(Rule::MinAboveMax, blamed, format_args!("`handSize`, {hand}, must be at most `queues`, {queues}"));
    } else if ((queues as f64).log2() * hand as f64).ceil() > 60.0 {
        faults.error(Rule::MinAboveMax, blamed, "`handSize` times the binary logarithm of `queues` must be at most 60");
    }
}
