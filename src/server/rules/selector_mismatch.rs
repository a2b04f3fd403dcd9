//! A workload's selector against the labels of its pods.

use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::{Index, Node};

pub(crate) const TOPIC: Topic = Topic {
    id: "selector-mismatch",
    summary: "A workload's selector does not select the pods of its own template.",
    details: "\
A controller finds its pods by their labels, so the server asks that `spec.selector` is not empty and matches \
`spec.template.metadata.labels`. Make the two agree. A Job gets its selector from the server, unless it sets \
`manualSelector: true`.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec else { return };
    let (selector, labels) = (spec.find("selector"), spec.find("template.metadata.labels"));
    let is_empty = |map: Option<&Node>| map.is_none_or(|map| map.entries().is_empty());
    let by_key = &Index::of(labels.map_or(&[], Node::entries));
    match (subject.kind, selector) {
        _ if selector.into_iter().chain(labels).any(Node::holds_unknown) => {}
        ("ReplicationController", _) if is_empty(selector) && is_empty(labels) => {
            faults.error(TOPIC.id, spec, "a ReplicationController needs a `selector`, or labels in its template");
        }
        ("ReplicationController" | "DeploymentConfig", Some(selector)) => match_labels(selector, by_key, faults),
        ("Job", Some(selector)) if spec.flag("manualSelector") != Some(true) => {
            let is_generated = |key: &str| key.ends_with("controller-uid") || key.ends_with("job-name");
            if selector
                .find("matchLabels")
                .is_some_and(|wanted| wanted.entries().iter().any(|entry| !is_generated(&entry.key)))
                || selector
                    .list("matchExpressions")
                    .iter()
                    .any(|it| matches!(it.text("operator"), "In" | "Exists") && !is_generated(it.text("key")))
            {
                let message = "the server makes a Job's `selector`";
                faults.error(TOPIC.id, selector, message).help("remove it, or set `manualSelector: true`");
            }
        }
        ("Deployment" | "ReplicaSet" | "DaemonSet" | "StatefulSet" | "Job", Some(selector)) => {
            let (wanted, expressions) = (selector.find("matchLabels"), selector.list("matchExpressions"));
            if is_empty(wanted) && expressions.is_empty() && subject.kind != "Job" {
                faults.error(TOPIC.id, selector, "`selector` is empty, and would select every pod in the namespace");
            }
            wanted.into_iter().for_each(|wanted| match_labels(wanted, by_key, faults));
            expressions.iter().for_each(|expression| match_expression(expression, by_key, faults));
        }
        _ => {}
    }
}

fn match_labels(wanted: &Node, labels: &Index, faults: &mut Faults) {
    for entry in wanted.entries() {
        match labels.get(&entry.key) {
            Some(label) if label.text("") == entry.value.text("") => {}
            Some(label) => {
                let (wanted, found) = (faults.show(&entry.value), faults.show(label));
                let message =
                    format!("the selector wants `{}` to be {wanted}, but the template's label is {found}", entry.key);
                faults.error(TOPIC.id, &entry.value, message).related(label.span, "the template's label");
            }
            None => {
                let message = format!("the selector wants the label `{}`, which the template lacks", entry.key);
                faults.error(TOPIC.id, &entry.value, message);
            }
        }
    }
}

fn match_expression(expression: &Node, labels: &Index, faults: &mut Faults) {
    let key = expression.text("key");
    let label = labels.get(key);
    let is_listed =
        label.is_some_and(|label| expression.list("values").iter().any(|value| value.text("") == label.text("")));
    let holds = match expression.text("operator") {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => label.is_some(),
        "DoesNotExist" => label.is_none(),
        _ => true,
    };
    if !holds {
        let message = format!("the template's labels do not satisfy the selector's expression on `{key}`");
        faults.error(TOPIC.id, expression, message);
    }
}
