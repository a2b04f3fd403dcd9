//! HorizontalPodAutoscalers.

use super::*;

const AUTOSCALER: Strategy = Strategy {
    defaults: &[within("spec", &[MIN_REPLICAS]), CPU_TARGET],
    check: |subject, faults| {
        if let Some(spec) = subject.spec() {
            fields::at_most(spec, "minReplicas", "maxReplicas", faults);
        }
        check_other_metrics(subject.object, faults);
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

/// Where v1 keeps the metrics that it has no field for.
const OTHER_METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";

/// Each type, its field, the names that it needs, and the targets of which it needs one.
const METRICS_OF_V1: [(&str, &str, &[&str], &[&str]); 5] = [
    ("Object", "object", &["metricName", "target.kind", "target.name"], &["targetValue", "averageValue"]),
    ("Pods", "pods", &["metricName"], &["targetAverageValue"]),
    ("Resource", "resource", &["name"], &["targetAverageUtilization", "targetAverageValue"]),
    (
        "ContainerResource",
        "containerResource",
        &["name", "container"],
        &["targetAverageUtilization", "targetAverageValue"],
    ),
    ("External", "external", &["metricName"], &["targetValue", "targetAverageValue"]),
];

const MIN_REPLICAS: Defaulting = if_nil("minReplicas", Integer(1));

const CPU_UTILIZATION: Defaults = &[if_nil("targetCPUUtilizationPercentage", Integer(80))];
const CPU_TARGET: Defaulting =
    when("no annotation holds other metrics", lacks_other_metrics, &[within("spec", CPU_UTILIZATION)]);

fn lacks_other_metrics(autoscaler: &Node) -> bool {
    let annotation = annotations::annotation(autoscaler, OTHER_METRICS);
    annotation.is_none_or(|it| !it.is_unknown() && problems_of_metrics(it).is_none_or(|metrics| metrics.is_empty()))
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

/// The server passes over an annotation that it cannot decode, and validates one that it can.
fn check_other_metrics(autoscaler: &Node, faults: &mut Faults) {
    let annotation = annotations::annotation(autoscaler, OTHER_METRICS);
    let Some(annotation) = annotation.filter(|_| autoscaler.text("apiVersion") == "autoscaling/v1") else { return };
    if let Some(problem) = problems_of_metrics(annotation).into_iter().flatten().flatten().next() {
        faults.error(Rule::AnnotationValue, annotation, format!("a metric in `{OTHER_METRICS}` {problem}"));
    }
}

/// What is wrong with each, if they decode.
fn problems_of_metrics(annotation: &Node) -> Option<Vec<Option<String>>> {
    let json = serde_json::from_str(annotation.text("")).ok()?;
    let mut metrics = Node::from_json(&json, annotation.span);
    // Go matches the names of fields in any case.
    metrics.visit_mut(&mut |node| {
        if let Value::Map(entries) = &mut node.value {
            for entry in entries {
                entry.key = entry.key.to_lowercase().into();
            }
        }
    });
    metrics.items().iter().map(problem_of_metric).collect()
}

/// `None` if it does not decode.
fn problem_of_metric(metric: &Node) -> Option<Option<String>> {
    let find = |holder, path: &str| Node::find(holder, &path.to_lowercase());
    let sources = Vec::from_iter(METRICS_OF_V1.iter().filter_map(|row| Some((row, find(metric, row.1)?))));
    let mut decodes = metric.is_map() && find(metric, "type").is_none_or(|it| it.as_str().is_some());
    for ((.., names, targets), source) in &sources {
        let is_amount = |field: &&str| match find(source, field) {
            Some(target) if field.ends_with("Utilization") => target.as_i64().is_some(),
            target => target.is_none_or(|target| target.quantity().is_some()),
        };
        decodes &= source.is_map() && targets.iter().all(is_amount);
        decodes &= names.iter().filter_map(|name| find(source, name)).all(|name| name.as_str().is_some());
    }
    let [((kind, field, names, targets), source)] = sources[..] else {
        return decodes.then(|| Some("must have exactly one source, such as `resource`".into()));
    };
    let is_positive = |target: &&str| find(source, target).and_then(Node::quantity).is_some_and(|it| it.signum() > 0);
    let problem = if metric.text("type") != *kind {
        Some(format!("has `{field}`, so its `type` must be `{kind}`"))
    } else if let Some(name) = names.iter().find(|name| find(source, name).is_none_or(Node::is_zero)) {
        Some(format!("needs `{field}.{name}`"))
    } else if !targets.iter().any(is_positive) {
        Some(format!("needs {} above zero", crate::base::wording::alternatives(targets.iter())))
    } else {
        None
    };
    decodes.then_some(problem)
}
