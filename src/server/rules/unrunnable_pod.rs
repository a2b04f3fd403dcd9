use crate::base::Topic;
use crate::server::{Fault, Severity};

pub(crate) const TOPIC: Topic = Topic {
    id: "unrunnable-pod",
    summary: "A pod template that this server stores, but whose pods it refuses",
    details: "Before Kubernetes 1.34 the server does not validate a StatefulSet's pod template. The StatefulSet is \
              created, and no pod ever is.",
};

pub(in crate::server) fn restate(fault: &mut Fault) {
    if fault.severity == Severity::Error {
        (fault.severity, fault.rule) = (Severity::Warning, TOPIC.id);
        fault.message += ", so no pod can be created";
    }
}
