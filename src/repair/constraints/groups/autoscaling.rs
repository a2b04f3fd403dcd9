//! HorizontalPodAutoscalers.

use super::*;

const SCALES: Constraint = all(&[
    required("scaleTargetRef", OBJECT),
    since(
        ScaleTargetValidation,
        &[within(
            "scaleTargetRef",
            &[unless(is("kind", &["ReplicationController"]), &[required("apiVersion", GROUP_AND_VERSION)])],
        )],
    ),
    required("maxReplicas", POSITIVE),
    before(HpaScaleToZero, &[field("minReplicas", POSITIVE)]),
    since(HpaScaleToZero, &[field("minReplicas", NON_NEGATIVE)]),
]);
const TARGET: Constraint = required("target", OBJECT);
const METRIC: Constraint = required("metric", OBJECT);
const RESOURCE_TARGET: Constraint = within("target", &[exactly_one(SET, &["averageUtilization", "averageValue"])]);

#[rustfmt::skip]
pub(super) const COMMON: &[Declaration] = &[
    on("HorizontalPodAutoscaler", &[NAMESPACED, required("spec", OBJECT)]),
    on("CrossVersionObjectReference", &[
        required("kind", PATH_SEGMENT),
        required("name", PATH_SEGMENT),
        since(ScaleTargetValidation, &[
            field("apiVersion", text(
                "^[^/]*/?[^/]*$",
                "a version, with or without a group, such as `apps/v1`",
            ).or_empty()),
        ]),
    ]),
];

#[rustfmt::skip]
pub(super) const V1: &[Declaration] = &[
    on("HorizontalPodAutoscalerSpec", &[SCALES, field("targetCPUUtilizationPercentage", POSITIVE)]),
];

#[rustfmt::skip]
pub(super) const V2: &[Declaration] = &[
    on("HorizontalPodAutoscalerSpec", &[SCALES, since(HpaScaleToZero, &[reported_as(Rule::ConflictingFields, &[
        when(matches("minReplicas", range(0, 0)), &[somewhere(
            one_of(&["Object", "External"]).called("a metric of type `Object` or `External`"),
            &["metrics[].type"],
        )]),
    ])])]),
    on("MetricSpec", &[
        required("type", one_of(&["Resource", "ContainerResource", "Pods", "Object", "External"])),
        at_most_one(OBJECT, &["resource", "containerResource", "pods", "object", "external"]),
        when(is("type", &["Resource"]), &[required("resource", OBJECT)]),
        when(is("type", &["ContainerResource"]), &[required("containerResource", OBJECT)]),
        when(is("type", &["Pods"]), &[required("pods", OBJECT)]),
        when(is("type", &["Object"]), &[required("object", OBJECT)]),
        when(is("type", &["External"]), &[required("external", OBJECT)]),
    ]),
    on("ResourceMetricSource", &[required("name", TEXT), TARGET, RESOURCE_TARGET]),
    on("ContainerResourceMetricSource", &[
        required("name", CONTAINER_RESOURCE),
        required("container", DNS_LABEL),
        TARGET,
        RESOURCE_TARGET,
    ]),
    on("PodsMetricSource", &[METRIC, TARGET, within("target", &[required("averageValue", SET)])]),
    on("ObjectMetricSource", &[
        required("describedObject", OBJECT),
        METRIC,
        TARGET,
        within("target", &[at_least_one(SET, &["value", "averageValue"])]),
    ]),
    on("ExternalMetricSource", &[METRIC, TARGET, within("target", &[exactly_one(SET, &["value", "averageValue"])])]),
    on("MetricIdentifier", &[required("name", PATH_SEGMENT), unvalidated("selector")]),
    on("MetricTarget", &[
        required("type", one_of(&["Utilization", "Value", "AverageValue"])),
        field("value", POSITIVE_QUANTITY),
        field("averageValue", POSITIVE_QUANTITY),
        field("averageUtilization", POSITIVE),
    ]),
    on("HPAScalingRules", &[
        field("stabilizationWindowSeconds", range(0, 3600)),
        field("selectPolicy", one_of(&["Max", "Min", "Disabled"])),
        field("policies", LIST),
        since(HpaConfigurableTolerance, &[field("tolerance", NON_NEGATIVE_QUANTITY)]),
    ]),
    on("HPAScalingPolicy", &[
        required("type", one_of(&["Pods", "Percent"])),
        required("value", POSITIVE),
        required("periodSeconds", range(1, 1800)),
    ]),
];
