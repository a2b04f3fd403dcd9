//! Label selectors, and a workload's against the labels of its pods.

use crate::rule::Rule;
use crate::server::{Faults, Message, message};
use crate::yaml::{Index, Node, unknown};

/// Those of a workload's pod template.
pub(in crate::server) struct TemplateLabels<'a> {
    by_key: Index<'a, 'a>,
    /// A label that they lack may yet come.
    may_gain_keys: bool,
}

impl<'a> TemplateLabels<'a> {
    pub(in crate::server) fn of(spec: &'a Node<'a>) -> Self {
        let way = ["template", "template.metadata", "template.metadata.labels"];
        let innermost = way.iter().rev().find_map(|path| spec.find(path)).unwrap_or(spec);
        Self {
            by_key: Index::of(spec.map("template.metadata.labels")),
            may_gain_keys: innermost.is_unknown() || innermost.may_gain_keys(),
        }
    }

    /// `wanted` is a map of labels.
    pub(in crate::server) fn must_have(&self, wanted: &Node, faults: &mut Faults) {
        for entry in wanted.entries().iter().filter(|entry| !unknown::is_unknown(&entry.key)) {
            match self.by_key.get(&entry.key) {
                Some(label) if label.text("") == entry.value.text("") => {}
                Some(label) => {
                    let message = message![
                        format!("the selector wants `{}` to be ", entry.key),
                        Message::value(&entry.value),
                        ", but the template's label is ",
                        Message::value(label),
                    ];
                    faults
                        .error(Rule::SelectorMismatch, &entry.value, message)
                        .related(label.span, "the template's label");
                }
                None if self.may_gain_keys => {}
                None => {
                    let message = format!("the selector wants the label `{}`, which the template lacks", entry.key);
                    faults.error(Rule::SelectorMismatch, &entry.value, message);
                }
            }
        }
    }

    /// `selector` is a LabelSelector.
    pub(in crate::server) fn must_satisfy(&self, selector: &Node, faults: &mut Faults) {
        if let Some(wanted) = selector.find("matchLabels") {
            self.must_have(wanted, faults);
        }
        for expression in selector.list("matchExpressions") {
            let key = expression.text("key");
            let label = self.by_key.get(key);
            if label.map_or(self.may_gain_keys, Node::is_unknown) {
                continue;
            }
            if !meets(expression, label.map(|label| label.text(""))) {
                let message = format!("the template's labels do not satisfy the selector's expression on `{key}`");
                faults.error(Rule::SelectorMismatch, expression, message);
            }
        }
    }
}

/// Whether a label with this value, or none, meets a requirement that has an `operator` and `values`.
pub(crate) fn meets(requirement: &Node, label: Option<&str>) -> bool {
    let is_listed = requirement.list("values").iter().any(|value| Some(value.text("")) == label);
    match requirement.text("operator") {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => label.is_some(),
        "DoesNotExist" => label.is_none(),
        _ => true,
    }
}

/// Whether a LabelSelector selects what has this `metadata`. `None` if that turns on an unknown value.
pub(crate) fn selects(selector: &Node, metadata: Option<&Node>) -> Option<bool> {
    let labels = metadata.and_then(|metadata| metadata.find("labels"));
    let may_gain_keys = labels.or(metadata).is_some_and(|it| it.is_unknown() || it.may_gain_keys());
    let label = |key: &str| match labels.and_then(|labels| labels.get(key)) {
        Some(label) => (!label.is_unknown()).then(|| Some(label.text(""))),
        None => (!may_gain_keys).then_some(None),
    };
    let mut is_sure = !selector.holds_unknown();
    for wanted in selector.map("matchLabels").iter().filter(|it| !it.value.is_unknown()) {
        match label(&wanted.key) {
            Some(found) if found != Some(wanted.value.text("")) => return Some(false),
            found => is_sure &= found.is_some(),
        }
    }
    for requirement in selector.list("matchExpressions").iter().filter(|it| !it.holds_unknown()) {
        match label(requirement.text("key")) {
            Some(found) if !meets(requirement, found) => return Some(false),
            found => is_sure &= found.is_some(),
        }
    }
    is_sure.then_some(true)
}
