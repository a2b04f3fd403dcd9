//! The requests and limits that LimitRanges and quotas both read.

use std::collections::BTreeMap;

use super::violations::Field;
use crate::go::quantity;
use crate::server::{amounts, pods};
use crate::yaml::Node;

/// In thousandths, by resource.
pub(super) type Amounts = BTreeMap<String, i128>;

/// In the unit that suits the resource.
pub(super) fn spell(resource: &str, thousandths: i128) -> String {
    let nanos = thousandths.saturating_mul(1_000_000);
    let decimal = quantity::spell(nanos, false, false);
    let binary = quantity::spell(nanos, true, false);
    let is_bytes = ["memory", "storage", amounts::HUGE_PAGES].iter().any(|word| resource.contains(word));
    if is_bytes && binary.len() <= decimal.len() + 1 && binary.ends_with('i') { binary } else { decimal }
}

pub(super) fn amounts_in(holder: &Node, path: &str) -> Amounts {
    holder.map(path).iter().filter_map(|it| Some((it.key.to_string(), amounts::thousandths(&it.value)?))).collect()
}

/// What a pod takes of `path`, which is its requests or its limits. Its own amounts stand for its containers'.
pub(super) fn of_pod(spec: &Node, path: &str) -> Amounts {
    let mut total = pods::total_of_containers(spec, path);
    total.extend(amounts_in(spec, path));
    total
}

pub(super) fn has_unknown_amounts(spec: &Node) -> bool {
    pods::containers(spec)
        .chain([spec])
        .any(|it| it.is_unknown() || it.find("resources").is_some_and(Node::holds_unknown))
}

/// For a pod without an amount of its own, that of the container which has most.
pub(super) fn field_of_amount<'a>(root: &'a Node, holder: &'a Node, path: &'a str, resource: &'a str) -> Field<'a> {
    let amount = |holder: &Node| holder.keyed(path, resource).and_then(amounts::thousandths);
    let largest =
        pods::containers(holder).max_by_key(|container| amount(container)).filter(|_| amount(holder).is_none());
    let holder = largest.unwrap_or(holder);
    // A request that is a copy of the limit is written there.
    let is_copy = holder.keyed(path, resource).is_some_and(Node::is_default);
    Field::below(root, holder, if is_copy { "resources.limits" } else { path }).key(resource)
}
