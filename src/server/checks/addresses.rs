//! IP addresses and ranges.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::go;
use crate::releases::{Gate, Gates};
use crate::rule::{OnUpdate, Rule};
use crate::server::{Faults, Message, Severity, message};
use crate::yaml::Node;

/// How an address must be written.
#[derive(Clone, Copy)]
pub(in crate::server) struct Spelling {
    /// Of one that programs read in different ways.
    pub ambiguity: Severity,
    pub must_be_shortest: bool,
}

impl Spelling {
    pub(in crate::server) fn in_release(gates: Gates) -> Self {
        let ambiguity = if gates.has(Gate::StrictIpCidrValidation) { Severity::Error } else { Severity::Warning };
        Self { ambiguity, must_be_shortest: false }
    }

    pub(in crate::server) fn check_all(self, holder: &Node, paths: &[&str], faults: &mut Faults) {
        for path in paths {
            holder.each(path, &mut |node| self.check(node, faults));
        }
    }

    pub(in crate::server) fn check(self, node: &Node, faults: &mut Faults) {
        let Some(meant) = address(node).filter(|_| !node.is_default()) else { return };
        let (written, length) = match node.text("").trim().split_once('/') {
            Some((written, length)) => (written, length.parse::<u8>().ok()),
            None => (node.text("").trim(), None),
        };
        let (severity, demand) = if written.parse() != Ok(meant) {
            (self.ambiguity, "have no leading zeros, and not be IPv4 written as IPv6")
        } else if range(node).is_some_and(|range| range.trunc() != range) {
            (self.ambiguity, "have no bits set beyond its prefix length")
        } else if written != meant.to_string() {
            let severity = if self.must_be_shortest { Severity::Error } else { Severity::Warning };
            (severity, "be in its shortest form, in lower case")
        } else {
            return;
        };
        let verb = if severity == Severity::Error { "must" } else { "should" };
        let message = message![format!("{} {verb} {demand}", faults.name(node)), Message::found(node)];
        let fault = faults.add(severity, Rule::AddressRange, node, None, message);
        if written != meant.to_string() {
            // An IPv4 range that is written as IPv6 counts 96 bits more.
            let surplus = if meant.is_ipv4() && written.contains(':') { 96 } else { 0 };
            let length = length.map(|length| format!("/{}", length.saturating_sub(surplus))).unwrap_or_default();
            fault.help(format_args!("write `{meant}{length}`"));
        }
    }
}

/// Older servers take any spelling without a word.
pub(in crate::server) fn check_spelling(holder: &Node, paths: &[&str], gates: Gates, faults: &mut Faults) {
    if gates.has(Gate::IpWarnings) {
        Spelling::in_release(gates).check_all(holder, paths, faults);
    }
}

/// The address of `192.0.2.1` or `192.0.2.0/24`.
fn address(node: &Node) -> Option<IpAddr> {
    go::parse_padded_ip(node.as_str()?.trim().split('/').next()?).map(|address| address.to_canonical())
}

/// `None` too for an IPv4 range that is written as IPv6.
pub(in crate::server) fn range(node: &Node) -> Option<IpNet> {
    let (text, length) = node.as_str()?.trim().split_once('/')?;
    let address = address(node).filter(|address| address.is_ipv6() || !text.contains(':'))?;
    IpNet::new(address, length.parse().ok()?).ok()
}

pub(in crate::server) fn one_per_family(list: &[Node], faults: &mut Faults) {
    let family = |node: &Node| address(node).map(|address| address.is_ipv4());
    if let [first, second, rest @ ..] = list
        && (!rest.is_empty() || (family(first).is_some() && family(first) == family(second)))
    {
        let demand = "must not repeat an IP family: the list takes one IPv4 and one IPv6";
        faults.must(Rule::AddressRange, rest.first().unwrap_or(second), demand);
    }
}

pub(in crate::server) fn of_family(node: &Node, family: &str, faults: &mut Faults) {
    if let (Some(IpAddr::V4(_)), "IPv6") | (Some(IpAddr::V6(_)), "IPv4") = (address(node), family) {
        // The family may have changed even if the address has not.
        faults
            .must(Rule::AddressRange, node, format!("must be an {family} address"))
            .on_update(OnUpdate::AsTheKindSays);
    }
}
