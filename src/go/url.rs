//! URLs as Go's `net/url` reads them, which is far from what browsers and the `url` crate do.

use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

const ESCAPED_IN_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'!')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'\'')
    .add(b'(')
    .add(b')')
    .add(b'*')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Url {
    pub scheme: String,
    pub user: Option<String>,
    pub host: String,
    pub escaped_path: String,
    pub query: String,
    pub fragment: String,
    /// What follows the scheme in a URL such as `mailto:a@b`.
    opaque: String,
}

/// An absolute URL or an absolute path.
pub(crate) fn is_request_uri(text: &str) -> bool {
    Url::parse_before_fragment(text, true).is_some()
}

impl Url {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
        Some(Self { fragment: decode(fragment)?, ..Self::parse_before_fragment(rest, false)? })
    }

    fn parse_before_fragment(text: &str, is_request: bool) -> Option<Self> {
        if text.contains(|c: char| c.is_ascii_control()) || text.starts_with(':') {
            return None;
        }
        if text == "*" {
            return Some(Self { escaped_path: text.to_owned(), ..Self::default() });
        }
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query: query.to_owned(), ..Self::default() };
        if !path.starts_with('/') {
            if !scheme.is_empty() {
                return Some(Self { opaque: path.to_owned(), ..url });
            }
            if is_request || path.split('/').next().is_some_and(|segment| segment.contains(':')) {
                return None;
            }
        }
        if let Some(rest) =
            path.strip_prefix("//").filter(|rest| !scheme.is_empty() || !(is_request || rest.starts_with('/')))
        {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
            if let Some(user) = user {
                url.user = Some(decode(user).filter(|_| is_made_of(user, "-._:~!$&'()*+,;=%@"))?);
            }
            url.host = parse_host(host)?;
        }
        decode(path)?;
        url.escaped_path = match is_made_of(path, "-._~/!$&'()*+,;=:@[]%") {
            true => path.to_owned(),
            false => percent_encode(&percent_decode_str(path).collect::<Vec<_>>(), ESCAPED_IN_PATH).to_string(),
        };
        Some(url)
    }

    pub(crate) fn length(&self) -> usize {
        self.host.len() + self.escaped_path.len() + self.query.len() + self.fragment.len() + self.opaque.len()
    }

    pub(crate) fn hostname_and_port(&self) -> (&str, &str) {
        let (name, port) = self.host.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }

    /// Malformed pairs are left out.
    pub(crate) fn query_pairs(&self) -> impl Iterator<Item = (String, String)> {
        self.query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')).filter_map(|pair| {
            let pair = pair.replace('+', " ");
            let (key, value) = pair.split_once('=').unwrap_or((&pair, ""));
            Some((decode(key)?, decode(value)?))
        })
    }
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && is_made_of(text, "+-.")
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn decode(text: &str) -> Option<String> {
    let is_well_formed =
        text.split('%').skip(1).all(|rest| rest.get(..2).is_some_and(|digits| super::formats::is_hex(digits, 2)));
    is_well_formed.then(|| percent_decode_str(text).decode_utf8_lossy().into_owned())
}

fn parse_host(host: &str) -> Option<String> {
    let is_valid = match host.strip_prefix('[') {
        Some(rest) => {
            let (address, port) = rest.rsplit_once(']')?;
            let address = address.split_once("%25").map_or(address, |(address, _zone)| address);
            address.parse::<Ipv6Addr>().is_ok() && (port.is_empty() || port.strip_prefix(':').is_some_and(is_port))
        }
        None => host.rsplit_once(':').is_none_or(|(_, port)| is_port(port)),
    };
    // Only bytes beyond ASCII may be escaped, and the `%` before a zone.
    let escapes_ascii = host.split('%').skip(1).any(|rest| rest < "8" && !rest.starts_with("25"));
    let has_bad_character = host.contains([' ', '#', '\\', '^', '`', '{', '|', '}']);
    decode(host).filter(|_| is_valid && !escapes_ascii && !has_bad_character)
}
