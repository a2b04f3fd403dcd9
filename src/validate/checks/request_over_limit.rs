use super::quantity;
use crate::topic::Topic;
use crate::validate::{Context, Faults, Severity};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "request-over-limit",
    summary: "A resource request is above its limit",
    details: "The server refuses a pod, or a workload's pod template, that requests more of a resource than its \
              limit allows. In a custom resource it is a warning: the server stores the resource, and refuses the \
              pods that a controller makes from it.",
};

/// Before 1.34 the server did not look into a StatefulSet's pod template.
pub(crate) fn severity_in(cx: &Context) -> Severity {
    let is_unchecked = cx.kind == "StatefulSet" && cx.kubernetes().is_some_and(|version| version.series() < (1, 34));
    if is_unchecked { Severity::Warning } else { Severity::Error }
}

/// `resources` holds `requests` and `limits`.
pub(crate) fn check(resources: &Node, severity: Severity, faults: &mut Faults) {
    let (Some(requests), Some(limits)) = (resources.get("requests"), resources.get("limits")) else { return };
    for request in requests.entries() {
        let Some(limit) = limits.get(&request.key) else { continue };
        // The server rounds up to thousandths before it compares.
        let thousandths = |node| Some(quantity::value_of(node)?.nanos()?.checked_add(999_999)? / 1_000_000);
        let Some((asked, allowed)) = thousandths(&request.value).zip(thousandths(limit)) else { continue };
        // A limit that is wrong in itself has its own finding.
        if asked > allowed && !faults.iter().any(|fault| fault.span == limit.span && fault.severity == Severity::Error)
        {
            let text = |node| quantity::text_of(node).unwrap_or_default();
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
