//! Answers a command line of kubeconform's with ours.

use crate::base::{Version, credentials, wording};
use crate::source::Location;

/// Each of its flags, and whether that takes a value.
const FLAGS: [(&str, bool); 15] = [
    ("cache", true),
    ("debug", false),
    ("exit-on-error", false),
    ("ignore-filename-pattern", true),
    ("ignore-missing-schemas", false),
    ("insecure-skip-tls-verify", false),
    ("kubernetes-version", true),
    ("n", true),
    ("output", true),
    ("reject", true),
    ("schema-location", true),
    ("skip", true),
    ("strict", false),
    ("summary", false),
    ("verbose", false),
];
/// With two dashes, these are ours too.
const SHARED: [&str; 3] = ["ignore-missing-schemas", "schema-location", "verbose"];
const BUNDLE_PATH: &str =
    "{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";

/// Its name, whether it takes a value, and the value if that follows a `=`. Go takes one dash or two.
fn flag(argument: &str) -> Option<(&'static str, bool, Option<&str>)> {
    let rest = argument.strip_prefix("--").or(argument.strip_prefix('-'))?;
    let (name, value) = rest.split_once('=').map_or((rest, None), |(name, value)| (name, Some(value)));
    FLAGS.iter().find(|(known, _)| *known == name).map(|&(name, takes_value)| (name, takes_value, value))
}

/// The lines to print; `None` unless `arguments` are meant for `validate` and have a flag that only kubeconform has.
pub(super) fn translate(arguments: &[String], is_command: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    let arguments = match arguments {
        [first, rest @ ..] if first == "validate" => rest,
        _ if arguments.iter().any(|argument| is_command(argument) && argument != "validate") => return None,
        all => all,
    };
    let is_foreign = |it: &String| flag(it).is_some_and(|(name, ..)| !it.starts_with("--") || !SHARED.contains(&name));
    if !arguments.iter().take_while(|it| *it != "--").any(is_foreign) {
        return None;
    }
    let (mut ours, mut rest) = (Translation::default(), arguments.iter());
    while let Some(argument) = rest.next() {
        match flag(argument) {
            Some((name, true, value)) => {
                ours.add(name, value.or_else(|| rest.next().map(String::as_str)).unwrap_or_default())
            }
            Some((_, false, Some("false"))) => {}
            Some((name, false, _)) => ours.add(name, ""),
            None => ours.words.extend((argument != "validate").then(|| argument.clone())),
        }
    }
    let words = ours.words.iter().map(|word| wording::for_shell(&credentials::without_passwords(word)));
    let command =
        [ours.environment, "kubemend validate".to_owned()].into_iter().chain(words).filter(|it| !it.is_empty());
    let start = ["these are kubeconform's flags; ours for the same are:".to_owned(), Vec::from_iter(command).join(" ")];
    Some(start.into_iter().chain(ours.notes.into_iter().map(str::to_owned)).collect())
}

#[derive(Default)]
struct Translation {
    environment: String,
    words: Vec<String>,
    notes: Vec<&'static str>,
}

impl Translation {
    fn add(&mut self, name: &str, value: &str) {
        let (ours, value) = match name {
            "cache" => return self.environment = format!("KUBEMEND_CACHE={}", wording::for_shell(value)),
            "exit-on-error" => ("--fail-fast", None),
            "ignore-filename-pattern" => ("--exclude-regex", Some(value.to_owned())),
            "ignore-missing-schemas" => ("--ignore-missing-schemas", None),
            "insecure-skip-tls-verify" => {
                return self.notes.push("certificates are always checked; SSL_CERT_FILE names your own authority");
            }
            "kubernetes-version" => match value.parse::<Version>() {
                Ok(version) => ("-k", Some(Version { patch: None, ..version }.to_string())),
                Err(_) => return,
            },
            "n" => ("--jobs", Some(value.to_owned())),
            "output" if matches!(value, "text" | "pretty") => {
                ("--format", Some(if value == "text" { "line" } else { "text" }.to_owned()))
            }
            "output" => ("--format", Some(value.to_owned())),
            "reject" => ("--reject-kind", Some(value.to_owned())),
            "schema-location" => match location(value) {
                Some(location) => ("--schema-location", Some(location)),
                None => return,
            },
            "skip" => ("--skip-kind", Some(value.to_owned())),
            // Unknown fields are always errors.
            "strict" => ("--deny", Some("duplicate-key".to_owned())),
            "verbose" => ("--verbose", None),
            _ => return,
        };
        self.words.extend([ours.to_owned()].into_iter().chain(value));
    }
}

/// `None` for the built-in kinds.
fn location(value: &str) -> Option<String> {
    match value {
        _ if value == "default" || value.contains("/yannh/kubernetes-json-schema/") => None,
        _ if value.starts_with("https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/{{") => {
            Some(Location::CRDS_CATALOG.to_owned())
        }
        _ if value.ends_with("json") => Some(value.to_owned()),
        _ => Some(format!("{}/{BUNDLE_PATH}", value.trim_end_matches('/'))),
    }
}
