//! The fields that a `replacement` writes. Its value comes from another object, and so counts as unknown.

use super::fields::{as_text, brought, field_of, overwrite, overwrite_text, split_unescaped};
use super::target::{Name, Target, matches_whole};
use crate::yaml::{Node, Value, unknown};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Replacement {
    select: Target,
    reject: Vec<Target>,
    paths: Vec<Vec<String>>,
    creates: bool,
}

impl Replacement {
    /// One for each of its targets.
    pub(super) fn read_all(replacement: &Node) -> Vec<Self> {
        let read = |target: &Node| {
            let mut paths: Vec<_> = target.list("fieldPaths").iter().map(|path| steps(path.text(""))).collect();
            if paths.is_empty() {
                paths.push(steps("metadata.name"));
            }
            Some(Self {
                select: Target::read(target.get("select")?),
                reject: target.list("reject").iter().map(Target::read).collect(),
                paths,
                creates: target.flag("options.create") == Some(true),
            })
        };
        replacement.list("targets").iter().filter_map(read).collect()
    }

    /// A target of a `ValueAddTransformer`, which writes in the same way.
    pub(super) fn of_added_value(target: &Node) -> Self {
        let path = Some(target.text("fieldPath")).filter(|it| !it.is_empty()).unwrap_or("metadata/namespace");
        let select = target.get("selector").map(Target::read).unwrap_or_default();
        Self { select, reject: Vec::new(), paths: vec![split_unescaped(path, '/')], creates: true }
    }

    pub(super) fn apply(&self, object: &mut Node, names: &[Name]) {
        if self.select.selects(object, names) && !self.reject.iter().any(|target| target.selects(object, names)) {
            for path in &self.paths {
                self.write(object, path);
            }
        }
    }

    fn write(&self, node: &mut Node, path: &[String]) {
        let Some((step, rest)) = path.split_first() else { return overwrite(node, unknown::anything()) };
        let bracketed = step.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let wanted = bracketed.and_then(|it| it.split_once('='));
        let index = step.parse::<usize>().ok().filter(|_| !node.is_map());
        if wanted.is_none() && index.is_none() && step != "*" {
            let key = bracketed.unwrap_or(step);
            let field = if self.creates { field_of(node, key) } else { node.get_mut(key) };
            if let Some(field) = field {
                self.write(field, rest);
            }
            return;
        }
        if self.creates && node.is_null() {
            overwrite(node, Value::List(Vec::new()));
        }
        let place = node.span;
        let Value::List(items) = &mut node.value else { return };
        let is_meant = |at: usize, item: &Node| match wanted {
            Some(("", value)) => matches_whole(value, &as_text(item)),
            Some((key, value)) => item.get(key).is_some_and(|own| is_found_in(value, own)),
            None => index.is_none_or(|index| index == at),
        };
        if self.creates && step != "*" && !items.iter().enumerate().any(|(at, item)| is_meant(at, item)) {
            let mut item = brought(&Node::new(Value::Null, place), place);
            match wanted {
                Some(("", value)) => overwrite_text(&mut item, value.to_owned()),
                Some((key, value)) if let Some(field) = field_of(&mut item, key) => {
                    overwrite_text(field, value.to_owned())
                }
                _ => {}
            }
            items.push(item);
        }
        for (at, item) in items.iter_mut().enumerate() {
            if is_meant(at, item) {
                self.write(item, rest);
            }
        }
    }
}

/// `pattern` need match only a part of it.
fn is_found_in(pattern: &str, value: &Node) -> bool {
    matches_whole(&format!(".*(?:{pattern}).*"), &as_text(value))
}

/// A step in brackets may hold dots.
fn steps(path: &str) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    for part in split_unescaped(path, '.') {
        match steps.last_mut() {
            Some(last) if last.starts_with('[') && !last.ends_with(']') => *last = format!("{last}.{part}"),
            _ if part.is_empty() => {}
            _ => steps.push(part),
        }
    }
    steps
}
