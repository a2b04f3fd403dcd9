//! How one field relates to another.

use crate::go;
use crate::rule::Rule;
use crate::server::{Fault, Faults};
use crate::yaml::Node;

pub(in crate::server) fn at_most(holder: &Node, low: &str, high: &str, faults: &mut Faults) {
    if let Some(node) = holder.written(low)
        && let Some(bound) = holder.integer(high)
        && node.as_i64() > Some(bound)
    {
        faults.must(Rule::MinAboveMax, node, format!("must be at most `{high}`, which is {bound}"));
    }
}

/// `what` names `other`.
pub(in crate::server) fn must_agree<'f>(
    one: Option<&Node>,
    other: Option<&Node>,
    what: &str,
    faults: &'f mut Faults,
) -> Option<&'f mut Fault> {
    let one = one?;
    let other = other.filter(|other| other.text("") != one.text("") && !other.is_unknown())?;
    let fault = faults.must(Rule::ConflictingFields, one, format!("must be the same as {what}"));
    Some(fault.related(other.span, "the other value"))
}

/// `words` read after the field's name.
pub(in crate::server) fn ineffective(node: Option<&Node>, words: &str, faults: &mut Faults) {
    if let Some(node) = node {
        faults.warning(Rule::IneffectiveField, node, format_args!("{} {words}", faults.name(node)));
    }
}

/// A limit on several values of `node` together.
pub(in crate::server) fn limit_total(node: &Node, total: usize, most: usize, what: &str, faults: &mut Faults) {
    if total > most {
        faults.error(
            Rule::DataSize,
            node,
            format_args!("{} has {total} {what}, and may have {most}", faults.name(node)),
        );
    }
}

pub(in crate::server) fn check_ca_bundles(holder: &Node, path: &str, faults: &mut Faults) {
    holder.each(path, &mut |bundle| {
        let bytes = go::decode_base64(bundle.text("")).unwrap_or_default();
        if !bytes.is_empty() && !String::from_utf8_lossy(&bytes).contains("-----BEGIN CERTIFICATE-----") {
            faults
                .warning(Rule::CaBundle, bundle, "`caBundle` holds no certificate")
                .help("leave the field out if an injector fills it in");
        }
    });
}
