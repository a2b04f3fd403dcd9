//! An item that stands twice in a custom resource's set or list map.

use rustc_hash::FxHashMap;

use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::cursor::identity;
use crate::server::{Faults, Message, message};
use crate::yaml::Node;

/// An item without its keys has a finding of its own.
pub(crate) fn check_list(items: &[Node], list: &Schema, faults: &mut Faults) {
    if items.len() < 2 {
        return;
    }
    let mut seen = FxHashMap::default();
    for item in items {
        if let Some(identity) = identity(item, list)
            && let Some(earlier) = seen.insert(identity, item.span)
        {
            let message = message![faults.name(item), " repeats ", what_repeats(item, list)];
            faults.error(Rule::DuplicateItem, item, message).related(earlier, "the earlier item");
        }
    }
}

fn what_repeats(item: &Node, list: &Schema) -> Message {
    if list.list_map_keys.is_empty() {
        return message!["an earlier item, ", Message::value(item)];
    }
    let mut words = Message::from("the key of an earlier item");
    for key in &list.list_map_keys {
        if let Some(value) = item.get(key) {
            words = message![words, format!(", {key}: "), Message::value(value)];
        }
    }
    words
}
