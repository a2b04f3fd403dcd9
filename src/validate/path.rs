//! Finds a node's place in its object. Checks carry no path, so this runs only for a fault.

use std::fmt::Write;

use crate::yaml::{Entry, Node, Span};

/// One step down.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Field(&'a Entry<'a>),
    Item(usize),
}

/// The way from `root` to `target` itself, else to the node that `target` is a copy of.
pub(super) fn find<'a>(root: &'a Node<'a>, target: &Node) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    let is_same = |node: &Node| std::ptr::addr_eq(node, target);
    let is_original = |node: &Node| node.span == target.span;
    let surrounds = |node: &Node| node.span.contains(target.span);
    // Only aliases and merges put a node outside its parent's span.
    let _ = search(root, &is_same, &surrounds, &mut steps)
        || search(root, &is_same, &|_| true, &mut steps)
        || search(root, &is_original, &|_| true, &mut steps);
    steps.reverse();
    steps
}

/// The way from `root` to the entry whose key stands at `key`.
pub(super) fn find_key<'a>(root: &'a Node<'a>, key: Span) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    let mut node = root;
    // Children stand in the order of the text, unless merged; then the path ends early.
    loop {
        let last_before = |count: usize| count.checked_sub(1);
        let entry = last_before(node.entries().partition_point(|entry| entry.key_span.start <= key.start));
        let item = last_before(node.items().partition_point(|item| item.span.start <= key.start));
        let (step, child) = match (entry.map(|index| &node.entries()[index]), item) {
            (Some(entry), _) => (Step::Field(entry), &entry.value),
            (_, Some(index)) => (Step::Item(index), &node.items()[index]),
            _ => return steps,
        };
        steps.push(step);
        if !child.span.contains(key) {
            return steps;
        }
        node = child;
    }
}

fn search<'a>(
    node: &'a Node<'a>,
    is_target: &impl Fn(&Node) -> bool,
    may_hold: &impl Fn(&Node) -> bool,
    steps: &mut Vec<Step<'a>>,
) -> bool {
    if is_target(node) {
        return true;
    }
    let fields = node.entries().iter().map(|entry| (Step::Field(entry), &entry.value));
    let mut children = fields.chain(node.items().iter().enumerate().map(|(index, item)| (Step::Item(index), item)));
    let found = children.find(|(_, child)| may_hold(child) && search(child, is_target, may_hold, steps));
    found.map(|(step, _)| steps.push(step)).is_some()
}

/// `spec.containers[0].resources.limits["example.com/gpu"]`.
pub(super) fn spell(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps {
        match step {
            Step::Field(entry) => push_field(&mut path, &entry.key),
            Step::Item(index) => _ = write!(path, "[{index}]"),
        }
    }
    path
}

pub(super) fn push_field(path: &mut String, key: &str) {
    if key.is_empty() || key.contains(|c: char| !c.is_alphanumeric() && !"-_$".contains(c)) {
        let _ = write!(path, "[{}]", serde_json::Value::from(key));
    } else {
        path.extend([if path.is_empty() { "" } else { "." }, key]);
    }
}

/// What a message calls the node: `` `image` ``, `` `args[0]` `` or "the object".
pub(super) fn name(steps: &[Step]) -> String {
    let last_field = steps.iter().enumerate().rev().find_map(|(index, step)| match step {
        Step::Field(entry) => Some((index, &entry.key)),
        Step::Item(_) => None,
    });
    last_field.map_or_else(|| "the object".to_owned(), |(index, key)| format!("`{key}{}`", spell(&steps[index + 1..])))
}
