//! Amounts that do not fit their resource.

use super::Subject;
use crate::base::Topic;
use crate::go::Quantity;
use crate::releases::Gate;
use crate::server::Faults;
use crate::yaml::{Entry, Node};

pub(crate) const TOPIC: Topic = Topic {
    id: "resource-amount",
    summary: "An amount does not fit its resource, such as half a GPU.",
    details: "\
Extended resources (`example.com/gpu`) and object counts in a quota are whole numbers. Extended resources and huge \
pages cannot be overcommitted, so a request for one needs an equal limit. Huge pages come in multiples of their \
size, beside `cpu` or `memory`. A pod's own `resources` cover those of its containers. A `divisor` is one unit, such \
as `1m` or `1Mi`.",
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

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    if subject.kind == "ResourceQuota" {
        subject.object.map("spec.hard").iter().for_each(|entry| whole(entry, faults));
    }
    match subject.kind {
        "RuntimeClass" => {
            subject.object.each("overhead", &mut |overhead| huge_pages(overhead.map("podFixed").iter(), faults))
        }
        "LimitRange" => subject.object.each("spec.limits[]", &mut |item| default_requests(item, faults)),
        _ => {}
    }
    let Some(pod) = subject.pod else { return };
    if subject.kind == "DeploymentConfig" {
        subject.object.each("spec.strategy.resources", &mut |resources| requirements(resources, faults));
    }
    for container in subject.containers() {
        container.each("resources", &mut |resources| requirements(resources, faults));
        container.each("env[].valueFrom.resourceFieldRef", &mut |selector| divisor(selector, faults));
    }
    for items in ["downwardAPI.items[].resourceFieldRef", "projected.sources[].downwardAPI.items[].resourceFieldRef"] {
        subject.volumes().for_each(|volume| volume.each(items, &mut |selector| divisor(selector, faults)));
    }
    if let Some(resources) = pod.find("resources").filter(|_| subject.gates.has(Gate::PodLevelResources)) {
        if subject.containers().all(|container| !container.is_set("resources")) {
            huge_pages(resources.map("limits").iter().chain(resources.map("requests")), faults);
        }
        pod_level(resources, pod.list("containers"), subject.kind == "Pod", faults);
    }
}

fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/") && !resource.starts_with("requests.")
}

fn millis(node: &Node) -> Option<i128> {
    node.amount()?.thousandths()
}

fn whole(entry: &Entry, faults: &mut Faults) {
    let is_counted = is_extended(&entry.key) || COUNTED.contains(&&*entry.key);
    if is_counted && millis(&entry.value).is_some_and(|millis| millis % 1000 != 0) {
        faults.must(TOPIC.id, &entry.value, "must be a whole number");
    }
}

fn huge_pages<'n>(amounts: impl Iterator<Item = &'n Entry<'n>> + Clone, faults: &mut Faults) {
    for entry in amounts.clone() {
        let Some(size) = entry.key.strip_prefix("hugepages-") else { continue };
        let page =
            Quantity::parse(size).and_then(|size| size.nanos()).filter(|size| *size > 0).map(|size| size / 1_000_000);
        let is_multiple = |amount: i128| page.and_then(|page| amount.checked_rem(page)) == Some(0);
        if !millis(&entry.value).is_none_or(is_multiple) {
            faults.must(TOPIC.id, &entry.value, format!("must be a multiple of the page size, {size}"));
        } else if !amounts.clone().any(|other| other.key == "cpu" || other.key == "memory") {
            faults.key_error(TOPIC.id, entry, "huge pages need a request or a limit for `cpu` or `memory` beside them");
        }
    }
}

fn cannot_be_overcommitted(entry: &&Entry) -> bool {
    is_extended(&entry.key) || entry.key.starts_with("hugepages-")
}

fn default_requests(item: &Node, faults: &mut Faults) {
    for request in item.map("defaultRequest").iter().filter(cannot_be_overcommitted) {
        let limit = item.keyed("default", &request.key).and_then(millis);
        if millis(&request.value).zip(limit).is_some_and(|(request, limit)| request != limit) {
            faults.must(TOPIC.id, &request.value, "cannot be overcommitted, so it must equal its `default`");
        }
    }
}

fn requirements(resources: &Node, faults: &mut Faults) {
    let all = resources.map("limits").iter().chain(resources.map("requests"));
    all.clone().for_each(|entry| whole(entry, faults));
    huge_pages(all, faults);
    for request in resources.map("requests").iter().filter(cannot_be_overcommitted) {
        let limit = resources.keyed("limits", &request.key);
        if limit.is_none_or(|limit| {
            millis(&request.value).zip(millis(limit)).is_some_and(|(request, limit)| request != limit)
        }) && !resources.holds_unknown()
        {
            faults.must(TOPIC.id, &request.value, "cannot be overcommitted, so its request must have an equal limit");
        }
    }
}

/// In a Pod, a container's request defaults to its limit, and the pod's to the sum of those.
fn pod_level(resources: &Node, containers: &[Node], is_pod: bool, faults: &mut Faults) {
    let limits = resources.map("limits").iter().filter(|it| is_pod && resources.keyed("requests", &it.key).is_none());
    for request in resources.map("requests").iter().chain(limits) {
        let requested = |container: &Node| {
            let limit = container.keyed("resources.limits", &request.key).filter(|_| is_pod);
            millis(container.keyed("resources.requests", &request.key).or(limit)?)
        };
        let sum = containers.iter().filter_map(requested).fold(0, i128::saturating_add);
        if millis(&request.value).is_some_and(|amount| amount < sum) {
            faults.must(TOPIC.id, &request.value, "must be at least the sum of the containers' requests");
        }
    }
    for limit in resources.map("limits") {
        let highest =
            containers.iter().filter_map(|container| millis(container.keyed("resources.limits", &limit.key)?)).max();
        if millis(&limit.value).is_some_and(|amount| Some(amount) < highest) {
            faults.must(TOPIC.id, &limit.value, "must be at least each container's limit");
        }
    }
}

fn divisor(selector: &Node, faults: &mut Faults) {
    let Some((node, amount)) = selector.find("divisor").and_then(|node| Some((node, node.quantity()?))) else { return };
    let (units, demand): (&[&str], _) = match selector.text("resource").ends_with(".cpu") {
        true => (&["0", "1m", "1"], "must be 1m or 1 for `cpu`"),
        false => (
            &["0", "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"],
            "must be one unit of bytes, such as 1, 1k or 1Mi",
        ),
    };
    // The server compares the amount as it prints it, which is in the notation that it came in.
    let has_exponent = node.text("").trim().trim_end_matches(['E', 'i']).contains(['e', 'E']);
    let has_notation = |unit: &&&str| {
        ["0", "1"].contains(unit) || (!has_exponent && (!unit.ends_with('i') || node.text("").contains('i')))
    };
    let is_unit = units.iter().filter(has_notation).any(|unit| Quantity::parse(unit).as_ref() == Some(&amount));
    if !selector.holds_unknown() && !is_unit {
        faults.must(TOPIC.id, node, demand);
    }
}
