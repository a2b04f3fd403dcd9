//! Where objects hold pods.

use crate::yaml::Node;

/// The pod spec of a built-in kind that is or holds a pod.
pub(crate) fn pod_spec<'n, 'a>(object: &'n Node<'a>, kind: &str) -> Option<&'n Node<'a>> {
    object.at(match kind {
        "Pod" => &["spec"],
        "PodTemplate" => &["template", "spec"],
        "CronJob" => &["spec", "jobTemplate", "spec", "template", "spec"],
        "DaemonSet"
        | "Deployment"
        | "DeploymentConfig"
        | "Job"
        | "ReplicaSet"
        | "ReplicationController"
        | "StatefulSet" => &["spec", "template", "spec"],
        _ => return None,
    })
}

/// The init containers and the regular ones.
pub(crate) fn containers<'n, 'a>(pod_spec: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    ["initContainers", "containers"].into_iter().filter_map(|field| pod_spec.get(field)).flat_map(Node::items)
}
