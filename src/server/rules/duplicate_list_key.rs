//! Two items of a built-in list with one key, which only server-side apply refuses.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::kinds::container::PROTOCOL;
use crate::server::{Faults, Way};
use crate::yaml::Node;

pub(in crate::server) fn check(items: &[Node], list: &Schema, faults: &mut Faults) {
    fn scalar<'n>(node: Option<&'n Node>) -> (&'n str, Option<i64>) {
        node.map_or(("", None), |it| (it.text(""), it.as_i64()))
    }
    if items.len() < 2 {
        return;
    }
    let is_set = list.list_type.as_deref() == Some("set");
    // Without a list type, the key that patches merge by counts.
    let keys = if list.list_type.is_none() { list.patch_merge_key.as_slice() } else { &list.list_map_keys };
    if !is_set && !matches!(keys.len(), 1 | 2) {
        return;
    }
    let mut seen = FxHashMap::with_capacity_and_hasher(items.len(), FxBuildHasher);
    for item in items.iter().filter(|item| item.is_scalar() == is_set) {
        // Apply defaults the keys before it compares them.
        let (protocol, default_protocol) = PROTOCOL.field_and_text();
        let key = [0, 1].map(|at| match keys.get(at).map(String::as_str) {
            Some(key) if key == protocol && !item.is_set(key) => (*default_protocol, None),
            key => scalar(key.map_or(Some(item), |key| item.get(key))),
        });
        if let Some(earlier) = seen.insert(key, item) {
            let message =
                format!("{} has the key of an earlier item, which server-side apply refuses", faults.name(item));
            faults
                .warning(Rule::DuplicateListKey, item, message)
                .only_under(Way::Server)
                .related(earlier.span, "the earlier item");
        }
    }
}
