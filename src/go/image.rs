//! Container image references, as `github.com/distribution/reference` reads them.

const LONGEST_NAME: usize = 255;

/// Whether the reference is well formed and means the tag `latest`, by naming it or by having no tag and no digest.
pub(crate) fn is_latest_image(reference: &str) -> bool {
    let (tagged, digest) = match reference.split_once('@') {
        Some((tagged, digest)) => (tagged, Some(digest)),
        None => (reference, None),
    };
    let (name, tag) = match tagged.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
        _ => (tagged, None),
    };
    let means_latest = tag.map_or(digest.is_none(), |tag| tag == "latest");
    means_latest && is_name(name) && digest.is_none_or(is_digest) && !is_hexadecimal(reference, 64)
}

fn is_name(name: &str) -> bool {
    let path = match name.split_once('/') {
        Some((first, path)) if first.contains(['.', ':']) || first.contains(char::is_uppercase) => {
            if !is_host(first) && !is_path_component(first) {
                return false;
            }
            path
        }
        _ => name,
    };
    path.len() <= LONGEST_NAME && path.split('/').all(is_path_component)
}

fn is_host(address: &str) -> bool {
    let (host, port) = address.rsplit_once(':').filter(|_| !address.ends_with(']')).unwrap_or((address, "0"));
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_ipv6 = host.starts_with('[') && host.ends_with(']');
    !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) && (is_ipv6 || host.split('.').all(is_label))
}

/// Lower-case letters and digits, with `.`, `_`, `__` or any number of `-` between them.
fn is_path_component(component: &str) -> bool {
    let bytes = component.as_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_separator = |text: &[u8]| matches!(text, [] | b"." | b"_" | b"__") || text.iter().all(|byte| *byte == b'-');
    bytes.first().is_some_and(is_plain) && bytes.last().is_some_and(is_plain) && bytes.split(is_plain).all(is_separator)
}

fn is_digest(digest: &str) -> bool {
    match digest.split_once(':') {
        Some(("sha256", digits)) => is_hexadecimal(digits, 64),
        Some(("sha384", digits)) => is_hexadecimal(digits, 96),
        Some(("sha512", digits)) => is_hexadecimal(digits, 128),
        _ => false,
    }
}

fn is_hexadecimal(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
