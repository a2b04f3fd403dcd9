//! IP addresses and CIDR ranges. Zones, leading zeros and IPv4-mapped addresses are refused.

use std::net::IpAddr;

use super::{Function, on};
use crate::cel::value::Stop;
use crate::cel::value::Value::{self, Bool, Cidr, Int, Ip, String};
use crate::go;

pub(super) const FUNCTIONS: &[Function] = &[
    Function(&["isIP(string) -> bool"], on!(_ => [String(text)] => Bool(ip(text).is_ok()))),
    Function(
        &["ip(string) -> IP", "CIDR.ip() -> IP"],
        on!(_ => [String(text)] => Ip(ip(text)?), [Cidr(range)] => Ip(range.address)),
    ),
    Function(&["ip.isCanonical(string) -> bool"], on!(_ => [String(text)] => Bool(ip(text)?.to_string() == **text))),
    Function(&["IP.family() -> int"], on!(_ => [Ip(address)] => Int(if address.is_ipv4() { 4 } else { 6 }))),
    Function(&["IP.isUnspecified() -> bool"], on!(_ => [Ip(address)] => Bool(address.is_unspecified()))),
    Function(&["IP.isLoopback() -> bool"], on!(_ => [Ip(address)] => Bool(address.is_loopback()))),
    Function(&["IP.isLinkLocalUnicast() -> bool"], on!(_ => [Ip(address)] => Bool(is_link_local(*address)))),
    Function(
        &["IP.isLinkLocalMulticast() -> bool"],
        on!(_ =>
            [Ip(IpAddr::V4(address))] => Bool(address.octets().starts_with(&[224, 0, 0])),
            [Ip(IpAddr::V6(address))] => Bool(address.segments()[0] & 0xff0f == 0xff02),
        ),
    ),
    Function(
        &["IP.isGlobalUnicast() -> bool"],
        on!(_ => [Ip(address)] => {
            let is_broadcast = *address == IpAddr::from([255; 4]);
            Bool(!(is_broadcast || address.is_unspecified() || address.is_loopback() || address.is_multicast() || is_link_local(*address)))
        }),
    ),
    Function(&["isCIDR(string) -> bool"], on!(_ => [String(text)] => Bool(cidr(text).is_ok()))),
    Function(&["cidr(string) -> CIDR"], on!(_ => [String(text)] => Cidr(cidr(text)?))),
    Function(&["CIDR.masked() -> CIDR"], on!(_ => [Cidr(range)] => Cidr(range.masked()))),
    Function(&["CIDR.prefixLength() -> int"], on!(_ => [Cidr(range)] => Int(range.prefix.into()))),
    Function(
        &["CIDR.containsIP(IP) -> bool", "CIDR.containsIP(string) -> bool"],
        on!(_ =>
            [Cidr(range), Ip(address)] => Bool(range.contains(*address)),
            [Cidr(range), String(text)] => Bool(range.contains(ip(text)?)),
        ),
    ),
    Function(
        &["CIDR.containsCIDR(CIDR) -> bool", "CIDR.containsCIDR(string) -> bool"],
        on!(_ =>
            [Cidr(range), Cidr(inner)] => Bool(covers(*range, *inner)),
            [Cidr(range), String(text)] => Bool(covers(*range, cidr(text)?)),
        ),
    ),
    Function(
        &["string(IP) -> string", "string(CIDR) -> string"],
        on!(_ =>
            [Ip(address)] => Value::text(address.to_string()),
            [Cidr(range)] => Value::text(format!("{}/{}", range.address, range.prefix)),
        ),
    ),
];

fn ip(text: &str) -> Result<IpAddr, Stop> {
    let address = text.parse::<IpAddr>().ok().filter(|address| address.to_canonical() == *address);
    address.ok_or_else(|| Stop::not_a("an IP address", text))
}

fn cidr(text: &str) -> Result<go::Cidr, Stop> {
    let range = text.split_once('/').and_then(|(address, digits)| {
        let prefix = digits.parse::<u8>().ok().filter(|prefix| prefix.to_string() == digits)?;
        go::Cidr::new(ip(address).ok()?, prefix)
    });
    range.ok_or_else(|| Stop::not_a("a CIDR range", text))
}

fn covers(outer: go::Cidr, inner: go::Cidr) -> bool {
    outer.prefix <= inner.prefix && outer.contains(inner.address)
}

fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}
