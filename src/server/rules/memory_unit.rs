//! The finding of the repair `memory-unit`: bytes counted in thousandths.

use super::suspicious_quantity;
use crate::go::quantity::{FRACTION_OF_A_BYTE, split_suffix};
use crate::go::regexp;
use crate::rule::Rule;
use crate::server::{Fault, Faults, Message, message};
use crate::yaml::Node;

/// Whether `node` is bytes in a form that the repair refuses. Most amounts are spared the pattern.
pub(crate) fn applies(key: &str, node: &Node) -> bool {
    let is_mistake = |text: &str| {
        matches!(split_suffix(text).1, "m" | "u" | "n") && regexp::is_match(FRACTION_OF_A_BYTE, text) == Some(true)
    };
    suspicious_quantity::counts_bytes(key) && node.as_str().is_some_and(is_mistake)
}

pub(crate) fn report<'f>(node: &Node, faults: &'f mut Faults) -> &'f mut Fault {
    let text = node.quantity_text().unwrap_or_default();
    let bytes = node.quantity().unwrap_or_default();
    let (number, suffix) = split_suffix(&text);
    let why = if suffix == "m" { ": the suffix `m` means thousandths, not megabytes" } else { "" };
    let words = Message::quoting(node, format!(" of {} is {bytes} bytes", text.trim()), " is a fraction of a byte");
    let unit = if suffix.is_empty() { "G" } else { "M" };
    let help =
        Message::quoting(node, format!("did you mean `{number}{unit}i` or `{number}{unit}`?"), "check its suffix");
    faults.error(Rule::MemoryUnit, node, message![faults.name(node), words, why]).help(help)
}
