use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::schema::Schema;
use crate::topic::Topic;
use crate::validate::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "duplicate-item",
    summary: "A set or a list map in a custom resource holds an item twice",
    details: "With `x-kubernetes-list-type: set` no two items may be equal. With `map`, no two may agree in all of \
              `x-kubernetes-list-map-keys`. Keys are compared after defaulting, so two ports 80 clash if one leaves out \
              its protocol and the other names the default.",
};

pub(in crate::custom) fn check(items: &[Node], list: &Schema, faults: &mut Faults) {
    let keys = match list.list_type.as_deref() {
        _ if items.len() < 2 => return,
        Some("set") => None,
        Some("map") => Some(&list.list_map_keys),
        _ => return,
    };
    let mut seen = FxHashMap::default();
    for item in items {
        let identity = match keys {
            None => Some(item.to_json()),
            // An item without its keys has a finding of its own.
            Some(keys) => keys.iter().map(|key| item.get(key).map(Node::to_json)).collect::<Option<Json>>(),
        };
        match identity.map(|identity| seen.entry(identity)) {
            Some(Entry::Vacant(unseen)) => _ = unseen.insert(item.span),
            Some(Entry::Occupied(first)) => {
                let named = keys
                    .into_iter()
                    .flatten()
                    .filter_map(|key| Some(format!("{key}: {}", faults.show(item.get(key)?))));
                let message = match keys {
                    None => format!("{} repeats an earlier item, {}", faults.name(item), faults.show(item)),
                    Some(_) => format!(
                        "{} repeats the key of an earlier item, {}",
                        faults.name(item),
                        named.collect::<Vec<_>>().join(", ")
                    ),
                };
                faults.error(TOPIC.id, item, message).related(*first.get(), "the earlier item");
            }
            None => {}
        }
    }
}
