//! Where objects hold pods.

use super::rules::request_over_limit;
use super::{Faults, kinds};
use crate::base::Gvk;
use crate::yaml::Node;

/// The init containers and the regular ones.
pub(crate) fn containers<'n, 'a>(pod_spec: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    ["initContainers", "containers"].into_iter().filter_map(|field| pod_spec.get(field)).flat_map(Node::items)
}

/// The pod spec of a built-in kind that is or holds a pod.
pub(crate) fn of_built_in<'n, 'a>(object: &'n Node<'a>, gvk: &Gvk) -> Option<&'n Node<'a>> {
    kinds::strategy_of(gvk)?.pod_spec(object)
}

/// In a kind that we do not know, each `spec` with containers below the object's own, as in a pod template.
pub(crate) fn embedded<'n, 'a>(object: &'n Node<'a>) -> Vec<&'n Node<'a>> {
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

/// The server stores such an object, and refuses the pods that a controller makes from it.
pub(super) fn check_embedded(object: &Node, faults: &mut Faults) {
    for pod in embedded(object) {
        request_over_limit::check(pod, false, faults);
    }
}
