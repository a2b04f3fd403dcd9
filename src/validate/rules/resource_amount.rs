//! Amounts that do not fit their resource.

use super::{Rule, Subject};
use crate::quantity::Quantity;
use crate::topic::Topic;
use crate::validate::Faults;
use crate::validate::checks::quantity::value_of;
use crate::yaml::{Entry, Node};

const ID: &str = "resource-amount";

pub(super) const RULE: Rule = Rule {
    topic: Topic {
        id: ID,
        summary: "An amount does not fit its resource, such as half a GPU.",
        details: "\
Extended resources (`example.com/gpu`) and object counts in a quota are whole numbers. Extended resources and huge \
pages cannot be overcommitted, so a request for one needs an equal limit. Huge pages come in multiples of their \
size, beside `cpu` or `memory`. A pod's own `resources` cover those of its containers. A `divisor` is one unit, such \
as `1m` or `1Mi`.",
    },
    check,
};

const COUNTED: [&str; 9] = [
    "pods",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

fn check(subject: &Subject, faults: &mut Faults) {
    if subject.kind == "ResourceQuota" {
        entries(subject.object, "spec.hard").iter().for_each(|entry| whole(entry, faults));
    }
    let Some(pod) = subject.pod else { return };
    for container in subject.containers() {
        container.each("resources", &mut |resources| requirements(resources, faults));
        container.each("env[].valueFrom.resourceFieldRef", &mut |selector| divisor(selector, faults));
    }
    for items in ["downwardAPI.items[].resourceFieldRef", "projected.sources[].downwardAPI.items[].resourceFieldRef"] {
        subject.volumes().for_each(|volume| volume.each(items, &mut |selector| divisor(selector, faults)));
    }
    if let Some(resources) = pod.find("resources").filter(|_| subject.release >= 34) {
        pod_level(resources, pod.list("containers"), faults);
    }
}

fn entries<'a>(node: &'a Node<'a>, path: &str) -> &'a [Entry<'a>] {
    node.find(path).map_or(&[], Node::entries)
}

fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/") && !resource.starts_with("requests.")
}

/// In thousandths, rounded up, as the server stores it.
fn millis(node: &Node) -> Option<i128> {
    Some(node.amount()?.nanos()?.checked_add(999_999)?.div_euclid(1_000_000))
}

fn whole(entry: &Entry, faults: &mut Faults) {
    let is_counted = is_extended(&entry.key) || COUNTED.contains(&&*entry.key);
    if is_counted && millis(&entry.value).is_some_and(|millis| millis % 1000 != 0) {
        faults.must(ID, &entry.value, "must be a whole number");
    }
}

fn requirements(resources: &Node, faults: &mut Faults) {
    let all = || entries(resources, "limits").iter().chain(entries(resources, "requests"));
    for entry in all() {
        whole(entry, faults);
        let Some(size) = entry.key.strip_prefix("hugepages-") else { continue };
        let page =
            Quantity::parse(size).and_then(|size| size.nanos()).filter(|size| *size > 0).map(|size| size / 1_000_000);
        let is_multiple = |amount: i128| page.and_then(|page| amount.checked_rem(page)) == Some(0);
        if !millis(&entry.value).is_none_or(is_multiple) {
            faults.must(ID, &entry.value, format!("must be a multiple of the page size, {size}"));
        } else if !all().any(|other| other.key == "cpu" || other.key == "memory") {
            faults.key_error(ID, entry, "huge pages need a request or a limit for `cpu` or `memory` beside them");
        }
    }
    for request in entries(resources, "requests")
        .iter()
        .filter(|entry| is_extended(&entry.key) || entry.key.starts_with("hugepages-"))
    {
        let limit = resources.keyed("limits", &request.key);
        if limit.is_none_or(|limit| {
            millis(&request.value).zip(millis(limit)).is_some_and(|(request, limit)| request != limit)
        }) && !resources.holds_unknown()
        {
            faults.must(ID, &request.value, "cannot be overcommitted, so its request must have an equal limit");
        }
    }
}

fn pod_level(resources: &Node, containers: &[Node], faults: &mut Faults) {
    for request in entries(resources, "requests") {
        let requested = |container: &Node| millis(container.keyed("resources.requests", &request.key)?);
        let sum = containers.iter().filter_map(requested).fold(0, i128::saturating_add);
        if millis(&request.value).is_some_and(|amount| amount < sum) {
            faults.must(ID, &request.value, "must be at least the sum of the containers' requests");
        }
    }
    for limit in entries(resources, "limits") {
        let highest =
            containers.iter().filter_map(|container| millis(container.keyed("resources.limits", &limit.key)?)).max();
        if millis(&limit.value).is_some_and(|amount| Some(amount) < highest) {
            faults.must(ID, &limit.value, "must be at least each container's limit");
        }
    }
}

fn divisor(selector: &Node, faults: &mut Faults) {
    let Some((node, amount)) = selector.find("divisor").and_then(|node| Some((node, value_of(node)?))) else { return };
    let (units, demand): (&[&str], _) = match selector.text("resource").ends_with(".cpu") {
        true => (&["0", "1m", "1"], "must be 1m or 1 for `cpu`"),
        false => (
            &["0", "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"],
            "must be one unit of bytes, such as 1, 1k or 1Mi",
        ),
    };
    if !selector.holds_unknown() && !units.iter().any(|unit| Quantity::parse(unit).as_ref() == Some(&amount)) {
        faults.must(ID, node, demand);
    }
}
