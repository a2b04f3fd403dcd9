//! Whether a text may hold a secret, by its words alone.

use super::{Surroundings, places};
use crate::base::wording::closest;
use crate::yaml;

pub(super) fn is_near(word: &str, meant: &str) -> bool {
    closest(word, [meant]).is_some()
}

pub(super) fn is_string_data(key: &str) -> bool {
    key.len() > 7 && is_near(key, "stringData")
}

/// For text that cannot be parsed. One mistake may have garbled any one of them.
#[derive(Default)]
pub(super) struct Signs {
    names_secret: bool,
    /// How much more often `data` stands there than a ConfigMap does.
    unexplained_data: i64,
}

impl Signs {
    pub(super) fn add(&mut self, text: &str) {
        let mut before = "";
        for word in text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
            if self.names_secret {
                return;
            }
            let is_kind = before == "kind";
            self.names_secret =
                matches!(word, "Secret" | "SecretList") || (is_kind && is_near(word, "Secret")) || is_string_data(word);
            self.unexplained_data += i64::from(word == "data") - i64::from(is_kind && word == "ConfigMap");
            before = word;
        }
    }

    pub(super) fn say_secret(&self) -> bool {
        self.names_secret || self.unexplained_data > 0
    }
}

pub(super) fn mentions_secret(text: &str) -> bool {
    let mut signs = Signs::default();
    signs.add(text);
    signs.say_secret()
}

/// Whether `text`, which is no sound object, may be a Secret or have been cut from one.
pub(super) fn is_suspect(text: &str, surroundings: &Surroundings) -> bool {
    let mut lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("---"));
    let starts_object = |line: &str| ["apiVersion:", "kind:", "metadata:", "{"].iter().any(|it| line.starts_with(it));
    let is_whole = lines.next().is_some_and(starts_object) && yaml::mentions_a_manifest(text);
    let has_parameters = || text.contains("parameters");
    mentions_secret(text) || ((!is_whole || has_parameters()) && surroundings.may_hold_secret())
}

/// For text that has no tree.
pub(super) fn may_hold_credential(text: &str) -> bool {
    let mut names = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    // So long a text surely has one such word, and is not worth the search.
    text.len() > 1 << 20
        || text.contains("PRIVATE KEY")
        || names.any(|name| name == "tls" || places::names_a_credential(name) || places::names_a_free_form(name))
}
