//! A large number that Helm printed with an exponent.

use crate::rule::Rule;
use crate::server::{Fault, Faults};
use crate::yaml::Node;

const HELP: &str =
    "Helm prints a large number so; add `| int64` before any `| quote`, or quote the value in the values";

/// As Go's `%v` prints a float.
fn has_exponent(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once("e+").is_some_and(|(mantissa, exponent)| {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        whole.len() == 1 && exponent.len() == 2 && [whole, fraction, exponent].into_iter().all(is_digits)
    })
}

/// `text` is what Helm printed. A value that has a finding gains the cause, and any other string a warning.
pub(crate) fn check(object: &Node, text: &str, found: &mut Vec<Fault>) {
    fn strings<'n>(node: &'n Node<'n>, all: &mut Vec<&'n Node<'n>>) {
        if node.as_str().is_some_and(has_exponent) {
            all.push(node);
        }
        for child in node.children() {
            strings(child, all);
        }
    }
    for fault in found.iter_mut() {
        if text.get(fault.span.range()).is_some_and(|value| has_exponent(value.trim_matches(['"', '\'']))) {
            fault.help(HELP);
        }
    }
    let mut all = Vec::new();
    strings(object, &mut all);
    let mut faults = Faults::new(object);
    for node in all.into_iter().filter(|node| found.iter().all(|fault| fault.span != node.span)) {
        let message = format!("{} is a number with an exponent, as text", faults.name(node));
        faults.warning(Rule::HelmNumber, node, message).help(HELP);
    }
    found.extend(faults.finish());
}
