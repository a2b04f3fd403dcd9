//! The finding of the repair `memory-unit`: bytes counted in thousandths.

use super::{quantity, suspicious_quantity};
use crate::quantity::split_suffix;
use crate::validate::{Fault, Faults};
use crate::yaml::Node;

pub(crate) const ID: &str = "memory-unit";

/// Whether `node` is under a megabyte and written with `m`. The server itself writes `0.1Gi` as `107374182400m`.
pub(super) fn applies(key: &str, node: &Node) -> bool {
    let is_tiny = |nanos: i128| (1..1_000_000 * 1_000_000_000).contains(&nanos);
    suspicious_quantity::counts_bytes(key)
        && node.as_str().is_some_and(|text| split_suffix(text).1 == "m")
        && quantity::value_of(node).and_then(|bytes| bytes.nanos()).is_some_and(is_tiny)
}

pub(crate) fn report<'f>(node: &Node, faults: &'f mut Faults) -> &'f mut Fault {
    let text = quantity::text_of(node).unwrap_or_default();
    let bytes = quantity::value_of(node).unwrap_or_default();
    let (number, suffix) = split_suffix(&text);
    let why = if suffix == "m" { ": the suffix `m` means thousandths, not megabytes" } else { "" };
    let message = format!("{} of {} is {bytes} bytes{why}", faults.name(node), text.trim());
    let unit = if suffix.is_empty() { "G" } else { "M" };
    faults.error(ID, node, message).help(format_args!("did you mean `{number}{unit}i` or `{number}{unit}`?"))
}
