//! Amounts that do not fit their resource.

use crate::go::Quantity;
use crate::go::quantity;
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::{Entry, Node, unknown};

const COUNTED: [&str; 9] = [
    "pods",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

pub(crate) const HUGE_PAGES: &str = "hugepages-";

pub(crate) fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/") && !resource.starts_with("requests.")
}

pub(in crate::server) fn cannot_be_overcommitted(resource: &str) -> bool {
    is_extended(resource) || resource.starts_with(HUGE_PAGES)
}

pub(crate) fn thousandths(node: &Node) -> Option<i128> {
    if let Some(number) = node.as_i64() {
        return Some(i128::from(number) * 1000);
    }
    node.as_str().and_then(quantity::plain_thousandths).or_else(|| node.amount()?.thousandths())
}

/// A default is a copy of another amount, which is the one to blame.
pub(in crate::server) fn written<'n>(holder: &'n Node<'n>, path: &str) -> impl Iterator<Item = &'n Entry<'n>> + Clone {
    holder.map(path).iter().filter(|entry| !entry.value.is_default())
}

pub(in crate::server) fn check_whole(entry: &Entry, faults: &mut Faults) {
    let is_counted = is_extended(&entry.key) || COUNTED.contains(&&*entry.key);
    if is_counted && thousandths(&entry.value).is_some_and(|amount| amount % 1000 != 0) {
        faults.must(Rule::ResourceAmount, &entry.value, "must be a whole number");
    }
}

pub(in crate::server) fn check_huge_pages<'n>(
    amounts: impl Iterator<Item = &'n Entry<'n>> + Clone,
    faults: &mut Faults,
) {
    for entry in amounts.clone() {
        let Some(size) = entry.key.strip_prefix(HUGE_PAGES).filter(|size| !unknown::is_unknown(size)) else { continue };
        let nanos = Quantity::parse(size).and_then(|size| size.nanos()).filter(|nanos| *nanos > 0);
        let is_multiple = |amount: i128| nanos.and_then(|nanos| amount.checked_rem(nanos / 1_000_000)) == Some(0);
        if !thousandths(&entry.value).is_none_or(is_multiple) {
            faults.must(Rule::ResourceAmount, &entry.value, format!("must be a multiple of the page size, {size}"));
        } else if !amounts.clone().any(|other| other.key == "cpu" || other.key == "memory") {
            let message = "huge pages need a request or a limit for `cpu` or `memory` beside them";
            faults.key_error(Rule::ResourceAmount, entry, message);
        }
    }
}

/// The `resources` of a container.
pub(in crate::server) fn check_requirements(resources: &Node, faults: &mut Faults) {
    let amounts = written(resources, "limits").chain(written(resources, "requests"));
    for entry in amounts.clone() {
        check_whole(entry, faults);
    }
    check_huge_pages(amounts, faults);
    check_not_overcommitted(resources, faults);
}

pub(in crate::server) fn check_not_overcommitted(resources: &Node, faults: &mut Faults) {
    for request in written(resources, "requests").filter(|request| cannot_be_overcommitted(&request.key)) {
        let differs = |limit: &Node| {
            thousandths(&request.value).zip(thousandths(limit)).is_some_and(|(request, limit)| request != limit)
        };
        if resources.keyed("limits", &request.key).is_none_or(differs) && !resources.holds_unknown() {
            let demand = "cannot be overcommitted, so its request must have an equal limit";
            faults.must(Rule::ResourceAmount, &request.value, demand);
        }
    }
}

/// Of a `resourceFieldRef`.
pub(in crate::server) fn check_divisor(selector: &Node, faults: &mut Faults) {
    const OF_CPU: [&str; 3] = ["0", "1m", "1"];
    const OF_BYTES: [&str; 14] =
        ["0", "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
    let Some(divisor) = selector.written("divisor") else { return };
    let Some(amount) = divisor.quantity() else { return };
    let (units, demand) = if selector.text("resource").ends_with(".cpu") {
        (&OF_CPU[..], "must be 1m or 1 for `cpu`")
    } else {
        (&OF_BYTES[..], "must be one unit of bytes, such as 1, 1k or 1Mi")
    };
    // The server compares the amount as it prints it, which is in the notation that it came in.
    let text = divisor.text("");
    let has_exponent = text.trim().trim_end_matches(['E', 'i']).contains(['e', 'E']);
    let has_notation =
        |unit: &&&str| ["0", "1"].contains(unit) || (!has_exponent && (!unit.ends_with('i') || text.contains('i')));
    let is_unit = units.iter().filter(has_notation).any(|unit| Quantity::parse(unit).as_ref() == Some(&amount));
    if !selector.holds_unknown() && !is_unit {
        faults.must(Rule::ResourceAmount, divisor, demand);
    }
}
