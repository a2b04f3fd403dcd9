//! A mutation's JSON Patch. The first operation that cannot apply fails it.

use super::{added_to, in_place_of};
use crate::base::pointer_keys;
use crate::yaml::{Entry, Node, Value};

const MAX_VALUES: usize = 1_000_000;
const MAX_DEPTH: usize = 500;

/// A `test` that fails leaves the object as it is.
pub(super) fn apply<'n>(object: &Node<'n>, operations: &Node) -> Result<Node<'n>, String> {
    let mut patched = object.clone();
    let null = Node::new(Value::Null, object.span);
    for operation in operations.items() {
        let (name, pointer) = (operation.text("op"), operation.text("path"));
        let path = pointer_keys(pointer);
        let from = pointer_keys(operation.text("from"));
        let value = operation.get("value").unwrap_or(&null);
        let outcome = match name {
            "add" | "replace" => put(&mut patched, &path, value, name == "replace"),
            "remove" => remove(&mut patched, &path).map(drop),
            "move" => remove(&mut patched, &from).and_then(|moved| put(&mut patched, &path, &moved, false)),
            "copy" => look_up(&mut patched, &from, &null).and_then(|copy| put(&mut patched, &path, &copy, false)),
            "test" => match look_up(&mut patched, &path, &null) {
                Some(found) if found != added_to(found.span, value) => return Ok(object.clone()),
                found => found.map(drop),
            },
            _ => return Err(format!("`{name}` is no operation of a JSON Patch")),
        };
        outcome.ok_or_else(|| format!("the object has no place for `{name}` at `{pointer}`"))?;
        // Each copy can double the object.
        if matches!(name, "copy" | "move") && size_within(&patched, MAX_DEPTH).is_none_or(|size| size > MAX_VALUES) {
            return Err("it makes the object too large to store".into());
        }
    }
    Ok(patched)
}

/// `None` if it is deeper.
fn size_within(node: &Node, depth: usize) -> Option<usize> {
    let below = depth.checked_sub(1)?;
    node.children().try_fold(1, |size, child| Some(size + size_within(child, below)?))
}

/// Among `count` places. A negative number counts from the end.
fn index(step: &str, count: usize) -> Option<usize> {
    let number: isize = step.parse().ok()?;
    usize::try_from(number).ok().or_else(|| count.checked_add_signed(number)).filter(|index| *index < count)
}

/// The map or the list that has the last step, and that step.
fn holder<'h, 'n, 'p>(mut node: &'h mut Node<'n>, path: &'p [String]) -> Option<(&'h mut Node<'n>, &'p str)> {
    let (last, above) = path.split_last()?;
    for step in above {
        let at = index(step, node.items().len());
        node = if node.is_map() { node.get_mut(step)? } else { node.items_mut().get_mut(at?)? };
    }
    (!node.is_scalar()).then_some((node, last))
}

/// A key that a map lacks is null.
fn look_up<'n>(object: &mut Node<'n>, path: &[String], null: &Node<'n>) -> Option<Node<'n>> {
    if path.is_empty() {
        return Some(object.clone());
    }
    let (holder, last) = holder(object, path)?;
    match &holder.value {
        Value::List(items) => items.get(index(last, items.len())?).cloned(),
        _ => Some(holder.get(last).unwrap_or(null).clone()),
    }
}

fn put(object: &mut Node, path: &[String], value: &Node, replaces: bool) -> Option<()> {
    if path.is_empty() {
        *object = in_place_of(object, value);
        return Some(());
    }
    let (holder, last) = holder(object, path)?;
    let new = added_to(holder.span, value);
    if let Some(old) = holder.get_mut(last) {
        *old = in_place_of(old, value);
        return Some(());
    }
    match &mut holder.value {
        Value::List(items) if replaces => {
            let at = index(last, items.len())?;
            items[at] = in_place_of(&items[at], value);
        }
        Value::List(items) if last == "-" => items.push(new),
        Value::List(items) => items.insert(index(last, items.len() + 1)?, new),
        // It also replaces a key that is not there.
        _ => holder.insert(Entry { key: last.to_owned().into(), key_span: new.span, value: new }),
    }
    Some(())
}

fn remove<'n>(object: &mut Node<'n>, path: &[String]) -> Option<Node<'n>> {
    let (holder, last) = holder(object, path)?;
    match &mut holder.value {
        Value::List(items) => Some(items.remove(index(last, items.len())?)),
        Value::Map(entries) => Some(entries.remove(entries.iter().position(|entry| entry.key == last)?).value),
        _ => None,
    }
}
