//! Where objects hold pods, and what their containers take together.

use std::collections::{BTreeMap, BTreeSet};

use super::rules::request_over_limit;
use super::{Faults, amounts, kinds};
use crate::base::Gvk;
use crate::yaml::Node;

/// The init containers and the regular ones.
pub(crate) fn containers<'n, 'a>(pod_spec: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    ["initContainers", "containers"].into_iter().filter_map(|field| pod_spec.get(field)).flat_map(Node::items)
}

/// In thousandths: the most that a pod's containers take at any one time. Sidecars run beside all that start later.
pub(crate) fn total_of_containers(spec: &Node, path: &str) -> BTreeMap<String, i128> {
    let mut totals = BTreeMap::new();
    let resources: BTreeSet<&str> = containers(spec).flat_map(|it| it.map(path)).map(|it| &*it.key).collect();
    for resource in resources {
        let amount = |container: &Node| container.keyed(path, resource).and_then(amounts::thousandths).unwrap_or(0);
        let mut sidecars: i128 = 0;
        let mut peak_of_start = 0;
        for container in spec.list("initContainers") {
            let with_sidecars = sidecars.saturating_add(amount(container));
            peak_of_start = peak_of_start.max(with_sidecars);
            if container.text("restartPolicy") == "Always" {
                sidecars = with_sidecars;
            }
        }
        let running = spec.list("containers").iter().map(amount).fold(sidecars, i128::saturating_add);
        totals.insert(resource.to_owned(), running.max(peak_of_start));
    }
    totals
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
