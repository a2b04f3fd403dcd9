//! IP addresses that must agree with one another.

use std::net::IpAddr;

use super::Subject;
use crate::base::Topic;
use crate::go;
use crate::releases::Gate;
use crate::server::{Fault, Faults, Severity};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "address-range",
    summary: "An IP address is outside its range, or of the wrong family.",
    details: "\
Each `except` of a NetworkPolicy's `ipBlock` is a smaller range inside its `cidr`. A Service's `clusterIPs` start \
with its `clusterIP` and follow its `ipFamilies`. A list of two addresses or ranges has one of each family, and an \
EndpointSlice's addresses are of its `addressType`. From Kubernetes 1.36 on, an address has no leading zeros and is \
not IPv4 written as IPv6, and a range has no bits set beyond its prefix. From 1.33 on, and in a Service \
before that, those are warnings.",
};

const OUTSIDE: &str = "must be a smaller range inside";

/// The kinds that hold addresses and ranges, and where.
const ADDRESSES: [(&str, &[&str]); 5] = [
    ("EndpointSlice", &["endpoints[].addresses[]"]),
    ("Endpoints", &["subsets[].addresses[].ip", "subsets[].notReadyAddresses[].ip"]),
    (
        "NetworkPolicy",
        &[
            "spec.ingress[].from[].ipBlock.cidr",
            "spec.ingress[].from[].ipBlock.except[]",
            "spec.egress[].to[].ipBlock.cidr",
            "spec.egress[].to[].ipBlock.except[]",
        ],
    ),
    ("Node", &["spec.podCIDR", "spec.podCIDRs[]"]),
    (
        "Service",
        &[
            "spec.clusterIP",
            "spec.clusterIPs[]",
            "spec.externalIPs[]",
            "spec.loadBalancerIP",
            "spec.loadBalancerSourceRanges[]",
        ],
    ),
];

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    match subject.kind {
        "NetworkPolicy" => ["spec.ingress[].from[].ipBlock", "spec.egress[].to[].ipBlock"].iter().for_each(|blocks| {
            object.each(blocks, &mut |block| exceptions(block, faults));
        }),
        "Service" => object.each("spec", &mut |spec| cluster_ips(spec, faults)),

        "Node"
            if object.list("spec.podCIDRs").first()
                == object.non_zero("spec.podCIDR").or(object.list("spec.podCIDRs").first()) =>
        {
            one_per_family(object.list("spec.podCIDRs"), faults);
        }
        "ServiceCIDR" => {
            one_per_family(object.list("spec.cidrs"), faults);
            object.each("spec.cidrs[]", &mut |range| unambiguous(range, Severity::Error, true, faults));
        }
        "EndpointSlice" => object
            .each("endpoints[].addresses[]", &mut |address| of_family(address, object.text("addressType"), faults)),
        _ => {}
    }
    let severity = if subject.gates.has(Gate::StrictIpCidrValidation) { Severity::Error } else { Severity::Warning };
    let address_type = if subject.kind == "EndpointSlice" { object.text("addressType") } else { "" };
    if (subject.gates.has(Gate::IpWarnings) || subject.kind == "Service") && address_type != "FQDN" {
        let own = ADDRESSES.iter().filter(|(kind, _)| *kind == subject.kind).map(|(_, paths)| (object, *paths));
        for (holder, paths) in
            own.chain(subject.pod.map(|pod| (pod, &["dnsConfig.nameservers[]", "hostAliases[].ip"][..])))
        {
            paths.iter().for_each(|path| {
                holder.each(path, &mut |node| {
                    // The server never validates this one.
                    let is_free = object.find("spec.loadBalancerIP").is_some_and(|it| std::ptr::eq(it, node));
                    unambiguous(
                        node,
                        if is_free { Severity::Warning } else { severity },
                        address_type == "IPv6" && subject.gates.has(Gate::CanonicalEndpointAddresses),
                        faults,
                    )
                })
            });
        }
    }
}

fn unambiguous(node: &Node, severity: Severity, must_be_shortest: bool, faults: &mut Faults) {
    let Some(meant) = address(node) else { return };
    let written = node.text("").split('/').next().unwrap_or_default();
    let (severity, demand) = if written.parse() != Ok(meant) {
        (severity, "have no leading zeros, and not be IPv4 written as IPv6")
    } else if range(node).is_some_and(|(_, bits, length)| bits.checked_shl(length).is_some_and(|host| host != 0)) {
        (severity, "have no bits set beyond its prefix length")
    } else if written != meant.to_string() {
        (if must_be_shortest { Severity::Error } else { Severity::Warning }, "be in its shortest form, in lower case")
    } else {
        return;
    };
    let verb = if severity == Severity::Error { "must" } else { "should" };
    let message = format!("{} {verb} {demand}{}", faults.name(node), faults.found_suffix(node));
    faults.add(severity, TOPIC.id, node, None, message).help = (written != meant.to_string()).then(|| {
        let length = node.text("").split_once('/').and_then(|(_, length)| length.parse::<u8>().ok());
        // An IPv4 range that is written as IPv6 counts 96 bits more.
        let length = length.map(|it| if meant.is_ipv4() && written.contains(':') { it.saturating_sub(96) } else { it });
        format!("write `{meant}{}`", length.map(|length| format!("/{length}")).unwrap_or_default())
    });
}

/// The address of `192.0.2.1` or `192.0.2.0/24`.
fn address(node: &Node) -> Option<IpAddr> {
    go::parse_padded_ip(node.as_str()?.split('/').next()?).map(|address| address.to_canonical())
}

/// A range's family, its address aligned to the top bit, and its prefix length.
fn range(node: &Node) -> Option<(bool, u128, u32)> {
    let (text, length) = node.as_str()?.split_once('/')?;
    match address(node)? {
        IpAddr::V4(_) if text.contains(':') => None,
        IpAddr::V4(address) => Some((true, u128::from(address.to_bits()) << 96, length.parse().ok()?)),
        IpAddr::V6(address) => Some((false, address.to_bits(), length.parse().ok()?)),
    }
}

fn exceptions(block: &Node, faults: &mut Faults) {
    let Some((family, bits, length)) = block.find("cidr").and_then(range) else { return };
    for exception in block.list("except") {
        let is_inside = |(its_family, its_bits, its_length): (bool, u128, u32)| {
            its_family == family && its_length > length && (its_bits ^ bits).leading_zeros() >= length
        };
        if !range(exception).is_none_or(is_inside) {
            faults.must(TOPIC.id, exception, format!("{OUTSIDE} {}", block.text("cidr")));
        }
    }
}

fn cluster_ips(spec: &Node, faults: &mut Faults) {
    let (primary, all) = (spec.find("clusterIP"), spec.list("clusterIPs"));
    if let (Some(primary), Some(first)) = (primary.filter(|primary| !primary.is_unknown()), all.first())
        && first.text("") != primary.text("")
    {
        faults.must(TOPIC.id, first, "must be the same as `clusterIP`").related(primary.span, "`clusterIP`");
    }
    one_per_family(all, faults);
    for (address, family) in primary.into_iter().chain(all.iter().skip(1)).zip(spec.list("ipFamilies")) {
        of_family(address, family.text(""), faults);
    }
}

fn one_per_family(list: &[Node], faults: &mut Faults) {
    let family = |node: &Node| address(node).map(|address| address.is_ipv4());
    if let [first, second, rest @ ..] = list
        && (!rest.is_empty() || (family(first).is_some() && family(first) == family(second)))
    {
        let demand = "must not repeat an IP family: the list takes one IPv4 and one IPv6";
        faults.must(TOPIC.id, rest.first().unwrap_or(second), demand);
    }
}

fn of_family(node: &Node, family: &str, faults: &mut Faults) {
    if let (Some(IpAddr::V4(_)), "IPv6") | (Some(IpAddr::V6(_)), "IPv4") = (address(node), family) {
        faults.must(TOPIC.id, node, format!("must be an {family} address"));
    }
}

/// Whether an address does not fit another field, which may have changed even if the address has not.
pub(in crate::server) fn is_mismatch(fault: &Fault) -> bool {
    fault.rule == TOPIC.id && [OUTSIDE, "must be an IPv"].iter().any(|words| fault.message.contains(words))
}
