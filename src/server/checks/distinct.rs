//! Names, ports and paths that must be unique.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::rule::Rule;
use crate::server::{Faults, Message, message};
use crate::yaml::Node;

/// A field of `item` with its text, unless that is empty.
pub(in crate::server) fn text_at<'a>(item: &'a Node<'a>, field: &str) -> Option<(&'a Node<'a>, &'a str)> {
    let node = item.get(field)?;
    Some((node, node.as_str().filter(|text| !text.is_empty())?))
}

/// A field of `item` with its number, unless that is zero.
pub(in crate::server) fn number_at<'a>(item: &'a Node<'a>, field: &str) -> Option<(&'a Node<'a>, i64)> {
    let node = item.get(field)?;
    Some((node, node.as_i64().filter(|number| *number != 0)?))
}

pub(in crate::server) fn by_field<'a>(items: impl IntoIterator<Item = &'a Node<'a>>, field: &str, faults: &mut Faults) {
    by_key(items.into_iter().filter_map(|item| text_at(item, field)), "", faults);
}

/// In each of the lists at `path`.
pub(in crate::server) fn in_lists(holder: &Node, path: &str, field: &str, faults: &mut Faults) {
    holder.each(path, &mut |list| by_field(list.items(), field, faults));
}

pub(in crate::server) fn by_two_fields(items: &[Node], field: &str, second: &str, faults: &mut Faults) {
    if items.len() > 1 {
        let keyed = items.iter().filter_map(|item| {
            let (node, text) = text_at(item, field)?;
            Some((node, (text, item.text(second))))
        });
        by_key(keyed, &format!(" with the same `{second}`"), faults);
    }
}

/// Each node is the one to blame. `sameness` reads after "is used twice".
pub(in crate::server) fn by_key<'a, K: Hash + Eq>(
    mut keyed: impl Iterator<Item = (&'a Node<'a>, K)>,
    sameness: &str,
    faults: &mut Faults,
) {
    // Most lists have one item, and need no table.
    let Some((first, first_key)) = keyed.next() else { return };
    let mut others = FxHashMap::default();
    for (node, key) in keyed {
        let earlier = if key == first_key { Some(first) } else { others.insert(key, node) };
        if let Some(earlier) = earlier {
            let shown = if node.is_map() { String::new() } else { format!(" {}", node.shown()) };
            let value = Message::quoting(node, shown, "");
            let message = message![faults.name(node), value, format!(" is used twice{sameness}")];
            faults.error(Rule::DuplicateItem, node, message).related(earlier.span, "also used here");
        }
    }
}
