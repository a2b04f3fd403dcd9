//! Where objects hold pods.

use crate::base::Gvk;
use crate::yaml::Node;

/// A container's name follows it in the key of a pod's annotation.
pub(super) const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";

/// The pod spec of a built-in kind that is or holds a pod.
pub(crate) fn pod_spec<'n, 'a>(object: &'n Node<'a>, kind: &str) -> Option<&'n Node<'a>> {
    template(object, kind)?.find("spec")
}

/// What holds that spec and the pod's metadata.
pub(super) fn template<'n, 'a>(object: &'n Node<'a>, kind: &str) -> Option<&'n Node<'a>> {
    object.find(match kind {
        "Pod" => "",
        "PodTemplate" => "template",
        "CronJob" => "spec.jobTemplate.spec.template",
        "DaemonSet" | "Deployment" | "DeploymentConfig" | "Job" | "ReplicaSet" | "StatefulSet" => "spec.template",
        "ReplicationController" => "spec.template",
        _ => return None,
    })
}

/// The init containers and the regular ones.
pub(crate) fn containers<'n, 'a>(pod_spec: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    ["initContainers", "containers"].into_iter().filter_map(|field| pod_spec.get(field)).flat_map(Node::items)
}

/// The name of the kind, if it is Kubernetes' or OpenShift's own.
pub(crate) fn built_in_kind(gvk: &Gvk) -> Option<&str> {
    (gvk.is_kubernetes() || gvk.is_openshift()).then_some(&gvk.kind)
}

/// The pod spec of a built-in kind. For any other kind, each `spec` with containers below its own, as in a pod template.
pub(crate) fn all<'n, 'a>(object: &'n Node<'a>, built_in_kind: Option<&str>) -> Vec<&'n Node<'a>> {
    if let Some(kind) = built_in_kind {
        return Vec::from_iter(pod_spec(object, kind));
    }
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
