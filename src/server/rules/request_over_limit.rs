use rustc_hash::FxHashMap;

use crate::base::Topic;
use crate::releases::{Gate, Gates};
use crate::server::{Faults, Severity, pods};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "request-over-limit",
    summary: "A resource request is above its limit",
    details: "The server refuses a pod, or a workload's pod template, that requests more of a resource than its \
              limit allows. In a custom resource it is a warning: the server stores the resource, and refuses the \
              pods that a controller makes from it.",
};

/// `gates` is `None` for a pod that the server does not validate, such as one in a custom resource.
pub(crate) fn check(pod: &Node, gates: Option<Gates>, faults: &mut Faults) {
    let severity = |is_refused: bool| if is_refused { Severity::Error } else { Severity::Warning };
    for resources in pods::containers(pod).filter_map(|container| container.get("resources")) {
        compare(resources, severity(gates.is_some()), faults);
    }
    if let Some(resources) = pod.get("resources") {
        compare(resources, severity(gates.is_some_and(|gates| gates.has(Gate::PodLevelResources))), faults);
    }
}

/// A DeploymentConfig's strategy has the resources of the pod that carries it out.
pub(crate) fn check_deployer(strategy: &Node, faults: &mut Faults) {
    strategy.each("resources", &mut |resources| compare(resources, Severity::Error, faults));
}

fn compare(resources: &Node, severity: Severity, faults: &mut Faults) {
    let (Some(requests), Some(limits)) = (resources.get("requests"), resources.get("limits")) else { return };
    let limits: FxHashMap<&str, &Node> = limits.entries().iter().map(|limit| (&*limit.key, &limit.value)).collect();
    for request in requests.entries() {
        let Some(&limit) = limits.get(&*request.key) else { continue };
        let thousandths = |node: &Node| node.amount()?.thousandths();
        let Some((asked, allowed)) = thousandths(&request.value).zip(thousandths(limit)) else { continue };
        // A limit that is wrong in itself has its own finding.
        if asked > allowed && !faults.iter().any(|fault| fault.span == limit.span && fault.severity == Severity::Error)
        {
            let text = |node: &Node| node.quantity_text().unwrap_or("0".into()).into_owned();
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
