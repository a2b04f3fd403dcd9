//! HorizontalPodAutoscalers.

use super::*;

const AUTOSCALER: Strategy = Strategy {
    defaults: &[within("spec", &[MIN_REPLICAS]), computed(default_cpu_target)],
    check: |subject, faults| {
        if let Some(spec) = subject.spec() {
            fields::at_most(spec, "minReplicas", "maxReplicas", faults);
        }
    },
    updates: Updates {
        keep_their_faults: &[
            "spec.minReplicas",
            "spec.scaleTargetRef.apiVersion",
            "spec.metrics.object.describedObject.apiVersion",
        ],
        ..Updates::FREE
    },
    ..kind("autoscaling", "HorizontalPodAutoscaler")
};

pub(super) const KINDS: &[Strategy] =
    &[Strategy { version: Some("v2"), defaults: &[within("spec", SPEC_OF_V2)], ..AUTOSCALER }, AUTOSCALER];

const MIN_REPLICAS: Defaulting = if_nil("minReplicas", Integer(1));

/// v1 keeps its other metrics in an annotation.
fn default_cpu_target(autoscaler: &mut Node, _: Gates) {
    if autoscaler.keyed("metadata.annotations", "autoscaling.alpha.kubernetes.io/metrics").is_none()
        && let Some(spec) = autoscaler.find_mut("spec")
    {
        defaults::fill(spec, "targetCPUUtilizationPercentage", Integer(80));
    }
}

const SPEC_OF_V2: Defaults = &[
    MIN_REPLICAS,
    if_zero(
        "metrics",
        Written("[{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]"),
    ),
    within(
        "behavior",
        &[always("scaleUp"), within("scaleUp", SCALE_UP), always("scaleDown"), within("scaleDown", SCALE_DOWN)],
    ),
];

const SCALE_UP: Defaults = &[
    SELECT_POLICY,
    TOLERANCE,
    if_nil("stabilizationWindowSeconds", Integer(0)),
    if_nil(
        "policies",
        Written("[{type: Pods, value: 4, periodSeconds: 15}, {type: Percent, value: 100, periodSeconds: 15}]"),
    ),
];

const SCALE_DOWN: Defaults =
    &[SELECT_POLICY, TOLERANCE, if_nil("policies", Written("[{type: Percent, value: 100, periodSeconds: 15}]"))];

const SELECT_POLICY: Defaulting = if_nil("selectPolicy", Text("Max"));
const TOLERANCE: Defaulting = dropped_before(Gate::HpaConfigurableTolerance, "tolerance");
