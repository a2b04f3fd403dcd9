use rustc_hash::FxHashMap;

use super::duplicate_item;
use crate::base::Topic;
use crate::schema::Schema;
use crate::server::{Fault, Faults, Severity};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "duplicate-list-key",
    summary: "Two items of a list have the same key, which server-side apply refuses",
    details: "A create and client-side apply accept a port, a variable, a host alias or an owner twice, though client-side \
              apply may later drop both. Server-side apply, which Flux uses and Argo CD and Helm can, refuses the object.",
};

pub(in crate::server) fn check(items: &[Node], list: &Schema, faults: &mut Faults) {
    fn scalar<'n>(node: Option<&'n Node>) -> (&'n str, Option<i64>) {
        node.map_or(("", None), |it| (it.text(""), it.as_i64()))
    }
    let is_set = list.list_type.as_deref() == Some("set");
    // Without a list type, the key that patches merge by counts.
    let keys = if list.list_type.is_none() { list.patch_merge_key.as_slice() } else { &list.list_map_keys };
    if items.len() < 2 || !(is_set || matches!(keys.len(), 1 | 2)) {
        return;
    }
    let mut seen = FxHashMap::default();
    for item in items.iter().filter(|item| item.is_scalar() == is_set) {
        let key = [0, 1].map(|at| match keys.get(at).map(String::as_str) {
            Some("protocol") => (duplicate_item::protocol(item), None),
            key => scalar(key.map_or(Some(item), |key| item.get(key))),
        });
        if let Some(earlier) = seen.insert(key, item) {
            let message =
                format!("{} has the key of an earlier item, which server-side apply refuses", faults.name(item));
            faults.warning(TOPIC.id, item, message).related(earlier.span, "the earlier item");
        }
    }
}

/// An item's error says the same as this warning, and this warning the same as that of a variable that is set twice.
pub(in crate::server) fn is_implied(fault: &Fault, by: &Fault) -> bool {
    match by.severity {
        Severity::Error => fault.rule == TOPIC.id && by.route.0.starts_with(&fault.route.0),
        _ => by.rule == TOPIC.id && fault.rule == duplicate_item::TOPIC.id && fault.route.0.starts_with(&by.route.0),
    }
}
