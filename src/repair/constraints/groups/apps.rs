//! Workloads that keep running, and their disruption budgets.

use super::pod::{IMAGES, POD_ANNOTATIONS, POD_SPEC};
use super::*;

pub(super) const KEEPS_RUNNING: Constraint = all(&[
    field("restartPolicy", one_of(&["Always"]).or_empty().called("`Always`: only Jobs and bare Pods may end")),
    forbidden("activeDeadlineSeconds"),
]);
pub(super) const ROLLING_BOUNDS: Constraint = all(&[
    field("maxSurge", COUNT_OR_PERCENT),
    field("maxUnavailable", COUNT_OR_SHARE),
    when(matches("maxSurge", ZERO), &[field("maxUnavailable", NOT_ZERO)]),
]);
const HAS_SELECTOR: Constraint = all(&[required("selector", OBJECT), field("minReadySeconds", NON_NEGATIVE)]);
const CONTROLS_PODS: Constraint =
    all(&[HAS_SELECTOR, required("template", OBJECT), within("template.spec", &[IMAGES, KEEPS_RUNNING])]);
const RETENTION: Value = one_of(&["Retain", "Delete"]).or_empty();
const UPDATE_TYPE: Constraint = field("type", one_of(&["RollingUpdate", "OnDelete"]).or_empty());

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Deployment", &[NAMESPACED, required("spec", OBJECT), reported_as(Rule::AnnotationValue, &[
        within("metadata.annotations", &[field("deprecated.deployment.rollback.to", QUOTED_INTEGER.or_empty())]),
    ])]),
    on("DaemonSet", &[NAMESPACED, required("spec", OBJECT), reported_as(Rule::AnnotationValue, &[
        within("metadata.annotations", &[field("deprecated.daemonset.template.generation", QUOTED_INTEGER)]),
    ])]),
    on("ReplicaSet", &[NAMESPACED, required("spec", OBJECT)]),
    on("DeploymentSpec", &[
        CONTROLS_PODS,
        field("replicas", NON_NEGATIVE),
        field("revisionHistoryLimit", NON_NEGATIVE),
        field("progressDeadlineSeconds", POSITIVE),
    ]),
    on("DeploymentStrategy", &[
        field("type", one_of(&["RollingUpdate", "Recreate"]).or_empty()),
        when(is("type", &["Recreate"]), &[forbidden("rollingUpdate")]),
    ]),
    on("RollingUpdateDeployment", &[ROLLING_BOUNDS]),
    on("ReplicaSetSpec", &[CONTROLS_PODS, field("replicas", NON_NEGATIVE)]),
    on("DaemonSetSpec", &[CONTROLS_PODS, field("revisionHistoryLimit", NON_NEGATIVE)]),
    on("DaemonSetUpdateStrategy", &[
        UPDATE_TYPE,
        unless(is("type", &["OnDelete"]), &[within("rollingUpdate", &[
            field("maxSurge", COUNT_OR_SHARE),
            field("maxUnavailable", COUNT_OR_SHARE),
            either(
                matches("maxSurge", NOT_ZERO),
                &[required("maxUnavailable", ZERO)],
                &[field("maxUnavailable", NOT_ZERO)],
            ),
        ])]),
    ]),

    on("StatefulSet", &[
        HAS_METADATA,
        within("metadata", &[
            HAS_NAME,
            field("name", DNS_LABEL.or_empty()),
            field("generateName", DNS_SUBDOMAIN_PREFIX),
            IN_NAMESPACE,
            DOMAIN_FINALIZERS,
        ]),
        required("spec", OBJECT),
    ]),
    on("StatefulSetSpec", &[
        HAS_SELECTOR,
        // Older servers store any pod template and any claim, and the controller then fails to create them.
        before(StatefulSetTemplateValidation, &[unvalidated("template"), unvalidated("volumeClaimTemplates")]),
        since(StatefulSetTemplateValidation, &[
            // A claim replaces the volume of its name, so `validate` checks the other volumes by a rule.
            unvalidated("template.spec.volumes"),
            unvalidated("template.metadata"),
            required("template", OBJECT),
            within("template", &[required("spec", OBJECT), within("spec", &[POD_SPEC, IMAGES])]),
            unvalidated("volumeClaimTemplates[].metadata"),
            within("volumeClaimTemplates[]", &[
                required("metadata", OBJECT),
                within("metadata", &[required("name", DNS_LABEL)]),
                required("spec", OBJECT),
                within("spec.dataSource", storage::DATA_SOURCE),
            ]),
        ]),
        within("template.metadata", &[LABELS_AND_ANNOTATIONS]),
        within("template", &[POD_ANNOTATIONS]),
        within("template.spec", &[KEEPS_RUNNING]),
        since(StatefulSetServiceNameValidation, &[field("serviceName", DNS_LABEL.or_empty())]),
        field("replicas", NON_NEGATIVE),
        field("podManagementPolicy", one_of(&["OrderedReady", "Parallel"]).or_empty()),
    ]),
    on("StatefulSetUpdateStrategy", &[UPDATE_TYPE, when(is("type", &["OnDelete"]), &[forbidden("rollingUpdate")])]),
    on("RollingUpdateStatefulSetStrategy", &[
        field("partition", NON_NEGATIVE),
        since(MaxUnavailableStatefulSet, &[field("maxUnavailable", COUNT_OR_SHARE), field("maxUnavailable", NOT_ZERO)]),
    ]),
    on("StatefulSetOrdinals", &[field("start", NON_NEGATIVE)]),
    on("StatefulSetPersistentVolumeClaimRetentionPolicy", &[
        field("whenDeleted", RETENTION),
        field("whenScaled", RETENTION),
    ]),
    on("ControllerRevision", &[
        NAMESPACED,
        before(ControllerRevisionDataValidation, &[required("data", SET)]),
        since(ControllerRevisionDataValidation, &[required("data", OBJECT)]),
        field("revision", NON_NEGATIVE),
    ]),
];

#[rustfmt::skip]
pub(super) const CORE: &[Declaration] = &[
    on("ReplicationController", &[NAMESPACED, required("spec", OBJECT)]),
    on("ReplicationControllerSpec", &[
        required("template", OBJECT),
        within("template.spec", &[IMAGES, KEEPS_RUNNING]),
        field("replicas", NON_NEGATIVE),
        field("minReadySeconds", NON_NEGATIVE),
    ]),
];

#[rustfmt::skip]
pub(super) const POLICY: &[Declaration] = &[
    on("PodDisruptionBudget", &[HAS_METADATA, within("metadata", &[FREELY_NAMED, IN_NAMESPACE])]),
    on("PodDisruptionBudgetSpec", &[
        field("minAvailable", COUNT_OR_SHARE),
        field("maxUnavailable", COUNT_OR_SHARE),
        at_most_one(SET, &["minAvailable", "maxUnavailable"]),
        field("unhealthyPodEvictionPolicy", one_of(&["IfHealthyBudget", "AlwaysAllow"])),
    ]),
    on("Eviction", &[unvalidated("metadata")]),
];
