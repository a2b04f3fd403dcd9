//! What a pod gets from its PriorityClass and its RuntimeClass.

use super::Review;
use crate::server::defaults::{self, Literal, text};
use crate::yaml::{Node, Value, unknown};

/// Every cluster has them.
const SYSTEM_PRIORITIES: [(&str, i64); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

/// Of those that are at hand.
pub(super) fn fill_in(review: &Review, pod: &mut Node) {
    if let Some(spec) = pod.get_mut("spec") {
        fill_priority(review, spec);
        fill_runtime(review, spec);
    }
}

/// Marks what those that are not at hand may add.
pub(super) fn leave_open(review: &Review, spec: &mut Node) {
    if spec.is_set("priorityClassName") && spec.find("priority").is_none() {
        defaults::set(spec, "priority", unknown::anything());
    }
    if spec.is_set("runtimeClassName") && runtime_class(review, spec).is_none() {
        for field in ["overhead", "nodeSelector"] {
            if let Some(map) = defaults::map_at(spec, field) {
                map.is_open = true;
            }
        }
        defaults::append(spec, "tolerations", unknown::anything());
    }
}

fn fill_priority(review: &Review, spec: &mut Node) {
    let name = spec.text("priorityClassName");
    let mut classes = review.policies.priority_classes.iter().map(|class| &class.object);
    let class = match name {
        "" => classes.filter(|it| it.flag("globalDefault") == Some(true)).min_by_key(|it| it.integer("value")),
        name => classes.find(|it| it.text("metadata.name") == name),
    };
    if let Some(class) = class {
        defaults::set(spec, "priorityClassName", text(class.text("metadata.name").to_owned()));
        defaults::set(spec, "priority", class.get("value").map_or(Value::Integer(0), |it| it.value.clone()));
        defaults::set(spec, "preemptionPolicy", text(class.text("preemptionPolicy").to_owned()));
    } else if let Some((_, value)) = SYSTEM_PRIORITIES.into_iter().find(|(own, _)| *own == name) {
        defaults::fill(spec, "priority", Literal::Integer(value));
    }
}

fn runtime_class<'a>(review: &Review<'a>, spec: &Node) -> Option<&'a Node<'static>> {
    review.policies.runtime_classes.get(spec.text("runtimeClassName")).map(|class| &class.object)
}

fn fill_runtime(review: &Review, spec: &mut Node) {
    let Some(class) = runtime_class(review, spec) else { return };
    if let Some(overhead) = class.non_zero("overhead.podFixed") {
        defaults::set(spec, "overhead", overhead.value.clone());
    }
    for label in class.map("scheduling.nodeSelector") {
        if let Some(selector) = defaults::map_at(spec, "nodeSelector").filter(|it| it.get(&label.key).is_none()) {
            defaults::set(selector, label.key.clone(), label.value.value.clone());
        }
    }
    for toleration in class.list("scheduling.tolerations") {
        if !spec.list("tolerations").contains(toleration) {
            defaults::append(spec, "tolerations", toleration.value.clone());
        }
    }
}
