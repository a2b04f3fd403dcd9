//! Hosts and addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::formats::{is_decimal, is_hex, is_letter};

/// An address and a prefix length. The address may have bits set beyond the prefix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cidr {
    pub address: IpAddr,
    pub prefix: u8,
}

impl Cidr {
    pub(crate) fn new(address: IpAddr, prefix: u8) -> Option<Self> {
        (prefix <= if address.is_ipv4() { 32 } else { 128 }).then_some(Self { address, prefix })
    }

    pub(crate) fn masked(self) -> Self {
        let prefix = self.prefix.into();
        let address = match self.address {
            IpAddr::V4(address) => (address & !Ipv4Addr::from_bits(u32::MAX.unbounded_shr(prefix))).into(),
            IpAddr::V6(address) => (address & !Ipv6Addr::from_bits(u128::MAX.unbounded_shr(prefix))).into(),
        };
        Self { address, ..self }
    }

    pub(crate) fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

/// Kubernetes kept the leading zeros that Go stopped accepting.
pub(crate) fn parse_padded_ip(text: &str) -> Option<IpAddr> {
    let groups = text.split_inclusive(['.', ':']).map(|group| {
        let digits = group.trim_end_matches(['.', ':']);
        let zeros = digits.len() - digits.trim_start_matches('0').len();
        &group[zeros.min(digits.len().saturating_sub(1))..]
    });
    groups.collect::<String>().parse().ok()
}

pub(super) fn is_padded_cidr(text: &str) -> bool {
    let parts = text.split_once('/').filter(|(_, prefix)| is_decimal(prefix));
    parts.and_then(|(address, prefix)| Cidr::new(parse_padded_ip(address)?, prefix.parse().ok()?)).is_some()
}

pub(super) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && matches!(text.split(separator).count() * width, 12 | 16 | 40)
    })
}

/// A name without dots may have a dash only as its second character. A dotted one ends in two or more letters.
pub(super) fn is_hostname(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_digit() || is_letter(c, true);
    if text.len() > 255 || text.split('.').any(|label| label.len() > 63) || !text.starts_with(is_plain) {
        return false;
    }
    let Some((labels, top)) = text.rsplit_once('.') else {
        return text.chars().enumerate().all(|(index, c)| is_plain(c) || (index == 1 && c == '-'));
    };
    let is_label = |label: &str| {
        label.starts_with(is_plain) && label.ends_with(is_plain) && label.chars().all(|c| c == '-' || is_plain(c))
    };
    labels.split('.').all(is_label) && top.chars().count() >= 2 && top.chars().all(|c| is_letter(c, false))
}
