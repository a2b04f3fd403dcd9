//! Which places of an object may hold a credential, by the names above them.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::wording::closest;
use crate::yaml::{Entry, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exposure {
    Public,
    /// Anything may be written here, as in `env` or in a chart's values.
    FreeForm,
    Credential,
    /// It names or describes something, whatever the words below it are.
    Reference,
}

/// These count anywhere in a name.
const STEMS: [&str; 11] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "apikey",
    "privatekey",
    "accesskey",
    "connectionstring",
    "dockerconfig",
];
/// These count as whole words.
const WORDS: [&str; 16] = [
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "creds",
    "dsn",
    "hmac",
    "jwt",
    "keystore",
    "license",
    "pass",
    "pin",
    "psk",
    "pw",
    "pwd",
    "salt",
];
/// Before `key`, these show that it is one of a map, or no secret.
const HARMLESS_KEYS: [&str; 6] = ["annotation", "label", "map", "public", "sort", "topology"];
/// A field that ends so says which, where or how long.
const DESCRIBING: [&str; 13] = [
    "group",
    "kind",
    "mode",
    "name",
    "names",
    "namespace",
    "op",
    "path",
    "policy",
    "port",
    "seconds",
    "type",
    "version",
];
const FREE_FORM: [&str; 11] =
    ["args", "command", "env", "envs", "environment", "headers", "literals", "patch", "substitute", "values", "vars"];

/// In lower case, from `camelCase`, `SNAKE_CASE` and the like.
fn words_of(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_after_lower = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && is_after_lower) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
        is_after_lower = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

pub(super) fn names_a_credential(name: &str) -> bool {
    let words = words_of(name);
    let joined = words.concat();
    let is_secret_key = |pair: &[String]| matches!(&*pair[1], "key" | "keys") && !HARMLESS_KEYS.contains(&&*pair[0]);
    STEMS.iter().any(|stem| joined.contains(stem))
        || words.iter().any(|word| WORDS.contains(&word.as_str()))
        || words
            .iter()
            .any(|word| word.len() > 3 && closest(word, ["password", "secret", "token"]).is_some_and(|it| it.0 == 1))
        || words.windows(2).any(is_secret_key)
}

pub(super) fn names_a_free_form(name: &str) -> bool {
    words_of(name).iter().any(|word| FREE_FORM.contains(&word.as_str()))
}

impl Exposure {
    /// That of the value of `entry`, in a `map` that has this one. `above` is the map's own key.
    pub(super) fn below(self, above: &str, map: &Node, entry: &Entry) -> Self {
        let Entry { key, value, .. } = entry;
        let words = words_of(key);
        let last = words.last().map_or("", String::as_str);
        let is_one_word = value.is_scalar() && !value.text("").contains(char::is_whitespace);
        let names_its_value = || {
            let mut garbled = map.entries().iter().filter(|entry| entry.key.contains([' ', ':']));
            ["name", "key", "path"].iter().any(|it| names_a_credential(map.text(it)))
                || map.is_set("generate")
                || garbled.any(|entry| names_a_credential(&entry.key))
        };
        let is_a_value =
            words.first().is_some_and(|it| it.starts_with('v') || ["default", "content", "data"].contains(&&**it));
        let is_of_tls = || {
            let mut names = map.entries().iter().map(|entry| &*entry.key).chain([above]).flat_map(words_of);
            names.any(|word| ["tls", "ssl", "cert", "certificate", "termination"].contains(&word.as_str()))
        };
        if self == Self::Reference
            || key == "openAPIV3Schema"
            || (matches!(last, "ref" | "refs" | "from") && !value.is_scalar())
        {
            Self::Reference
        } else if (DESCRIBING.contains(&last) && is_one_word)
            || (key == "key" && map.get("operator").is_some() && is_one_word)
        {
            Self::Public
        } else if names_a_credential(key)
            || (key == "key" && (self == Self::FreeForm || above.is_empty()))
            || (closest(key, ["key"]).is_some() && is_of_tls())
            || (is_a_value && names_its_value())
            || key.ends_with("last-applied-configuration")
        {
            Self::Credential
        } else if self == Self::Public && names_a_free_form(key) && (key != "values" || value.items().is_empty()) {
            Self::FreeForm
        } else {
            self
        }
    }

    /// That of a list's item, after the item `before`.
    pub(super) fn of_item(self, before: Option<&Node>) -> Self {
        let flag = before.map_or("", |it| it.text(""));
        if flag.starts_with('-') && !flag.contains('=') && (flag == "-p" || names_a_credential(flag)) {
            Self::Credential
        } else {
            self
        }
    }

    /// Whether a scalar here may be shown.
    pub(super) fn shows(self, scalar: &Node) -> bool {
        let text = scalar.text("");
        match self {
            _ if scalar.is_null() || scalar.as_bool().is_some() => true,
            Self::Credential => false,
            Self::FreeForm => is_plain(scalar.as_str().map_or(&scalar.shown(), |_| text)),
            Self::Public | Self::Reference => !spells_out_a_credential(text),
        }
    }
}

/// Too simple to be a credential: a short word, a flag, a small number or an amount.
pub(super) fn is_plain(text: &str) -> bool {
    static PLAIN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"^(|[A-Za-z][a-z]{0,6}|-[a-zA-Z]|--[a-z][-a-z]*|-?[0-9]{1,5}(\.[0-9]{1,3})?([a-zA-Z]{1,2}|%|e\+[0-9]{2})?)$").ok()
    });
    PLAIN.as_ref().is_some_and(|plain| plain.is_match(text))
}

fn is_like_a_tag(text: &str) -> bool {
    let start = text.split(['.', '-', '@']).next().unwrap_or_default();
    !start.is_empty() && is_plain(start.strip_prefix('v').unwrap_or(start))
}

/// As a file of settings, a script or a header within a string would.
pub(super) fn spells_out_a_credential(text: &str) -> bool {
    let is_of_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let is_assignment = |(at, sign): (usize, &str)| {
        let before = text[..at].trim_end_matches([' ', '"', '\'', '\\']);
        let name = &before[before.trim_end_matches(is_of_name).len()..];
        // An address's query is masked by itself, and an image's tag is no secret.
        let is_in_address = before[..before.len() - name.len()].ends_with(['?', '&', '/']);
        let is_tag = sign == ":" && name.len() == before.len() && is_like_a_tag(&text[at + 1..]);
        !is_in_address && !is_tag && !text[at + 1..].trim_start().is_empty() && names_a_credential(name)
    };
    // A flag and its value, or a line that has lost its colon.
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_name = |word: &&str| (words.len() <= 2 || word.starts_with("--")) && names_a_credential(word);
    text.contains("PRIVATE KEY")
        || text.contains("Bearer ")
        || text.match_indices(['=', ':']).any(is_assignment)
        || words.iter().rev().skip(1).any(is_name)
}
