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

/// The pod specs of a custom resource: each `spec` with containers below its own, as in a pod template.
pub(super) fn embedded_pod_specs<'n, 'a>(object: &'n Node<'a>) -> Vec<&'n Node<'a>> {
    let mut found = Vec::new();
    let mut pending: Vec<&Node> = object.get("spec").into_iter().collect();
    while let Some(node) = pending.pop() {
        match node.get("spec").filter(|spec| containers(spec).next().is_some()) {
            Some(spec) => found.push(spec),
            None => pending.extend(node.children()),
        }
    }
    found
}
