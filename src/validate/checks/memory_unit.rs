//! The finding of the repair `memory-unit`: bytes counted in thousandths.

use super::quantity;
use crate::quantity::split_suffix;
use crate::validate::{Fault, Faults};
use crate::yaml::Node;

pub(crate) const ID: &str = "memory-unit";

pub(crate) fn report<'f>(node: &Node, faults: &'f mut Faults) -> &'f mut Fault {
    let text = quantity::text_of(node).unwrap_or_default();
    let bytes = quantity::value_of(node).unwrap_or_default();
    let (number, suffix) = split_suffix(&text);
    let why = if suffix == "m" { ": the suffix `m` means thousandths, not megabytes" } else { "" };
    let message = format!("{} of {} is {bytes} bytes{why}", faults.name(node), text.trim());
    faults.error(ID, node, message).help(format_args!("did you mean `{number}Mi` or `{number}M`?"))
}
