//! Which places of an object may hold a credential, by the names above them.

use std::cell::RefCell;
use std::str::SplitAsciiWhitespace;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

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

/// These count anywhere in a name, and the first three even with a slip of the finger.
const STEMS: [&str; 11] = [
    "password",
    "secret",
    "token",
    "passwd",
    "passphrase",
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

/// A name in lower case, with a space after each of its words: `camelCase`, `SNAKE_CASE` and the like.
struct Words(String);

impl Words {
    fn of(name: &str) -> Self {
        let mut words = String::with_capacity(name.len() + 4);
        let mut is_after_lower = false;
        for letter in name.chars() {
            if !letter.is_ascii_alphabetic() || (letter.is_ascii_uppercase() && is_after_lower) {
                words.push(' ');
            }
            if letter.is_ascii_alphabetic() {
                words.push(letter.to_ascii_lowercase());
            }
            is_after_lower = letter.is_ascii_lowercase();
        }
        Self(words)
    }

    fn iter(&self) -> SplitAsciiWhitespace<'_> {
        self.0.split_ascii_whitespace()
    }

    fn include_any(&self, wanted: &[&str]) -> bool {
        self.iter().any(|word| wanted.contains(&word))
    }

    fn name_a_credential(&self) -> bool {
        let letters: String = self.iter().collect();
        let is_misspelt = |word: &str| {
            // One slip leaves the start or the end as it was.
            let may_be = |stem: &&&str| stem.starts_with(&word[..2]) || stem.ends_with(&word[word.len() - 2..]);
            word.len() > 3 && STEMS[..3].iter().filter(may_be).any(|stem| strsim::osa_distance(word, stem) == 1)
        };
        let is_secret_key = |(before, word)| matches!(word, "key" | "keys") && !HARMLESS_KEYS.contains(&before);
        STEMS.iter().any(|stem| letters.contains(stem))
            || self.include_any(&WORDS)
            || self.iter().any(is_misspelt)
            || self.iter().zip(self.iter().skip(1)).any(is_secret_key)
    }
}

pub(super) fn names_a_credential(name: &str) -> bool {
    !name.is_empty() && Meaning::of(name).is_credential
}

pub(super) fn names_a_free_form(name: &str) -> bool {
    !name.is_empty() && Meaning::of(name).is_free_form
}

/// What a key's words say of its value, wherever it stands.
#[derive(Clone, Copy)]
struct Meaning {
    is_credential: bool,
    is_free_form: bool,
    is_reference: bool,
    is_describing: bool,
    is_a_value: bool,
    /// It is `key`, or a slip for that.
    is_like_key: bool,
}

impl Meaning {
    fn of(key: &str) -> Self {
        const MOST_KEPT: usize = 4 << 10;
        const LONGEST_KEPT: usize = 64;
        thread_local! {
            /// The same few hundred names come again and again.
            static KNOWN: RefCell<FxHashMap<Box<str>, Meaning>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            if key.len() > LONGEST_KEPT {
                return Self::worked_out(key);
            } else if let Some(meaning) = known.get(key) {
                return *meaning;
            }
            if known.len() == MOST_KEPT {
                known.clear();
            }
            *known.entry(key.into()).or_insert(Self::worked_out(key))
        })
    }

    fn worked_out(key: &str) -> Self {
        let words = Words::of(key);
        let first = words.iter().next().unwrap_or_default();
        let last = words.iter().next_back().unwrap_or_default();
        Self {
            is_credential: words.name_a_credential(),
            is_free_form: words.include_any(&FREE_FORM),
            is_reference: matches!(last, "ref" | "refs" | "from"),
            is_describing: DESCRIBING.contains(&last),
            is_a_value: first.starts_with('v') || ["default", "content", "data"].contains(&first),
            is_like_key: key.len() <= 4 && closest(key, ["key"]).is_some(),
        }
    }
}

impl Exposure {
    /// That of the value of `entry`, in a `map` that has this one. `above` is the map's own key.
    pub(super) fn below(self, above: &str, map: &Node, entry: &Entry) -> Self {
        let Entry { key, value, .. } = entry;
        let meaning = Meaning::of(key);
        let is_one_word = || value.is_scalar() && !value.text("").contains(char::is_whitespace);
        let names_its_value = || {
            let mut garbled = map.entries().iter().filter(|entry| entry.key.contains([' ', ':']));
            ["name", "key", "path"].iter().any(|it| names_a_credential(map.text(it)))
                || map.is_set("generate")
                || garbled.any(|entry| names_a_credential(&entry.key))
        };
        let is_of_tls = || {
            let mut names = map.entries().iter().map(|entry| &*entry.key).chain([above]);
            names.any(|name| Words::of(name).include_any(&["tls", "ssl", "cert", "certificate", "termination"]))
        };
        if self == Self::Reference || key == "openAPIV3Schema" || (meaning.is_reference && !value.is_scalar()) {
            Self::Reference
        } else if (meaning.is_describing || (key == "key" && map.get("operator").is_some())) && is_one_word() {
            Self::Public
        } else if meaning.is_credential
            || (key == "key" && (self == Self::FreeForm || above.is_empty()))
            || (meaning.is_like_key && is_of_tls())
            || (meaning.is_a_value && names_its_value())
            || key.ends_with("last-applied-configuration")
        {
            Self::Credential
        } else if self == Self::Public && meaning.is_free_form && (key != "values" || value.items().is_empty()) {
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
    if !text.contains(|c: char| c == '=' || c == ':' || c.is_whitespace()) {
        return false;
    }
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
