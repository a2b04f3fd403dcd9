//! Numbers that must be in order.

use super::Subject;
use crate::base::Topic;
use crate::go::Quantity;
use crate::releases::{Gate, Gates};
use crate::server::Faults;
use crate::yaml::Node;
use crate::yaml::unknown::is_unknown;

pub(crate) const TOPIC: Topic = Topic {
    id: "min-above-max",
    summary: "A number is above another that bounds it.",
    details: "\
An autoscaler's `minReplicas` may not pass its `maxReplicas`, a NetworkPolicy's `port` its `endPort`, or a `sleep` \
hook the pod's grace period. In a LimitRange, `min`, `defaultRequest`, `default` and `max` go in that order. A \
Deployment's `minReadySeconds` stays below `progressDeadlineSeconds`, and a Job's indexes below its `completions`. \
In a DeploymentConfig, `minReadySeconds`, `timeoutSeconds` and `activeDeadlineSeconds` go in that order.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec else { return };
    match subject.kind {
        "HorizontalPodAutoscaler" => at_most(spec, "minReplicas", "maxReplicas", faults),
        "NetworkPolicy" => ["ingress[].ports[]", "egress[].ports[]"].iter().for_each(|ports| {
            spec.each(ports, &mut |port| at_most(port, "port", "endPort", faults));
        }),
        "PriorityLevelConfiguration" => spec.each("limited.limitResponse.queuing", &mut |queuing| {
            let or = |field, default| integer_or(queuing, field, default).map(|it| if it == 0 { default } else { it });
            let Some((hand, queues)) = or("handSize", 8).zip(or("queues", 64)) else { return };
            let at = queuing.find("handSize").or(queuing.find("queues")).unwrap_or(queuing);
            if hand > queues {
                faults.error(TOPIC.id, at, format_args!("`handSize`, {hand}, must be at most `queues`, {queues}"));
            } else if ((queues as f64).log2() * hand as f64).ceil() > 60.0 {
                faults.error(TOPIC.id, at, "`handSize` times the binary logarithm of `queues` must be at most 60");
            }
        }),
        "Deployment" => {
            if let (Some(ready), Some(deadline)) =
                (spec.find("minReadySeconds"), integer_or(spec, "progressDeadlineSeconds", 600))
                && ready.as_i64() >= Some(deadline)
            {
                faults.must(TOPIC.id, ready, format!("must be below `progressDeadlineSeconds`, which is {deadline}"));
            }
        }
        "DeploymentConfig" => deployment_times(spec, faults),
        "LimitRange" => spec.list("limits").iter().for_each(|item| limit_range(item, faults)),
        _ => {}
    }
    if let Some(job) = subject.job() {
        indexes(job, subject.gates, faults);
    }
    if let Some(grace) = subject.pod.and_then(|pod| integer_or(pod, "terminationGracePeriodSeconds", 30))
        && subject.gates.has(Gate::PodLifecycleSleepAction)
    {
        for lifecycle in subject.containers().filter_map(|container| container.find("lifecycle")) {
            let sleeps = ["postStart.sleep.seconds", "preStop.sleep.seconds"]
                .into_iter()
                .filter_map(|hook| lifecycle.find(hook));
            // The server makes a negative grace period one second.
            for seconds in sleeps.filter(|seconds| seconds.as_i64() > Some(if grace < 0 { 1 } else { grace })) {
                let demand = format!("must be at most `terminationGracePeriodSeconds`, which is {grace}");
                faults.must(TOPIC.id, seconds, demand);
            }
        }
    }
}

/// Nothing if the field is set but is no number, as a Template's parameter is not.
fn integer_or(parent: &Node, field: &str, default: i64) -> Option<i64> {
    parent.find(field).map_or(Some(default), Node::as_i64)
}

fn at_most(parent: &Node, low: &str, high: &str, faults: &mut Faults) {
    if let (Some(node), Some(bound)) = (parent.find(low), parent.integer(high))
        && node.as_i64() > Some(bound)
    {
        faults.must(TOPIC.id, node, format!("must be at most `{high}`, which is {bound}"));
    }
}

fn deployment_times(spec: &Node, faults: &mut Faults) {
    // A strategy of the default type gets `rollingParams`, and those count before any others.
    let (kind, has) = (spec.text("strategy.type"), |parameters| spec.find(parameters).is_some());
    let path = match kind {
        _ if ["", "Rolling"].contains(&kind) || has("strategy.rollingParams") => {
            "strategy.rollingParams.timeoutSeconds"
        }
        _ => "strategy.recreateParams.timeoutSeconds",
    };
    let has_timeout = kind != "Custom" || has("strategy.rollingParams") || has("strategy.recreateParams");
    let (Some(timeout), Some(deadline)) =
        (integer_or(spec, path, 600), integer_or(spec, "strategy.activeDeadlineSeconds", 21_600))
    else {
        return;
    };
    if spec.find("strategy").is_some_and(|strategy| strategy.is_unknown() || is_unknown(kind)) {
        return;
    }
    let limit = if timeout > 0 { timeout.min(deadline) } else { deadline };
    if let Some(ready) = spec.find("minReadySeconds").filter(|ready| ready.as_i64() >= Some(limit)) {
        faults.must(TOPIC.id, ready, format!("must be below the deployment's time-out, which is {limit} seconds"));
    }
    match (spec.find("strategy.activeDeadlineSeconds"), spec.find(path)) {
        _ if !has_timeout || timeout < deadline => {}
        (Some(node), _) => {
            _ = faults.must(TOPIC.id, node, format!("must be above `timeoutSeconds`, which is {timeout}"))
        }
        (_, Some(node)) => {
            _ = faults.must(TOPIC.id, node, format!("must be below `activeDeadlineSeconds`, which is {deadline}"))
        }
        _ => {}
    }
}

fn limit_range(item: &Node, faults: &mut Faults) {
    const ORDER: [&str; 4] = ["min", "defaultRequest", "default", "max"];
    let amount =
        |field: &str, resource: &str| item.keyed(field, resource).and_then(|node| Some((node, node.amount()?)));
    for (at, low) in ORDER.iter().enumerate() {
        for entry in item.map(low) {
            let mut bounds = ORDER[at + 1..].iter().filter_map(|high| Some((high, amount(high, &entry.key)?)));
            if let Some((high, (node, _))) = bounds.find(|(_, (_, bound))| entry.value.amount().as_ref() > Some(bound))
            {
                let demand = format!("in `{low}` must be at most that in `{high}`, which is {}", faults.show(node));
                faults.must(TOPIC.id, &entry.value, demand);
            }
        }
    }
    for entry in item.map("maxLimitRequestRatio") {
        let milli = |quantity: Quantity| Some(quantity.thousandths()? as f64);
        let [min, max] = ["min", "max"].map(|field| amount(field, &entry.key).and_then(|(_, amount)| milli(amount)));
        let widest = min.zip(max).map_or(f64::INFINITY, |(min, max)| max / min);
        if entry.value.amount().and_then(milli).is_some_and(|ratio| ratio < 1000.0 || ratio / 1000.0 > widest) {
            faults.must(TOPIC.id, &entry.value, "in `maxLimitRequestRatio` must be from 1 to `max` divided by `min`");
        }
    }
}

fn indexes(job: &Node, gates: Gates, faults: &mut Faults) {
    at_most(job, "maxFailedIndexes", "completions", faults);
    job.each("podFailurePolicy.rules[].onExitCodes", &mut |requirement| {
        let codes = requirement.list("values");
        if let Some(pair) =
            codes.windows(2).find(|pair| pair[1].as_i64().is_some_and(|next| pair[0].as_i64() > Some(next)))
        {
            faults.must(TOPIC.id, &pair[1], "must not be below the exit code before it");
        }
        if let Some(zero) = codes.iter().find(|code| code.as_i64() == Some(0) && requirement.text("operator") == "In") {
            faults.must(TOPIC.id, zero, "must be an exit code other than 0 under the operator `In`");
        }
    });
    let Some(completions) = job.integer("completions").filter(|_| gates.has(Gate::JobSuccessPolicy)) else { return };
    for rule in job.list("successPolicy.rules") {
        let mut available = completions;
        if let Some(node) = rule.find("succeededIndexes") {
            let Some(count) = count_indexes(node.text(""), completions) else {
                let demand = format!("must be rising indexes below `completions`, which is {completions}");
                faults.must(TOPIC.id, node, demand);
                continue;
            };
            available = count;
        }
        if let Some(count) = rule.find("succeededCount").filter(|count| count.as_i64() > Some(available)) {
            faults.must(TOPIC.id, count, format!("must be at most the number of indexes, which is {available}"));
        }
    }
}

/// How many indexes `0,2-4` names, if they rise and stay below `completions`.
fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    let (mut count, mut next) = (0, 0);
    for interval in text.split_terminator(',') {
        let (first, last) = interval.split_once('-').unwrap_or((interval, interval));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first < next || last < first || last >= completions {
            return None;
        }
        (count, next) = (count + last - first + 1, last + 1);
    }
    Some(count)
}
