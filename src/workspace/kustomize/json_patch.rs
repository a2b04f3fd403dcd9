//! A JSON Patch, as kustomize applies it. An operation that cannot apply is left out: it fails the build, which
//! `--render` tells.

use super::fields::{brought, field_of, overwrite};
use crate::base::pointer_keys;
use crate::yaml::{Node, Value};

pub(super) fn apply(object: &mut Node, operations: &Node) {
    for operation in operations.items() {
        apply_one(object, operation);
    }
}

fn apply_one(object: &mut Node, operation: &Node) -> Option<()> {
    let path = pointer_keys(operation.text("path"));
    let from = pointer_keys(operation.text("from"));
    let value = match operation.text("op") {
        "add" | "replace" => brought(operation.get("value")?, object.span),
        "copy" | "move" => brought(find(object, &from)?, operation.span),
        "remove" => return remove(object, &path),
        _ => return None,
    };
    if operation.text("op") == "move" {
        remove(object, &from)?;
    }
    let Some((last, above)) = path.split_last() else {
        overwrite(object, value.value);
        return Some(());
    };
    let holder = find(object, above)?;
    let place = holder.span;
    match &mut holder.value {
        Value::List(items) if operation.text("op") == "replace" => {
            let index = index(last, items.len())?;
            overwrite(items.get_mut(index)?, value.value);
        }
        Value::List(items) => {
            let index = index(last, items.len() + 1)?;
            items.insert(index, brought(&value, place));
        }
        // It also replaces a key that is not there.
        _ => overwrite(field_of(holder, last)?, value.value),
    }
    Some(())
}

/// Among `count` places. A negative number counts from the end.
fn index(step: &str, count: usize) -> Option<usize> {
    match step.strip_prefix('-') {
        Some("") => count.checked_sub(1),
        Some(from_end) => count.checked_sub(from_end.parse().ok()?),
        None => step.parse().ok(),
    }
    .filter(|index| *index < count)
}

fn find<'n, 'a>(node: &'n mut Node<'a>, path: &[String]) -> Option<&'n mut Node<'a>> {
    let Some((step, rest)) = path.split_first() else { return Some(node) };
    if node.is_map() {
        return find(node.get_mut(step)?, rest);
    }
    let index = index(step, node.items().len())?;
    find(node.items_mut().get_mut(index)?, rest)
}

fn remove(object: &mut Node, path: &[String]) -> Option<()> {
    let (last, above) = path.split_last()?;
    let holder = find(object, above)?;
    if let Value::List(items) = &mut holder.value {
        let index = index(last, items.len())?;
        items.remove(index);
    } else {
        holder.remove(last);
    }
    Some(())
}
