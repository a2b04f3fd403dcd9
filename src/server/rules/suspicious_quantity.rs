//! Quantities that the server accepts and nobody means.

use crate::go::Quantity;
use crate::go::quantity::split_suffix;
use crate::rule::Rule;
use crate::server::{Faults, Message, message};
use crate::yaml::Node;

const NANOS: i128 = 1_000_000_000;

/// A bare number of bytes below this was meant to have a unit.
const FEWEST_PLAUSIBLE_BYTES: i128 = 1 << 17;

pub(crate) fn check(key: &str, text: &str, node: &Node, faults: &mut Faults) {
    let (number, suffix) = split_suffix(text);
    let (resource, counts_bytes) = (resource_of(key), counts_bytes(key));
    let has_digits = number.contains(|c: char| c.is_ascii_digit());
    let is_plain = match suffix {
        "" | "m" => !counts_bytes,
        _ => resource != "cpu" && suffix.len() == 2 && suffix.ends_with('i') && !number.contains('.'),
    };
    if has_digits && is_plain {
        return;
    }
    let Some(value) = Quantity::parse(text) else { return };
    let whole = value.nanos().map_or(i128::MAX, |nanos| nanos / NANOS);
    let (problem, help) = if !has_digits {
        ("has no number, and the server stores it as 0".to_owned(), "did a variable come out empty?".to_owned())
    } else if value.signum() <= 0 {
        return;
    } else if resource == "cpu" && suffix.starts_with(['k', 'K', 'M', 'G', 'T', 'P']) {
        (format!("is {value} cores"), format!("did you mean `{number}m`, thousandths of a core?"))
    } else if counts_bytes && whole < FEWEST_PLAUSIBLE_BYTES && matches!(suffix, "" | "m" | "u" | "n") {
        (format!("is only {value} bytes"), format!("did you mean `{number}Mi` or `{number}Gi`?"))
    } else if counts_bytes && !value.is_integer() {
        let (size, unit) = if whole >= 1 << 23 { (1 << 20, "Mi") } else { (1, "") };
        (
            format!("is {value} bytes, not a whole number"),
            format!("write `{}{unit}`", ((whole + size / 2) / size).max(1)),
        )
    } else {
        return;
    };
    if has_digits && super::quantity::is_ratio(node, faults) {
        return;
    }
    let words = Message::quoting(node, format!(" of {} {problem}", text.trim()), " is an unlikely amount");
    let help = Message::quoting(node, help, "check its suffix");
    faults.warning(Rule::SuspiciousQuantity, node, message![faults.name(node), words]).help(help);
}

/// A quota's keys name the resource after `requests.` or `limits.`.
fn resource_of(key: &str) -> &str {
    key.strip_prefix("requests.").or_else(|| key.strip_prefix("limits.")).unwrap_or(key)
}

pub(crate) fn counts_bytes(key: &str) -> bool {
    let resource = resource_of(key);
    matches!(resource, "memory" | "storage" | "ephemeral-storage" | "sizeLimit")
        || resource.starts_with("hugepages-")
        || resource.ends_with("/requests.storage")
}
