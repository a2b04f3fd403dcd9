//! Keeps the passwords in addresses out of messages, which end up in CI logs. An address need not parse.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// What stands for a secret.
pub(crate) const HIDDEN: &str = "***";
/// A shorter secret that stands in a text does so by chance.
pub(crate) const MIN_SECRET: usize = 4;

/// `text` with each of `secrets` hidden.
pub(crate) fn without(secrets: &[String], text: &str) -> String {
    let mut secrets = Vec::from_iter(secrets.iter().filter(|secret| secret.len() >= MIN_SECRET));
    // One may be a part of another.
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let mut text = text.to_owned();
    for secret in secrets {
        text = text.replace(secret, HIDDEN);
    }
    text
}

/// One whole address, less its query and all that could be a user name or a password.
pub(crate) fn without_credentials(address: &str) -> String {
    let start = address.find(":/").filter(|&at| !address[..at].contains([':', '@']));
    let (scheme, rest) =
        address.split_at(start.map_or(0, |at| address.len() - address[at + 1..].trim_start_matches('/').len()));
    // A password may hold `/`, `?` and `@` as they are, and a path may hold `@` too.
    let is_login = |before: &str| before.contains(':') || (start.is_some() && !before.contains('/'));
    let logins = rest.rmatch_indices('@').map(|(at, _)| at).find(|&at| is_login(&rest[..at]));
    let rest = match logins {
        // The `@` may be the query's own, and so may what follows it.
        Some(at) if rest[..at].contains('?') => HIDDEN,
        Some(at) => &rest[at + 1..],
        None => rest,
    };
    [scheme, if start.is_some() { rest.split('?').next().unwrap_or(rest) } else { rest }].concat()
}

/// Where the addresses within `text` have passwords, tokens in place of a login, or values in their query. In order.
pub(crate) fn passwords(text: &str) -> Vec<Range<usize>> {
    static ADDRESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let login = r#"(?:[^/:@\s]*:(?<password>[^/\s"]+)@|(?<token>[^/:@\s"`]+)@)?"#;
        Regex::new(&format!(r#"://{login}(?<digest>sha256:)?[^\s"'`?]*(?<query>\?[^\s"'`]*)?"#)).ok()
    });
    let mut found = Vec::new();
    if !text.contains("://") {
        return found;
    }
    for address in ADDRESS.iter().flat_map(|it| it.captures_iter(text)) {
        // An image's tag and digest look like a login.
        let login = address.name("password").or(address.name("token")).filter(|_| address.name("digest").is_none());
        found.extend(login.filter(|login| login.as_str() != "git").map(|login| login.range()));
        let Some(query) = address.name("query") else { continue };
        let mut start = query.start() + 1;
        for pair in query.as_str()[1..].trim_end_matches([',', ';', ':', ')', ']', '}']).split('&') {
            let (name, value) = pair.split_once('=').unwrap_or(("", pair));
            if !value.is_empty() && !["ref", "version", "timeout", "submodules"].contains(&name) {
                found.push(start + pair.len() - value.len()..start + pair.len());
            }
            start += pair.len() + 1;
        }
    }
    found
}

pub(crate) fn without_passwords(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    passwords(&text).into_iter().rev().for_each(|password| text.to_mut().replace_range(password, HIDDEN));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_credentials_go() {
        for (address, shown) in [
            ("https://me:pw@host/a.json?token=pw", "https://host/a.json"),
            ("https://pw@host/pkg@1/a", "https://host/pkg@1/a"),
            ("https://me:p/w#p@w @host:x/a", "https://host:x/a"),
            ("https://me:p?w@host/a", "https://***"),
            ("https:/me:pw@host", "https:/host"),
            ("me:pw@host/a", "host/a"),
            ("me:/pw@host/a", "me:/host/a"),
            ("https://host/pkg@1/a", "https://host/pkg@1/a"),
            ("unit@1/what?.yaml", "unit@1/what?.yaml"),
        ] {
            assert_eq!(without_credentials(address), shown);
        }
        assert_eq!(without_passwords("db://me:p@w@h/x oci://a:1@sha256:0"), "db://me:***@h/x oci://a:1@sha256:0");
        assert_eq!(
            without_passwords("https://t@h/x?a=b&ref=v1&c, ssh://git@h"),
            "https://***@h/x?a=***&ref=v1&***, ssh://git@h"
        );
    }
}
