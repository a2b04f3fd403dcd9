use rustc_hash::FxHashMap;

use super::quantity;
use crate::quantity::Quantity;
use crate::topic::Topic;
use crate::validate::{Context, Faults, Severity, pods};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "request-over-limit",
    summary: "A resource request is above its limit",
    details: "The server refuses a pod, or a workload's pod template, that requests more of a resource than its \
              limit allows. In a custom resource it is a warning: the server stores the resource, and refuses the \
              pods that a controller makes from it.",
};

/// `cx` is `None` for a pod in a custom resource.
pub(crate) fn check(pod: &Node, cx: Option<&Context>, faults: &mut Faults) {
    // Before 1.34 the server looked neither into a StatefulSet's pod template nor at a pod's own resources.
    let is_recent = |cx: &Context| cx.kubernetes().is_none_or(|version| version.series() >= (1, 34));
    let severity = |is_refused: bool| if is_refused { Severity::Error } else { Severity::Warning };
    let in_containers = severity(cx.is_some_and(|cx| is_recent(cx) || cx.kind != "StatefulSet"));
    for resources in pods::containers(pod).filter_map(|container| container.get("resources")) {
        compare(resources, in_containers, faults);
    }
    if let Some(resources) = pod.get("resources") {
        compare(resources, severity(cx.is_some_and(is_recent)), faults);
    }
}

fn compare(resources: &Node, severity: Severity, faults: &mut Faults) {
    let (Some(requests), Some(limits)) = (resources.get("requests"), resources.get("limits")) else { return };
    let limits: FxHashMap<&str, &Node> = limits.entries().iter().map(|limit| (&*limit.key, &limit.value)).collect();
    for request in requests.entries() {
        let Some(&limit) = limits.get(&*request.key) else { continue };
        // The server takes null for 0, and rounds up to thousandths before it compares.
        let text = |node| quantity::text_of(node).unwrap_or(if Node::is_null(node) { "0" } else { "" }.into());
        let thousandths = |node| Some(Quantity::parse(&text(node))?.nanos()?.checked_add(999_999)? / 1_000_000);
        let Some((asked, allowed)) = thousandths(&request.value).zip(thousandths(limit)) else { continue };
        // A limit that is wrong in itself has its own finding.
        if asked > allowed && !faults.iter().any(|fault| fault.span == limit.span && fault.severity == Severity::Error)
        {
            let message = format!(
                "the {} request of {} is above its limit of {}",
                request.key,
                text(&request.value),
                text(limit)
            );
            faults.add(severity, TOPIC.id, &request.value, None, message).related(limit.span, "the limit");
        }
    }
}
